"""Values that a person marked as personal. They are stored, and found, by keyed digests alone."""

import hmac
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from turnmill.language.lexicon import meanings, word_lists
from turnmill.language.text import HAN, Span
from turnmill.privacy.findings import MASK
from turnmill.privacy.settings import Mark
from turnmill.privacy.view import fold
from turnmill.privacy.wording import REMEMBERED, lower
from turnmill.storage import read_versioned

MARKED = "reviews/marked"
FORMAT = 1
# So many other words share the digest of an opening that it tells nothing of its own.
OPENING_DIGITS, DIGITS = 2, 32

_TOKEN = re.compile(rf"[^\W\d_{HAN}]+|[^\W_]|{MASK}")
_DIGITS = meanings(word_lists("numbers"), "digits")


def plain_tokens(text: str) -> tuple[list[str], list[Span]]:
    """Words, characters and digits, the same whatever their case, script, spacing or voice."""
    found = list(_TOKEN.finditer(lower(fold(text))))
    return [_DIGITS.get(each[0], each[0]) for each in found], [each.span() for each in found]


def _digest(key: bytes, words: Sequence[str]) -> str:
    return hmac.digest(key, ascii(("marked", *words)).encode(), "sha256").hex()[:DIGITS]


def mark_of(value: str, key: bytes) -> Mark:
    words, _ = plain_tokens(value)
    return Mark(_digest(key, words[:1])[:OPENING_DIGITS], len(words), _digest(key, words))


class StoredMark(msgspec.Struct, frozen=True):
    opening: str
    size: int
    digest: str
    format: int = FORMAT


def read_marks(root: Path) -> tuple[Mark, ...]:
    paths = sorted((root / MARKED).glob("*.json"))
    stored = (read_versioned(each, StoredMark, FORMAT, root) for each in paths)
    return tuple(Mark(each.opening, each.size, each.digest) for each in stored)


class Marked:
    def __init__(self, marks: Iterable[Mark], key: bytes) -> None:
        self._key, self._digests = key, set[str]()
        self._sizes: dict[str, set[int]] = defaultdict(set)
        for each in marks:
            self._sizes[each.opening].add(each.size)
            self._digests.add(each.digest)
        self._opens = lru_cache(REMEMBERED)(self._sizes_from)

    def __bool__(self) -> bool:
        return bool(self._digests)

    def _sizes_from(self, word: str) -> list[int]:
        return sorted(self._sizes.get(_digest(self._key, [word])[:OPENING_DIGITS], ()))[::-1]

    def spans(self, text: str) -> Iterator[Span]:
        """Where a marked value stands, the longest first. 1234 is not in 912345."""
        words, places = plain_tokens(text) if self._digests else ([], [])
        free = 0
        for at, word in enumerate(words):
            for size in self._opens(word) if at >= free else ():
                if _digest(self._key, words[at : at + size]) not in self._digests:
                    continue
                start, end = places[at][0], places[min(at + size, len(words)) - 1][1]
                edges = text[max(0, start - 1) : start + 1], text[end - 1 : end + 1]
                if not any(len(each) == 2 and each.isdecimal() for each in edges):
                    free = at + size
                    yield start, end
                    break
