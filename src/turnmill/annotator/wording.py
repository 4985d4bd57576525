"""What the wording of a turn or a value shows without a network."""

import re
from datetime import date
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import rjieba

from turnmill.language.dates import standard_time, time_parts
from turnmill.section import read_yaml

NUMBER = re.compile(r"\d+")
WORD = re.compile(r"[a-z]+|\S")
CLOSING = re.compile(r"[^。！？；.!?;]+\W*$")
ANY_DAY = date(2025, 1, 1)
REMEMBERED = 1 << 14
REACH = 16
"""The characters on each side of a span in which its neighbours are sought."""


class Patterns(NamedTuple):
    ordinals: list[re.Pattern[str]]
    last: re.Pattern[str]


@cache
def patterns() -> Patterns:
    cues = read_yaml(Path(__file__).parent / "data" / "cues.yaml")
    ordinals = [re.compile(each, re.I) for each in cues["ordinals"]]
    return Patterns(ordinals, re.compile(cues["last"], re.I))


def mould(text: str) -> str:
    return NUMBER.sub("0", text)


def words(text: str) -> list[str]:
    """Latin words and other characters, with any number as 0."""
    return WORD.findall(mould(text).lower())


@lru_cache(maxsize=REMEMBERED)
def grams(text: str) -> tuple[str, ...]:
    """The distinct words and pairs of words."""
    each = words(text.rstrip("。？！.?! "))
    return tuple(dict.fromkeys([*each, *map(" ".join, pairwise(["^", *each, "$"]))]))


def neighbours(text: str, start: int, end: int) -> list[str]:
    """The word and the two words on each side of a span."""
    before = ["^", *words(text[max(start - REACH, 0) : start])]
    after = [*words(text[end : end + REACH]), "$"] if end else ["$"]
    return [
        *(f"before={' '.join(before[-count:])}" for count in (1, 2)),
        *(f"after={' '.join(after[:count])}" for count in (1, 2)),
    ]


@lru_cache(maxsize=REMEMBERED)
def word_edges(text: str) -> frozenset[int]:
    """Where the dictionary's words begin and end."""
    return frozenset(accumulate(map(len, rjieba.cut(text, False)), initial=0))


def closing(text: str) -> str:
    """The last sentence, which is what the next speaker answers."""
    found = CLOSING.search(text[-40:])
    return found[0] if found else ""


@lru_cache(maxsize=REMEMBERED)
def kind(text: str) -> str:
    """Which parts of a time a value has, such as `date+hours`. Any other value has none."""
    return "+".join(filter(None, map(_time_kind, time_parts(text))))


def _time_kind(text: str) -> str:
    standard = standard_time(text, ANY_DAY)
    if "/" in standard:
        days = "month" if text.endswith("月") else "days"
    elif str(ANY_DAY.year) in standard:
        days = "date" if text.endswith(("号", "日")) and text[-2] not in "周期拜" else "day"
    else:
        days = ""
    return days + ("", "clock", "hours")[standard.count(":")]
