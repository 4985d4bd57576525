"""Every way in which one step can apply to a value, each with a cost.

A cost is roughly a negative log probability: 0 is the plain reading, and 3 needs later evidence,
such as a read-back or the value's length, to win.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.language.spoken import Span
from turnmill.personal.values import could_begin
from turnmill.subslot.cues import Place
from turnmill.subslot.numbers.steps import Hint, Step


class Draft(NamedTuple):
    """One reading of the dialogue so far."""

    value: str = ""
    focus: Span = (0, 0)
    """The part that was said or read back last."""
    disputed: bool = False
    """Whether the agent's last read-back differs, so that a correction may be meant for that."""


class Splice(NamedTuple):
    """Put the piece in place of `value[start:end]`."""

    cost: float
    start: int
    end: int


_APPENDING: dict[Hint, float] = {
    "": 0,
    "next": 0,
    "maybe_fix": 2,
    "fix": 4,
    "again": 1.5,
    "restart": 3,
}
_REPLACING: dict[Hint, float] = {
    "": 3.5,
    "next": 6,
    "maybe_fix": 0.8,
    "fix": 0,
    "again": 1,
    "restart": 1,
}


def occurrences(value: str, piece: str) -> list[Span]:
    found = re.finditer(f"(?={re.escape(piece)})", value) if piece else ()
    return [(match.start(), match.start() + len(piece)) for match in found]


def overlap_cost(length: int) -> float:
    """The cost of taking the start of a piece as the end of the last one, said again."""
    return (0.8, -0.3, -2.0)[min(length, 3) - 1]


def _place_cost(place: Place, value: str, start: int, end: int) -> float:
    size, number = len(value), place.numbers[0] if place.numbers else 1
    match place.name:
        case "tail":
            return -2.5 if end == size else 2 - start / (size + 1)
        case "head":
            return -2.5 if start == 0 else 2 + start / (size + 1)
        case "front":
            return -0.8 if start == 0 else 1.5 if end == size else start / (size + 1)
        case "back":
            return -0.5 * (end == size) - 1.5 * end / (size + 1)
        case "middle":
            return -1.5 * (start > 0 and end < size) - 0.7 * ((start, end) == (3, 7))
        case "last":
            exact = (start, end) == (size - number, size) or start == end == size
            return -3 if exact else -1.5 if start >= size - number or end == size else 3
        case "first":
            return -3 if (start, end) == (0, number) else -1.5 if end <= number else 3
        case "range":
            return -4 if (start + 1, end) == place.numbers else 3
        case "from_end":
            return -4 if max(end, start + 1) == size - number + 1 + (start == end) else 3
    same = [at for at, _ in occurrences(value, value[start:end])]
    if same[number - 1 : number] == [start] and len(same) > 1:
        return -3.5
    if place.name == "nth" and start <= number - 1 <= max(start, end - 1):
        return -4 if start == number - 1 else -2
    return 3


def location_cost(draft: Draft, step: Step, start: int, end: int) -> float:
    """How badly a part of the value fits where the step says that it is."""
    value, (first, last) = draft.value, draft.focus
    cost = -1.0 if (start, end) == draft.focus else -0.5 if first <= start and end <= last else 0.0
    # All else being equal, people correct what they said last.
    cost -= 0.2 * end / (len(value) + 1)
    after, before = step.text("after"), step.text("before")
    if after:
        cost += -3 if value.endswith(after, 0, start) else 4
    if before:
        cost += -3 if value.startswith(before, end) else 4
    if step.place and (after or before):
        anchor = (start - len(after), start) if after else (end, end + len(before))
        on_anchor = _place_cost(step.place, value, max(0, anchor[0]), anchor[1])
        return cost + min(on_anchor, _place_cost(step.place, value, start, end))
    return cost + (_place_cost(step.place, value, start, end) if step.place else 0)


def windows(draft: Draft, length: int) -> list[Span]:
    """The parts of a value that a piece of this length could be another version of."""
    size = len(draft.value)
    lengths = range(max(1, length - 1), length + 2)
    found = {(start, min(size, start + each)) for start in range(size) for each in lengths}
    return sorted(each for each in found | {draft.focus, (0, size)} if each[0] < each[1])


def _additions(draft: Draft, step: Step, piece: str) -> Iterator[Splice]:
    value, size = draft.value, len(draft.value)
    cost = _APPENDING[step.hint] if value else 0.0
    located = step.place or "after" in step.parts or "before" in step.parts
    for overlap in range(min(size, len(piece) - 1) + 1):
        if value.endswith(piece[:overlap]):
            where = location_cost(draft, step, size, size) if located else 0.0
            # "The last four are 1975" says nothing against the plain reading.
            yield Splice(
                cost + where + (overlap_cost(overlap) if overlap else 0), size - overlap, size
            )
    if "after" in step.parts or "before" in step.parts:
        for at in range(size):
            yield Splice(2.5 + location_cost(draft, step, at, at), at, at)


def _repeat_cost(draft: Draft, step: Step, start: int, end: int) -> float:
    length = end - start
    if step.hint == "restart":
        return 1.0
    if step.hint in ("fix", "again"):
        return -1.5 if draft.disputed or step.hint == "again" else 2.5 - min(length, 5)
    expected = end == len(draft.value) or start in (0, draft.focus[1])
    return (
        2.5 * (step.hint == "next") + max(2.5 - length, -1.0) + 1.5 * (not expected) + (length < 3)
    )


def placings(draft: Draft, step: Step, piece: str, kind: str) -> Iterator[Splice]:
    """A piece on its own: the next part, a repeat, a better version, or a new start."""
    value = draft.value
    yield from _additions(draft, step, piece)
    for start, end in windows(draft, len(piece)):
        was = value[start:end]
        # A piece that runs past the end is compared only as far as the value goes.
        compared = piece[: len(was)] if end == len(value) and len(piece) > len(was) + 1 else piece
        distance = Levenshtein.distance(was, compared)
        if was == piece:
            cost = _repeat_cost(draft, step, start, end)
        elif distance > 3 and (start, end) != draft.focus and not step.place:
            continue
        else:
            alike = max(len(was), len(compared)) - distance
            cost = _REPLACING[step.hint] + min(1.3 * max(distance, 1) - 0.6 * min(alike, 6), 3.5)
            cost += 0.9 * (len(was) != len(piece)) + 1.5 * (compared != piece and len(was) < 3)
            cost -= 0.8 * (start == draft.focus[1])
            if step.place or "after" in step.parts or "before" in step.parts:
                cost = min(cost, 3.0 + 0.3 * distance + (len(was) != len(piece)))
        yield Splice(cost + location_cost(draft, step, start, end), start, end)
    if value and (
        could_begin(kind, piece) or value.startswith(piece[:2]) or kind in ("number", "name")
    ):
        yield Splice({"restart": -5.0, "again": 1.0, "fix": 3.2}.get(step.hint, 5.0), 0, len(value))
    elif value and step.hint == "restart":
        yield Splice(1.5, 0, len(value))


def recounts(draft: Draft, step: Step, piece: str) -> Iterator[Splice]:
    """是三个8 and 只有一个8 say how long a stretch of one symbol should be."""
    for block in re.finditer(f"{re.escape(piece[0])}+", draft.value):
        if block[0] != piece:
            cost = 0.5 * abs(len(block[0]) - len(piece)) - 2.5
            yield Splice(cost + location_cost(draft, step, *block.span()), *block.span())


def replacements(draft: Draft, step: Step, piece: str, kind: str) -> Iterator[Splice]:
    old = step.text("old") or step.text("removed")
    found = occurrences(draft.value, old)
    for start, end in found:
        yield Splice(location_cost(draft, step, start, end) - 1.5, start, end)
    # The wrong piece may be one that only the agent heard, or was never part of the value.
    for hint in ("fix", "next") if not found else ("fix",):
        plain = Step(step.parts, hint, step.place)
        for cost, start, end in placings(draft, plain, piece, kind):
            is_there = draft.disputed or not found or (step.place and step.place.is_exact)
            unchanged = draft.value[start:end] == piece and is_there
            yield Splice(
                cost + (-1.5 * bool(step.place) if unchanged else 3.0 if found else 1.0), start, end
            )


def insertions(draft: Draft, step: Step, piece: str) -> Iterator[Splice]:
    value = draft.value
    for at in range(len(value) + 1):
        # What goes unheard is most often one of two equal symbols.
        cost = 1.0 - 0.8 * value.endswith(piece[0], 0, at) - 0.5 * (at == len(value))
        yield Splice(cost + location_cost(draft, step, at, at), at, at)
    for start, end in occurrences(value, piece):
        yield Splice(
            (-1.0 if draft.disputed else 3.0) + location_cost(draft, step, start, end), start, end
        )


def deletions(draft: Draft, step: Step) -> Iterator[Splice]:
    value, piece = draft.value, step.text("removed") or step.text("old")
    for start, end in occurrences(value, piece):
        cost = -1.0 * value.endswith(piece, 0, start)
        yield Splice(cost + location_cost(draft, step, start, end), start, end)
    if not piece and step.place:
        length = step.place.numbers[0] if step.place.name in ("first", "last") else 1
        for start in range(len(value) - length + 1):
            yield Splice(
                2 + location_cost(draft, step, start, start + length), start, start + length
            )
    yield Splice(-4.5 if draft.disputed else 3.0, 0, 0)


def swaps(draft: Draft, step: Step, piece: str) -> Iterator[Splice]:
    """Two neighbours that are the wrong way round, named or only located."""
    for start in range(len(draft.value) - 1):
        if not piece or sorted(draft.value[start : start + 2]) == sorted(piece):
            yield Splice(location_cost(draft, step, start, start + 2), start, start + 2)
