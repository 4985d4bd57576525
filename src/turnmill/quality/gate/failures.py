"""Every row that failed a check, by dialogue and turn. The results name only the first few."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import read_parquet, to_parquet
from turnmill.corpus.records import FORMAT_VERSION
from turnmill.quality.checks import PLACES, Check, Results

FAILURES_FILE = "failures.parquet"
FAILURES = pa.schema(
    [*PLACES, ("check", pa.int32())], metadata={"turnmill_format": str(FORMAT_VERSION)}
)
"""`check` is a place in the results' list."""


class Failure(NamedTuple):
    check: Check
    id: str
    turn: int | None
    """From 1, as people count."""


def failure_table(judged: Sequence[tuple[Check, pa.Table]]) -> pa.Table:
    """Rows that `mostly` excuses are no failures."""
    unmet = [
        rows.append_column("check", pa.repeat(pa.scalar(place, pa.int32()), len(rows)))
        for place, (check, rows) in enumerate(judged)
        if not check.success
    ]
    return pa.concat_tables([FAILURES.empty_table(), *unmet])


def write_failures(failures: pa.Table, folder: Path) -> None:
    (folder / FAILURES_FILE).write_bytes(to_parquet(failures))


def read_failures(folder: Path, results: Results, id: str | None = None) -> Iterator[Failure]:
    """All, or those of one dialogue."""
    if not (folder / FAILURES_FILE).is_file():
        yield from (each for each in _examples(results) if id in (None, each.id))
        return
    table = read_parquet(folder / FAILURES_FILE)
    if id is not None and len(table):
        table = table.filter(pc.field("id") == id)
    for batch in table.to_batches(10_000):
        for row in batch.to_pylist():
            turn = None if row["turn"] is None else row["turn"] + 1
            yield Failure(results.checks[row["check"]], row["id"], turn)


def _examples(results: Results) -> Iterator[Failure]:
    """All that is known of a gate that stored no failures."""
    for check in results.checks:
        for example in () if check.success or check.table == "distributions" else check.examples:
            yield Failure(check, example.partition(", ")[0], None)
