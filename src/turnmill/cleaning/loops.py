"""Telling a recognizer's loop from what a person says several times.

People repeat answers, amounts and short phrases, and then the count may be the meaning. So the
likelier a person is to repeat a line, the more often it must come to be a loop.
"""

import re
import sys

import numpy as np

from turnmill.cleaning.columns import Columns, code_points
from turnmill.corpus.edits import Replacement
from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import word_lists
from turnmill.language.numbers import (
    DIGIT_NUMERALS,
    DIGIT_WORD,
    NUMBER,
    NUMBER_WORD,
    NUMERALS,
    amount,
)
from turnmill.language.text import PAUSES, STOPS, tokens

# How many times in a row each kind of line must come.
SENTENCE_REPEATS = 4
PHRASE_REPEATS = 8
ANSWER_REPEATS = 20
NEVER = sys.maxsize

SENTENCE_TOKENS = 5
LOOP_CHARACTERS = 20
"""Within a turn, the repeats must also fill this many characters."""
LONGEST_LINE = 200
# `may_loop` looks for lines up to this long, and suspects any turn with room for a longer one.
_LONGEST_TRIED = 48
_PROBE = 4

_LOOP = re.compile(rf"(.{{1,{LONGEST_LINE}}}?)\1{{{SENTENCE_REPEATS - 1},}}", re.DOTALL)
# 0000, 八八八八 and zero zero zero zero are dictated, not looped.
_DICTATED = re.compile(
    rf"(?:[\d{NUMERALS}{DIGIT_NUMERALS}x\W_]|(?:{NUMBER_WORD}|{DIGIT_WORD})\b)*+", re.IGNORECASE
)
# Each [number] or <unk> stands for something else.
_PLACEHOLDER = re.compile(r"[\[\]<>【】]")
_SMALL_TALK = Grammar(word_lists("small_talk"), re.IGNORECASE | re.ASCII)


def may_loop(columns: Columns) -> np.ndarray:
    """The turns in which 8 characters in a row equal those a fixed distance before them."""
    codes, bounds = code_points(columns.texts)
    suspect = np.diff(bounds) > SENTENCE_REPEATS * _LONGEST_TRIED
    codes = codes.astype(np.uint16)
    for distance in range(1, min(_LONGEST_TRIED + 1, len(codes))):
        same = codes[distance:] == codes[:-distance]
        eights = same[: len(same) // 8 * 8].view(np.uint64) == np.ones(8, bool).view(np.uint64)[0]
        starts = 8 * np.flatnonzero(eights)
        turns = np.searchsorted(bounds, starts, "right") - 1
        # A loop goes on for 2 more rounds within its turn. A read-back does not.
        suspect[turns[bounds[turns + 1] - starts >= (SENTENCE_REPEATS - 1) * distance]] = True
    return suspect


def _has_amount(line: str) -> bool:
    """The 一 of 一下 and the one of "this one" are none."""
    return any(each[0].isdecimal() or amount(each) != 1 for each in NUMBER.findall(line))


def repeats_needed(line: str, exchange: bool = False) -> int:
    """How many times in a row a line must come to be a loop. In an `exchange`, both repeat."""
    if _DICTATED.fullmatch(line) or _PLACEHOLDER.search(line):
        return NEVER
    if _has_amount(line) or _SMALL_TALK["answers"].search(line):
        return ANSWER_REPEATS
    return PHRASE_REPEATS if exchange or len(tokens(line)) < SENTENCE_TOKENS else SENTENCE_REPEATS


def _from_its_start(line: str) -> str:
    """A loop can be found inside a word, as `e on` is in `dial phone one one one one`."""
    ends = [at for at, each in enumerate(line, 1) if each.isspace() or each in STOPS + PAUSES]
    return line[ends[-1] :] + line[: ends[-1]] if ends else line


def looped_lines(text: str) -> list[Replacement]:
    """The cuts that leave one round of each loop: 我帮您查一下，我帮您查一下，我帮您查一下，…"""
    reach = SENTENCE_REPEATS * LONGEST_LINE
    probes = range(0, len(text) - LOOP_CHARACTERS + _PROBE, _PROBE)
    if all(text.count(text[i : i + _PROBE], i, i + reach) < SENTENCE_REPEATS - 1 for i in probes):
        return []
    cuts: list[Replacement] = []
    for match in _LOOP.finditer(text):
        line, end = match[1], match.end()
        if len(match[0]) < LOOP_CHARACTERS:
            continue
        # The last round may end otherwise than the rest.
        words = line.rstrip(f"{STOPS}{PAUSES}、 \n")
        unfinished = words != line and text.startswith(words, end)
        if len(match[0]) // len(line) + unfinished < repeats_needed(_from_its_start(line)):
            continue
        first, last = (len(words), len(words)) if unfinished else (len(line), 0)
        if not cuts or cuts[-1].end <= match.start() + first:
            cuts.append(Replacement(match.start() + first, end + last, ""))
    return cuts
