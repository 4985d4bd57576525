"""What the wording of a turn or a value shows without a network.

Stored models hold hashes of these features. So what a word and a sentence are is fixed here, as
part of the model format, and does not follow `language/text.py`.
"""

import re
from datetime import date
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import rjieba

from turnmill.language.dates import standard_time, time_parts
from turnmill.language.lexicon import any_of, group, word_lists

NUMBER = re.compile(r"\d+")
WORD = re.compile(r"[a-z]+|\S")
CLOSING = re.compile(r"[^。！？；.!?;]+\W*$")
# Transcripts often lack the final mark, and should read the same with it and without.
FINAL_MARKS = "。？！ "
ANY_DAY = date(2025, 1, 1)
REMEMBERED = 1 << 14
REACH = 16
"""The characters on each side of a span in which its neighbours are sought."""
LONGEST_CLOSING = 40


class Patterns(NamedTuple):
    ordinals: list[re.Pattern[str]]
    last: re.Pattern[str]
    month_ending: re.Pattern[str]
    date_ending: re.Pattern[str]


@cache
def patterns() -> Patterns:
    lists = word_lists("annotator")
    return Patterns(
        [re.compile(any_of(each), re.I) for _, each in sorted(group(lists, "ordinals").items())],
        re.compile(any_of(lists["last"]), re.I),
        re.compile(any_of(lists["month_ending"]) + r"\Z"),
        re.compile(any_of(lists["date_ending"]) + r"\Z"),
    )


def mask_numbers(text: str) -> str:
    return NUMBER.sub("0", text)


def words(text: str) -> list[str]:
    """Latin words and other characters, with any number as 0."""
    return WORD.findall(mask_numbers(text).lower())


@lru_cache(maxsize=REMEMBERED)
def ngrams(text: str) -> tuple[str, ...]:
    """The distinct words and pairs of words."""
    each = words(text.rstrip("。？！.?! "))
    return tuple(dict.fromkeys([*each, *map(" ".join, pairwise(["^", *each, "$"]))]))


def word_pairs(text: str) -> list[str]:
    return [each for each in ngrams(text) if " " in each]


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
    found = CLOSING.search(text[-LONGEST_CLOSING:])
    return found[0] if found else ""


@lru_cache(maxsize=REMEMBERED)
def time_kind(text: str) -> str:
    """Which parts of a time a value has, such as `date+hours`. Any other value has none."""
    return "+".join(filter(None, map(_part_kind, time_parts(text))))


def _part_kind(text: str) -> str:
    standard = standard_time(text, ANY_DAY)
    if "/" in standard:
        days = "month" if patterns().month_ending.search(text) else "days"
    elif str(ANY_DAY.year) in standard:
        days = "date" if patterns().date_ending.search(text) else "day"
    else:
        days = ""
    return days + ("", "clock", "hours")[standard.count(":")]
