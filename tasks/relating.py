"""Finds which records must share a split, and hands that from `anonymize` to `clean`, by id."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.cleaning.duplicates.search import found_pairs, search, searches
from turnmill.cleaning.duplicates.signatures import Stored
from turnmill.cleaning.relatives import links
from turnmill.corpus.arrow import read_parquet, to_parquet
from turnmill.runner.cache import Entry
from turnmill.runner.job import Job, shard_of

RELATIVES = "relatives.parquet"


def search_all(
    job: Job, entries: Sequence[Entry], count: int, prefixes: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The prefixes, if they are wanted, and the near pairs among the entries' signatures."""
    files = [shard_of(each, "signatures", "signatures") for each in entries]
    calls = [(files, bands) for bands in searches(count) if bands or prefixes]
    found = job.compute(search, calls, most=1 if len(files) == 1 else None)
    return found_pairs([b""] * (not prefixes) + [each.read("pairs") for each in found])


def write_relatives(job: Job, entries: Sequence[Entry], ids: pa.ChunkedArray) -> None:
    """`ids` has the id of the dialogue of each record that the entries have a signature of."""
    if not len(ids):
        return
    prefixes, near = search_all(job, entries, len(ids), prefixes=True)
    facts = np.concatenate([Stored(shard_of(x, "", "signatures"))["facts"] for x in entries])
    one, other, loose = links(facts, near, prefixes).T
    table = pa.table({"one": ids.take(one), "other": ids.take(other), "loose": loose == 1})
    (job.folder / RELATIVES).write_bytes(to_parquet(table.combine_chunks()))


def read_relatives(job: Job, ids: pa.Array) -> np.ndarray | None:
    """The links between these dialogues, if the stages before this one found any."""
    files = [job.workspace.folder(stage) / RELATIVES for stage in job.after]
    if not (tables := [read_parquet(file) for file in files if file.is_file()]):
        return None
    table = pa.concat_tables(tables)
    ends = [pc.index_in(table[end], ids).fill_null(-1).to_numpy() for end in ("one", "other")]
    found = np.column_stack([*ends, table["loose"].to_numpy()]).astype(np.int64)
    return np.asarray(found[(found >= 0).all(axis=1)])
