"""The register: the mark of every record that a workspace has ever read, with its dialogue's id.

A record that is in the register has the id that it had. A new one gets the first of these:

1. the id that release 0.1.0 gave it;
2. that of the same record, which has gone, with other labels;
3. that of the ticket which it is a part or a longer form of;
4. that of a dialogue which has gone, and whose text it has under another id;
5. a keyed hash of its text.

No rule asks what a file is called, and no id is ever taken back.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.sampling import stable_hash
from turnmill.identity import tickets
from turnmill.identity.marks import ID_DIGITS, SCHEMA, Join, Mark, Numbering, from_table

# How many earlier records with its id, or with its opening, a new one is compared with.
CANDIDATES = 8
# More tickets than this do not run on into a file in which they are most of the records.
MOST_HALVES = 10
LINKS = ("name", "words", "opening")


class _Registrar:
    """Gives ids to new records in turn. `files` has the file of each key that is present."""

    def __init__(self, known: Sequence[Mark], files: Mapping[int, int], in_use: set[str]) -> None:
        self.files, self.in_use = files, in_use
        self.parts: dict[str, list[Mark]] = defaultdict(list)
        self.named: dict[int, list[Mark]] = defaultdict(list)
        self.opened: dict[tuple[int, int], list[Mark]] = defaultdict(list)
        self.gone: dict[tuple[int, ...], list[Mark]] = defaultdict(list)
        for mark in known:
            self.add(mark)
        for mark in reversed(known):
            if mark.key not in files:
                for link in ((mark.words, mark.name), (mark.words,), (mark.opening,), (mark.name,)):
                    self.gone[link].append(mark)

    def add(self, mark: Mark) -> None:
        self.parts[mark.id].append(mark)
        if mark.key in self.files:
            self.in_use.add(mark.id)
        if mark.join != Join.NEVER:
            self.named[mark.name].append(mark)
            self.opened[mark.name, mark.opening].append(mark)

    def reuses_ids(self, records: Sequence[Mark], file_size: int) -> bool:
        """Whether a file's ids meet earlier ones by chance, rather than since tickets go on."""
        strangers = [
            tickets.starts_anew(self.named[each.name][-1], each)
            for each in records
            if each.name in self.named and (each.name, each.opening) not in self.opened
        ]
        return 2 * sum(strangers) > len(strangers) or len(strangers) > max(
            MOST_HALVES, file_size / 2
        )

    def id_for(self, record: Mark, may_be_half: bool) -> str | None:
        if record.join == Join.ALWAYS and record.name in self.named:
            return self.named[record.name][0].id
        return self._relabelled(record) or self._ticket(record, may_be_half) or self._heir(record)

    def _free(self, *link: int) -> list[Mark]:
        """Some records that have gone, and whose dialogues have too, the earliest first."""
        marks = self.gone.get(link, [])
        while marks and marks[-1].id in self.in_use:
            marks.pop()
        return [each for each in marks[: -CANDIDATES - 1 : -1] if each.id not in self.in_use]

    def _relabelled(self, record: Mark) -> str | None:
        link = record.words, record.name
        marks = self._free(*link) if record.join == Join.NEVER else self.gone.get(link, [])[::-1]
        fitting = (x for x in marks if x.join == record.join or x.id not in self.in_use)
        return next((each.id for each in fitting), None)

    def _ticket(self, record: Mark, may_be_half: bool) -> str | None:
        if record.join == Join.NEVER or record.name not in self.named:
            return None
        recent = self.named[record.name][-CANDIDATES:] if record.numbering < Numbering.ALONE else []
        alike = self.opened.get((record.name, record.opening), [])[-CANDIDATES:]
        known = [x for x in recent + alike if x.terms == record.terms or x.key not in self.files]
        for id in dict.fromkeys(each.id for each in reversed(known)):
            parts = self.parts[id]
            whole = tickets.turns_at(tickets.assemble(parts), parts)
            if tickets.shares_text(whole, record, id in self.in_use):
                return id
        last = self.named[record.name][-1]
        is_apart = last in known and self.files.get(last.key) != self.files[record.key]
        return last.id if may_be_half and is_apart and tickets.are_halves(last, record) else None

    def _heir(self, record: Mark) -> str | None:
        return next((each.id for each in self._forerunners(record)), None)

    def _forerunners(self, record: Mark) -> Iterator[Mark]:
        # Two people can say the same few words, and an id of the source's own tells them apart.
        is_counted = record.numbering != Numbering.LASTING
        if is_counted or tickets.telling(record.turns) > 1:
            yield from self._free(record.words)
        if is_counted and record.opening:
            yield from (
                x for x in self._free(record.opening) if tickets.holds(record.turns, x.turns)
            )
        yield from (
            x for x in self._free(record.name) if tickets.is_revision(x.turns, record.turns)
        )


def _column(table: pa.Table, name: str) -> np.ndarray:
    return np.asarray(table[name].to_numpy())


def _linked(table: pa.Table, is_new: np.ndarray) -> np.ndarray:
    """Whether each row shares an id, a text or an opening with a new one other than itself."""
    linked = np.zeros(len(table), bool)
    for name in LINKS:
        values = _column(table, name)
        _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
        has_new = np.bincount(group, is_new) > 0
        linked |= (has_new & (sizes > 1))[group] & (values != 0)
    return linked


def _distinct(id: str, key: int, taken: set[str]) -> str:
    """Different records can have one text, and only the first is named after it."""
    while id in taken:
        id = f"{stable_hash(id, key):016x}{id}"[:ID_DIGITS]
    return id


def _new_ids(
    table: pa.Table, known: int, files: np.ndarray, sizes: np.ndarray, former: Mapping[int, str]
) -> dict[int, str]:
    """The id of each row from `known` on, unless that is just the hash of its text."""
    rows = np.flatnonzero(_linked(table, np.arange(len(table)) >= known))
    marks = dict(zip(rows.tolist(), from_table(table.take(rows)), strict=True))
    old = [mark for row, mark in marks.items() if row < known]
    taken = {each.id for each in old}
    # A dialogue is present if any part is, even one that has nothing in common with a new row.
    present = table["id"][:known].filter(files[:known] >= 0)
    in_use = set(present.filter(pc.is_in(present, pa.array(taken, pa.string()))).to_pylist())
    places = {mark.key: int(files[row]) for row, mark in marks.items() if files[row] >= 0}
    registrar = _Registrar(old, places, in_use)
    ids = dict(former)
    for file, run in groupby((row for row in marks if row >= known), files.__getitem__):
        new = {row: marks[row] for row in run}
        may_be_half = not registrar.reuses_ids(list(new.values()), sizes[file])
        for row, mark in new.items():
            found = former.get(row) or registrar.id_for(mark, may_be_half)
            ids[row] = mark.id = found or _distinct(mark.id, mark.key, taken)
            taken.add(mark.id)
            registrar.add(mark)
    return ids


def with_ids(table: pa.Table, ids: Mapping[int, str]) -> pa.Table:
    """The table with another `id` in these rows."""
    rows = sorted(ids)
    chosen = np.zeros(len(table), bool)
    chosen[rows] = True
    new = pa.array([ids[row] for row in rows], pa.string())
    column = pc.replace_with_mask(table["id"].combine_chunks(), pa.array(chosen), new)
    return table.set_column(table.schema.get_field_index("id"), "id", column)


def unregistered(register: pa.Table, marks: pa.Table) -> np.ndarray:
    """The first row of each record that the register lacks."""
    keys = _column(marks, "key")
    first = np.sort(np.unique(keys, return_index=True)[1])
    return first[~np.isin(keys[first], _column(register, "key"))]


def enter(register: pa.Table, marks: pa.Table, former: Mapping[int, str]) -> pa.Table:
    """The register with all of this build's marks in it. Entering them again changes nothing.

    `marks` has a further column, `file`, and `former` has the old ids of some new rows of it.
    """
    new = unregistered(register, marks)
    now = pc.index_in(register["key"], marks["key"]).fill_null(-1).to_numpy()
    # What a setting can change of a record, such as who speaks, is taken as it is now.
    own = np.where(now < 0, len(marks) + np.arange(len(register)), now)
    table = pa.concat_tables([marks.select(SCHEMA.names), register]).take(np.append(own, new))
    ids = pa.chunked_array([*register["id"].chunks, *marks["id"].take(new).chunks], pa.string())
    table = table.set_column(0, "id", ids)
    in_file = np.append(_column(marks, "file").astype(np.int64), -1)
    rows = len(register) + np.searchsorted(new, list(former))
    claimed = dict(zip(rows.tolist(), former.values(), strict=True))
    files, sizes = in_file[np.append(now, new)], np.bincount(in_file[:-1])
    return with_ids(table, _new_ids(table, len(register), files, sizes, claimed)).combine_chunks()
