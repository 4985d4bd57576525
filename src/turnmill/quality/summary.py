"""`data/validate/summary.json`: what the report and the data card say of the corpus."""

from pathlib import Path
from typing import get_args

from msgspec import Struct, field

from turnmill.audit.claims import Evidence
from turnmill.corpus.records import SYNTHETIC, LabelOrigin
from turnmill.quality.survey import Coverage
from turnmill.storage import decode_versioned

SUMMARY_FILE = "summary.json"
FORMAT = 1


class Statistics(Struct, frozen=True, kw_only=True):
    """A figure is None where no dialogue has the labels for it."""

    dialogues: int
    turns: int
    turns_per_dialogue: float | None
    characters_per_turn: float | None
    slots_per_dialogue: float | None
    system_acts: int
    anomaly_rate: float | None
    recovery_rate: float | None
    regression_rate: float | None
    subtask_rate: float | None


class Diversity(Struct, frozen=True):
    kind: str
    speaker: str
    turns: int
    distinct_1: float
    distinct_2: float
    self_bleu: float


class Breakdown(Struct, kw_only=True):
    """Dialogues by the labels of one layer, or by the values of one kept column."""

    name: str
    is_column: bool
    filled: int
    withheld: int
    """The dialogues that have no label because the annotator was unsure."""
    different: int
    counts: dict[str, int] = {}
    """Commonest first, or in the order of numbers. Empty for ids and free text."""
    mean: float | None = None
    by_lead: dict[str, dict[str, int]] = {}
    """The counts within each of the commonest topics, if the values are few."""
    means_by_lead: dict[str, float] = {}


class Content(Struct, frozen=True, kw_only=True):
    """What the dialogues are about."""

    dialogues: int = 0
    are_real: bool = False
    lead: Breakdown | None = None
    """The topics, or the layer that comes nearest to them."""
    others: list[Breakdown] = []

    @property
    def layers(self) -> list[Breakdown]:
        return [each for each in (self.lead, *self.others) if each and not each.is_column]

    @property
    def shares(self) -> dict[str, dict[str, float]]:
        return {
            each.name: {name: round(n / self.dialogues, 4) for name, n in each.counts.items()}
            for each in self.layers
        }


class Learning(Struct, frozen=True, kw_only=True):
    """The dialogues that the annotator learnt from, and those that it was scored on."""

    real: int = 0
    synthetic: int = 0
    held_out: int = 0
    synthetic_only: list[str] = []
    """The layers that no real dialogue taught."""
    dialogue_layers: list[str] = []
    kept_earlier: str = ""
    scored_worse: str = ""
    """This and `kept_earlier` are sentences, on a model that came out worse than the last."""


class Summary(Struct, frozen=True, kw_only=True):
    statistics: dict[str, Statistics]
    """For `all`, and for each kind."""
    splits: dict[str, dict[str, int]]
    """Dialogues by split and kind."""
    slot_values: int
    origins: dict[str, dict[str, int]]
    diversity: list[Diversity]
    replacements: dict[str, int]
    rewritten_turns: int
    models: dict[str, str]
    """The model that each stage used."""
    accuracy: list[tuple[str, str, float]]
    """The layer, measure and score of the annotator's headline figures."""
    content: Content = field(default_factory=Content)
    coverage: dict[str, Coverage] = {}
    checked: dict[str, bool] = {}
    """For each layer that a model filled, whether it was scored on real dialogues."""
    learning: Learning | None = None
    told_from_real: dict[str, float] = {}
    """How well a classifier tells generated dialogues, and each side's turns, from real ones."""
    privacy: Evidence | None = None
    format: int = FORMAT

    @property
    def size(self) -> int:
        return self.statistics["all"].dialogues

    @property
    def sizes(self) -> dict[str, int]:
        return {split: sum(kinds.values()) for split, kinds in self.splits.items()}

    @property
    def kinds(self) -> dict[str, int]:
        return {kind: each.dialogues for kind, each in self.statistics.items() if kind != "all"}

    @property
    def synthetic(self) -> int:
        return sum(self.kinds.get(kind, 0) for kind in SYNTHETIC)

    @property
    def label_origins(self) -> list[str]:
        used = {origin for counts in self.origins.values() for origin in counts}
        return [origin for origin in get_args(LabelOrigin) if origin in used]


def read_summary(folder: Path) -> Summary:
    return decode_versioned((folder / SUMMARY_FILE).read_bytes(), Summary, FORMAT, SUMMARY_FILE)
