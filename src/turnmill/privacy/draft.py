"""One dialogue while it is being anonymized. Each finder reads it and claims what it finds."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from random import Random
from typing import NamedTuple

from turnmill.corpus.records import Speaker
from turnmill.language.spoken import Span

# Claimed text is blanked, so that later finders neither see it nor lose their offsets.
BLANK, NUMBER_BLANK = "█", "▓"
NUMBER_KINDS = frozenset(("phone", "id", "passport", "card", "plate", "order", "number"))


class Sign:
    """What a text shows at a glance, as bits. Plain numbers combine faster than a `Flag` does."""

    EMAIL, HANDLE, ADDRESS, NAME, ENGLISH_NAME, LATIN = 1, 2, 4, 8, 16, 32
    # A well-formed value; a number that may be personal with no request; any other number.
    WHOLE, NUMBER, FIGURE = 64, 128, 256
    CUE, CODE_CUE, EMAIL_CUE, ID_CUE, BIRTH_CUE, NAME_CUE = (512 << place for place in range(6))
    SPELLING, SIGHTS = 2**15, 2**16


class Change(NamedTuple):
    start: int
    end: int
    text: str
    kind: str
    value: str
    """The original, folded. All the mentions of one value have the same."""


def blank(text: str, start: int, end: int, mark: str = BLANK) -> str:
    return text[:start] + mark * (end - start) + text[end:]


def chance(key: bytes, *seeds: str) -> Random:
    """Draws that the key and the seeds fix, and that nobody without the key can predict."""
    message = "\0".join(seeds).encode(errors="surrogatepass")
    return Random(int.from_bytes(blake2b(message, key=key, digest_size=16).digest()))


@dataclass(slots=True)
class Draft:
    texts: list[str]
    """The turns, and after them the texts of labels and notes, which have no turn before them."""
    speakers: Sequence[Speaker]
    key: bytes
    salt: str
    """Seeds the surrogates of short values, which a corpus-wide mapping would give away."""
    allowed: re.Pattern[str] | None = None
    strict: bool = False
    """Find only what is certain."""
    guess: Callable[[str, bool], Sequence[Span]] | None = None
    """Finds the names in a text that nothing introduces, given whether the talk is `touring`."""
    changes: dict[int, list[Change]] = field(default_factory=dict)
    signs: list[int] = field(default_factory=list)
    seen: int = 0
    """The signs of each text, and of all."""
    touring: bool = False
    """Much of the talk is of sights, hotels and dishes, which are often named like people."""

    def showing(self, sign: int) -> list[tuple[int, str]]:
        return [(index, self.texts[index]) for index, each in enumerate(self.signs) if each & sign]

    def is_allowed(self, index: int, start: int, end: int) -> bool:
        matches = self.allowed.finditer(self.texts[index]) if self.allowed else ()
        return any(each.start() <= start and end <= each.end() for each in matches)

    def is_free(self, index: int, start: int, end: int) -> bool:
        said = self.texts[index][start:end]
        return BLANK not in said and NUMBER_BLANK not in said

    def claim(self, index: int, change: Change) -> None:
        start, end, _, kind, _ = change
        if self.is_free(index, start, end) and not (
            self.allowed and self.is_allowed(index, start, end)
        ):
            self.changes.setdefault(index, []).append(change)
            mark = NUMBER_BLANK if kind in NUMBER_KINDS else BLANK
            self.texts[index] = blank(self.texts[index], start, end, mark)

    def everywhere(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        for index, text in enumerate(self.texts):
            for match in pattern.finditer(text):
                yield index, match
