"""The rows of CSV and TSV text."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from turnmill.formats import limits
from turnmill.formats.chunks import BAD_BYTES, BadRecord, Options
from turnmill.formats.containers.text import has_bad_bytes
from turnmill.formats.header import Row, find_layout

DELIMITERS = ",\t;|，"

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

    reader, row = start(), 0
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
        else:
            bad = any(map(has_bad_bytes, taken))
            yield row, BadRecord("bad_encoding", BAD_BYTES) if bad else [c.strip() for c in cells]


def _loose_row(line: str, delimiter: str) -> list[str] | BadRecord:
    """A line that was written with no regard for quoting, such as `7,客户,"好"是什么意思`."""
    if len(line) > limits.RECORD_BYTES:
        return BadRecord("too_long", limits.LONG_RECORD)
    if line.count('"') % 2:
        return BadRecord("bad_row", "a quotation mark is not closed")
    cells = [cell.strip() for cell in line.split(delimiter)]
    return [c[1:-1] if c.count('"') == 2 and c[0] == c[-1] == '"' else c for c in cells]


def find_delimiter(head: str, options: Options, columns: int = 1) -> str | None:
    """The delimiter that gives the fullest header, of at least so many known columns."""
    lines = head.splitlines(keepends=True)[:200]
    layouts = {each: find_layout(read_rows(lines, each), options) for each in DELIMITERS}
    scores = {
        each: (len(layout.columns) + len(layout.sides), len(layout.header))
        for each, layout in layouts.items()
        if layout and len(layout.columns) + len(layout.sides) >= columns
        if each == "," or len(layout.header) > 1
    }
    return max(scores, key=scores.__getitem__, default=None)
