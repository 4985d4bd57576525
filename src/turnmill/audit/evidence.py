"""Gathers, for the gate, what was done about personal data and what was measured."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from turnmill.audit.calls import drawn
from turnmill.audit.claims import Evidence, Planting
from turnmill.audit.holding import REASON
from turnmill.audit.planting import caught, caught_by, in_new_wordings, try_out
from turnmill.audit.sample import bound
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import withholding
from turnmill.personal.kinds import KINDS
from turnmill.privacy.anonymizer import Anonymizer, anonymizer, anonymizer_of
from turnmill.privacy.settings import AnonymizeSettings, MarkedSettings
from turnmill.runner.job import Files, Job

# Values planted of each kind: one for each ten calls, within these limits, to be quick.
FEWEST, MOST, CALLS_FOR_ONE = 1, 12, 10


@withholding()
def _plant(calls: list[Dialogue], settings: AnonymizeSettings, key: bytes, pack: Pack) -> Files:
    copies = in_new_wordings(calls, [*KINDS] * max(FEWEST, len(calls) // CALLS_FOR_ONE))
    trials = try_out(copies, anonymizer(settings, key, pack), None)
    kinds = caught_by(trials, lambda each: each.value.kind)
    weak = [kind for kind, each in kinds.items() if 2 * each.caught <= each.planted]
    planting = Planting(caught(trials), weak)
    return {"planting": msgspec.json.encode(planting)}


@withholding()
def _count_skipped(shard: Shard, settings: AnonymizeSettings, key: bytes, pack: Pack) -> Files:
    strict = Anonymizer(settings.model_copy(update={"skip": ()}), key, pack)
    kinds = Counter(kind for each in shard.dialogues() for kind in strict.leftovers(each))
    return {"kinds": msgspec.json.encode(kinds, order="sorted")}


def gather_evidence(job: Job, shards: Sequence[Shard]) -> Evidence:
    """Of the shards that the gate keeps. It needs no source."""
    workspace, settings = job.workspace, anonymizer_of(job.workspace).settings
    common, skipped, planted = (settings, workspace.key, job.pack), Counter[str](), None
    for entry in job.compute(_count_skipped, [(x, *common) for x in shards if settings.skip]):
        skipped.update(msgspec.json.decode(entry.read("kinds")))
    if calls := drawn(shards, MOST * CALLS_FOR_ONE):
        [entry] = job.compute(_plant, [(calls, *common)])
        planted = msgspec.json.decode(entry.read("planting"), type=Planting)
    counts = [job.counts]
    counts += [workspace.manifest("anonymize").counts] if workspace.is_built("anonymize") else []
    marks = settings.marks if isinstance(settings, MarkedSettings) else ()
    return Evidence(
        placeholders=settings.style == "placeholder",
        tagger=settings.statistical_names,
        name_model=bool(settings.name_model),
        listed=len(settings.patterns) + len(settings.deny) + len(marks),
        allowed=len(settings.allow) + len(settings.allow_patterns),
        skipped={kind: skipped[kind] for kind in settings.skip},
        skipped_for_agent=settings.skip_agent,
        held_back=sum(each.reasons.get("rejected", {}).get(REASON, 0) for each in counts),
        planted=planted,
        sample=bound(workspace),
    )
