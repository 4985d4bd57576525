"""What becomes of each record of a build, once the register says whose it is."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from turnmill.identity.marks import Join, Mark, from_table
from turnmill.identity.register import with_ids
from turnmill.identity.tickets import Place, assemble


class Ticket(Struct, frozen=True):
    """A dialogue that no one record holds whole. A place's part is a row of the build's marks."""

    id: str
    places: list[Place]


class Roll(Struct):
    """By row of the build's marks."""

    dialogues: pa.ChunkedArray
    """The id of each record's dialogue."""
    ids: dict[int, str] = {}
    """Of records that are not named as their dialogue is."""
    parts: dict[int, str] = {}
    """The records that another stands for, with its id."""
    tickets: list[Ticket] = []
    """Each takes the place of its first part."""

    def record_ids(self) -> pa.ChunkedArray:
        """An id for each record, by which the ledger knows it."""
        return with_ids(pa.table({"id": self.dialogues}), self.ids)["id"]

    def whole_ids(self) -> pa.ChunkedArray:
        """The same, but with its ticket's id for a part."""
        return with_ids(pa.table({"id": self.dialogues}), self.ids | self.parts)["id"]


def _call(roll: Roll, rows: Sequence[int], marks: Sequence[Mark]) -> None:
    """Enter the records of one dialogue, which are in the order in which they were first read."""
    id = marks[0].id
    if len({each.key for each in marks}) == 1 or any(each.join == Join.NEVER for each in marks):
        # A record that is sent again is for `clean` to judge, like any other copy.
        roll.ids |= {row: f"{id}-copy{count}" for count, row in enumerate(rows[1:], 1)}
        return
    first_with = {mark.key: row for row, mark in reversed(list(zip(rows, marks, strict=True)))}
    distinct = {
        row: mark for row, mark in zip(rows, marks, strict=True) if first_with[mark.key] == row
    }
    order = list(distinct)
    places = [Place(order[part], turn) for part, turn in assemble(list(distinct.values()))]
    lead = places[0].part if places else order[0]
    for count, row in enumerate((each for each in rows if each != lead), 1):
        roll.ids[row], roll.parts[row] = f"{id}-part{count}", id
    if any(each.part != lead for each in places):
        roll.tickets.append(Ticket(id, places))


def call_roll(register: pa.Table, marks: pa.Table) -> Roll:
    """Whose each record is, and what is to be done where records share a dialogue."""
    entries = pc.index_in(marks["key"], register["key"]).to_numpy()
    ids = register["id"].take(entries)
    dialogues = pc.dictionary_encode(ids.combine_chunks()).indices.to_numpy()
    shared = np.flatnonzero(np.bincount(dialogues)[dialogues] > 1)
    shared = shared[np.lexsort((shared, entries[shared], dialogues[shared]))]
    roll = Roll(ids)
    records = zip(shared.tolist(), from_table(register.take(entries[shared])), strict=True)
    for _, run in groupby(records, lambda record: record[1].id):
        _call(roll, *zip(*run, strict=True))
    return roll
