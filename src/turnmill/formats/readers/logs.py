"""Text logs: where one call ends and the next begins."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

from turnmill.corpus.records import Note, Speaker
from turnmill.formats import limits
from turnmill.formats.chunks import SPEAKER_NAME, Call, Unreadable
from turnmill.formats.readers.lines import Line, gather_turns, is_field, read_line
from turnmill.formats.times import day_of
from turnmill.formats.words import data, fold, listed

TITLE_LINES = 20
LINE_OVERHEAD = 100

_RULE = re.compile(r"([-=*#_~—─])\1{2,}(?:.{0,80}\1{3})?")
# 会话ID：A17   === Call 2 ===
_HEADING = re.compile(
    r"[-=*#\[【\s]{0,40}(?:会话|通话|对话|录音|call|dialog(?:ue)?|conversation|session|chat)[ _]?"
    r"(?:(?:id|编号|号)\s*[:：#]\s*([\w.-]+)|(?:id|编号)?\s*[:：#]?\s*([a-z_-]*\d[\w.-]*))[-=*#\]】\s]*",
    re.IGNORECASE,
)


class Gap(NamedTuple):
    rule: bool
    blanks: int


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(data("cues")[name], re.IGNORECASE)


def _starts_call(said: list[Line], line: Line) -> bool:
    """Whether the words on both sides of a gap show that a new call starts."""
    if len({each.label for each in said}) < 2:
        return False
    opening, closing = _cue("opening"), _cue("closing")
    if opening.search(line.text):
        return line.label == said[0].label or len(said) > 2 or line.label != said[1].label
    if any(closing.search(each.text) for each in said[-2:]):
        return not closing.search(line.text) and len(line.text) > 3
    if line.label != said[0].label or _cue("continuing").search(line.text):
        return False
    asked = said[-1].text.endswith(("?", "？"))
    return said[-1].label == line.label or not (asked or opening.search(said[0].text))


def _gaps(lines: Iterable[str]) -> Iterator[tuple[int, Gap, Line]]:
    """Each line that has text, with its number and the gap before it."""
    rule, blanks = False, 0
    for row, line in enumerate(lines, start=1):
        text = line.strip().lstrip("\ufeff")
        if not text:
            blanks += 1
        elif len(text) < 200 and _RULE.fullmatch(text) and not _HEADING.fullmatch(text):
            rule = True
        else:
            yield row, Gap(rule, blanks), read_line(text)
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
        greets = _speaks(line) and not self.name and _cue("opening").search(line.text)
        return bool(greets) and any(_cue("closing").search(each.text) for each in self.said[-2:])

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
    usual = min((gap for gap, _ in turns[1:]), default=Gap(False, 0))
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


def read_log(
    file: str, lines: Iterable[str], roles: Mapping[str, Speaker]
) -> Iterator[Call | Unreadable]:
    for number, block in enumerate(_blocks(lines), start=1):
        if block.size > limits.RECORD_BYTES:
            yield Unreadable(file, block.row, "too_long", limits.LONG_DIALOGUE)
            continue
        preamble, turns = gather_turns(block.lines, roles)
        stamps = [line.time or line.text for line in preamble] + [turn.time for turn in turns[:1]]
        day = next(filter(None, (day_of(stamp.strip("[]()（）【】")) for stamp in stamps)), None)
        names = (line.text for line in preamble if fold(line.label) in listed("names"))
        segments = [(turn.label, turn.text) for turn in turns]
        notes = tuple(Note(SPEAKER_NAME, each) for each in names if each)
        yield Call(block.row, block.name or str(number), segments, day, notes)
