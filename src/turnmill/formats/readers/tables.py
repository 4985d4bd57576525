"""Tables: a row for each turn, for each exchange, or for each call."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from turnmill.corpus.records import Note
from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import SPEAKER_NAME, BadRecord, Call, Options, Unreadable
from turnmill.formats.header import HEADER_ROWS, Layout, Rows, body_rows, check_layout, find_layout
from turnmill.formats.readers.transcripts import split_cell
from turnmill.formats.roles import read_label
from turnmill.formats.times import day_of, in_order
from turnmill.formats.words import fold, listed

# Calls that wait for their last row may hold this much text. Beyond it the file is read again.
OPEN_CHARACTERS = 100_000_000
ROW_OVERHEAD = 150

NAME_THE_ID = 'name it in the source\'s `columns.id`, or set that to "" if the table is one call.'


def _call(row: int, id: str, rows: list[Sequence[str]], layout: Layout, options: Options) -> Call:
    def column(kind: str) -> list[str]:
        return [layout.cell(cells, kind) for cells in rows]

    stamps = [
        f"{day} {time}".strip() for day, time in zip(column("date"), column("time"), strict=True)
    ]
    timed = stamps if not any(map(day_of, column("time")[:1])) else column("time")
    ordered = in_order(list(zip(rows, timed, strict=True)), timed, column("order"))
    segments: list[tuple[str, str]] = []
    for cells, _ in ordered:
        if layout.sides:
            segments += [(layout.header[place], cells[place]) for place in layout.sides]
        elif "speaker" in layout.columns:
            segments.append((layout.cell(cells, "speaker"), layout.cell(cells, "text")))
        else:
            text = layout.cell(cells, "text")
            segments += split_cell(text, options) or [("", text)]
    people = dict.fromkeys(cells[place] for cells in rows for place in layout.names)
    notes = [Note(SPEAKER_NAME, name) for each in people if (name := read_label(each).name)]
    notes += dict.fromkeys(
        Note(name, cells[place]) for name, place in layout.kept for cells in rows if cells[place]
    )
    first, stamp = ordered[0]
    day = day_of(stamp) or day_of(layout.cell(first, "date"))
    return Call(row, id, [each for each in segments if each[1]], day, tuple(notes))


def _holds_calls(rows: Rows, layout: Layout, options: Options) -> bool:
    """Whether the first text cells are whole calls. A few may be empty or one-sided."""
    body = (cells for _, cells in body_rows(rows, layout) if not isinstance(cells, BadRecord))
    texts = [text for cells in islice(body, HEADER_ROWS) if (text := layout.cell(cells, "text"))]
    sizes = [len({label for label, _ in split_cell(t, options)}) for t in texts]
    return sum(size > 1 for size in sizes) * (2 if "speaker" in layout.columns else 5) > len(sizes)


def read_table(file: str, rows: Rows, options: Options) -> Iterator[Call | Unreadable]:
    layout = find_layout(rows(), options)
    if not layout:
        raise TurnmillError(
            "The table has no header that names the text, such as 内容 or text. "
            "Add one, or name the columns in the source's `columns`."
        )
    check_layout(layout, options)
    if "speaker" not in options.columns and _holds_calls(rows, layout, options):
        columns = {kind: place for kind, place in layout.columns.items() if kind != "speaker"}
        yield from _call_rows(file, rows, replace(layout, columns=columns), options)
        return
    _check_grouping(rows, layout, options)
    yield from _turn_rows(file, rows, layout, options)


def _check_grouping(rows: Rows, layout: Layout, options: Options) -> None:
    """Refuse a table in which it is unknown who speaks, or where one call ends."""
    body = (cells for _, cells in body_rows(rows, layout) if not isinstance(cells, BadRecord))
    sample = list(islice(body, limits.DIALOGUE_TURNS))
    texts = [layout.cell(cells, "text") for cells in sample]
    labelled = (split_cell(text, options) for text in texts[:HEADER_ROWS])
    if sample and not ("speaker" in layout.columns or layout.sides or any(labelled)):
        raise TurnmillError("No column says who speaks: name it in the source's `columns.speaker`.")
    if not sample or "id" in layout.columns or "id" in options.columns:
        return
    known = {*layout.columns.values(), *layout.sides, *layout.names}
    strange = any(
        place not in known and fold(cell) not in listed("ends") and any(c[place] for c in sample)
        for place, cell in enumerate(layout.header)
    )
    numbers = [number for cells in sample if (number := layout.cell(cells, "order"))]
    restarts = len(set(numbers)) < len(numbers) or (len(texts[0]) > 4 and texts[0] in texts[1:])
    if strange or restarts:
        raise TurnmillError(f"No column is known as the call's id: {NAME_THE_ID}")


def _call_rows(
    file: str, rows: Rows, layout: Layout, options: Options
) -> Iterator[Call | Unreadable]:
    for number, (row, cells) in enumerate(body_rows(rows, layout), start=1):
        if isinstance(cells, BadRecord):
            yield Unreadable(file, row, cells.reason, cells.detail)
        else:
            yield _call(row, layout.id(cells) or str(number), [cells], layout, options)


@dataclass(slots=True)
class _Extent:
    """A call's number in the table, its first and last row, its count of rows, and their size."""

    number: int
    first: int
    last: int = 0
    rows: int = 0
    size: int = 0


def _survey(rows: Rows, layout: Layout) -> tuple[dict[str, _Extent], bool]:
    """Where each call lies, and whether ids stand only on first rows, as in merged cells."""
    extents: dict[str, _Extent] = {}
    id, repeats = "", False
    for row, cells in body_rows(rows, layout):
        if isinstance(cells, BadRecord):
            continue
        own = layout.id(cells)
        repeats = repeats or (own in extents and bool(own))
        id = own or id
        extent = extents.get(id) or extents.setdefault(id, _Extent(len(extents), row))
        extent.last = row
        extent.rows += 1
        extent.size += sum(map(len, cells)) + ROW_OVERHEAD
    if len(extents) > 2 and not layout.sides and all(each.rows == 1 for each in extents.values()):
        raise TurnmillError(
            f"Each row has an id of its own, so it is not the call's: {NAME_THE_ID}"
        )
    return extents, not repeats


def _fault(cells: Sequence[str] | BadRecord, layout: Layout, merged: bool) -> BadRecord | None:
    if isinstance(cells, BadRecord):
        return cells
    if not merged and not layout.id(cells):
        return BadRecord("no_id", "the row has no call id")
    if "speaker" in layout.columns and not layout.cell(cells, "speaker"):
        return BadRecord("no_speakers", "the row does not say who speaks")
    if len(layout.cell(cells, "text")) > limits.TURN_CHARACTERS:
        return BadRecord("too_long", limits.LONG_TURN)
    return None


def _turn_rows(
    file: str, rows: Rows, layout: Layout, options: Options
) -> Iterator[Call | Unreadable]:
    """Calls in the order of their first rows, however their rows are mixed."""
    extents, merged = _survey(rows, layout)
    taken, first_pass = 0, True
    while first_pass or taken < len(extents):
        waiting: OrderedDict[str, list[Sequence[str]]] = OrderedDict()
        id, held = "", 0
        for row, cells in body_rows(rows, layout):
            fault = _fault(cells, layout, merged)
            if fault and first_pass:
                yield Unreadable(file, row, fault.reason, fault.detail)
            if isinstance(cells, BadRecord):
                continue
            id = layout.id(cells) or id
            extent = extents[id]
            if (extent.number, extent.first) == (taken, row) and held < OPEN_CHARACTERS:
                taken += 1
                if extent.rows > limits.DIALOGUE_TURNS:
                    yield Unreadable(file, row, "too_long", limits.MANY_TURNS)
                else:
                    waiting[id], held = [], held + extent.size
            if id in waiting and not fault:
                waiting[id].append(cells)
            while waiting and (oldest := extents[next(iter(waiting))]).last <= row:
                name, own = waiting.popitem(last=False)
                held -= oldest.size
                if own:
                    yield _call(oldest.first, name, own, layout, options)
        first_pass = False
