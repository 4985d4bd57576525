"""From texts to the tagger's input. The script that trains the tagger uses this too.

A token is a run of Latin letters, a run of digits, or any other one character. It has `COLUMNS`
features. Each is a row of one table of vectors, and the network is given their sum.
"""

import re
from array import array
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, repeat, starmap
from operator import sub
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

import numpy as np

from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.names import candidates

TOKEN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+|[0-9]+|\S")
_SPACED_TOKEN = re.compile(rf"\s*(?:{TOKEN.pattern})")
# Columns that come from a dictionary of their own, then those that are hashed into `BUCKETS` rows.
COLUMNS = ("token", "word", "shape", "lexicon", "part", "odds")
BUCKETS = 8192
UNKNOWN = "<unknown>"
# Steps on the scales of a stretch's odds as a name, and of a character's cost in one.
ODDS, SURNAME_COSTS, GIVEN_COSTS = (-7, -4, -2, 0, 2, 5, 9), (4.3, 6.5, 9, 98), (6, 7.5, 9, 11, 98)
LONGEST_PIECE = 18
REMEMBERED = 2**16


class Tokens(NamedTuple):
    """One turn. The first token stands for its speaker, and has an empty span."""

    rows: np.ndarray
    spans: np.ndarray


def digit_class(digits: str) -> str:
    """What is worth knowing of a number without its context."""
    if len(digits) < 3:
        return digits
    if len(digits) == 4 and "1900" <= digits < "2040":
        return f"<year {digits[:3]}>"
    first = digits[0] if digits[0] in "01" or len(digits) > 9 else "n"
    return f"<{min(len(digits), 20)} from {first}{' round' if digits.endswith('00') else ''}>"


def _case(token: str) -> str:
    if not token[0].isalpha() or is_han(token):
        return "digit" if token.isdigit() else "han" if is_han(token) else "mark"
    case = "lower" if token.islower() else "upper" if token.isupper() else str(token.istitle())
    return f"{case} {len(token) == 1}"


def _table(packed: Iterable[bytes]) -> np.ndarray:
    """Joining bytes is several times as fast as making an array of tuples."""
    return np.frombuffer(bytearray().join(packed), np.int32).reshape(-1, len(COLUMNS))


class Featurizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        """Its entries are tokens, `##` and the end of a Latin word, and Chinese words."""
        self._rows = {entry: row for row, entry in enumerate(vocabulary, BUCKETS)}
        self._token = lru_cache(REMEMBERED)(self._packed)
        self._word = lru_cache(REMEMBERED)(self._of_word)
        self._hashed = lru_cache(None)(self._hash)

    @staticmethod
    def _hash(*feature: object) -> int:
        # Row 0 is empty.
        return 1 + crc32(repr(feature).encode()) % (BUCKETS - 1)

    def _latin(self, word: str) -> tuple[int, int, int, int, int]:
        word = normalize("NFKD", word).encode("ascii", "ignore").decode()
        sizes = range(min(len(word), LONGEST_PIECE), 0, -1)
        first = next(filter(None, (self._rows.get(word[:n]) for n in sizes)), self._rows[UNKNOWN])
        is_whole = word in self._rows
        ends = (self._rows.get(f"##{word[-n:]}") for n in sizes if n < len(word))
        last = 0 if is_whole else next(filter(None, ends), 0)
        model = lexicon()
        lists = model.first_names, model.last_names, model.english_words, model.english_places
        listed = self._hash("listed", is_whole, *(word in each for each in lists))
        size = self._hash("size", min(len(word), 12), bool(re.search("[aeiouy]", word)))
        return first, last, listed, self._hash("end", crc32(word[-3:].encode()) % 1024), size

    def _describe(self, token: str, spaced: bool, speaker: str) -> tuple[int, ...]:
        shape = self._hashed("shape", _case(token), spaced, speaker)
        if token.isascii() and token.isdigit():
            return self._rows.get(digit_class(token), 0), 0, shape, 0, 0, 0
        if token[0].isalpha() and token[0] <= "ɏ":
            first, last, listed, end, size = self._latin(token.lower())
            return first, last, shape, listed, end, size
        model = lexicon()
        surname = bisect(SURNAME_COSTS, model.surnames.get(token, 99))
        given = bisect(GIVEN_COSTS, model.given.get(token, 99))
        listed = self._hashed("character", surname, given, token in model.foreign)
        return self._rows.get(token, self._rows[UNKNOWN]), 0, shape, listed, 0, 0

    def _packed(self, speaker: str, spaced: str) -> bytes:
        """The rows of a token, given with the spaces before it."""
        token = spaced.lstrip()
        return array("i", self._describe(token, token != spaced, speaker)).tobytes()

    def _of_word(self, word: str, part: str) -> bytes:
        """For each character, the rows of its word and of its place there."""
        if not is_han(word):
            return bytes(4 * len(COLUMNS) * len(word))
        size, is_place = len(word), word in lexicon().places
        row = self._rows.get(word, 0) if size > 1 else 0
        sides = ((at == 0, at == size - 1) for at in range(size))
        parts = (self._hashed("part", part, min(size, 3), is_place, *each) for each in sides)
        return array("i", [cell for each in parts for cell in (0, row, 0, 0, each, 0)]).tobytes()

    def _of_characters(self, text: str) -> np.ndarray:
        """Tell each Chinese character its word, its place there, and any name that it may be in."""
        import rjieba

        rows = _table(starmap(self._word, rjieba.tag(text)))
        for odds, start, end in candidates(text, ODDS[0]):
            step = bisect(ODDS, odds)
            for at in range(start, end):
                rows[at, -1] = self._hashed("odds", step, at == start, at == end - 1)
        return rows

    def read(self, text: str, speaker: str) -> Tokens:
        spaced = _SPACED_TOKEN.findall(text.rstrip())
        opening = array("i", (0, 0, self._hashed("turn", speaker), 0, 0, 0)).tobytes()
        rows = _table([opening, *map(self._token, repeat(speaker), spaced)])
        spans = np.zeros((len(rows), 2), np.int32)
        spans[1:, 1] = ends = list(accumulate(map(len, spaced)))
        spans[1:, 0] = list(map(sub, ends, map(len, map(str.lstrip, spaced))))
        if spaced and not text.isascii():
            rows[1:] += self._of_characters(text)[spans[1:, 0]]
        return Tokens(rows, spans)
