"""What is left of a value when some stretches are replaced, and whether that is a miss."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from turnmill.corpus.records import Dialogue, layer
from turnmill.language.lexicon import word_lists
from turnmill.language.text import is_han
from turnmill.privacy.find.marked import plain_tokens
from turnmill.privacy.wording import FAMILIAR, FILLER, TITLE, lower, phrases

# A code or a date is missed if this share of its words and digits is left.
MOST = 0.7

_AROUND_NAME = re.compile(f"{TITLE.pattern}|{FAMILIAR.pattern}|'s")
_ANY_ADDRESS = re.compile(rf"{phrases(word_lists('surrogates')['address_words'])}|\d")


class Place(NamedTuple):
    turn: int
    start: int
    end: int


def surrogate_places(dialogue: Dialogue) -> list[tuple[Place, str]]:
    """Each with its kind."""
    return [
        (Place(at, each.start, each.end), each.name)
        for at, turn in enumerate(dialogue.turns)
        for each in layer(turn, "surrogate")
        if each.start is not None and each.end is not None
    ]


def outside(place: Place, others: Iterable[Place]) -> list[Place]:
    """The parts of a place that none of the others covers."""
    parts, (turn, start, end) = [], place
    for other in sorted(each for each in others if each.turn == turn):
        if other.start < end and start < other.end:
            parts += [Place(turn, start, other.start)] if start < other.start else []
            start = other.end
    return [*parts, Place(turn, start, end)] if start < end else parts


def said(dialogue: Dialogue, places: Sequence[Place]) -> str:
    return " ".join(dialogue.turns[turn].text[start:end] for turn, start, end in places)


def _size(text: str) -> int:
    return sum(map(str.isalnum, text))


def is_telling(text: str) -> bool:
    """Whether it is more than a title, a filler such as "erm", or a single letter."""
    rest = _AROUND_NAME.sub("", lower(text))
    rest = FILLER.sub("", rest) if rest.isascii() else rest
    return _size(rest) > 1 or any(map(is_han, rest))


def is_missed(value: str, left: str, kind: str) -> bool:
    """Any word of a name or of an address gives it away, and so does most of any other value."""
    if kind == "name":
        return is_telling(left)
    if kind == "address" and _size(_ANY_ADDRESS.sub("", lower(left))) > 1:
        return True
    return len(plain_tokens(left)[0]) >= max(1, MOST * len(plain_tokens(value)[0]))
