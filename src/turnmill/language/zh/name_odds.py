"""Which stretch of a clause is a name, by comparing two ways of explaining it.

One takes the whole clause as ordinary words. The other takes a stretch as a name, which a
recognizer may have written with homophones, and only the rest as words. Costs are in nats.
"""

from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from turnmill.language.lexicon import table
from turnmill.language.zh.characters import character, commonness, homophones, surname_ranks

# The sizes of the text and of the list of given names that the characters were counted in.
_LOG_TEXT_SIZE = 18.4
_NAME_CHARACTERS = 3e7
_MISHEARD = 0.25
# This is only asked where a name is due, which makes one likelier than it is in any text.
_EXPECTED = 3.0
# The counts are of written text, which has too few of the words that calls are full of.
_SPOKEN = frozenset(table("language/zh/describing")["spoken"])


class Stretch(NamedTuple):
    odds: float
    """The log odds that it is a name and not talk."""
    start: int
    end: int


def surname_length(name: str) -> int:
    return 2 if len(name) > 1 and name[:2] in surname_ranks() else 1


def _share(char: str, surname: bool) -> float:
    if not surname:
        return (character(char).in_names + 3) / _NAME_CHARACTERS
    rank = surname_ranks().get(char)
    return 2e-7 if rank is None else 0.4 / (rank + 4) ** 1.15


@cache
def _name_cost(char: str, surname: bool) -> float:
    alike = (char, *homophones(char))
    # A recognizer writes the characters that it sees most, in names or elsewhere.
    weights = [(character(each).in_text + character(each).in_names + 1) ** 0.5 for each in alike]
    by_sound = sum(_share(each, surname) for each in alike) * weights[0] / sum(weights)
    return -log((1 - _MISHEARD) * _share(char, surname) + _MISHEARD * by_sound)


def _is_spoken(word: str) -> bool:
    # Interjections are written with 口, and names hardly use them.
    known = character(word[:1] * (len(word) == 1))
    return word in _SPOKEN or ("".join(known.splits).startswith("口") and known.in_names < 100)


def _word_cost(word: str) -> float:
    if _is_spoken(word):
        return 5.0
    if len(word) == 1:
        return _LOG_TEXT_SIZE + 2 - log(character(word).in_text + 100)
    level = commonness(word)
    # The vocabulary holds people too, whose names must not pass for talk.
    is_person = surname_ranks().get(word[0], 1000) < 150 and _cost(word, True) < 5 + 6 * len(word)
    return _LOG_TEXT_SIZE - level + 5.0 * is_person if level >= 0 else 99.0


@lru_cache(maxsize=1024)
def _talk_cost(text: str) -> float:
    lengths = range(1, min(4, len(text)) + 1)
    return min((_word_cost(text[:n]) + _talk_cost(text[n:]) for n in lengths), default=0.0)


def _cost(name: str, with_surname: bool) -> float:
    surname = surname_length(name) if with_surname else 0
    given = name[surname:]
    cost = sum(_name_cost(char, False) for char in given)
    cost += 8.0 if surname == 2 else _name_cost(name[0], True) if surname else 0.0
    if len(given) == 3:
        # Both parents' surnames make a name of four.
        return cost + (7.0 if surname == 1 and given[0] in surname_ranks() else 99.0)
    return cost + (3.0, 1.5, 0.0)[len(given)]


def likeliest(clause: str, with_surname: bool, at_start: bool = False) -> Stretch:
    """The best stretch for a whole name or a surname alone, or else for a given name."""

    def beside(talk: str, nearest: tuple[str, str]) -> float:
        # People set a name off with a pause, or with a word such as 就是.
        return _talk_cost(talk) + 4.0 * (bool(talk) and not any(map(_is_spoken, nearest)))

    def odds(start: int, end: int) -> float:
        as_name = _cost(clause[start:end], with_surname) - _EXPECTED
        left, right = clause[:start], clause[end:]
        around = beside(left, (left[-1:], left[-2:])) + beside(right, (right[:1], right[:2]))
        return _talk_cost(clause) - around - as_name

    return max(
        Stretch(odds(start, end), start, end)
        for start in range(1 if at_start else len(clause))
        for end in range(start + 1, min(len(clause), start + (4 if with_surname else 2)) + 1)
    )
