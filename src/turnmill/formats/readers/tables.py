"""Tables: a row for each turn, for each exchange, or for each call."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from operator import itemgetter

from turnmill.corpus.records import Note
from turnmill.errors import TurnmillError
from turnmill.formats import findings, limits
from turnmill.formats.chunks import (
    DOUBT,
    MARK,
    SPEAKER_NAME,
    BadRecord,
    Call,
    Options,
    Segment,
    Unreadable,
)
from turnmill.formats.header import HEADER_ROWS, Header, Rows, check_header, find_header, first_rows
from turnmill.formats.readers.grouping import NAME_THE_ID, Cells, Table, good_rows, group_rows
from turnmill.formats.readers.messages import meaning, segments_of, unknown_types
from turnmill.formats.readers.sittings import sittings
from turnmill.formats.readers.transcripts import split_cell
from turnmill.formats.speakers import read_label
from turnmill.formats.times import day_of, moments, order_of
from turnmill.formats.words import header_word, listed

# Calls that wait for their last row may hold this much text. Beyond it the file is read again.
OPEN_CHARACTERS = 100_000_000
ROW_OVERHEAD = 150
INSPECTED_ROWS = 300
MOST_KINDS = 12

NO_HEADER = (
    "The table has no header that names the text, such as `text`. Name the columns in the source's "
    "`columns`, or add a header; `turnmill inspect FILE` suggests the settings."
)
NO_REPLIES = (
    "The table seems to have only each ticket's first message. Export the comments or replies too. "
    "If a column does hold the conversation, name it in the source's `columns.text`."
)
NO_SPEAKER = (
    "Nothing says who speaks. If a column does, name it in the source's `columns.speaker`. "
    "If a recognizer wrote this, run it again with diarization (FunASR: `spk_model`; WhisperX: "
    "`--diarize`), or on each channel: speakers cannot be told apart from the text alone."
)


def _says_who(header: Header) -> bool:
    return "speaker" in header.columns or "role" in header.columns


def _column(rows: list[Cells], header: Header, kind: str) -> list[str]:
    return list(map(itemgetter(header.columns[kind]), rows)) if kind in header.columns else []


def _stamps(rows: list[Cells], header: Header) -> list[str]:
    times, days = _column(rows, header, "time"), _column(rows, header, "date")
    if not times or not days or day_of(times[0]):
        return times or days or [""] * len(rows)
    # Beside a clock, a spreadsheet's number for the day must be written out.
    pairs = zip(days, times, strict=True)
    return [f"{(':' in time and day_of(day, True)) or day} {time}".strip() for day, time in pairs]


def _row_segments(cells: Cells, header: Header, options: Options) -> list[Segment]:
    """Of a row that has an exchange, or a log in its cell."""
    if header.sides:
        return [(label, cells[place]) for label, place in header.sides]
    text = header.cell(cells, "text")
    return split_cell(text, options) or [("", text)]


def _message_segments(rows: list[Cells], header: Header) -> tuple[list[Segment], list[Segment]]:
    table = list(zip(*rows, strict=True))
    columns = {kind: table[place] for kind, place in header.columns.items()}
    marks = [(kind, table[place]) for kind, place in header.marks]
    segments = segments_of(columns, marks, header.layout)
    if "order" in columns and max(map(len, columns["text"])) >= limits.CELL_PART // 2:
        # The spreadsheet export goes on in the next row where a cell is full.
        for place in reversed(range(1, len(segments))):
            (label, text), (next_label, more) = segments[place - 1 : place + 1]
            same = label == next_label and columns["order"][place - 1] == columns["order"][place]
            if same and len(text) >= limits.CELL_PART // 2:
                segments[place - 1 : place + 1] = [(label, text + more), (label, "")]
    return segments, unknown_types(segments, marks, header.layout)


def _call(
    row: int, id: str, rows: list[Cells], segments: list[Segment], day: str | None, header: Header
) -> Call:
    notes = fields = tuple[Note, ...]()
    if header.names:
        people = dict.fromkeys(cells[place] for cells in rows for place in header.names)
        notes = tuple(Note(SPEAKER_NAME, name) for e in people if (name := read_label(e).name))
    if header.fields:
        values = (Note(name, cells[place]) for name, place in header.fields for cells in rows)
        fields = tuple(reversed(dict.fromkeys(reversed(list(values)))))
    return Call(row, id, [each for each in segments if each[1]], day, notes, fields)


def _day(stamp: str, cells: Cells, header: Header) -> str | None:
    is_date = header.word("time") not in listed("offsets")
    return day_of(stamp, is_date) or day_of(header.cell(cells, "date"), is_date=True)


def _calls(row: int, id: str, rows: list[Cells], table: Table, options: Options) -> Iterator[Call]:
    """The rows under one id. They are one call, unless the id was used again."""
    header, stamps, times = table.header, list[str](), None
    if not header.columns.keys().isdisjoint(("time", "date", "order")):
        times = moments(stamps := _stamps(rows, header))
        numbers = moments(_column(rows, header, "order"))
        if not isinstance(order := order_of(len(rows), times, numbers), range):
            rows, stamps = [rows[n] for n in order], [stamps[n] for n in order]
            times = times and [times[n] for n in order]
    day = _day(stamps[0], rows[0], header) if stamps else None
    if header.sides or not (_says_who(header) or table.marked):
        segments = [each for cells in rows for each in _row_segments(cells, header, options)]
        yield _call(row, id, rows, segments, day, header)
        return
    segments, doubts = _message_segments(rows, header)
    # A bare number may count milliseconds, so only what has a date can show a pause.
    dated = times and len(segments) == len(rows) and (day or ":" in stamps[0])
    starts = sittings(segments, times, table.grouping) if dated else [0]
    for start, end in pairwise([*starts, len(rows)]):
        part = segments[start:end] + doubts
        if table.marked and any(text and not label for label, text in part):
            part.append((DOUBT, DOUBT))
        if start:
            day = _day(stamps[start], rows[start], header)
        name = f"{id or 1}+{stamps[start]}" if start else id
        yield _call(row, name, rows[start:end], part, day, header)


def _holds_calls(sample: list[Cells], header: Header, options: Options) -> bool:
    """Whether the first text cells are whole calls. A few may be empty or one-sided."""
    texts = [text for cells in sample if (text := header.cell(cells, "text"))]
    labels = ({label for label, _ in split_cell(text, options)} for text in texts)
    sizes = [sum(not label.startswith(MARK) for label in each) for each in labels]
    return sum(size > 1 for size in sizes) * (2 if _says_who(header) else 5) > len(sizes)


def _with_more_marks(sample: list[Cells], header: Header) -> Header:
    """A column with any header is a mark, if it has few values and one of them says "private"."""
    used = {*header.columns.values(), *(place for _, place in (*header.marks, *header.sides))}
    free = (place for place in range(len(header.cells)) if place not in used)
    values = ((place, {cells[place] for cells in sample}) for place in free)
    more = tuple(
        ("maybe", place)
        for place, own in values
        if len(own) <= MOST_KINDS and any(meaning("maybe", each) == "private_note" for each in own)
    )
    return replace(header, marks=header.marks + more)


def _with_speaker(sample: list[Cells], header: Header, options: Options) -> tuple[Header, bool]:
    """The header, and whether its marks say who speaks or that nobody does."""
    means = {meaning(kind, cells[place]) for kind, place in header.marks for cells in sample}
    words = {
        cells[n]
        for kind, n in header.marks
        for cells in sample
        if meaning(kind, cells[n]) == "speaker"
    }
    sided = {"user", "system"} <= means | {read_label(word).role for word in words}
    if not sample or header.sides or sided or _says_who(header):
        return header, sided or bool(header.layout) or any(means)
    texts = [header.cell(cells, "text") for cells in sample[:HEADER_ROWS]]
    if sum(bool(split_cell(text, options)) for text in texts) * 2 > sum(map(bool, texts)):
        return header, False
    for place, cell in enumerate(header.cells):
        pairs = {(header.id(cells), cells[place]) for cells in sample}
        varies = len(pairs) > len({id for id, _ in pairs})
        if header_word(cell) in listed("last resorts") and varies:
            return replace(header, columns=header.columns | {"speaker": place}), any(means)
    raise TurnmillError(NO_SPEAKER)


def read_table(file: str, rows: Rows, options: Options) -> Iterator[Call | Unreadable]:
    if findings.is_watched():
        findings.report("rows", [cells for _, cells in first_rows(rows(), INSPECTED_ROWS)])
    header = find_header(rows(), options)
    if not header:
        titles = {header_word(cell) for _, cells in first_rows(rows(), 2) for cell in cells}
        of_tickets = all(titles & listed(each).keys() for each in ("tickets", "openings"))
        raise TurnmillError(
            NO_REPLIES if of_tickets and "text" not in options.columns else NO_HEADER
        )
    findings.report("columns", header)
    check_header(header, options)
    sample = list(islice(good_rows(rows, header), INSPECTED_ROWS))
    if "speaker" not in options.columns and _holds_calls(sample[:HEADER_ROWS], header, options):
        columns = {
            k: n for k, n in header.columns.items() if k not in ("speaker", "person", "role")
        }
        findings.report("columns", header := replace(header, columns=columns))
        yield from _call_rows(file, Table(rows, header, header.id), options)
        return
    header, marked = _with_speaker(sample, _with_more_marks(sample, header), options)
    table = replace(group_rows(rows, header, options), marked=marked)
    findings.report("columns", table.header)
    yield from _turn_rows(file, table, options)


def _call_rows(file: str, table: Table, options: Options) -> Iterator[Call | Unreadable]:
    for number, (row, cells) in enumerate(table.body(), start=1):
        if isinstance(cells, BadRecord):
            yield Unreadable(file, row, cells.reason, cells.detail)
        else:
            yield from _calls(row, table.id(cells) or str(number), [cells], table, options)


@dataclass(slots=True)
class _Extent:
    """A call's number in the table, its first and last row, its count of rows, and their size."""

    number: int
    first: int
    last: int = 0
    rows: int = 0
    size: int = 0


def _survey(table: Table) -> tuple[dict[str, _Extent], bool]:
    """Where each call lies, and whether ids stand only on first rows, as in merged cells."""
    extents: dict[str, _Extent] = {}
    id, repeats = "", False
    for row, cells in table.body():
        if isinstance(cells, BadRecord):
            continue
        own = table.id(cells)
        repeats = repeats or (own in extents and bool(own))
        id = own or id
        extent = extents.get(id) or extents.setdefault(id, _Extent(len(extents), row))
        extent.last = row
        extent.rows += 1
        extent.size += sum(map(len, cells)) + ROW_OVERHEAD
    if len(extents) > 2 and not table.header.sides and all(e.rows == 1 for e in extents.values()):
        raise TurnmillError(
            "Each row has an id of its own, so either the table has only the first message of each "
            "ticket and must be exported with the replies, or another column is the call's: "
            f"{NAME_THE_ID}"
        )
    return extents, not repeats


def _fault(cells: Cells, has_id: bool, table: Table) -> BadRecord | None:
    columns = table.header.columns
    if not has_id:
        return BadRecord("no_id", "the row has no call id")
    if "speaker" in columns and not cells[columns["speaker"]] and not table.marked:
        return BadRecord("no_speakers", "the row does not say who speaks")
    if "text" in columns and len(cells[columns["text"]]) > limits.DIALOGUE_CHARACTERS:
        return BadRecord("too_long", limits.LONG_DIALOGUE)
    return None


def _turn_rows(file: str, table: Table, options: Options) -> Iterator[Call | Unreadable]:
    """Calls in the order of their first rows, however their rows are mixed."""
    extents, merged = _survey(table)
    taken, first_pass = 0, True
    while first_pass or taken < len(extents):
        waiting: OrderedDict[str, list[Sequence[str]]] = OrderedDict()
        id, held = "", 0
        for row, cells in table.body():
            if isinstance(cells, BadRecord):
                yield from [Unreadable(file, row, cells.reason, cells.detail)] if first_pass else []
                continue
            id = (own := table.id(cells)) or id
            if (fault := _fault(cells, merged or bool(own), table)) and first_pass:
                yield Unreadable(file, row, fault.reason, fault.detail)
            extent = extents[id]
            if extent.first == row and extent.number == taken and held < OPEN_CHARACTERS:
                taken += 1
                if extent.rows > limits.DIALOGUE_TURNS and not (id and table.grouping == "chat"):
                    yield Unreadable(file, row, "too_long", limits.MANY_TURNS)
                else:
                    waiting[id], held = [], held + extent.size
            if id in waiting and not fault:
                waiting[id].append(cells)
            while extent.last == row and waiting and extents[next(iter(waiting))].last <= row:
                name, rows = waiting.popitem(last=False)
                held -= extents[name].size
                yield from _calls(extents[name].first, name, rows, table, options) if rows else ()
        first_pass = False
