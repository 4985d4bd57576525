"""How a simulated user puts right a number that the agent holds wrongly."""

from rapidfuzz.distance import Levenshtein

from turnmill.simulation.dictation.speech import Phrase, Voice
from turnmill.subslot.numbers.splices import occurrences


def _is_unique(held: str, start: int, end: int) -> bool:
    return len(occurrences(held, held[start:end])) == 1


def _anchor(held: str, at: int, after: bool) -> str:
    """The shortest neighbour of a position that occurs only once."""
    for size in (1, 2, 3, 4):
        start, end = (at - size, at) if after else (at, at + size)
        if start >= 0 and end <= len(held) and _is_unique(held, start, end):
            return held[start:end]
    return ""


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
        ways.append(("update.position", {"n": at + 1, "new": voice.glossed(new)}))
        if _is_unique(held, at, at + 1):
            ways.append(("update.replace", {"old": old, "new": voice.glossed(new)}))
        if len(around) > 3 or len(held) < 5:
            ways.append(("update.part", {"new": voice.spoken(around)}))
        if at >= len(held) - 4 > 0:
            ways.append(("update.tail", {"n": 4, "new": voice.spoken(fixed[-4:])}))
        if at < 3 < len(held):
            ways.append(("update.head", {"n": 3, "new": fixed[:3], "old": held[:3]}))
    elif new:
        for key, after in (("update.add_after", True), ("update.add_before", False)):
            if anchor := _anchor(held, at, after):
                ways.append((key, {"anchor": anchor, "new": new}))
        if at == len(held):
            ways.append(("update.add_last", {"new": new}))
    else:
        places = [first for first, _ in occurrences(held, old)]
        if places[-1] - places[0] < len(places):
            ways.append(("update.delete", {"old": old}))
        ways.append(("update.delete_nth", {"n": places.index(at) + 1, "old": old}))
    return rng.choice(ways), fixed
