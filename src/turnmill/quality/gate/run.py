"""The gate: survey each shard, add the surveys up, compare distributions, and run the checks.

`survey_shard` and `check_shard` can run anywhere, and are cached apart, so that a changed suite
needs no new survey. `gather` and `gather_checks` take the folders that hold what they returned.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from msgspec.structs import replace

from turnmill.corpus.arrow import from_table, read_parquet, to_parquet
from turnmill.corpus.kept_columns import ColumnTypes, column_types, kept_columns, with_columns
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import withholding
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.quality.checks import PLACES, Check, combine
from turnmill.quality.facts import facts_of
from turnmill.quality.gate.distributions import Comparison
from turnmill.quality.gate.suites import Judged, is_by_row, mentions, needed, run_checks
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
from turnmill.quality.index import INDEX, index_of
from turnmill.quality.survey import Survey, survey

SHARD_TABLES = ("turns", "labels")
"""These are as large as the corpus, so their rows are checked a shard at a time. Only the columns
that some total, mean or the like needs are ever put together."""


class SurveyedCorpus(NamedTuple):
    survey: Survey
    dialogues: pa.Table
    digests: pa.Table
    """The index that its release would have."""
    facts: dict[Path, int]
    """A file of `facts_of` for each shard, with the number of its dialogues."""


# The text is anonymized, but this is where what was missed would be found.
@withholding()
def survey_shard(
    shard: Shard, pack: Pack, privacy: AnonymizeSettings, key: bytes
) -> dict[str, bytes]:
    table = shard.table()
    dialogues = from_table(table)
    rows = dialogue_table(table, dialogues, pack, anonymizer(privacy, key, pack))
    return {
        "survey": msgspec.msgpack.encode(survey(dialogues, table, pack), order="deterministic"),
        "dialogues": to_parquet(rows),
        "index": to_parquet(index_of(dialogues)),
        "facts": to_parquet(facts_of(table)),
    }


def gather(folders: Sequence[Path], reviewed: Collection[str]) -> SurveyedCorpus:
    """`reviewed` holds the ids of the dialogues that a person accepted."""
    whole, tables, digests = Survey(), [DIALOGUES.empty_table()], [INDEX.empty_table()]
    for folder in folders:
        whole.add(msgspec.msgpack.decode((folder / "survey").read_bytes(), type=Survey))
        tables.append(read_parquet(folder / "dialogues"))
        digests.append(read_parquet(folder / "index"))
    dialogues = with_leaks(pa.concat_tables(tables))
    is_reviewed = pc.is_in(dialogues["id"], pa.array(list(reviewed), pa.string()))
    return SurveyedCorpus(
        survey=whole,
        dialogues=dialogues.append_column("reviewed", is_reviewed),
        digests=pa.concat_tables(digests),
        facts={x / "facts": len(rows) for x, rows in zip(folders, tables[1:], strict=True)},
    )


def checked_columns(shards: Sequence[Shard], checks: Sequence[Check]) -> ColumnTypes:
    """The columns kept from a source that the checks use. The gate's tables hold no others."""
    return {name: kind for name, kind in column_types(shards).items() if mentions(checks, name)}


def _shard_tables(table: pa.Table, columns: ColumnTypes, pack: Pack) -> dict[str, pa.Table]:
    kept = kept_columns(table, columns, OWN_COLUMNS)
    return {"turns": turn_table(table, kept), "labels": label_table(table, kept, pack)}


def _of(checks: Sequence[Check], table: str, by_row: bool) -> dict[int, Check]:
    """Some of the checks, by their places in the list."""
    own = {place: each for place, each in enumerate(checks) if each.table == table}
    return {place: each for place, each in own.items() if is_by_row(each) == by_row}


@withholding()
def check_shard(
    shard: Shard, checks: list[Check], columns: ColumnTypes, pack: Pack
) -> dict[str, bytes]:
    """`checks` are those of `SHARD_TABLES`."""
    files, found = dict[str, bytes](), dict[int, Check]()
    for name, table in _shard_tables(shard.table(), columns, pack).items():
        by_row = _of(checks, name, by_row=True)
        for place, each in zip(by_row, run_checks([*by_row.values()], table), strict=True):
            found[place] = each.check
            files |= {f"failing-{place}": to_parquet(each.failing)} if len(each.failing) else {}
        if whole := _of(checks, name, by_row=False):
            used = needed([*whole.values()], table, *PLACES.names)
            unused = dict.fromkeys(table.column_names, pa.nulls(len(table)))
            files[name] = to_parquet(pa.table(unused | {x: used[x] for x in used.column_names}))
    return files | {"checks": msgspec.msgpack.encode(found)}


def gather_checks(folders: Sequence[Path], checks: Sequence[Check]) -> list[Judged]:
    """The results of `check_shard`'s checks on the whole corpus."""
    parts = [
        msgspec.msgpack.decode((folder / "checks").read_bytes(), type=dict[int, Check])
        for folder in folders
    ]
    nowhere = PLACES.empty_table()
    judged = [Judged(replace(each, success=True, rows=0), nowhere) for each in checks]
    for place in parts[0] if parts else ():
        paths = filter(Path.exists, (folder / f"failing-{place}" for folder in folders))
        failing = pa.concat_tables([nowhere, *map(read_parquet, paths)])
        judged[place] = Judged(combine([each[place] for each in parts]), failing)
    for name in SHARD_TABLES:
        if folders and (whole := _of(checks, name, by_row=False)):
            table = pa.concat_tables(read_parquet(folder / name) for folder in folders)
            for place, each in zip(whole, run_checks([*whole.values()], table), strict=True):
                judged[place] = each
    return judged


def with_kept(dialogues: pa.Table, shards: Sequence[Shard], columns: ColumnTypes) -> pa.Table:
    """The rows of these shards' dialogues, with their kept columns."""
    if not columns:
        return dialogues
    parts = [kept_columns(each.table(["notes"]), columns, OWN_COLUMNS) for each in shards]
    return with_columns(dialogues, {x: pa.chunked_array([p[x] for p in parts]) for x in parts[0]})


def corpus_version(shards: Sequence[Shard]) -> str:
    return "c-" + xxhash.xxh3_64_hexdigest("".join(each.digest for each in shards).encode())[:12]


def judge(
    checks: Sequence[Check],
    dialogues: pa.Table,
    comparisons: Sequence[Comparison],
    source_records: int,
) -> list[Judged]:
    """The results of the checks that are not of `SHARD_TABLES`."""
    tables = {
        "corpus": corpus_table(dialogues, source_records),
        "dialogues": dialogues.drop_columns("content"),
        "distributions": distribution_table(comparisons),
    }
    return [
        judged
        for name, table in tables.items()
        for judged in run_checks([each for each in checks if each.table == name], table)
    ]
