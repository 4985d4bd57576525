"""Text logs: where one call ends and the next begins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import NamedTuple

from turnmill.corpus.records import Note
from turnmill.formats import limits
from turnmill.formats.chunks import SPEAKER_NAME, Call, Options, Segment, Unreadable
from turnmill.formats.readers.lines import Line, gather_turns, is_event, is_field, read_line, tidy
from turnmill.formats.readers.sittings import GREETING, sittings
from turnmill.formats.times import day_of, moments
from turnmill.formats.words import either, fold, listed, pattern

TITLE_LINES = 20
# A longer stamp may have a date.
LONGEST_CLOCK = 10
LINE_OVERHEAD = 100

_RULE = re.compile(r"([-=*#_~—─])\1{2,}(?:.{0,80}\1{3})?")
# 会话ID：A17   === Call 2 ===
_HEADING = re.compile(
    rf"[-=*#\[【\s]{{0,40}}{either('calls')}[ _]?(?:{either('id')}\s*[:：#]\s*([\w.-]+)"
    rf"|{either('id')}?\s*[:：#]?\s*([a-z_-]*+\d[\w.-]*))[-=*#\]】\s]*",
    re.IGNORECASE,
)
_GREETING, _GOODBYE = pattern("greetings", GREETING), pattern("goodbyes")
_CONTINUING = pattern("continuations", r"^\W*{}")
_BRACKETS = "[]()（）【】"


class Gap(NamedTuple):
    rule: bool
    blanks: int


_NO_GAP = Gap(False, 0)


def _starts_call(said: list[Line], line: Line) -> bool:
    """Whether the words on both sides of a gap show that a new call starts."""
    if len({each.label for each in said}) < 2:
        return False
    if _GREETING.search(line.text):
        return line.label == said[0].label or len(said) > 2 or line.label != said[1].label
    if any(_GOODBYE.search(each.text) for each in said[-2:]):
        return not _GOODBYE.search(line.text) and len(line.text) > 3
    if line.label != said[0].label or _CONTINUING.search(line.text):
        return False
    asked = said[-1].text.endswith(("?", "？"))
    return said[-1].label == line.label or not (asked or _GREETING.search(said[0].text))


def _is_rule(text: str) -> bool:
    """`*** Call 2 ***` and `*** Mary joined the chat ***` are none."""
    return not (_HEADING.fullmatch(text) or is_event(text.strip("-=*#_~—─ ")))


def _gaps(lines: Iterable[str]) -> Iterator[tuple[int, Gap, Line]]:
    """Each line that has text, with its number and the gap before it."""
    rule, blanks = False, 0
    for row, line in enumerate(lines, start=1):
        text = tidy(line)
        if not text:
            blanks += 1
        elif len(text) < 200 and _RULE.fullmatch(text) and _is_rule(text):
            rule = True
        else:
            yield row, Gap(rule, blanks) if rule or blanks else _NO_GAP, read_line(text)
            rule, blanks = False, 0


@dataclass
class _Block:
    """The lines of one call. Past the limit, it keeps only what tells where the call ends."""

    row: int = 0
    name: str = ""
    lines: list[Line] = field(default_factory=list)
    said: list[Line] = field(default_factory=list)
    size: int = 0

    def add(self, row: int, line: Line) -> None:
        self.row = self.row or row
        self.size += len(line.whole) + LINE_OVERHEAD
        if self.size <= limits.RECORD_BYTES:
            self.lines.append(line)
        else:
            del self.said[2:-2]
        if _speaks(line):
            self.said.append(line)
        elif self.said and not self.said[-1].text:
            self.said[-1] = self.said[-1]._replace(text=line.whole)

    def extend(self, lines: Iterable[tuple[int, Line]]) -> None:
        for row, line in lines:
            self.add(row, line)

    def is_over(self, line: Line) -> bool:
        """A greeting right after a goodbye starts a call even with no gap."""
        greets = _speaks(line) and not self.name and _GREETING.search(line.text)
        return bool(greets) and any(_GOODBYE.search(each.text) for each in self.said[-2:])

    def ends_before(self, line: Line, ruled: bool, between: list[Line]) -> bool:
        """Whether a gap, and any lines between it and this turn, part two calls."""
        if not self.said or (self.name and not ruled):
            return False
        # A rule can also frame a menu, whose items have no labels.
        if ruled and all(each.label for each in between):
            return line.label == self.said[0].label or len({each.label for each in self.said}) > 1
        return _starts_call(self.said, line)


def _speaks(line: Line) -> bool:
    return bool(line.label) and not is_field(line.label)


def _parts_by_blanks(turns: list[tuple[Gap, Line]], usual: Gap) -> bool:
    """Whether the wider gaps so often part calls that the rest of them can be trusted to."""
    starts = [0, *(place for place, (gap, _) in enumerate(turns) if place and gap > usual)]
    parted = [
        _starts_call([line for _, line in turns[start:end]], turns[end][1])
        for start, end in pairwise(starts)
    ]
    return len(parted) > 1 and sum(parted) * 2 > len(parted)


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    numbered = _gaps(lines)
    head = list(islice(numbered, 500))
    # A log with a blank line after every turn needs more than that to part its calls.
    turns = [(gap, line) for _, gap, line in head if _speaks(line)]
    usual = min((gap for gap, _ in turns[1:]), default=_NO_GAP)
    trusted = _parts_by_blanks(turns, usual)
    # What follows a gap is either the next call's title or the rest of a turn.
    block, held, ruled = _Block(), list[tuple[int, Line]](), False
    for row, gap, line in chain(head, numbered):
        if heading := _HEADING.fullmatch(line.whole[:200]):
            block.extend(held)
            if block.said:
                yield block
                block = _Block()
            block.row, block.name, held, ruled = row, heading[1] or heading[2], [], False
        elif block.said and not _speaks(line) and pattern("starts").fullmatch(line.whole):
            block.extend(held)
            yield block
            block, held, ruled = _Block(), [], False
            block.add(row, line)
        elif held or gap > usual or block.is_over(line):
            ruled = ruled or gap.rule > usual.rule or (trusted and not block.name)
            if _speaks(line) and block.ends_before(line, ruled, [each for _, each in held]):
                yield block
                block = _Block()
            held.append((row, line))
            if _speaks(line) or len(held) > TITLE_LINES:
                block.extend(held)
                held, ruled = [], False
        else:
            block.add(row, line)
    block.extend(held)
    if block.size:
        yield block


def _names_a_day(text: str) -> bool:
    """Above a call, a long number is a phone's or an order's, and no count of seconds."""
    return bool(text) and (len(text) in (8, 14) or not text.replace(".", "").isdigit())


def _day(preamble: list[Line], turns: list[Line]) -> str | None:
    stamps = [line.time or line.text for line in preamble] + [
        turn.time for turn in turns[:3] if len(turn.time) > LONGEST_CLOCK
    ]
    return next(filter(None, (day_of(e.strip(_BRACKETS)) for e in stamps if _names_a_day(e))), None)


def _starts(lines: list[Line], segments: list[Segment]) -> list[int]:
    places = [place for place, line in enumerate(lines) if len(line.time) > LONGEST_CLOCK]
    times = moments([lines[place].time.strip(_BRACKETS) for place in places])
    return [0, *(places[n] for n in sittings([segments[n] for n in places], times, "chat")[1:])]


def _calls(block: _Block, id: str, options: Options) -> Iterator[Call]:
    """A messenger exports years of one chat with no heading between its conversations."""
    preamble, lines = gather_turns(block.lines, options.roles)
    names = (line.text for line in preamble if fold(line.label) in listed("names"))
    notes = tuple(Note(SPEAKER_NAME, each) for each in names if each)
    fields = tuple(
        Note(name, line.text)
        for name in options.fields
        for line in preamble
        if fold(line.label) == fold(name)
    )
    segments = [(line.label, line.text) for line in lines]
    starts = [0] if block.name else _starts(lines, segments)
    for number, (start, end) in enumerate(pairwise([*starts, len(lines)]), start=1):
        day = _day([] if start else preamble, lines[start:end])
        yield Call(
            block.row, f"{id}+{number}" if start else id, segments[start:end], day, notes, fields
        )


def read_log(file: str, lines: Iterable[str], options: Options) -> Iterator[Call | Unreadable]:
    for number, block in enumerate(_blocks(lines), start=1):
        if block.size > limits.RECORD_BYTES:
            yield Unreadable(file, block.row, "too_long", limits.LONG_DIALOGUE)
        else:
            yield from _calls(block, block.name or str(number), options)
