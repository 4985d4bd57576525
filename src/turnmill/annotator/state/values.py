"""A slot's values. Each is a sequence of pieces, such as a day and then a time."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from turnmill.annotator.decisions import TurnSpan
from turnmill.annotator.wording import time_kind
from turnmill.language.dates import time_parts

REPLACE, BESIDE, AFTER, BEFORE = range(4)
"""How something newly said stands to an old piece."""
MOST_VALUES = 6
MOST_PIECES = 4
FINENESS = {"month": 0, "days": 1, "day": 1, "date": 1, "hours": 2, "clock": 3}
KIND = re.compile("|".join(FINENESS))


class ValuePiece(NamedTuple):
    span: TurnSpan
    field: str = ""
    """The field that it was in a chosen option."""


Value = tuple[ValuePiece, ...]
Slots = dict[str, list[Value]]


def _glue(first: ValuePiece, second: ValuePiece) -> str:
    last, text = first.span.text[-1], second.span.text
    if last.isalpha() and last.isascii() and text.isascii():
        return " "
    # A wish that follows a time, as in 周五，越早越好, is no part of that time.
    remark = time_kind(first.span.text) and not (second.field or text.isascii() or time_kind(text))
    adjacent = (first.span.turn, first.span.end) == second.span[:2]
    return "，" if remark and not adjacent else ""


def text_of(value: Value) -> str:
    return value[0].span.text + "".join(
        _glue(*pair) + pair[1].span.text for pair in pairwise(value)
    )


def cut(piece: ValuePiece) -> Value:
    """A time in the parts that can change alone."""
    span, texts = piece.span, time_parts(piece.span.text)
    if len(texts) == 1:
        return (piece,)
    starts = (span.start + span.text.index(text) if span.end else 0 for text in texts)
    return tuple(
        ValuePiece(
            span._replace(start=start, end=span.end and start + len(text), text=text), piece.field
        )
        for start, text in zip(starts, texts, strict=True)
    )


def pieces_of(slots: Slots) -> list[ValuePiece]:
    """The distinct pieces of all values."""
    return list(dict.fromkeys(p for values in slots.values() for value in values for p in value))


def without(slots: Slots, dropped: set[ValuePiece]) -> Slots:
    return {
        slot: [kept for value in values if (kept := tuple(p for p in value if p not in dropped))]
        for slot, values in slots.items()
    }


def holds(values: Sequence[Value], text: str) -> bool:
    """Whether a slot has one value, of which the text says nothing new."""
    said = set(time_parts(text))
    return len(values) == 1 and said <= {each.span.text for each in values[0]}


def possible(relation: int, old: ValuePiece, new: ValuePiece) -> int:
    """Parts of a time join only from coarse to fine, so two days never make one value."""
    olds, news = ([FINENESS[k] for k in KIND.findall(time_kind(p.span.text))] for p in (old, new))
    first, second = (olds, news) if relation == AFTER else (news, olds)
    if relation in (AFTER, BEFORE) and first and second and max(first) >= min(second):
        return BESIDE if old.span.turn == new.span.turn and not new.field else REPLACE
    return relation


def place(values: list[Value], new: Value, relations: Mapping[ValuePiece, int]) -> list[Value]:
    """The slot's values once `new` has come, given how it stands to each old piece."""
    placed: list[Value] = []
    joined = False
    for value in values:
        if any(relations[old] == BESIDE for old in value):
            placed.append(value)
        before = tuple(old for old in value if relations[old] == AFTER)
        after = tuple(old for old in value if relations[old] == BEFORE)
        if before or after:
            placed.append((*before, *new, *after)[-MOST_PIECES:])
            joined = True
    placed += [] if joined else [new]
    return list({text_of(value): value for value in placed}.values())[-MOST_VALUES:]


def unchosen(slots: Slots, displaced: Slots) -> Slots:
    """The state without a chosen option: what it displaced, unless the user has said more since."""
    undone = dict(slots)
    for slot, earlier in displaced.items():
        values = slots.get(slot, [])
        own = [kept for value in values if (kept := tuple(p for p in value if not p.field))]
        if own != values:
            older = {piece for value in earlier for piece in value}
            undone[slot] = earlier if all(older.issuperset(each) for each in own) else own
    return undone
