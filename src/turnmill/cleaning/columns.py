"""A table of dialogues as NumPy arrays, so that only the few that need an edit become records."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import from_table, to_table
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import ledger_table, pack_tables

# Records are turned into tables of this many, to keep the arrays in the processor's cache.
BATCH = 500


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    found = pc.match_substring_regex(texts, pattern, ignore_case=True)
    return np.asarray(found.to_numpy(zero_copy_only=False), bool)


def code_points(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The characters of all the texts, and the bounds of each text among them."""
    bounds = np.concatenate([[0], np.cumsum(pc.utf8_length(texts).to_numpy())])
    if not bounds[-1]:
        return np.zeros(0, np.uint32), bounds.astype(np.int64)
    _, offsets, data = texts.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return np.frombuffer(str(data[start:end], "utf-8").encode("utf-32-le"), np.uint32), bounds


def sums(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The sum of the values between each two bounds, which may be equal."""
    totals = np.zeros(len(bounds) - 1, np.uint64 if values.dtype == np.uint64 else np.int64)
    filled = np.diff(bounds) > 0
    totals[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=totals.dtype)
    return totals


def places(bounds: np.ndarray) -> np.ndarray:
    """Each element's place in its run: 0 1 2 0 1 for the bounds 0 3 5."""
    return np.arange(bounds[-1]) - np.repeat(bounds[:-1], np.diff(bounds))


def unnest(lists: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The items of all the lists, and the index of each item's list."""
    return lists.flatten(), np.repeat(np.arange(len(lists)), np.diff(lists.offsets.to_numpy()))


@dataclass(frozen=True)
class Columns:
    """The turns of a table, flat. A *side* is one speaker's half of a dialogue."""

    table: pa.Table

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def column(self, name: str) -> pa.Array:
        return self.table[name].combine_chunks()

    @cached_property
    def _flat(self) -> tuple[pa.Array, np.ndarray]:
        return unnest(self.column("turns"))

    @property
    def turns(self) -> pa.Array:
        return self._flat[0]

    @property
    def rows(self) -> np.ndarray:
        """The row of each turn's dialogue."""
        return self._flat[1]

    @cached_property
    def starts(self) -> np.ndarray:
        """The first turn of each dialogue, and then the number of turns."""
        return np.searchsorted(self.rows, np.arange(len(self) + 1))

    @property
    def texts(self) -> pa.Array:
        return self.turns.field("text")

    @cached_property
    def sides(self) -> np.ndarray:
        """For each turn, twice its row, plus one for the system."""
        return 2 * self.rows + matches(self.turns.field("speaker"), "^system")

    def noted(self, name: str) -> np.ndarray:
        """Whether each dialogue has this note."""
        notes, rows = unnest(self.column("notes"))
        return np.bincount(rows[matches(notes.field("name"), f"^{name}$")], minlength=len(self)) > 0

    def records(self, rows: np.ndarray) -> dict[int, Dialogue]:
        rows = np.unique(rows).astype(np.int64)
        return dict(zip(rows.tolist(), from_table(self.table.take(rows)), strict=True))


def patch(table: pa.Table, outcomes: Mapping[int, Outcome]) -> pa.Table:
    """The table with these rows' dialogues put in, or left out unless they are kept."""
    if not outcomes:
        return table
    kept = {row: each.dialogue for row, each in outcomes.items() if each.verdict == "kept"}
    order = np.arange(table.num_rows)
    order[list(outcomes)] = -1
    order[list(kept)] = table.num_rows + np.arange(len(kept))
    both = pa.concat_tables([table, to_table(list(kept.values()))])
    return both.take(order[order >= 0])


def pack_patch(table: pa.Table, outcomes: Mapping[int, Outcome]) -> dict[str, bytes]:
    """The files of a finished shard, in which rows without an outcome are kept as they are."""
    ledger = ledger_table(outcomes[row] for row in sorted(outcomes))
    return pack_tables(table.num_rows, patch(table, outcomes), ledger)
