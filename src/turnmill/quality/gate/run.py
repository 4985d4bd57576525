"""The gate: survey each shard, compare distributions, and run the suites."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from msgspec.structs import replace

from turnmill.corpus.arrow import from_table, read_parquet, to_parquet
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import withholding
from turnmill.lineage.manifests import annotator_version
from turnmill.privacy.anonymizer import anonymizer, anonymizer_of
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.quality.checks import Check, Results, combine
from turnmill.quality.gate.distributions import against_real
from turnmill.quality.gate.drift import Snapshot, drift, follow, read_snapshot
from turnmill.quality.gate.selection import Dropped, late_copies, leave_out, resample
from turnmill.quality.gate.suites import TABLES, Suite, load_suites, run_suites
from turnmill.quality.gate.tables import (
    DIALOGUES,
    corpus_table,
    dialogue_table,
    distribution_table,
    label_table,
    turn_table,
    with_leaks,
)
from turnmill.quality.survey import Survey, survey
from turnmill.runner.job import Job, shard_of
from turnmill.workspace import Workspace


class Surveyed(NamedTuple):
    survey: Survey
    dialogues: pa.Table
    checks: list[Check]
    """Those of turns and labels."""


class Audit(NamedTuple):
    results: Results
    snapshot: Snapshot
    survey: Survey
    dialogues: pa.Table


def audit(job: Job, shards: Sequence[Shard], editing: Sequence[str]) -> Audit:
    """Make the shards the job's own, less those that it leaves out, and judge them.

    `editing` names the stages that may have made two dialogues alike.
    """
    workspace, settings = job.workspace, job.params.gate
    suites = load_suites(workspace.root / "expectations")
    found = _survey(job, shards, suites)
    leaking = found.dialogues.filter(pc.field("leaks"))
    dropped: Dropped = {}
    if leaking.num_rows:
        dropped |= late_copies(leaking, _ids(workspace, editing, "event", "edited"))
    dropped |= resample(found.dialogues, settings) if settings.resample else {}
    shards = _keep(job, shards, dropped)
    if dropped:
        found = _survey(job, shards, suites)

    version = "c-" + xxhash.xxh3_64_hexdigest("".join(each.digest for each in shards).encode())[:12]
    snapshot = Snapshot(version, annotator_version(workspace), found.survey.profile)
    snapshot = follow(snapshot, read_snapshot(workspace.folder("release")), settings)
    comparisons = [*against_real(found.survey, settings), *drift(snapshot, settings)]
    records = (
        workspace.manifest("anonymize").counts.received if workspace.is_built("anonymize") else 0
    )
    checks = [
        *run_suites(suites, "corpus", corpus_table(found.dialogues, records)),
        *run_suites(suites, "dialogues", found.dialogues.drop_columns("content")),
        *run_suites(suites, "distributions", distribution_table(comparisons)),
        *found.checks,
    ]
    checks.sort(key=lambda each: TABLES.index(each.table))
    checks = [replace(each, advice=each.advice.replace("{version}", version)) for each in checks]
    passed = all(each.status != "failed" for each in checks)
    return Audit(
        Results(version, passed, checks, comparisons), snapshot, found.survey, found.dialogues
    )


# The text is anonymized, but this is where what was missed would be found.
@withholding()
def check_shard(
    shard: Shard, suites: list[Suite], pack: Pack, privacy: AnonymizeSettings, key: bytes
) -> dict[str, bytes]:
    """Turns and labels are checked here, since their tables are as large as the corpus."""
    table = shard.table()
    dialogues = from_table(table)
    turns = turn_table(table)
    labels = label_table(turns, pack)
    checks: list[Check] = [
        *run_suites(suites, "turns", turns.drop_columns("labels")),
        *run_suites(suites, "labels", labels),
    ]
    found = survey(dialogues, labels, pack)
    return {
        "survey": msgspec.msgpack.encode(found, order="deterministic"),
        "checks": msgspec.msgpack.encode(checks),
        "dialogues": to_parquet(
            dialogue_table(table, dialogues, pack, anonymizer(privacy, key, pack))
        ),
    }


def _survey(job: Job, shards: Sequence[Shard], suites: Sequence[Suite]) -> Surveyed:
    privacy = anonymizer_of(job.workspace).settings
    own = [each for each in suites if each.table in ("turns", "labels")]
    calls = [(shard, own, job.pack, privacy, job.workspace.key) for shard in shards]
    whole, tables, checks = Survey(), [DIALOGUES.empty_table()], []
    for entry in job.compute(check_shard, calls):
        whole.add(msgspec.msgpack.decode(entry.read("survey"), type=Survey))
        checks.append(msgspec.msgpack.decode(entry.read("checks"), type=list[Check]))
        tables.append(read_parquet(entry.folder / "dialogues"))
    combined = [combine(parts) for parts in zip(*checks, strict=True)]
    dialogues = with_leaks(pa.concat_tables(tables))
    accepted = _ids(job.workspace, ["screen"], "reason", "accepted_by_reviewer")
    reviewed = pc.is_in(dialogues["id"], pa.array(list(accepted), pa.string()))
    return Surveyed(whole, dialogues.append_column("reviewed", reviewed), combined)


def _keep(job: Job, shards: Sequence[Shard], dropped: Dropped) -> list[Shard]:
    kept = []
    for shard in shards:
        ids = shard.table(["id"])["id"].to_pylist() if dropped else []
        if own := {id: dropped[id] for id in ids if id in dropped}:
            [entry] = job.compute(leave_out, [(shard, own)])
            job.adopt(shard.name, entry)
            kept += [shard_of(entry, shard.name)] if len(own) < len(ids) else []
        else:
            job.carry([shard])
            kept.append(shard)
    return kept


def _ids(workspace: Workspace, stages: Sequence[str], column: str, value: str) -> set[str]:
    """The dialogues that have a ledger row with this value."""
    ledgers = (path for stage in stages for path in workspace.ledgers(stage))
    tables = (read_parquet(path, ["id", column]) for path in ledgers)
    return {id for t in tables for id in t.filter(pc.field(column) == value)["id"].to_pylist()}
