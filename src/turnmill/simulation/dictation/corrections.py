"""How a simulated user puts right a number that the agent holds wrongly."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from turnmill.simulation.dictation.speech import Phrase, Voice
from turnmill.subslot.numbers.splices import occurrences

# People speak of a number's first three symbols, and of its last four.
HEAD, TAIL = 3, 4
LONGEST_ANCHOR = 4


def _is_unique(held: str, start: int, end: int) -> bool:
    return len(occurrences(held, held[start:end])) == 1


def _anchor(held: str, at: int, after: bool) -> str:
    """The shortest neighbour of a position that occurs only once."""
    for size in range(1, LONGEST_ANCHOR + 1):
        start, end = (at - size, at) if after else (at, at + size)
        if start >= 0 and end <= len(held) and _is_unique(held, start, end):
            return held[start:end]
    return ""


def _substitutions(held: str, fixed: str, at: int, around: str, voice: Voice) -> Iterator[Phrase]:
    old, new = held[at], fixed[at]
    yield "update.position", {"n": at + 1, "new": voice.glossed(new)}
    if _is_unique(held, at, at + 1):
        yield "update.replace", {"old": old, "new": voice.glossed(new)}
    if len(around) >= TAIL or len(held) <= TAIL:
        yield "update.part", {"new": voice.spoken(around)}
    if at >= len(held) - TAIL > 0:
        yield "update.tail", {"n": TAIL, "new": voice.spoken(fixed[-TAIL:])}
    if at < HEAD < len(held):
        yield "update.head", {"n": HEAD, "new": fixed[:HEAD], "old": held[:HEAD]}


def _insertions(held: str, at: int, new: str) -> Iterator[Phrase]:
    for key, after in (("update.add_after", True), ("update.add_before", False)):
        if anchor := _anchor(held, at, after):
            yield key, {"anchor": anchor, "new": new}
    if at == len(held):
        yield "update.add_last", {"new": new}


def _deletions(held: str, at: int) -> Iterator[Phrase]:
    places = [first for first, _ in occurrences(held, held[at])]
    if places[-1] - places[0] < len(places):
        yield "update.delete", {"old": held[at]}
    yield "update.delete_nth", {"n": places.index(at) + 1, "old": held[at]}


def correction(held: str, meant: str, voice: Voice) -> tuple[Phrase, str]:
    """Words that mend the first difference, and the value once they are applied."""
    edit = next(iter(Levenshtein.editops(held, meant)))
    tag, at, source = edit.tag, edit.src_pos, edit.dest_pos
    old = "" if tag == "insert" else held[at]
    new = "" if tag == "delete" else meant[source]
    fixed = held[:at] + new + held[at + len(old) :]
    rng, growth = voice.rng, len(new) - len(old)

    start, end = max(0, at - rng.randint(1, 2)), min(len(held), at + 2)
    while not _is_unique(held, start, end):
        start, end = max(0, start - 1), min(len(held), end + 1)
    around = fixed[start : end + growth]
    ways: list[Phrase] = [("update.replace", {"old": held[start:end], "new": around})]
    if old and new:
        ways += _substitutions(held, fixed, at, around, voice)
    else:
        ways += _insertions(held, at, new) if new else _deletions(held, at)
    return rng.choice(ways), fixed
