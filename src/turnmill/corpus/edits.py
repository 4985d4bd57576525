"""The one way to change text: spans move with it, and their values follow.

| To | Use |
|---|---|
| Replace parts of a turn | `edit_turn` |
| Take a corrected text | `rewrite_turn` |
| Take a text in other words and another order | `reword_turn` |
| Build a turn from parts | `join_turns`. For turns that were each spoken, see `turns.py` |
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from turnmill.corpus.records import Label, Turn
from turnmill.corpus.spans import covered, find_span


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def splice(text: str, replacements: Sequence[Replacement]) -> tuple[str, list[tuple[int, int]]]:
    """Apply sorted, disjoint replacements; return the new text and where each one now stands."""
    parts, places, cursor, shift = [], [], 0, 0
    for start, end, new in replacements:
        if not cursor <= start <= end <= len(text):
            raise ValueError("replacements must be sorted, disjoint and inside the text")
        parts += [text[cursor:start], new]
        places.append((start + shift, start + shift + len(new)))
        shift += len(new) - (end - start)
        cursor = end
    return "".join(parts) + text[cursor:], places


def edit_turn(turn: Turn, replacements: Sequence[Replacement]) -> Turn:
    """Apply sorted, disjoint replacements to a turn.

    A span that cuts into a replacement of another length grows to hold all of it. A label whose
    text is deleted keeps its value and loses its span.
    """
    text, places = splice(turn.text, replacements)
    if not turn.labels:
        return Turn(turn.speaker, text)
    starts = [each.start for each in replacements]

    def move(offset: int, index: int, side: int) -> int:
        if index < 0:
            return offset
        start, end, new = replacements[index]
        if offset >= end or len(new) == end - start:
            return places[index][1] + offset - end
        return places[index][side]

    def follow(label: Label) -> Label:
        if label.start is None or label.end is None:
            return label
        start = move(label.start, bisect_right(starts, label.start) - 1, 0)
        end = move(label.end, bisect_left(starts, label.end) - 1, 1)
        if start >= end:
            return replace(label, start=None, end=None)
        return replace(label, start=start, end=end, value=text[start:end])

    return Turn(turn.speaker, text, tuple(map(follow, turn.labels)))


def rewrite_turn(turn: Turn, text: str) -> Turn:
    """Give a turn a whole new text, and carry its spans along the characters that stayed."""
    if not turn.labels:
        return Turn(turn.speaker, text)
    # An insertion beside a substitution is one change: 成都 becomes all of 哈尔滨.
    runs = groupby(Levenshtein.opcodes(turn.text, text), lambda op: op.tag == "equal")
    changes = [
        Replacement(ops[0].src_start, ops[-1].src_end, text[ops[0].dest_start : ops[-1].dest_end])
        for ops in (list(run) for is_equal, run in runs if not is_equal)
    ]
    return edit_turn(turn, changes)


def reword_turn(turn: Turn, text: str) -> Turn | None:
    """Give a turn a new text, with each span on its old words; None if some are not there."""
    free = text
    shifts: dict[int, int] = {}
    # The longest go first, so that a short value is not found inside a long one.
    for start, end in sorted(covered(turn.labels), key=lambda span: span[0] - span[1]):
        if not (place := find_span(turn.text[start:end], free)):
            return None
        free = free[: place[0]] + "\0" * (end - start) + free[place[1] :]
        shifts |= dict.fromkeys(range(start, end), place[0] - start)
    labels = (
        replace(each, start=each.start + shifts[each.start], end=each.end + shifts[each.start])
        if each.start is not None and each.end
        else each
        for each in turn.labels
    )
    return Turn(turn.speaker, text, tuple(labels))


def join_turns(first: Turn, second: Turn, separator: str = "") -> Turn:
    """One turn with the text and the labels of both."""
    second = edit_turn(second, [Replacement(0, 0, first.text + separator)])
    return Turn(first.speaker, second.text, tuple(dict.fromkeys(first.labels + second.labels)))
