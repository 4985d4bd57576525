"""Ids, file names and the names of labels, which have no sentence around them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase

from turnmill.corpus.edits import Replacement, splice
from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT, Span, fold
from turnmill.language.zh.characters import character
from turnmill.personal.values import PROVINCES
from turnmill.privacy.chinese_names import cued_names
from turnmill.privacy.draft import NUMBER_KINDS, Change, chance
from turnmill.privacy.numerals import kind_by_shape
from turnmill.privacy.odds import guess, surname_at
from turnmill.privacy.patterns import HAN, plain

Found = tuple[Span, str]
# A longer one is replaced whole.
LONGEST = 1000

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
_HAN = re.compile(f"{HAN}{{2,}}")


def _in_shape(text: str) -> Iterator[Found]:
    low = _DIGEST.sub(lambda each: "|" * len(each[0]), plain(text))
    for match in _SHAPES.finditer(low):
        yield match.span(str(match.lastgroup)), str(match.lastgroup).replace("landline", "phone")
    for match in _NUMBER.finditer(low):
        # A long serial number passes the Luhn check one time in ten.
        if (kind := kind_by_shape(fold(match[0]))) and (kind != "card" or match[0][:2] == "62"):
            yield match.span(), kind


def _people(text: str) -> Iterator[Span]:
    model = lexicon()
    for match in _HAN.finditer(text):
        spans = [
            each[1:]
            for each in guess(match[0])
            if each.odds > 0 and surname_at(match[0], each.start)
        ]
        for start, end in (*spans, *cued_names(match[0])):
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
    shortest = dict.fromkeys(NUMBER_KINDS, 6) | {"address": LONGEST, "birth_date": LONGEST}
    return tuple(
        dict.fromkeys(
            (each.value, each.kind)
            for each in changes
            if len(each.value) >= shortest.get(each.kind, 4 if each.value.isascii() else 2)
        )
    )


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
    return [*_in_shape(text), *((span, "name") for span in _people(text))]


def find_known(text: str, known: Iterable[tuple[str, str]]) -> Iterator[Found]:
    low = plain(text[:LONGEST])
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
        letters = chance(key, "identifier", text[start:end]).choices(ascii_lowercase, k=14)
        return Replacement(start, end, f"{kind}-{''.join(letters)}")

    return splice(text, [tag(*each) for each in merged])[0]
