"""The columns kept from a source, which are stored as notes, as typed columns of a flat table.

Find the types over the whole corpus with `column_types`, so that every shard gets the same.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.records import MARKS
from turnmill.corpus.shards import Shard

ColumnType = Literal["int64", "double", "string"]
ColumnTypes = Mapping[str, ColumnType]

# From the narrowest. A leading zero or a tenth digit makes a code, not a quantity.
FORMS: dict[ColumnType, str] = {
    "int64": r"^-?(0|[1-9]\d{0,8})$",
    "double": r"^-?(0|[1-9]\d{0,8})(\.\d+)?$",
    "string": "",
}
MOST_COLUMNS = 200
"""A source may give each dialogue notes of other names. The rarer ones then stay notes only."""
PREFIX = "note_"


def column_types(shards: Iterable[Shard]) -> dict[str, ColumnType]:
    """Each kept column, in the order of their names, with the narrowest type that holds it."""
    counts: Counter[str] = Counter()
    misfits: dict[ColumnType, set[str]] = {kind: set() for kind in FORMS}
    for shard in shards:
        notes = shard.table(["notes"])["notes"].combine_chunks().flatten()
        notes = notes.filter(pc.not_equal(notes.field("value"), ""))
        counts.update(notes.field("name").to_pylist())
        for kind, form in FORMS.items():
            fits = pc.match_substring_regex(notes.field("value"), form)
            misfits[kind].update(notes.field("name").filter(pc.invert(fits)).unique().to_pylist())
    kept = [name for name, _ in counts.most_common() if name and name not in MARKS]
    return {
        name: next(kind for kind in FORMS if name not in misfits[kind])
        for name in sorted(kept[:MOST_COLUMNS])
    }


def column_names(notes: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """Each note's column: its own name, or `note_NAME` if that is taken. As in SQL, case aside."""
    used = {each.casefold() for each in taken}
    names = {}
    for note in notes:
        name = note
        while name.casefold() in used:
            name = PREFIX + name
        used.add(name.casefold())
        names[note] = name
    return names


def kept_columns(
    dialogues: pa.Table, types: ColumnTypes, taken: Collection[str]
) -> dict[str, pa.Array]:
    """A value for each dialogue in each column: that of its first such note, or null."""
    lists = dialogues["notes"].combine_chunks()
    notes, rows = lists.flatten(), pc.list_parent_indices(lists).to_numpy()
    filled = pc.not_equal(notes.field("value"), "")
    columns = {}
    for note, name in column_names(types, taken).items():
        own = pc.indices_nonzero(pc.and_(pc.equal(notes.field("name"), note), filled)).to_numpy()
        holders, first = np.unique(rows[own], return_index=True)
        places = np.full(dialogues.num_rows, -1)
        places[holders] = own[first]
        values = notes.field("value").take(pa.array(places, mask=places < 0))
        columns[name] = values.cast(types[note])
    return columns


def with_columns(table: pa.Table, columns: Mapping[str, pa.Array]) -> pa.Table:
    for name, values in columns.items():
        table = table.append_column(name, values)
    return table
