"""How a turn points at the options of an offer: by place, by name, by time or by amount."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from turnmill.annotator.wording import NUMBER, REMEMBERED, patterns
from turnmill.language.dates import CLOCK, standard_time

WEIGHTS = {"said": 3, "clock": 3, "number": 3, "short": 2, "hour": 2, "hours": 1, "part": 1, "": 0}
STRONG = WEIGHTS["said"]
LONGEST_NAME = 12
SHORTEST_AMOUNT = 3
"""A number of fewer digits is as likely an hour, a day or a count."""


class Pointer(NamedTuple):
    way: str
    """A key of `WEIGHTS`, or `place`. Or else `other` if another option is meant, or `none`."""
    weight: int = 0

    @property
    def hits(self) -> bool:
        return self.way not in ("other", "none")

    @property
    def strength(self) -> str:
        return f"value{min(self.weight // STRONG, 2)}" if self.weight else self.way


def _minutes(text: str) -> list[int]:
    return [60 * int(hour) + int(minute) for hour, minute in CLOCK.findall(text)]


@lru_cache(maxsize=REMEMBERED)
def _heard(text: str) -> tuple[list[int], set[str], set[str]]:
    """The time of day or the two ends of one, the numbers, and the pairs of characters."""
    pairs = {text[start : start + 2] for start in range(len(text) - 1)}
    return _minutes(standard_time(text, None)), set(NUMBER.findall(text)), pairs


@lru_cache(maxsize=REMEMBERED)
def _names(field: str) -> tuple[list[int], set[str], set[str], set[str]]:
    """A field's time of day, its amounts, and its short forms, such as 东航 for 东方航空."""
    letters = [each for each in field[:LONGEST_NAME] if each.isalpha() and not each.isascii()]
    pairs = set(map("".join, combinations(letters, 2)))
    amounts = {each for each in NUMBER.findall(field) if len(each) >= SHORTEST_AMOUNT}
    return _minutes(field), amounts, {each for each in pairs if each[0] == letters[0]}, pairs


def _way(field: str, text: str) -> str:
    if field in text:
        return "said"
    (times, numbers, pairs), (clock, amounts, short, inside) = _heard(text), _names(field)
    if clock and len(times) == 2:
        return "hours" if times[0] <= clock[0] <= times[1] else ""
    # "Eight o'clock" can be in the morning or the evening.
    if clock and times and times[0] // 60 in (clock[0] // 60, clock[0] // 60 - 12):
        return "clock" if times[0] % 60 == clock[0] % 60 else "hour"
    if amounts & numbers:
        return "number"
    return "short" if short & pairs else "part" if inside & pairs else ""


@lru_cache(maxsize=REMEMBERED)
def point(offer: Sequence[Sequence[str]], text: str) -> tuple[Pointer, ...]:
    """A pointer for each option, which is given as the texts of its fields."""
    ordinals, last = patterns().ordinals, patterns().last
    named = {n for n, pattern in enumerate(ordinals[: len(offer)]) if pattern.search(text)}
    named |= {len(offer) - 1} if last.search(text) else set()
    if named:
        return tuple(Pointer("place" if n in named else "other") for n in range(len(offer)))
    ways = [[_way(field, text) for field in fields] for fields in offer]
    weights = [sum(map(WEIGHTS.__getitem__, each)) for each in ways]
    best = max(weights)
    if not best or weights.count(best) > 1:
        return (Pointer("none"),) * len(offer)
    return tuple(
        Pointer(max(own, key=WEIGHTS.__getitem__), best) if weight == best else Pointer("other")
        for own, weight in zip(ways, weights, strict=True)
    )
