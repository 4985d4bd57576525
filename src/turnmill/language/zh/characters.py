"""What is known of each Chinese character: its sound, its parts, and how often names use it."""

import gzip
import re
from collections import defaultdict
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from turnmill.language.lexicon import data_file, word_lists

GIVEN_NAME_CHARACTERS = 2000
HEADWORD_MARKS = "abcdefghij"
"""What stands for a word's commonness in the table, in place of 0 to 9, if it is a headword."""
_LEVELS = {mark: at % 10 for at, mark in enumerate("0123456789" + HEADWORD_MARKS)}
# What accents merge: zh and z, n and l, -ng and -n, ü and i.
_MERGED = re.compile(r"(?<=[zcs])h|(?<=n)g$")


class Character(NamedTuple):
    readings: tuple[str, ...] = ()
    """Pinyin with a tone number, the usual reading first."""
    in_text: int = 0
    in_names: int = 0
    layout: str = "-"
    """How the first split is laid out: `a` across, `d` down, `-` otherwise."""
    splits: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    in_pairs: int = 0
    """The words of two characters that hold it, the common ones counting for more."""


@cache
def _table(name: str) -> dict[str, str]:
    """The lines of a table, by the character that each starts with."""
    text = gzip.decompress(data_file(f"language/zh/{name}.gz").read_bytes()).decode()
    return {line[0]: line for line in text.split("\n")}


def _rows() -> dict[str, str]:
    return _table("characters.tsv")


@cache
def character(char: str) -> Character:
    if char not in _rows():
        return Character()
    _, readings, in_text, in_names, layout, splits, words, in_pairs = _rows()[char].split("\t")
    return Character(
        tuple(readings.split()),
        int(in_text),
        int(in_names),
        layout,
        tuple(splits.split()),
        tuple(words.split()),
        int(in_pairs),
    )


@lru_cache(maxsize=4096)
def _words_from(first: str) -> dict[str, str]:
    return dict(re.findall(r"([^\da-j]+)(.)", _table("words.txt").get(first, "")[1:]))


def commonness(word: str) -> int:
    """From 0 for a rare word of two to four characters to 9 for the commonest; -1 for no word."""
    return _LEVELS.get(_words_from(word[:1]).get(word[1:], ""), -1)


def is_headword(word: str) -> bool:
    """Whether a dictionary lists the word. The others were only counted in a text."""
    return _words_from(word[:1]).get(word[1:], "").isalpha()


def _lift(listed: str, neighbour: str) -> int:
    return int(listed.partition(neighbour)[2][:1] or 0) if neighbour.isalpha() else 0


def affinity(before: str, char: str, after: str) -> int:
    """How much likelier these neighbours are beside this character than beside any, as a log.

    Either may be "". It comes from a language model, and so needs no dictionary to list the word.
    """
    _, left, right = _table("neighbours.txt").get(char, "\t\t").split("\t")
    return _lift(left, before) + _lift(right, after)


def is_simplified(char: str) -> bool:
    """Whether the mainland's basic character set holds it."""
    return bool(char.encode("gb2312", "ignore"))


@cache
def surnames() -> tuple[str, ...]:
    """The usual surnames, commonest first. The lexicon of `language/names.py` adds rare ones."""
    return word_lists("surnames", "zh")["ranking"]


@cache
def surname_ranks() -> dict[str, int]:
    return {surname: rank for rank, surname in enumerate(surnames())}


@cache
def given_name_characters() -> tuple[str, ...]:
    """The characters that given names use most, commonest first."""
    counts = {char: int(row.split("\t", 4)[3]) for char, row in _rows().items()}
    ranked = sorted(counts, key=lambda char: -counts[char])
    return tuple(filter(is_simplified, ranked))[:GIVEN_NAME_CHARACTERS]


@cache
def familiarity(char: str) -> float:
    """The log of how likely a name is to hold this character, up to a constant."""
    known = character(char)
    as_surname = 200_000 / (surname_ranks()[char] + 10) if char in surname_ranks() else 0
    return log(1 + known.in_names + known.in_text / 40 + as_surname)


@cache
def syllables(char: str) -> frozenset[str]:
    return frozenset(reading[:-1] for reading in character(char).readings)


@cache
def _blur(syllable: str) -> str:
    blurred = _MERGED.sub("", syllable).replace("v", "i")
    return "l" + blurred[1:] if blurred.startswith("n") else blurred


@cache
def _blurred(char: str) -> frozenset[str]:
    return frozenset(map(_blur, syllables(char)))


@cache
def _by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for char, row in _rows().items():
        for reading in row.split("\t", 2)[1].split():
            found[_blur(reading[:-1])].append(char)
    return found


def sounds_like(one: str, other: str) -> bool:
    """Whether two characters can be taken for each other, given tones and accents."""
    return one == other or not _blurred(one).isdisjoint(_blurred(other))


def is_homophone(one: str, other: str) -> bool:
    """Whether two characters share a syllable, whatever its tone."""
    return one == other or not syllables(one).isdisjoint(syllables(other))


@lru_cache(maxsize=4096)
def similar_sounding(char: str) -> tuple[str, ...]:
    """Every character that sounds like this one, itself included, the most familiar first."""
    found = {char, *(other for sound in _blurred(char) for other in _by_sound()[sound])}
    return tuple(sorted(found, key=lambda other: (-familiarity(other), other)))


@lru_cache(maxsize=4096)
def homophones(char: str) -> tuple[str, ...]:
    """The other characters whose usual syllable is this one's, the most familiar first."""
    usual = [reading[:-1] for reading in character(char).readings[:1]]
    return tuple(
        other
        for other in similar_sounding(char)
        if other != char and [character(other).readings[0][:-1]] == usual
    )
