"""What a table's header says, and the rows under it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turnmill.errors import TurnmillError
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.layouts import Layout, message_layout
from turnmill.formats.readers.messages import find_marks
from turnmill.formats.readers.values import Json, getters, row_reader
from turnmill.formats.speakers import ROLES, role_of
from turnmill.formats.words import find_columns, fold, header_word, listed

HEADER_ROWS = 30
LONGEST_HEADER = 100
ROUNDED_ID = "a spreadsheet has rounded the id to a form like 2.02405E+17: export ids as text"
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
_MISSING = re.compile(r"null|none|nan|n/a|\\N|-|#N/A|#[A-Z/0]+[!?]", re.IGNORECASE)

Row = tuple[int, Sequence[str] | BadRecord]
Rows = Callable[[], Iterator[Row]]


class ObjectCells(list[str]):
    """The cells of a row that came from JSON, with the object itself for a layout's paths."""

    source: Json


@lru_cache(maxsize=4096)
def as_id(cell: str) -> str:
    """`NULL` and `#N/A` are no id: as one, they would join the rows of different calls."""
    return "" if _MISSING.fullmatch(cell) else unicodedata.normalize("NFKC", cell)


@dataclass(frozen=True)
class Header:
    """A place past the last cell is that of a column which `layout` computes."""

    row: int
    cells: Sequence[str]
    columns: dict[str, int]
    sides: tuple[tuple[str, int], ...]
    """Columns that hold one side's words, as in `客户,客服`, each with a label for that side."""
    marks: tuple[tuple[str, int], ...]
    names: tuple[int, ...]
    fields: tuple[tuple[str, int], ...]
    layout: Layout | None

    def cell(self, cells: Sequence[str], kind: str) -> str:
        return cells[self.columns[kind]] if kind in self.columns else ""

    def word(self, kind: str) -> str:
        """The folded header of a kind of column, or the layout's path for it."""
        place = self.columns.get(kind, len(self.cells))
        if place < len(self.cells):
            return header_word(self.cells[place])
        return fold(self.layout.entries.get(kind, "")) if self.layout else ""

    def id(self, cells: Sequence[str]) -> str:
        return as_id(cells[self.columns["id"]]) if "id" in self.columns else ""


def find_sides(keys: Sequence[str], options: Options) -> tuple[tuple[str, int], ...]:
    given = {fold(label) for label in options.roles}
    labels = (
        key
        if fold(key) in given or role_of(key)
        else next((role for role in ROLES if fold(key) in listed(f"sides.{role}")), "")
        for key in keys
    )
    return tuple((label, place) for place, label in enumerate(labels) if label)


def _header(row: int, cells: Sequence[str], options: Options) -> Header | None:
    if max(map(len, cells), default=0) > LONGEST_HEADER:
        return None
    columns = dict(find_columns(cells, options.columns))
    if layout := message_layout(cells, options):
        computed = enumerate(getters(layout, of_rows=True), start=len(cells))
        columns |= {kind: place for place, kind in computed if kind not in options.columns}
    sides = find_sides(cells, options)
    given = {fold(label): role for label, role in options.roles.items()}
    two_sided = len({given.get(fold(label)) or role_of(label) for label, _ in sides}) > 1
    # Beside a column for each side, "Comment" is a remark and not the text.
    weak = "text" in columns and columns["text"] < len(cells) and "text" not in options.columns
    if two_sided and weak and header_word(cells[columns["text"]]) in listed("text.2"):
        del columns["text"]
    if "text" not in columns and not two_sided:
        return None
    folded = [fold(cell) for cell in cells]
    people = {place for label, place in sides if "text" in columns and role_of(cells[place])}
    people |= {place for place, cell in enumerate(folded) if cell in listed("names")}
    names = tuple(sorted(people.difference(columns.values())))
    fields = tuple((n, folded.index(fold(n))) for n in options.fields if fold(n) in folded)
    marks = tuple(each for each in find_marks(cells) if each[1] != columns.get("text"))
    return Header(
        row, cells, columns, () if "text" in columns else sides, marks, names, fields, layout
    )


def first_rows(rows: Iterable[Row], count: int = HEADER_ROWS) -> list[tuple[int, Sequence[str]]]:
    filled = ((row, c) for row, c in rows if not isinstance(c, BadRecord) and any(c))
    first = list(islice(filled, count))
    # Above wider rows, a lone cell such as 对话记录 is a title.
    wide = [each for each in first if sum(map(bool, each[1])) > 1]
    return wide if len(wide) * 2 >= len(first) else first


def find_header(rows: Iterable[Row], options: Options) -> Header | None:
    """Of the first rows, the one that looks most like a header. Titles may stand above it."""
    headers = (_header(row, cells, options) for row, cells in first_rows(rows))
    return max(filter(None, headers), key=lambda e: len(e.columns) + len(e.sides), default=None)


def check_header(header: Header, options: Options) -> None:
    """The names in these messages come from the settings, and not from the file."""
    found = {name for name, _ in header.fields}
    lacking = [(n, f"columns.{k}") for k, n in options.columns.items() if k not in header.columns]
    lacking += [(name, setting) for name, setting in options.fields.items() if name not in found]
    for name, setting in lacking:
        if name:
            raise TurnmillError(
                f"The table lacks the column '{name}', which `{setting}` names. "
                "`turnmill inspect FILE` lists its columns."
            )
    folded = [fold(cell) for cell in header.cells]
    for kind in ("id", "speaker", "text"):
        place = header.columns.get(kind, len(folded))
        if place < len(folded) and folded.count(folded[place]) > 1:
            raise TurnmillError(f"Two columns have the header of the {kind}: rename one of them.")


def _computer(header: Header) -> Callable[[Sequence[str], Sequence[str]], list[str]] | None:
    if not header.layout:
        return None
    read, columns = row_reader(header.cells, header.layout), getters(header.layout, True).values()

    def compute(original: Sequence[str], cells: Sequence[str]) -> list[str]:
        message = original.source if isinstance(original, ObjectCells) else read(cells)
        return [*cells, *(column(message) for column in columns)]

    return compute


def body_rows(rows: Rows, header: Header) -> Iterator[Row]:
    """The rows under the header, as wide as it is, without empty rows and repeats of it."""
    titles, width, compute = list(header.cells), len(header.cells), _computer(header)
    places = [header.columns.get(kind, 0) for kind in ("id", "speaker", "text")]
    needed, id_place = max(each if each < width else 0 for each in places), places[0]
    has_id = "id" in header.columns
    for row, cells in rows():
        if row <= header.row:
            continue
        if isinstance(cells, BadRecord):
            yield row, cells
            continue
        if not any(cells) or cells == titles:
            continue
        try:
            fitted = cells if len(cells) == width else _fitted(cells, needed, width)
            fitted = compute(cells, fitted) if compute else fitted
            if has_id and "+" in fitted[id_place] and _ROUNDED.fullmatch(fitted[id_place]):
                raise BadRecord("rounded_id", ROUNDED_ID)
        except BadRecord as fault:
            yield row, fault
        else:
            yield row, fitted


def _fitted(cells: Sequence[str], needed: int, width: int) -> list[str]:
    if len(cells) <= needed or any(cells[width:]):
        raise BadRecord("bad_row", f"the row has {len(cells)} cells, the header {width}")
    return [*cells[:width], *[""] * (width - len(cells))]
