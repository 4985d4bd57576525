"""From texts to the tagger's input. The script that trains the tagger uses this too.

A token is a run of Latin letters, a run of digits, or any other one character. It has `COLUMNS`
features. Each is a row of one table of vectors, and the network is given their sum.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

import numpy as np
import rjieba

from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.names import candidates

TOKEN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+|[0-9]+|\S")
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


class Featurizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        """Its entries are tokens, `##` and the end of a Latin word, and Chinese words."""
        self._rows = {entry: row for row, entry in enumerate(vocabulary, BUCKETS)}
        self._token = lru_cache(REMEMBERED)(self._describe)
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

    def _add_words(self, text: str, rows: np.ndarray, starts: np.ndarray) -> None:
        """Tell each Chinese character its word, its place there, and any name that it may be in."""
        extra = [(0, 0, 0)] * len(text)
        tagged = rjieba.tag(text)
        places = accumulate((len(word) for word, _ in tagged), initial=0)
        for at, (word, part) in zip(places, tagged, strict=False):
            if is_han(word):
                row = self._rows.get(word, 0) if len(word) > 1 else 0
                parts = self._parts(part, len(word), word in lexicon().places)
                extra[at : at + len(word)] = [(row, each, 0) for each in parts]
        for odds, start, end in candidates(text, ODDS[0]):
            for at in range(start, end):
                mark = self._hashed("odds", bisect(ODDS, odds), at == start, at == end - 1)
                extra[at] = (*extra[at][:2], mark)
        rows[1:, [1, 4, 5]] += np.array(extra, np.int32)[starts]

    @staticmethod
    @lru_cache(4096)
    def _parts(part: str, size: int, is_place: bool) -> list[int]:
        sides = ((at == 0, at == size - 1) for at in range(size))
        return [Featurizer._hash("part", part, min(size, 3), is_place, *each) for each in sides]

    def read(self, text: str, speaker: str) -> Tokens:
        rows, spans, cursor = [(0, 0, self._hashed("turn", speaker), 0, 0, 0)], [(0, 0)], 0
        for match in TOKEN.finditer(text):
            start, end = span = match.span()
            rows.append(self._token(match[0], start > cursor, speaker))  # type: ignore[arg-type]
            spans.append(span)
            cursor = end
        tokens = Tokens(np.array(rows, np.int32), np.array(spans, np.int32))
        if not text.isascii() and len(rows) > 1:
            self._add_words(text, tokens.rows, tokens.spans[1:, 0])
        return tokens
