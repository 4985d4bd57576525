"""What a table's header says, and the rows under it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turnmill.errors import TurnmillError
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.roles import role_of
from turnmill.formats.words import find_columns, fold, listed

HEADER_ROWS = 30
ROUNDED_ID = "a spreadsheet has rounded the id to a form like 2.02405E+17: export ids as text"
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
_MISSING = re.compile(r"null|none|nan|n/a|\\N|-|#N/A|#[A-Z/0]+[!?]", re.IGNORECASE)

Row = tuple[int, Sequence[str] | BadRecord]
Rows = Callable[[], Iterator[Row]]


@lru_cache(maxsize=4096)
def _as_id(cell: str) -> str:
    """`NULL` and `#N/A` are no id: as one, they would join the rows of different calls."""
    return "" if _MISSING.fullmatch(cell) else unicodedata.normalize("NFKC", cell)


@dataclass(frozen=True)
class Layout:
    """What the header says. `sides` are columns named after a role, as in `客户,客服`."""

    row: int
    header: Sequence[str]
    columns: dict[str, int]
    sides: tuple[int, ...]
    names: tuple[int, ...]
    kept: tuple[tuple[str, int], ...]

    def cell(self, cells: Sequence[str], kind: str) -> str:
        return cells[self.columns[kind]] if kind in self.columns else ""

    def id(self, cells: Sequence[str]) -> str:
        return _as_id(self.cell(cells, "id"))


def _layout(row: int, header: Sequence[str], options: Options) -> Layout | None:
    if max(map(len, header), default=0) > 100:
        return None
    columns = find_columns(header, options.columns)
    folded = [fold(cell) for cell in header]
    given = {fold(label): role for label, role in options.roles.items()}
    roles = [given.get(cell) or role_of(cell) for cell in folded]
    sides = tuple(place for place, role in enumerate(roles) if role)
    if "text" not in columns and len({roles[place] for place in sides}) < 2:
        return None
    names = tuple(
        place
        for place, cell in enumerate(folded)
        if (cell in listed("names") or ("text" in columns and place in sides))
        and place not in columns.values()
    )
    kept = tuple((name, folded.index(fold(name))) for name in options.keep if fold(name) in folded)
    return Layout(row, header, columns, () if "text" in columns else sides, names, kept)


def find_layout(rows: Iterable[Row], options: Options) -> Layout | None:
    """Of the first rows, the one that looks most like a header. Titles may stand above it."""
    filled = ((row, c) for row, c in rows if not isinstance(c, BadRecord) and any(c))
    first = list(islice(filled, HEADER_ROWS))
    # Above wider rows, a lone cell such as 对话记录 is a title.
    wide = [each for each in first if sum(map(bool, each[1])) > 1]
    candidates = wide if len(wide) * 2 >= len(first) else first
    layouts = (_layout(row, cells, options) for row, cells in candidates)
    return max(filter(None, layouts), key=lambda each: len(each.columns), default=None)


def check_layout(layout: Layout, options: Options) -> None:
    for kind, name in options.columns.items():
        if name and kind not in layout.columns:
            raise TurnmillError(f"The table lacks the column that `columns.{kind}` names.")
    if len(layout.kept) < len(options.keep):
        raise TurnmillError("The table lacks a column that `keep` names.")
    folded = [fold(cell) for cell in layout.header]
    for kind, place in layout.columns.items():
        if kind in ("id", "speaker", "text") and folded.count(folded[place]) > 1:
            raise TurnmillError(f"Two columns have the header of the {kind}: rename one of them.")


def body_rows(rows: Rows, layout: Layout) -> Iterator[Row]:
    """The rows under the header, as wide as it is, without empty rows and repeats of it."""
    header, width = list(layout.header), len(layout.header)
    needed = max(layout.columns.get(kind, 0) for kind in ("id", "speaker", "text"))
    for row, cells in rows():
        if row <= layout.row:
            continue
        if isinstance(cells, BadRecord):
            yield row, cells
        elif not any(cells) or cells == header:
            continue
        elif len(cells) <= needed or any(cells[width:]):
            yield row, BadRecord("bad_row", f"the row has {len(cells)} cells, the header {width}")
        elif _ROUNDED.fullmatch(layout.id(cells)):
            yield row, BadRecord("rounded_id", ROUNDED_ID)
        else:
            yield row, cells if len(cells) >= width else [*cells, *[""] * (width - len(cells))]
