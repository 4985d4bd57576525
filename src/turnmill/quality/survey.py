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

SAMPLE_DIALOGUES = 150


class SampledDialogue(Struct, frozen=True, order=True):
    """A dialogue of the diversity sample. The lowest ranks of all shards are a random sample."""

    rank: int
    user: list[str]
    system: list[str]


class Survey(Struct):
    profile: Profile = {}
    finished: Profile = {}
    """That of the dialogues that pass every stage."""
    origins: dict[str, dict[str, int]] = {}
    """Labels by layer and origin."""
    values: set[int] = set()
    """Digests of the distinct pairs of slot and value."""
    sampled: dict[str, list[SampledDialogue]] = {}

    def add(self, other: "Survey") -> None:
        self.profile = merge(self.profile, other.profile)
        self.finished = merge(self.finished, other.finished)
        self.values |= other.values
        for layer, counts in other.origins.items():
            self.origins[layer] = dict(Counter(self.origins.get(layer, {})) + Counter(counts))
        for kind, sampled in other.sampled.items():
            self.sampled[kind] = sorted(self.sampled.get(kind, []) + sampled)[:SAMPLE_DIALOGUES]


def _sample(dialogues: Sequence[Dialogue]) -> dict[str, list[SampledDialogue]]:
    sampled: dict[str, list[SampledDialogue]] = {}
    for each in sorted(dialogues, key=lambda dialogue: stable_hash(dialogue.id)):
        if len(sampled.setdefault(each.kind, [])) < SAMPLE_DIALOGUES:
            texts = ([t.text for t in each.turns if t.speaker == s] for s in ("user", "system"))
            sampled[each.kind].append(SampledDialogue(stable_hash(each.id), *texts))
    return sampled


def _origins(labels: pa.Table) -> dict[str, dict[str, int]]:
    released = labels.filter(~pc.field("layer").isin(list(UNRELEASED)))
    origins: dict[str, dict[str, int]] = {}
    for row in released.group_by(["layer", "origin"]).aggregate([([], "count_all")]).to_pylist():
        origins.setdefault(row["layer"], {})[row["origin"]] = row["count_all"]
    return origins


def _values(labels: pa.Table) -> set[int]:
    states = labels.filter((pc.field("layer") == "state") & (pc.field("value") != ""))
    pairs = pc.unique(pc.binary_join_element_wise(states["name"], states["value"], "="))
    return set(map(stable_hash, pairs.to_pylist()))


def survey(dialogues: Sequence[Dialogue], labels: pa.Table, pack: Pack) -> Survey:
    finished = profile_of((each for each in dialogues if is_finished(each, pack)), pack)
    rest = profile_of((each for each in dialogues if not is_finished(each, pack)), pack)
    return Survey(
        profile=merge(finished, rest),
        finished=finished,
        origins=_origins(labels),
        values=_values(labels),
        sampled=_sample(dialogues),
    )
