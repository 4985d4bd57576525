"""Ids, file names and the names of labels, which have no sentence around them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase

from turnmill.corpus.edits import Replacement, splice
from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT, fold
from turnmill.language.text import HAN, Span
from turnmill.language.zh.characters import character
from turnmill.language.zh.names import candidates, surname_at
from turnmill.personal.kinds import is_symbolic
from turnmill.personal.values import PROVINCES
from turnmill.privacy.find.numerals import kind_by_shape
from turnmill.privacy.findings import Change
from turnmill.privacy.surrogates.draws import seeded
from turnmill.privacy.wording import listed, lower

Found = tuple[Span, str]
# A longer one is replaced whole.
LONGEST = 1000
# With no sentence to go by, Chinese is taken for a name from these odds on.
NAME_ODDS = 1.0

_DIGEST = re.compile(
    r"(?<![0-9a-f])(?=(?:\d*[a-f]){3})[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
_STAMP = r"20[0-3]\d[01]\d[0-3]\d(?:\d{4}|\d{6})?"
_SHAPES = re.compile(
    rf"""
      (?P<email>[a-z0-9][a-z0-9._%+-]{{0,63}}@[a-z0-9-]{{1,40}}
        (?:\.(?:com|net|org|edu|cn|co|io|uk)(?![a-z]))*)
    | (?P<account>wxid_[a-z0-9]+)
    | (?P<plate>[{PROVINCES}][a-z][·-]?(?=[a-z]*\d)[a-z0-9]{{5,6}})
      # A recorder often runs the number and the time together.
    | (?<!\d)(?:{_STAMP}|(?:00|\+)?86-?|0)?
      (?P<phone>1[3-9]\d[ ._-]?\d{{4}}[ ._-]?\d{{4}})(?:{_STAMP})?(?!\d)
    | (?<!\d)(?P<landline>0(?:10|2\d|[3-9]\d\d)[ _-][2-9]\d{{6,7}}|0(?:10|2\d)[2-9]\d{{7}}
        |\+1\d{{10}}|\(?[2-9]\d\d\)?[ .-]\d{{3}}[.-]\d{{4}})(?!\d)
    """,
    re.VERBOSE | re.ASCII,
)
_NUMBER = re.compile(rf"{DIGIT}{{11,}}x?")
_PAIR = re.compile(
    r"(?<![A-Za-z])(?=([A-Z]?[a-z]{2,})[ ._-]?((?<![a-z])[a-z]{2,}|[A-Z][a-z]+)(?![a-z]))"
)
_HAN = re.compile(f"[{HAN}]{{2,}}")
_TITLED = re.compile(f"[{HAN}](?={listed('titles').pattern})")


def _in_shape(text: str) -> Iterator[Found]:
    low = _DIGEST.sub(lambda each: "|" * len(each[0]), lower(text))
    for match in _SHAPES.finditer(low):
        yield match.span(str(match.lastgroup)), str(match.lastgroup).replace("landline", "phone")
    for match in _NUMBER.finditer(low):
        # A long serial number passes the Luhn check one time in ten.
        if (kind := kind_by_shape(fold(match[0]))) and (kind != "card" or match[0][:2] == "62"):
            yield match.span(), kind


def _people(text: str) -> Iterator[Span]:
    model = lexicon()
    for match in _HAN.finditer(text):
        spans = [(each.start, each.end) for each in candidates(match[0], NAME_ODDS)]
        for start, end in (*spans, *(each.span() for each in _TITLED.finditer(match[0]))):
            if surname_at(match[0], start) and match[0][start:end] not in model.places:
                yield match.start() + start, match.start() + end
    for match in _PAIR.finditer(text):
        first, last = match[1].lower(), match[2].lower()
        is_usual = first in model.women or first in model.men
        # mark_brown could be two words, and john_csv is no person.
        is_plain = model.english_words >= {first, last} and match[1].islower()
        is_family = last in model.last_names or (
            match[2].istitle() and last not in model.english_words
        )
        if is_usual and is_family and not is_plain:
            yield match.start(1), match.end(2)


def worth_seeking(changes: Iterable[Change]) -> tuple[tuple[str, str], ...]:
    """The values that would not stand in an identifier by chance, with their kinds."""

    def is_telling(value: str, kind: str) -> bool:
        shortest = 6 if is_symbolic(kind) else 4 if value.isascii() else 2
        return len(value) >= shortest and kind not in ("address", "birth_date")

    return tuple(dict.fromkeys((e.value, e.kind) for e in changes if is_telling(e.value, e.kind)))


@lru_cache(256)
def _forms(value: str) -> str:
    """A pattern for a value as an id might hold it, such as zhang_san for 张三."""
    if not _HAN.fullmatch(value):
        edge = r"\d" if value.isdigit() else "[a-z]"
        parts = "[ ._-]?".join(map(re.escape, value.lower().split()))
        return f"(?<!{edge}){parts}(?!{edge})"
    sounds = ["|".join(each[:-1] for each in character(char).readings) or char for char in value]
    return f"{value}|(?<![a-z]){'[ ._-]?'.join(f'(?:{each})' for each in sounds)}(?![a-z])"


@lru_cache(4096)
def find_in(text: str) -> list[Found]:
    """What is personal in an identifier on its face."""
    if len(text) > LONGEST:
        return [((0, len(text)), "text")]
    if _DIGEST.fullmatch(text):
        return []
    return [*_in_shape(text), *((span, "name") for span in _people(text))]


def find_known(text: str, known: Iterable[tuple[str, str]]) -> Iterator[Found]:
    low = lower(text[:LONGEST])
    for value, kind in known:
        is_spelled = not value.isascii() and re.search("[a-z]{2}[ ._-]?[a-z]{2}", low)
        if is_spelled or value.lower().partition(" ")[0] in low:
            yield from ((each.span(), kind) for each in re.finditer(_forms(value), low))


def conceal(text: str, found: list[Found], key: bytes) -> str:
    """Put a keyed tag for each find. Lookalike surrogates could collide, and tags do not."""
    merged: list[tuple[int, int, str]] = []
    for (start, end), kind in sorted(found):
        if merged and start < merged[-1][1]:
            start, last, kind = merged.pop()
            end = max(end, last)
        merged.append((start, end, kind))

    def tag(start: int, end: int, kind: str) -> Replacement:
        letters = seeded(key, "identifier", text[start:end]).choices(ascii_lowercase, k=14)
        return Replacement(start, end, f"{kind}-{''.join(letters)}")

    return splice(text, [tag(*each) for each in merged])[0]
