"""Reads the sources as `anonymize` does, to learn the ids of the records that have a value."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.console import progress
from turnmill.corpus.records import Dialogue
from turnmill.erasure.finding import Found, Place
from turnmill.erasure.scrubbing import texts_of
from turnmill.erasure.sought import Heard, Sought
from turnmill.errors import TurnmillError
from turnmill.formats import findings
from turnmill.formats.chunks import Call, Item, Record
from turnmill.formats.read import Piece, items, parse, pieces
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, source_files
from turnmill.identity.erased import Barrier, Erased, ErasedRecord, erased_record
from turnmill.identity.marks import Join, Marker, from_table, numbering
from turnmill.identity.upgrade import former_corpus
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.runner.sources import Listing
from turnmill.tasks.intake import place_of, placed_marks, prefixed
from turnmill.tasks.naming import joined_marks, register_with
from turnmill.workspace import Workspace

Cells = dict[tuple[str, int], list[str]]
"""What a table has beside the text, by file and row."""


class InSources(NamedTuple):
    found: Found
    namesakes: list[str]
    places: dict[str, Place]
    records: set[ErasedRecord]
    """The marks of all that belongs to a dialogue that was found."""
    covered: set[str]
    """The dialogues that the sources hold whole, which need no other search."""
    raw_places: list[str]
    """The files and rows that have them. A file's own name may be personal."""


def present_sources(workspace: Workspace) -> Listing:
    """A source that has gone has no files."""
    listing: Listing = []
    for source in workspace.params.sources:
        listing.append((source, []))
        with suppress(TurnmillError):
            listing[-1][1].extend(source_files(source, workspace.root))
    return listing


def _dropped_cells(file: SourceFile, source: Source) -> Cells:
    """The caller's number is often in a column that is not kept, and nowhere else."""
    with findings.watching() as seen:
        next(pieces(file, source), None)
    headers = [value for topic, value in seen if topic == "columns"]
    read = {
        at for each in headers[-1:] for at in (*each.columns.values(), *dict(each.sides).values())
    }
    names = tuple(
        x for each in headers[-1:] for at, x in enumerate(each.cells) if x and at not in read
    )
    cells: Cells = {}
    # A later table of an archive may have other columns.
    with suppress(TurnmillError):
        for piece in pieces(file, source.model_copy(update={"keep": names})) if names else ():
            for call in (each for each in items(piece) if isinstance(each, Call)):
                cells[piece.file, call.row] = list(dict.fromkeys(x.value for x in call.fields))
    return cells


def _unread_texts(item: Item, record: Dialogue) -> list[str]:
    """What the reader left out of a record: other fields, speakers' names, signatures."""
    texts: list[str] = []
    if isinstance(item, Call):
        texts = [text for segment in item.segments for text in segment]
    elif isinstance(item, Record):
        with suppress(ValueError):
            texts = list(texts_of(json.loads(item.json)))
    read = {turn.text for turn in record.turns} | {record.id, "", "user", "system"}
    return [each for each in dict.fromkeys(texts) if each not in read]


def _records(piece: Piece, cells: Cells) -> Iterator[Heard]:
    pairs = [x for x in zip(items(piece), parse(piece), strict=True) if isinstance(x[1], Dialogue)]
    for item, record in pairs:
        assert isinstance(record, Dialogue)
        # A recorder names a call's file after the caller.
        name = [piece.file] * (len(pairs) == 1 and record.origin.row == 1)
        others = _unread_texts(item, record) + cells.get((piece.file, record.origin.row), [])
        yield Heard(record, [*others, *name])


class _Search:
    def __init__(self, workspace: Workspace, values: Sequence[Sought], ids: Sequence[str]) -> None:
        self.values, self.ids = values, {each.casefold() for each in ids}
        self.key, self.marker = workspace.key, Marker(workspace.key)
        self.names = anonymizer_of(workspace)
        self.tables: list[pa.Table] = []
        self.count = 0
        self.hits: dict[int, tuple[str, Place]] = {}
        """By row of the marks: why, and where."""
        self.raw_places: list[tuple[str, int, str]] = []
        """Of every row of the marks."""

    def _why(self, heard: Heard) -> str:
        if heard.dialogue.id.casefold() in self.ids:
            return "has the id"
        verdicts = {each.verdict(heard) for each in self.values}
        return "has the value" if "found" in verdicts else "namesake" * ("namesake" in verdicts)

    def read(self, piece: Piece, prefix: str, join: Join, cells: Cells) -> int:
        records = list(_records(piece, cells))
        numbered = numbering([each.dialogue.id for each in records])
        marks, places = [], []
        for heard in records:
            record, why = heard.dialogue, self._why(heard)
            mark = self.marker.mark(record, numbered, join)
            marks.append(mark)
            places.append(place_of(self.key, prefix, piece, record, mark.id))
            if why:
                place = Place(prefix + self.names.name(piece.file), record.origin.row, "")
                self.hits[self.count] = why, place
            self.raw_places.append((piece.file, record.origin.row, record.id))
            self.count += 1
        self.tables.append(placed_marks(marks, places))
        return len(records)


def search_sources(workspace: Workspace, values: Sequence[Sought], ids: Sequence[str]) -> InSources:
    """Records that a source's `where` leaves out are read too: it may once have let them in."""
    search = _Search(workspace, values, ids)
    listing = [(x.model_copy(update={"where": ""}), fs) for x, fs in present_sources(workspace)]
    with progress("sources") as advance:
        for source, files, prefixes in prefixed(listing):
            for file, prefix in zip(files, prefixes, strict=True):
                try:
                    cells = _dropped_cells(file, source) if values else {}
                    for piece in pieces(file, source):
                        advance(search.read(piece, prefix, Join[source.join.upper()], cells))
                except TurnmillError as error:
                    raise TurnmillError(f"{search.names.name(file.name)}: {error}") from None
    marks = joined_marks(search.tables)
    register = register_with(workspace.root, marks, former_corpus(workspace.root, workspace.key))
    owners = register["id"].take(pc.index_in(marks["key"], register["key"]))
    hits = [(owners[row].as_py(), *hit) for row, hit in search.hits.items()]
    found = {id: why for id, why, *_ in hits if why != "namesake"}
    own = register.filter(pc.is_in(register["id"], pa.array(found, pa.string())))
    # Whatever the list will keep out of the next build must leave the earlier ones too.
    barrier = Barrier(Erased("", list(map(erased_record, from_table(own)))), workspace.key)
    known = from_table(register) if found else []
    found = {each.id: "has the same text" for each in known if barrier.holds_call(each)} | found
    is_theirs = pc.is_in(owners, pa.array(found, pa.string())).to_numpy()
    is_gone = np.invert(pc.is_in(register["key"], marks["key"]).to_numpy())
    return InSources(
        found,
        sorted({id for id, *_ in hits} - found.keys()),
        {id: place for id, _, place in hits},
        {erased_record(each) for each in known if each.id in found},
        set(owners.to_pylist()) - set(register["id"].filter(is_gone).to_pylist()),
        ["{}:{}, id {}".format(*search.raw_places[row]) for row in np.flatnonzero(is_theirs)],
    )
