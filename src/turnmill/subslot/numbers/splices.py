"""Every way in which one step can apply to a value, each with a cost from `costs.py`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.language.text import Span
from turnmill.personal.values import could_begin
from turnmill.subslot.cues import Position
from turnmill.subslot.numbers import costs
from turnmill.subslot.numbers.steps import SHORTEST_PIECE, EditStep, Hint

MIDDLE_OF_MOBILE = (3, 7)


class PartialValue(NamedTuple):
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


def occurrences(value: str, piece: str) -> list[Span]:
    found = re.finditer(f"(?={re.escape(piece)})", value) if piece else ()
    return [(match.start(), match.start() + len(piece)) for match in found]


def overlap_cost(length: int) -> float:
    """The cost of taking the start of a piece as the end of the last one, said again."""
    return costs.OVERLAP[min(length, len(costs.OVERLAP)) - 1]


def _vague_place_cost(name: str, size: int, start: int, end: int) -> float:
    along = start / (size + 1)
    if name == "tail":
        return costs.AT_THAT_END if end == size else costs.NOT_AT_THAT_END - along
    if name == "head":
        return costs.AT_THAT_END if start == 0 else costs.NOT_AT_THAT_END + along
    if name == "front":
        return (
            costs.EARLIER_IS_FIRST
            if start == 0
            else costs.EARLIER_IS_LAST
            if end == size
            else along
        )
    if name == "back":
        return costs.LATER_IS_LAST * (end == size) + costs.LATER * end / (size + 1)
    is_inside, is_usual = start > 0 and end < size, (start, end) == MIDDLE_OF_MOBILE
    return costs.IN_THE_MIDDLE * is_inside + costs.USUAL_MIDDLE * is_usual


def _counted_end_cost(name: str, count: int, size: int, start: int, end: int) -> float:
    """As in "the last four" and "the first three"."""
    if name == "last":
        is_all = (start, end) == (size - count, size) or start == end == size
        is_within = start >= size - count or end == size
    else:
        is_all, is_within = (start, end) == (0, count), end <= count
    return costs.ALL_COUNTED if is_all else costs.WITHIN_COUNTED if is_within else costs.ELSEWHERE


def _nth_cost(name: str, number: int, value: str, start: int, end: int) -> float:
    """As in "the second 8" and "the second digit"."""
    same = [at for at, _ in occurrences(value, value[start:end])]
    if same[number - 1 : number] == [start] and len(same) > 1:
        return costs.NTH_OCCURRENCE
    if name == "nth" and start <= number - 1 <= max(start, end - 1):
        return costs.AT_THAT_POSITION if start == number - 1 else costs.COVERS_THAT_POSITION
    return costs.ELSEWHERE


def _place_cost(place: Position, value: str, start: int, end: int) -> float:
    size, number = len(value), place.numbers[0] if place.numbers else 1
    match place.name:
        case "nth" | "occurrence":
            return _nth_cost(place.name, number, value, start, end)
        case "last" | "first":
            return _counted_end_cost(place.name, number, size, start, end)
        case "range":
            is_there = (start + 1, end) == place.numbers
        case "from_end":
            is_there = max(end, start + 1) == size - number + 1 + (start == end)
        case _:
            return _vague_place_cost(place.name, size, start, end)
    return costs.AT_THAT_POSITION if is_there else costs.ELSEWHERE


def _recency_cost(draft: PartialValue, start: int, end: int) -> float:
    """All else being equal, people correct what they said last."""
    first, last = draft.focus
    cost = costs.LATE_IN_THE_VALUE * end / (len(draft.value) + 1)
    if first <= start and end <= last:
        cost += costs.THE_FOCUS if (start, end) == draft.focus else costs.WITHIN_THE_FOCUS
    return cost


def location_cost(draft: PartialValue, step: EditStep, start: int, end: int) -> float:
    """How badly a part of the value fits where the step says that it is."""
    value, cost = draft.value, _recency_cost(draft, start, end)
    after, before = step.text("after"), step.text("before")
    if after:
        cost += costs.BESIDE_ANCHOR if value.endswith(after, 0, start) else costs.AWAY_FROM_ANCHOR
    if before:
        cost += costs.BESIDE_ANCHOR if value.startswith(before, end) else costs.AWAY_FROM_ANCHOR
    if step.place and (after or before):
        anchor = (start - len(after), start) if after else (end, end + len(before))
        on_anchor = _place_cost(step.place, value, max(0, anchor[0]), anchor[1])
        return cost + min(on_anchor, _place_cost(step.place, value, start, end))
    return cost + (_place_cost(step.place, value, start, end) if step.place else 0)


def _located(cost: float, draft: PartialValue, step: EditStep, start: int, end: int) -> Splice:
    return Splice(cost + location_cost(draft, step, start, end), start, end)


def windows(draft: PartialValue, length: int) -> list[Span]:
    """The parts of a value that a piece of this length could be another version of."""
    size = len(draft.value)
    lengths = range(max(1, length - 1), length + 2)
    found = {(start, min(size, start + each)) for start in range(size) for each in lengths}
    return sorted(each for each in found | {draft.focus, (0, size)} if each[0] < each[1])


def _additions(draft: PartialValue, step: EditStep, piece: str) -> Iterator[Splice]:
    value, size = draft.value, len(draft.value)
    cost = costs.APPENDING[step.hint] if value else 0.0
    if step.place or step.has_anchor:
        # "The last four are 1975" says nothing against the plain reading.
        cost += location_cost(draft, step, size, size)
    for overlap in range(min(size, len(piece) - 1) + 1):
        if value.endswith(piece[:overlap]):
            yield Splice(cost + (overlap_cost(overlap) if overlap else 0), size - overlap, size)
    if step.has_anchor:
        yield from (
            _located(costs.INSERTED_WITH_NO_VERB, draft, step, at, at) for at in range(size)
        )


def _repeat_cost(draft: PartialValue, step: EditStep, start: int, end: int) -> float:
    """The cost of taking a piece as this part of the value, said again."""
    length = end - start
    if step.hint == "restart":
        return costs.REPEAT_AT_RESTART
    if step.hint == "again" or (step.hint == "fix" and draft.disputed):
        return costs.REPEAT_CALLED_FOR
    if step.hint == "fix":
        return max(costs.REPEAT - length, costs.LONG_REPEAT_AS_FIX)
    expected = end == len(draft.value) or start in (0, draft.focus[1])
    cost = costs.REPEAT_DESPITE_NEXT * (step.hint == "next")
    cost += max(costs.REPEAT - length, costs.LONG_REPEAT)
    return (
        cost
        + costs.REPEAT_OUT_OF_TURN * (not expected)
        + costs.SHORT_REPEAT * (length < SHORTEST_PIECE)
    )


def _version_cost(
    draft: PartialValue, step: EditStep, piece: str, start: int, end: int
) -> float | None:
    """The cost of taking a piece as a better version of this part of the value, if it can be."""
    was = draft.value[start:end]
    # A piece that runs past the end is compared only as far as the value goes.
    runs_past = end == len(draft.value) and len(piece) > len(was) + 1
    compared = piece[: len(was)] if runs_past else piece
    distance = Levenshtein.distance(was, compared)
    if distance > costs.MOST_CHANGES and (start, end) != draft.focus and not step.place:
        return None
    alike = min(max(len(was), len(compared)) - distance, costs.MOST_KEPT)
    unlike = min(costs.PER_CHANGE * max(distance, 1) + costs.PER_KEPT * alike, costs.ALL_CHANGED)
    resized, is_slight = len(was) != len(piece), runs_past and len(was) < SHORTEST_PIECE
    cost = costs.REPLACING[step.hint] + unlike
    cost += costs.RESIZED * resized + costs.SLIGHT_OVERLAP * is_slight
    cost += costs.FOLLOWS_THE_FOCUS * (start == draft.focus[1])
    if step.place or step.has_anchor:
        located = (
            costs.LOCATED + costs.LOCATED_PER_CHANGE * distance + costs.LOCATED_RESIZED * resized
        )
        return min(cost, located)
    return cost


def _restarts(draft: PartialValue, step: EditStep, piece: str, kind: str) -> Iterator[Splice]:
    value = draft.value
    if could_begin(kind, piece) or value.startswith(piece[:2]) or kind in ("number", "name"):
        yield Splice(costs.RESTARTING.get(step.hint, costs.UNANNOUNCED_RESTART), 0, len(value))
    elif step.hint == "restart":
        yield Splice(costs.UNLIKELY_START, 0, len(value))


def placings(draft: PartialValue, step: EditStep, piece: str, kind: str) -> Iterator[Splice]:
    """A piece on its own: the next part, a repeat, a better version, or a new start."""
    yield from _additions(draft, step, piece)
    for start, end in windows(draft, len(piece)):
        if draft.value[start:end] == piece:
            yield _located(_repeat_cost(draft, step, start, end), draft, step, start, end)
        elif (cost := _version_cost(draft, step, piece, start, end)) is not None:
            yield _located(cost, draft, step, start, end)
    if draft.value:
        yield from _restarts(draft, step, piece, kind)


def recounts(draft: PartialValue, step: EditStep, piece: str) -> Iterator[Splice]:
    """是三个8 and 只有一个8 say how long a stretch of one symbol should be."""
    for block in re.finditer(f"{re.escape(piece[0])}+", draft.value):
        if block[0] != piece:
            cost = costs.PER_MISCOUNT * abs(len(block[0]) - len(piece)) + costs.RECOUNT
            yield _located(cost, draft, step, *block.span())


def replacements(draft: PartialValue, step: EditStep, piece: str, kind: str) -> Iterator[Splice]:
    old = step.text("old") or step.text("removed")
    found = occurrences(draft.value, old)
    yield from (_located(costs.THE_NAMED_MISTAKE, draft, step, *span) for span in found)
    # The wrong piece may be one that only the agent heard, or was never part of the value.
    may_be_right = draft.disputed or not found or (step.place and step.place.is_exact)
    if_right = costs.RIGHT_WHERE_SAID if step.place else 0.0
    otherwise = costs.NOT_THE_NAMED_MISTAKE if found else costs.MISTAKE_NOT_FOUND
    hints: list[Hint] = ["fix"] if found else ["fix", "next"]
    for hint in hints:
        for cost, start, end in placings(
            draft, EditStep(step.parts, hint, step.place), piece, kind
        ):
            is_right = may_be_right and draft.value[start:end] == piece
            yield Splice(cost + (if_right if is_right else otherwise), start, end)


def insertions(draft: PartialValue, step: EditStep, piece: str) -> Iterator[Splice]:
    value = draft.value
    for at in range(len(value) + 1):
        # What goes unheard is most often one of two equal symbols.
        cost = costs.INSERTED + costs.INSERTED_TWIN * value.endswith(piece[0], 0, at)
        yield _located(cost + costs.INSERTED_LAST * (at == len(value)), draft, step, at, at)
    cost = costs.ONLY_THE_AGENT_LACKS_IT if draft.disputed else costs.NOTHING_TO_DO
    yield from (_located(cost, draft, step, *span) for span in occurrences(value, piece))


def deletions(draft: PartialValue, step: EditStep) -> Iterator[Splice]:
    value, piece = draft.value, step.text("removed") or step.text("old")
    for start, end in occurrences(value, piece):
        yield _located(
            costs.DELETED_TWIN * value.endswith(piece, 0, start), draft, step, start, end
        )
    if not piece and step.place:
        length = step.place.numbers[0] if step.place.name in ("first", "last") else 1
        for start in range(len(value) - length + 1):
            yield _located(costs.DELETED_BY_PLACE, draft, step, start, start + length)
    yield Splice(costs.ONLY_THE_AGENT_HAS_IT if draft.disputed else costs.NOTHING_TO_DO, 0, 0)


def swaps(draft: PartialValue, step: EditStep, piece: str) -> Iterator[Splice]:
    """Two neighbours that are the wrong way round, named or only located."""
    for start in range(len(draft.value) - 1):
        if not piece or sorted(draft.value[start : start + 2]) == sorted(piece):
            yield _located(0.0, draft, step, start, start + 2)
