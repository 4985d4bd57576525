"""What a recipe consists of, and the scores that every recipe gives its replies."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from turnmill.baselines.fields import Field, Steps
from turnmill.baselines.settings import Testing
from turnmill.corpus.records import Dialogue, Speaker, layer, note
from turnmill.domains.pack import Pack
from turnmill.metrics.intervals import Score, bootstrap, by_halves, mean
from turnmill.metrics.text import bleu_counts, bleu_from_counts, distinct, rouge_l

if TYPE_CHECKING:
    from turnmill.baselines.model import LanguageModel

Scores = dict[str, Score | None]


class Hypothesis(NamedTuple):
    """What the model said in the place of one turn of a test dialogue."""

    dialogue: Dialogue
    turn: int
    text: str
    controls: str = ""

    @property
    def reference(self) -> str:
        return self.dialogue.turns[self.turn].text

    @property
    def answers_anomaly(self) -> bool:
        return self.turn > 0 and bool(layer(self.dialogue.turns[self.turn - 1], "anomaly"))


class Evaluation(NamedTuple):
    scores: Scores
    """None where the test set lacks the labels, or the model has not learned them."""
    replies: list[list[Hypothesis]]
    """A list for each dialogue."""
    remark: str = ""
    """What the test was, where it was not simply the dialogues given."""
    tracker: Scores | None = None
    """The rule tracker's scores on the same test."""


class ChatSetting(NamedTuple):
    """The setting of a chat."""

    pack: Pack
    opener: Speaker
    controls: dict[str, str]
    dialogue: Callable[[], Dialogue]
    """Loads the dialogue whose knowledge base the system may query."""
    kind: str
    """The kind of value to collect."""


class Recipe(NamedTuple):
    needs: str
    """The dialogues that it can use, for the message that there are none."""
    layers: Mapping[str, tuple[str, ...]]
    """The label layers that can be left out, and the fields that go with each."""
    sequences: Callable[[Dialogue, Pack], list[list[Field]]]
    evaluate: Callable[["LanguageModel", Sequence[Dialogue], Pack, Testing], Evaluation]
    chat: Callable[[ChatSetting], Steps[None]]
    """Its requests for the other speaker's field go to the person."""
    speaker: Speaker = "system"
    simulates: bool = False
    """Whether it can do without a test set."""
    copies_rare_tokens: bool = False
    """Whether that matters more than fluent replies, where a scratch model cannot have both."""


def bleu_score(replies: Sequence[Sequence[Hypothesis]]) -> Score | None:
    if not any(replies):
        return None
    nothing = bleu_counts("", "")
    counts = [[nothing, *(bleu_counts(r.text, r.reference) for r in each)] for each in replies]
    return bootstrap([list(map(sum, zip(*rows, strict=True))) for rows in counts], bleu_from_counts)


def rouge_score(replies: Sequence[Sequence[Hypothesis]]) -> Score | None:
    return mean([[rouge_l([r.text], [r.reference]) for r in each] for each in replies])


def text_scores(replies: Sequence[Sequence[Hypothesis]]) -> Scores:
    texts = [[reply.text for reply in each] for each in replies]
    return {
        "bleu": bleu_score(replies),
        "rouge_l": rouge_score(replies),
        "distinct_2": by_halves(texts, distinct) if any(texts) else None,
    }


def scored_turns(dialogue: Dialogue, speaker: Speaker) -> list[int]:
    """An excerpt counts with its last turn only: the earlier ones recur in other excerpts."""
    indexes = [index for index, turn in enumerate(dialogue.turns) if turn.speaker == speaker]
    return indexes[-1:] if note(dialogue, "excerpt") else indexes
