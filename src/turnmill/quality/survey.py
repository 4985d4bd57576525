"""What the report needs from a shard, in a form that adds up across shards."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.pack import Pack
from turnmill.quality.profile import UNRELEASED, Profile, is_finished, merge, profile_of
from turnmill.quality.rows import are_withheld, label_rows

SAMPLE_DIALOGUES = 150


class SampledDialogue(Struct, frozen=True, order=True):
    """A dialogue of the diversity sample. The lowest ranks of all shards are a random sample."""

    rank: int
    user: list[str]
    system: list[str]


class Coverage(Struct):
    """How much of the corpus has one layer."""

    dialogues: int = 0
    places: int = 0
    """The turns, or for a label of the whole the dialogues, that are labelled in it."""
    withheld: int = 0
    """Those of them where the annotator was too unsure to give a label."""
    on_turns: bool = False

    @property
    def share(self) -> float:
        return 1 - self.withheld / self.places

    def add(self, other: "Coverage") -> None:
        self.dialogues += other.dialogues
        self.places += other.places
        self.withheld += other.withheld
        self.on_turns |= other.on_turns


class Survey(Struct):
    profile: Profile = {}
    finished: Profile = {}
    """That of the dialogues that pass every stage."""
    origins: dict[str, dict[str, int]] = {}
    """Labels by layer and origin."""
    coverage: dict[str, Coverage] = {}
    values: set[int] = set()
    """Digests of the distinct pairs of slot and value."""
    sampled: dict[str, list[SampledDialogue]] = {}

    def add(self, other: "Survey") -> None:
        self.profile = merge(self.profile, other.profile)
        self.finished = merge(self.finished, other.finished)
        self.values |= other.values
        for layer, counts in other.origins.items():
            self.origins[layer] = dict(Counter(self.origins.get(layer, {})) + Counter(counts))
        for layer, coverage in other.coverage.items():
            self.coverage.setdefault(layer, Coverage()).add(coverage)
        for kind, sampled in other.sampled.items():
            self.sampled[kind] = sorted(self.sampled.get(kind, []) + sampled)[:SAMPLE_DIALOGUES]


def _sample(dialogues: Sequence[Dialogue]) -> dict[str, list[SampledDialogue]]:
    sampled: dict[str, list[SampledDialogue]] = {}
    for each in sorted(dialogues, key=lambda dialogue: stable_hash(dialogue.id)):
        if len(sampled.setdefault(each.kind, [])) < SAMPLE_DIALOGUES:
            texts = ([t.text for t in each.turns if t.speaker == s] for s in ("user", "system"))
            sampled[each.kind].append(SampledDialogue(stable_hash(each.id), *texts))
    return sampled


def _released_labels(dialogues: pa.Table) -> pa.Table:
    labels, parents, turns = label_rows(dialogues)
    fields = {name: labels.field(name) for name in ("layer", "origin", "name", "value")}
    table = pa.table(fields | {"dialogue": parents, "turn": turns, "doubt": are_withheld(labels)})
    return table.filter(~pc.field("layer").isin(list(UNRELEASED)))


def _coverage(labels: pa.Table) -> dict[str, Coverage]:
    places = labels.group_by(["layer", "dialogue", "turn"]).aggregate([("doubt", "any")])
    sums = [("dialogue", "count_distinct"), ([], "count_all"), ("doubt_any", "sum")]
    return {
        row["layer"]: Coverage(
            row["dialogue_count_distinct"],
            row["count_all"],
            row["doubt_any_sum"],
            bool(row["turn_count"]),
        )
        for row in places.group_by("layer").aggregate([*sums, ("turn", "count")]).to_pylist()
    }


def _origins(labels: pa.Table) -> dict[str, dict[str, int]]:
    released = labels.filter(~pc.field("doubt"))
    origins: dict[str, dict[str, int]] = {}
    for row in released.group_by(["layer", "origin"]).aggregate([([], "count_all")]).to_pylist():
        origins.setdefault(row["layer"], {})[row["origin"]] = row["count_all"]
    return origins


def _values(labels: pa.Table) -> set[int]:
    states = labels.filter((pc.field("layer") == "state") & (pc.field("value") != ""))
    pairs = pc.unique(pc.binary_join_element_wise(states["name"], states["value"], "="))
    return set(map(stable_hash, pairs.to_pylist()))


def survey(dialogues: Sequence[Dialogue], table: pa.Table, pack: Pack) -> Survey:
    """`table` holds the same dialogues."""
    labels = _released_labels(table)
    finished = profile_of((each for each in dialogues if is_finished(each, pack)), pack)
    rest = profile_of((each for each in dialogues if not is_finished(each, pack)), pack)
    return Survey(
        profile=merge(finished, rest),
        finished=finished,
        origins=_origins(labels),
        coverage=_coverage(labels),
        values=_values(labels),
        sampled=_sample(dialogues),
    )
