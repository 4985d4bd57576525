"""Which stretch of a clause is a name, by comparing two ways of explaining it.

One takes the whole clause as ordinary words. The other takes a stretch as a name, which a
recognizer may have written with homophones, and only the rest as words. Costs are in nats.
"""

from functools import cache, lru_cache
from math import exp, log
from typing import NamedTuple

from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.zh.characters import character, commonness, homophones, surname_ranks

# The sizes of the text and of the list of given names that the characters were counted in.
_LOG_TEXT_SIZE = 18.4
_NAME_CHARACTERS = 3e7
_MISHEARD = 0.25
# This is only asked where a name is due, which makes one likelier than it is in any text.
_EXPECTED = 3.0
# The counts are of written text, which has too few of the words that calls are full of.
_SPOKEN = frozenset(word_lists("subslot_names", "zh")["spoken"])
_MOUTH = word_lists("radicals", "zh")["mouth"]

_IMPOSSIBLE = 99.0
_SPOKEN_WORD, _LONE_CHARACTER, _PERSON_AS_WORD, _NOT_SET_OFF = 5.0, 2, 5.0, 4.0
_COMPOUND_SURNAME, _BOTH_SURNAMES = 8.0, 7.0
_BY_GIVEN_LENGTH = (3.0, 1.5, 0.0)
_NO_SURNAME_SHARE = 2e-7
# What is added to a count, so that an unseen character is not impossible.
_UNSEEN_IN_NAMES, _UNSEEN_IN_TEXT = 3, 100
_RARE_IN_NAMES = 100
# A word is a person if it opens with one of the commonest surnames and costs little as a name.
_COMMON_SURNAMES, _PERSON_COST, _PERSON_COST_A_CHARACTER = 150, 5, 6
_LONGEST_WORD = 4

LONGEST_NAME, LONGEST_GIVEN_NAME = 4, 2


class Stretch(NamedTuple):
    odds: float
    """The log odds that it is a name and not talk."""
    start: int
    end: int


def is_surname(text: str) -> bool:
    return text in lexicon().surnames


def surname_length(name: str) -> int:
    return 2 if len(name) > 1 and is_surname(name[:2]) else 1


def _share(char: str, surname: bool) -> float:
    if surname:
        return exp(-lexicon().surnames[char]) if is_surname(char) else _NO_SURNAME_SHARE
    # The lexicon's costs of these characters track names less well than the plain counts.
    return (character(char).in_names + _UNSEEN_IN_NAMES) / _NAME_CHARACTERS


@cache
def _name_cost(char: str, surname: bool) -> float:
    alike = (char, *homophones(char))
    # A recognizer writes the characters that it sees most, in names or elsewhere.
    weights = [(character(each).in_text + character(each).in_names + 1) ** 0.5 for each in alike]
    by_sound = sum(_share(each, surname) for each in alike) * weights[0] / sum(weights)
    return -log((1 - _MISHEARD) * _share(char, surname) + _MISHEARD * by_sound)


def _is_spoken(word: str) -> bool:
    # Interjections are written with 口, and names hardly use them.
    known = character(word if len(word) == 1 else "")
    is_interjection = "".join(known.splits).startswith(_MOUTH) and known.in_names < _RARE_IN_NAMES
    return is_interjection or word in _SPOKEN


def _word_cost(word: str) -> float:
    if _is_spoken(word):
        return _SPOKEN_WORD
    if len(word) == 1:
        return _LOG_TEXT_SIZE + _LONE_CHARACTER - log(character(word).in_text + _UNSEEN_IN_TEXT)
    level = commonness(word)
    return (
        _LOG_TEXT_SIZE - level + _PERSON_AS_WORD * _is_person(word) if level >= 0 else _IMPOSSIBLE
    )


def _is_person(word: str) -> bool:
    """The vocabulary holds people too, whose names must not pass for talk."""
    if surname_ranks().get(word[0], _COMMON_SURNAMES) >= _COMMON_SURNAMES:
        return False
    return _cost(word, True) < _PERSON_COST + _PERSON_COST_A_CHARACTER * len(word)


@lru_cache(maxsize=1024)
def _talk_cost(text: str) -> float:
    lengths = range(1, min(_LONGEST_WORD, len(text)) + 1)
    return min((_word_cost(text[:n]) + _talk_cost(text[n:]) for n in lengths), default=0.0)


def _cost(name: str, with_surname: bool) -> float:
    surname = surname_length(name) if with_surname else 0
    given = name[surname:]
    cost = sum(_name_cost(char, False) for char in given)
    if surname:
        cost += _COMPOUND_SURNAME if surname == 2 else _name_cost(name[0], True)
    if len(given) > LONGEST_GIVEN_NAME:
        # Both parents' surnames make a name of four.
        return cost + (_BOTH_SURNAMES if surname == 1 and is_surname(given[0]) else _IMPOSSIBLE)
    return cost + _BY_GIVEN_LENGTH[len(given)]


def likeliest(clause: str, with_surname: bool, at_start: bool = False) -> Stretch:
    """The best stretch for a whole name or a surname alone, or else for a given name."""

    def beside(talk: str, nearest: tuple[str, str]) -> float:
        # People set a name off with a pause, or with a word such as 就是.
        return _talk_cost(talk) + _NOT_SET_OFF * (bool(talk) and not any(map(_is_spoken, nearest)))

    def odds(start: int, end: int) -> float:
        as_name = _cost(clause[start:end], with_surname) - _EXPECTED
        left, right = clause[:start], clause[end:]
        around = beside(left, (left[-1:], left[-2:])) + beside(right, (right[:1], right[:2]))
        return _talk_cost(clause) - around - as_name

    longest = LONGEST_NAME if with_surname else LONGEST_GIVEN_NAME
    return max(
        Stretch(odds(start, end), start, end)
        for start in range(1 if at_start else len(clause))
        for end in range(start + 1, min(len(clause), start + longest) + 1)
    )
