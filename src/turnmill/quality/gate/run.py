"""The gate: survey each shard, add the surveys up, compare distributions, and run the suites.

`check_shard` can run anywhere. `gather` takes the folders that hold what it returned.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from msgspec.structs import replace

from turnmill.corpus.arrow import from_table, read_parquet, to_parquet
from turnmill.corpus.kept_columns import (
    ColumnTypes,
    column_types,
    kept_columns,
    with_columns,
)
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import withholding
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.quality.checks import Check, Results, combine
from turnmill.quality.gate.distributions import against_real
from turnmill.quality.gate.drift import ReleaseSnapshot, drift
from turnmill.quality.gate.suites import TABLES, Suite, mentions, run_suites
from turnmill.quality.gate.tables import (
    DIALOGUES,
    OWN_COLUMNS,
    corpus_table,
    dialogue_table,
    distribution_table,
    label_table,
    turn_table,
    with_leaks,
)
from turnmill.quality.settings import GateSettings
from turnmill.quality.survey import Survey, survey

SHARD_TABLES = ("turns", "labels")
"""These are as large as the corpus, so they are checked a shard at a time."""


class SurveyedCorpus(NamedTuple):
    survey: Survey
    dialogues: pa.Table
    checks: list[Check]
    """Those of `SHARD_TABLES`."""


def checked_columns(shards: Sequence[Shard], suites: Sequence[Suite]) -> ColumnTypes:
    """The columns kept from a source that the suites use. The gate's tables hold no others."""
    return {name: kind for name, kind in column_types(shards).items() if mentions(suites, name)}


# The text is anonymized, but this is where what was missed would be found.
@withholding()
def check_shard(
    shard: Shard,
    suites: list[Suite],
    columns: ColumnTypes,
    pack: Pack,
    privacy: AnonymizeSettings,
    key: bytes,
) -> dict[str, bytes]:
    table = shard.table()
    dialogues, kept = from_table(table), kept_columns(table, columns, OWN_COLUMNS)
    labels = label_table(table, kept, pack)
    checks = [
        *run_suites(suites, "turns", turn_table(table, kept)),
        *run_suites(suites, "labels", labels),
    ]
    rows = dialogue_table(table, dialogues, pack, anonymizer(privacy, key, pack))
    return {
        "survey": msgspec.msgpack.encode(survey(dialogues, labels, pack), order="deterministic"),
        "checks": msgspec.msgpack.encode(checks),
        "dialogues": to_parquet(with_columns(rows, kept)),
    }


def gather(folders: Iterable[Path], reviewed: Collection[str]) -> SurveyedCorpus:
    """`reviewed` holds the ids of the dialogues that a person accepted."""
    whole, tables, checks = Survey(), [], []
    for folder in folders:
        whole.add(msgspec.msgpack.decode((folder / "survey").read_bytes(), type=Survey))
        checks.append(msgspec.msgpack.decode((folder / "checks").read_bytes(), type=list[Check]))
        tables.append(read_parquet(folder / "dialogues"))
    dialogues = with_leaks(pa.concat_tables(tables or [DIALOGUES.empty_table()]))
    is_reviewed = pc.is_in(dialogues["id"], pa.array(list(reviewed), pa.string()))
    return SurveyedCorpus(
        survey=whole,
        dialogues=dialogues.append_column("reviewed", is_reviewed),
        checks=[combine(parts) for parts in zip(*checks, strict=True)],
    )


def corpus_version(shards: Sequence[Shard]) -> str:
    return "c-" + xxhash.xxh3_64_hexdigest("".join(each.digest for each in shards).encode())[:12]


def judge(
    corpus: SurveyedCorpus,
    snapshot: ReleaseSnapshot,
    source_records: int,
    suites: Sequence[Suite],
    settings: GateSettings,
) -> Results:
    comparisons = [*against_real(corpus.survey, settings), *drift(snapshot, settings)]
    checks = [
        *run_suites(suites, "corpus", corpus_table(corpus.dialogues, source_records)),
        *run_suites(suites, "dialogues", corpus.dialogues.drop_columns("content")),
        *run_suites(suites, "distributions", distribution_table(comparisons)),
        *corpus.checks,
    ]
    checks.sort(key=lambda each: TABLES.index(each.table))
    version = snapshot.version
    checks = [replace(each, advice=each.advice.replace("{version}", version)) for each in checks]
    passed = all(each.status != "failed" for each in checks)
    return Results(version=version, passed=passed, checks=checks, comparisons=comparisons)
