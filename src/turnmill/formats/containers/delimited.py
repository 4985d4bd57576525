"""The rows of CSV and TSV text."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from turnmill.formats import limits
from turnmill.formats.chunks import BAD_BYTES, BadRecord, Options
from turnmill.formats.containers.text import has_bad_bytes
from turnmill.formats.header import Row, find_header

DELIMITERS = ",\t;|，"
COMPARED_ROWS = 8

# Under the default limit, each further line of an overlong cell would be taken for a row.
csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))


def read_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """An unclosed quote costs its own row: the lines that it swallowed are read again."""
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line.lstrip("\ufeff")

    def start() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)

    reader, row, above = start(), 0, deque[list[str]](maxlen=COMPARED_ROWS)
    while True:
        row += 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            reader = start()
            yield row, _loose_row(taken[0], delimiter)
            continue
        if len(taken) > 1 and _swallows_rows(taken, delimiter, above):
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader, cells = start(), taken[0].split(delimiter)
        above.append(cells)
        bad = has_bad_bytes(taken[0] if len(taken) == 1 else "".join(taken))
        yield row, BadRecord("bad_encoding", BAD_BYTES) if bad else list(map(str.strip, cells))


def _swallows_rows(lines: list[str], delimiter: str, above: Sequence[list[str]]) -> bool:
    """Whether two stray quotes have made one cell of several rows.

    Then the first line is a whole row by itself, and so is the last, with a cell, such as a role,
    that a row nearby has in the same column.
    """
    first, last = (line.rstrip("\n").split(delimiter) for line in (lines[0], lines[-1]))
    if not above or not len(above[-1]) == len(first) == len(last):
        return False
    quoted = {n for cells in (first, last) for n, cell in enumerate(cells) if '"' in cell}
    return any(
        cell and cell == other and place not in quoted
        for near in (*above, first)
        for place, (cell, other) in enumerate(zip(last, near, strict=False))
    )


def _loose_row(line: str, delimiter: str) -> list[str] | BadRecord:
    """A line that was written with no regard for quoting, such as `7,客户,"好"是什么意思`."""
    if len(line) > limits.RECORD_BYTES:
        return BadRecord("too_long", limits.LONG_RECORD)
    if line.count('"') % 2:
        return BadRecord("bad_row", "a quotation mark is not closed")
    if has_bad_bytes(line):
        return BadRecord("bad_encoding", BAD_BYTES)
    cells = [cell.strip() for cell in line.split(delimiter)]
    return [c[1:-1] if c.count('"') == 2 and c[0] == c[-1] == '"' else c for c in cells]


def find_delimiter(head: str, options: Options, columns: int = 1) -> str | None:
    """The delimiter that gives the fullest header, of at least so many known columns."""
    lines = head.splitlines(keepends=True)[:200]
    headers = {each: find_header(read_rows(lines, each), options) for each in DELIMITERS}
    scores = {
        each: (len(header.columns) + len(header.sides), len(header.cells))
        for each, header in headers.items()
        if header and len(header.columns) + len(header.sides) >= columns
        if each == "," or len(header.cells) > 1
    }
    return max(scores, key=scores.__getitem__, default=None)
