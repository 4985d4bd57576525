"""CRSA's user simulator: the dialogue so far and a system turn give the user's turn."""

from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from turnmill.baselines.fields import Field, Steps, join, write
from turnmill.baselines.model import LanguageModel
from turnmill.baselines.recipe import (
    ChatSetting,
    Evaluation,
    Hypothesis,
    Recipe,
    Scores,
    scored_turns,
    text_scores,
)
from turnmill.baselines.settings import Testing
from turnmill.corpus.records import Dialogue, Turn, is_labelled, layer
from turnmill.domains.pack import Pack
from turnmill.metrics.intervals import by_halves, mean
from turnmill.metrics.models import bleurt, embed, embedding_variance, parse, tree_diversity
from turnmill.metrics.text import distinct, self_bleu

T = TypeVar("T")


def _fields(turn: Turn) -> list[Field]:
    """A user turn opens with the way that it will leave the path, which the model picks too."""
    text = Field(turn.speaker, turn.text, turn.speaker == "user")
    if turn.speaker == "system" or not is_labelled(turn, "anomaly"):
        return [text]
    return [Field("anomaly", join(each.name for each in layer(turn, "anomaly")), True), text]


def sequences(dialogue: Dialogue, pack: Pack) -> list[list[Field]]:
    fields = [field for turn in dialogue.turns for field in _fields(turn)]
    return [fields] if any(field.learned for field in fields) else []


def _speak(context: list[Field]) -> Steps[str]:
    yield from write(context, "anomaly")
    return (yield from write(context, "user")) or ""


def _replay(dialogue: Dialogue) -> Steps[list[Hypothesis]]:
    replies = []
    for index in scored_turns(dialogue, "user"):
        context = [field for turn in dialogue.turns[:index] for field in _fields(turn)]
        replies.append(Hypothesis(dialogue, index, (yield from _speak(context))))
    return replies


def model_scores(texts: list[list[str]], references: list[str], testing: Testing) -> Scores:
    """The scores that need another model. `texts` has a list for each dialogue."""
    said = [text for each in texts for text in each]

    def by_dialogue(values: Sequence[T]) -> list[list[T]]:
        rest = iter(values)
        return [list(islice(rest, len(each))) for each in texts]

    scores: Scores = {}
    if testing.embedder:
        vectors = by_dialogue(list(embed(said, testing.embedder)))
        scores["embedding_variance"] = by_halves(vectors, embedding_variance)
    if testing.parser:
        trees = by_dialogue(parse(said, testing.parser))
        scores["parse_tree_diversity"] = by_halves(trees, tree_diversity)
    if testing.bleurt:
        scores["bleurt"] = mean(by_dialogue(bleurt(said, references, testing.bleurt)))
    return scores


def evaluate(
    model: LanguageModel, dialogues: Sequence[Dialogue], pack: Pack, testing: Testing
) -> Evaluation:
    replies = model.run([_replay(each) for each in dialogues], sample=True)
    texts = [[reply.text for reply in each] for each in replies]
    references = [reply.reference for each in replies for reply in each]
    variety = {
        "distinct_1": by_halves(texts, lambda chosen: distinct(chosen, 1)),
        "self_bleu": by_halves(texts, self_bleu),
    }
    scores = text_scores(replies) | variety | model_scores(texts, references, testing)
    return Evaluation(scores, replies)


def chat(setting: ChatSetting) -> Steps[None]:
    context: list[Field] = []
    if setting.opener == "user":
        yield from _speak(context)
    while True:
        yield from write(context, "system")
        yield from _speak(context)


USER = Recipe("with a user turn", {"anomaly": ("anomaly",)}, sequences, evaluate, chat, "user")
