"""A chat between a person and a baseline."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from turnmill.baselines.corpora import Corpus
from turnmill.baselines.experiments import check_controls
from turnmill.baselines.fields import Field
from turnmill.baselines.recipe import ChatSetting
from turnmill.baselines.recipes import find_recipe
from turnmill.baselines.store import Baseline
from turnmill.corpus.records import Dialogue, layer
from turnmill.errors import TurnmillError


class ModelTurn(NamedTuple):
    text: str
    reasoning: list[Field]
    """What the model wrote and read between the person's turn and its own."""


def converse(baseline: Baseline, setting: ChatSetting, lines: Iterable[str]) -> Iterator[ModelTurn]:
    """The model's turns. A line is read only when it is the person's turn."""
    card = baseline.card
    check_controls(card, setting.controls)
    if setting.kind and setting.kind not in card.kinds:
        known = ", ".join(card.kinds) or "nothing"
        raise TurnmillError(f"This model has not learned to collect '{setting.kind}', but {known}.")
    recipe = find_recipe(card.recipe)
    steps = recipe.chat(setting._replace(kind=setting.kind or next(iter(card.kinds), "")))
    spoken = filter(None, map(str.strip, lines))
    speakers = ("user", "system")
    text = None
    while True:
        request = steps.send(text)
        if request.name in speakers and request.name != recipe.speaker:
            if (text := next(spoken, None)) is None:
                return
            continue
        [text] = baseline.model.answer([request], sample=recipe.speaker == "user")
        if request.name == recipe.speaker:
            since = takewhile(lambda field: field.name not in speakers, reversed(request.context))
            yield ModelTurn(
                text or "", [f for f in since if f.text and f.name in card.limits][::-1]
            )


def informed_dialogue(corpus: Corpus, name: str) -> Dialogue:
    """The dialogue of that id or, with none, the test dialogue that states the most facts."""
    if name:
        found = [each for each in corpus.dialogues if name in (each.id, each.origin.id)]
    else:
        found = corpus.split("test") or corpus.dialogues
    if not found:
        raise TurnmillError(f"The corpus has no dialogue {name}".rstrip() + ".")
    return max(found, key=lambda each: sum(len(layer(turn, "triple")) for turn in each.turns))
