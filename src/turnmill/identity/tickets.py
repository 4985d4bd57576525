"""When two records are parts of one dialogue, and how parts are put together.

With a letter for each turn, and one id in both weeks' files:

| Week 1 | Week 2 | Together | Since |
|---|---|---|---|
| a b | a b c d | a b c d | One holds the other |
| a b c | c d | a b c d | They overlap |
| a b | c d | a b c d | They are halves, if `are_halves` says so |
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue
from turnmill.identity.marks import FLAG_BITS, TELLING, Mark, Numbering, Start, is_telling

LONGEST_PAUSE_DAYS = 90

Turns = Sequence[int]


def _texts(turns: Turns) -> list[int]:
    return [each >> FLAG_BITS for each in turns]


def telling(turns: Turns) -> int:
    return sum(map(is_telling, turns))


def holds(whole: Turns, part: Turns) -> bool:
    """Whether one has all the turns of the other, in order, and not by chance."""
    texts, wanted = _texts(whole), _texts(part)
    remaining = iter(texts)
    is_start = texts[: len(wanted)] == wanted
    return is_start or (telling(part) > 0 and all(each in remaining for each in wanted))


def overlap(first: Turns, second: Turns) -> int:
    """How many turns end the one and begin the other, if they are more than an "OK"."""
    end, start = _texts(first), _texts(second)
    sizes = (len(end) - at for at, each in enumerate(end) if [each] == start[:1])
    size = next((each for each in sizes if end[-each:] == start[:each]), 0)
    return size if any(each & TELLING for each in second[:size]) else 0


def is_revision(old: Turns, new: Turns) -> bool:
    """Whether it begins alike and has half of what the user said, as after an edit."""
    said = _texts(list(filter(is_telling, old)))
    shared = sum(map(set(_texts(new)).__contains__, said))
    return _texts(old[:1]) == _texts(new[:1]) and 0 < len(said) <= 2 * shared


def shares_text(whole: Turns, record: Mark, is_present: bool) -> bool:
    """Whether its text shows a record to be part of a dialogue that has its id.

    Two files of one call each have the same id for no reason, so their calls must share more.
    """
    shorter, longer = sorted((whole, record.turns), key=len)
    if record.numbering >= Numbering.BARE:
        needed = 2 if is_present and record.numbering == Numbering.ALONE else 1
        return telling(shorter) >= needed and holds(longer, shorter)
    return holds(longer, shorter) or overlap(whole, record.turns) + overlap(record.turns, whole) > 0


def _days(first: Mark, second: Mark) -> int:
    try:
        return (date.fromisoformat(second.date or "") - date.fromisoformat(first.date or "")).days
    except ValueError:
        return 0


def starts_anew(first: Mark, second: Mark) -> bool:
    """Whether the later of two records begins as a call of its own."""
    first, second = (second, first) if _days(first, second) < 0 else (first, second)
    greets = second.start == Start.GREETING
    begins_alike = _texts(first.turns[:1]) == _texts(second.turns[:1])
    return second.start == Start.OPENING or begins_alike or (greets and first.is_closed)


def are_halves(known: Mark, record: Mark) -> bool:
    """Whether two records that share an id and no text are one ticket."""
    has_meaning = known.numbering < Numbering.BARE and record.numbering == Numbering.LASTING
    is_recent = abs(_days(known, record)) <= LONGEST_PAUSE_DAYS
    return has_meaning and is_recent and not starts_anew(known, record)


class Place(NamedTuple):
    part: int
    turn: int


def assemble(parts: Sequence[Mark]) -> list[Place]:
    """Where each turn of the whole comes from. Parts with no dates are in the order given."""
    order = list(range(len(parts)))
    if all(each.date for each in parts):
        order.sort(key=lambda part: parts[part].date or "")
    whole: list[Place] = []
    for part in order:
        have, new = turns_at(whole, parts), parts[part].turns
        places = [Place(part, turn) for turn in range(len(new))]
        if holds(new, have):
            whole = places
        elif holds(have, new):
            continue
        elif after := overlap(have, new):
            whole += places[after:]
        elif before := overlap(new, have):
            whole = places + whole[before:]
        else:
            whole = places if is_revision(have, new) else whole + places
    return whole


def turns_at(places: Sequence[Place], parts: Sequence[Mark]) -> list[int]:
    return [parts[part].turns[turn] for part, turn in places]


def joined(parts: dict[int, Dialogue], places: Sequence[Place]) -> Dialogue:
    """One dialogue, which begins where its first part does. A later part's columns are newer."""
    ordered = [parts[each] for each in dict.fromkeys(part for part, _ in places)]
    layers = {
        x.layer: [y for y in d.labels if y.layer == x.layer] for d in ordered for x in d.labels
    }
    return replace(
        ordered[0],
        turns=tuple(parts[part].turns[turn] for part, turn in places),
        labels=tuple(label for labels in layers.values() for label in labels),
        notes=tuple(dict.fromkeys(each for part in ordered for each in part.notes)),
    )
