"""Random digits and letters in the shape of a value, and valid where its kind has rules."""

import re
from functools import lru_cache
from random import Random
from string import digits

from turnmill.personal.kinds import KINDS, Form
from turnmill.personal.values import PLATE_LETTERS, could_begin, random_value
from turnmill.privacy.find.numerals import kind_by_shape
from turnmill.privacy.surrogates.draws import seeded
from turnmill.privacy.wording import REMEMBERED

# The most draws that are tried for a valid value, and the most symbols that are compared.
ATTEMPTS, COMPARED = 5000, 40
# Up to this length, a surrogate can avoid every three symbols in a row of its original.
STRICT = 20
# The start of a value that says only what type it is: a firm's letters.
_TYPE = re.compile(r"[A-Z]{1,4}(?=\d{7})")
_MOBILE = re.compile(r"1[3-9]\d+")


def alphabet(symbol: str) -> str:
    return digits if symbol.isdigit() else PLATE_LETTERS


def grams(value: str, size: int) -> set[str]:
    return {value[at : at + size] for at in range(len(value) - size + 1)}


def _random(like: str, rng: Random) -> str:
    if like.isdigit() and len(like) < COMPARED:
        return f"{rng.randrange(10 ** len(like)):0{len(like)}}"
    return "".join([rng.choice(alphabet(symbol)) for symbol in like])


def _shaped(like: str, kind: str, rng: Random) -> str:
    """For a value of no known form, such as one with a digit too few."""
    drawn, start = _random(like, rng), ""
    if kind == "id" and len(like) > 2 and could_begin("id", like[:6]):
        start = random_value("id", rng)
    elif kind == "phone" and _MOBILE.fullmatch(like):
        start = random_value("phone", rng)[:3]
    elif kind == "phone" and like[0] == "0" and len(like) > 2:
        start = "0"
    elif drawn[0] in "01" and like[0] not in "01":
        start = rng.choice(digits[2:])
    elif drawn[0] == "0" != like[0]:
        start = rng.choice(digits[1:])
    drawn = (start + drawn[len(start) :])[: len(like)]
    return drawn[:-1] + "X" if like[-1] == "X" and like[:-1].isdigit() else drawn


def _valid(kept: str, like: str, form: Form, rng: Random) -> str:
    for _ in range(ATTEMPTS):
        new = random_value(form.draw, rng) if form.draw else _random(like, rng)
        if new[-1].isdigit() == like[-1].isdigit() and form.is_valid(kept + new):
            break
    return new


def _resembles(new: str, old: str) -> bool:
    size = 3 if len(old) <= STRICT else 4
    shared = grams(new[:COMPARED], size) & grams(old[:COMPARED], size)
    return new[-2:] == old[-2:] or bool(shared)


def _form(value: str, kind: str, language: str) -> Form | None:
    """A well-formed number is one whatever it is called, so that it has one surrogate."""
    if shape := kind_by_shape(value):
        kind, language = shape, language if value[0] == "0" and kind == "phone" else "zh"
    return KINDS[kind].form_of(value, language) if kind in KINDS else None


def kept_start(value: str, kind: str, language: str) -> str:
    """What a surrogate shares with its original: a country's code, or a firm's letters."""
    if (form := _form(value, kind, language)) and (match := form.match(value)):
        return match.groupdict().get("kept") or ""
    return match[0] if (match := _TYPE.match(value)) else ""


@lru_cache(REMEMBERED)
def invent(
    key: bytes, salt: str, value: str, kind: str, language: str = "", attempt: int = 0
) -> str:
    """A value of the same shape that keeps no three symbols in a row."""
    rng = seeded(key, "symbols", salt, value, str(attempt))
    form, kept = _form(value, kind, language), kept_start(value, kind, language)
    old = new = value[len(kept) :]
    while _resembles(new, old):
        new = _valid(kept, old, form, rng) if form else _shaped(old, kind, rng)
    return kept + new
