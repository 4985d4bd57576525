"""How a source is read, for `turnmill inspect`. A survey holds raw text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.formats import findings
from turnmill.formats.chunks import MARK, PART
from turnmill.formats.header import Header
from turnmill.formats.layouts import Layout
from turnmill.formats.read import Parsed, parse_with_removals, pieces
from turnmill.formats.roles import assign_roles
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, source_files
from turnmill.formats.speakers import read_label
from turnmill.formats.words import fold

RECORDS = 500
MOST_ROLES = 6
KEY_DEPTH = 4


@dataclass
class Survey:
    files: int = 0
    formats: dict[str, None] = field(default_factory=dict)
    """The types of file, the encodings and the layouts."""
    columns: dict[str, str] = field(default_factory=dict)
    """What each header, key or path is used as."""
    roles: Counter[tuple[str, str]] = field(default_factory=Counter)
    """In how many dialogues each label has each role."""
    dialogues: list[Dialogue] = field(default_factory=list)
    removed: Counter[str] = field(default_factory=Counter)
    dropped: Counter[tuple[str, str]] = field(default_factory=Counter)
    is_whole: bool = True
    error: str = ""
    rows: Sequence[Sequence[str]] = ()
    """The first rows of the last table, with its header."""
    header: Header | None = None
    keys: list[str] = field(default_factory=list)
    """The paths in a record that was not understood."""
    types: set[str] = field(default_factory=set)
    """Types of message that may be no speech."""

    def note_layout(self, layout: Layout | None) -> None:
        if layout:
            self.formats[layout.title] = None
            kinds = [kind for kind in layout.paths if kind != "match"]
            used = set(map(fold, layout.keys_of(*kinds))) if kinds else set()
            unread = [name for name, use in self.columns.items() if not use]
            for name in (each for each in unread if fold(each.partition(".")[0]) in used):
                del self.columns[name]
            self.columns |= {layout.entries[kind]: kind for kind in kinds}

    def note_header(self, header: Header) -> None:
        uses = dict.fromkeys(range(len(header.cells)), "")
        uses |= dict.fromkeys(header.names, "a name to anonymize")
        uses |= {place: findings.use_of_mark(kind) for kind, place in header.marks}
        uses |= {place: "one side's text" for _, place in header.sides}
        uses |= {place: kind for kind, place in header.columns.items() if place in uses}
        self.header, self.columns = header, {header.cells[n]: use for n, use in uses.items()}
        self.note_layout(header.layout)

    def note(self, topic: findings.Topic, value: Any) -> None:
        if topic in ("format", "encoding"):
            self.formats[value] = None
        elif topic == "columns":
            self.note_header(value)
        elif topic == "layout":
            self.columns |= {key: kind for kind, key in value[1].items()}
            self.note_layout(value[0])
        elif topic == "roles":
            self.roles.update({(_shown(label), role) for label, role in value.items()})
        elif topic == "types":
            self.types |= value
        elif topic == "rows":
            self.rows, self.header = value, None
        else:
            self.keys = list(dict.fromkeys(_paths(value, "")))


def _shown(label: str) -> str:
    """The part of a label that `roles` would name."""
    return next(filter(None, label.split(PART)[1:]), label).strip(MARK)


def _paths(value: Any, path: str, depth: int = KEY_DEPTH) -> Iterator[str]:
    if isinstance(value, list) and value:
        yield from _paths(value[0], f"{path}[]", depth)
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}".lstrip("."), depth - 1)
    else:
        yield path


def _records(files: list[SourceFile], source: Source) -> Iterator[Parsed]:
    for number, file in enumerate(files, start=1):
        try:
            for piece in pieces(file, source):
                yield from parse_with_removals(piece)
        except TurnmillError as error:
            place = f"File {number} of {len(files)}, by name: " if len(files) > 1 else ""
            raise TurnmillError(f"{place}{error}") from None


def survey(source: Source, root: Path) -> Survey:
    files = source_files(source, root)
    found = Survey(len(files))
    with findings.watching() as seen:
        try:
            for record, edits in _records(files, source):
                if len(found.dialogues) == RECORDS:
                    found.is_whole = False
                    break
                if isinstance(record, Dialogue):
                    found.dialogues.append(record)
                    found.removed.update(edit.reason for edit in edits)
                else:
                    found.dropped[record.reason, record.detail] += 1
        except TurnmillError as error:
            found.error = str(error)
    for topic, value in seen:
        found.note(topic, value)
    return found


def _changes(values: Sequence[str]) -> int:
    return sum(a != b for a, b in pairwise(values))


def _guess_speaker(columns: dict[str, Sequence[str]]) -> str | None:
    """The column of few values that changes most."""
    few = {name: v for name, v in columns.items() if 1 < len(set(v)) <= min(MOST_ROLES, len(v) - 1)}
    best = max(few, key=lambda name: _changes(few[name]) / len(set(few[name])), default=None)
    return best if best and _changes(few[best]) >= len(set(few[best])) else None


def _guess_id(columns: dict[str, Sequence[str]]) -> str | None:
    """The column with most values, of those whose every value fills one run of several rows."""
    runs = {
        name: len(set(values))
        for name, values in columns.items()
        if all(values) and len(list(groupby(values))) == len(set(values)) <= len(values) // 2
    }
    return max(runs, key=runs.__getitem__, default=None)


def guess_settings(found: Survey) -> dict[str, Any]:
    """Settings for a table that was refused, from what its cells look like."""
    rows = found.rows
    if found.header and found.header.cells in rows:
        rows = rows[rows.index(found.header.cells) :]
    if len(rows) < 3:
        return {}
    titles, *body = rows
    cells = zip(*(row for row in body if len(row) == len(titles)), strict=True)
    free: dict[str, Sequence[str]] = dict(zip(titles, cells, strict=False))
    values, known = dict(free), found.header.columns if found.header else {}
    named = {kind: titles[place] for kind, place in known.items() if place < len(titles)}
    if "id" in named and _guess_id({"id": values.get(named["id"], ())}) is None:
        del named["id"]
    for name in named.values():
        free.pop(name, None)

    def letters(name: str) -> int:
        return sum(each.isalpha() for value in set(free[name]) for each in value)

    guessed = {}
    guesses = {
        "text": lambda: max(free, key=letters, default=None),
        "speaker": lambda: _guess_speaker(free),
        "id": lambda: _guess_id(free),
    }
    for kind, guess in guesses.items():
        if kind not in named and (best := guess()):
            guessed[kind] = named[kind] = best
            del free[best]
    if not {"text", "speaker"} <= named.keys() or not guessed:
        return {}
    roles = (
        _guess_roles(values[named["speaker"]], values[named["text"]])
        if "speaker" in guessed
        else {}
    )
    return {"columns": guessed} | ({"roles": roles} if roles else {})


def _guess_roles(labels: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
    roles, clear = assign_roles(list(zip(labels, texts, strict=True)), {})
    return {k: v for k, v in roles.items() if not read_label(k).role} if clear else {}


def unfound(found: Survey, source: Source) -> list[str]:
    """The columns of `keep` and `labels` for which no dialogue has a value."""
    kept = {fold(note.name) for each in found.dialogues for note in each.notes}
    layers = {label.layer for each in found.dialogues for label in each.labels}
    return [
        *(name for name in source.keep if fold(name) not in kept),
        *(name for layer, name in source.labels.items() if layer not in layers),
    ]
