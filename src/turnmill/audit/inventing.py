"""Invented values, and the wordings that carry them, from each language's `planted.yaml`."""

import re
from random import Random
from string import digits
from typing import Literal, NamedTuple

from turnmill.audit.remains import Place
from turnmill.corpus.records import Speaker, Turn
from turnmill.language.lexicon import word_lists
from turnmill.language.numbers import say
from turnmill.personal.checksums import holds
from turnmill.personal.kinds import KINDS, is_symbolic
from turnmill.personal.values import PLATE_LETTERS, is_valid

Context = Literal["asked", "cued", "uncued"]
Manner = Literal["written", "spoken"]

VALUE, NEXT_TURN = "<>", " // "
SPEAKERS: dict[str, Speaker] = {"A": "system", "C": "user"}
SYMBOLS = {"#": digits, "%": digits[2:], "^": PLATE_LETTERS, "~": "0123456789ABCDEF"}
# One IBAN in 97 passes its check.
ATTEMPTS = 500
# The share of the spoken codes of this length or more that come in two turns.
IN_PIECES, LONG_CODE = 0.3, 8

_SLOT = re.compile(r"\{(\w+)\}|[#%^~]")
_PUNCTUATION = re.compile(r"[,.?!，。？！]")


class Passage(NamedTuple):
    """A few turns, and where in them the value stands."""

    turns: list[Turn]
    places: list[Place]


def _lists(language: str) -> dict[str, tuple[str, ...]]:
    return word_lists("planted", language)


def _symbols(value: str) -> str:
    return re.sub(r"[\W_]", "", value)


def _fails_check(kind: str, value: str, language: str) -> bool:
    code = _symbols(value)
    if not (form := KINDS[kind].form_of(code, language)):
        return False
    return not is_valid(form.draw, code) if form.draw else not holds(form.check, code)


def invent(kind: str, language: str, manner: Manner, random: Random) -> str:
    """A code that is to be spoken still has its digits."""
    lists = _lists(language)
    form = random.choice(lists.get(f"{manner}.{kind}") or lists[f"values.{kind}"])

    def fill(slot: re.Match[str]) -> str:
        return random.choice(lists[f"parts.{slot[1]}"] if slot[1] else SYMBOLS[slot[0]])

    for _ in range(ATTEMPTS):
        if not _fails_check(kind, value := _SLOT.sub(fill, form), language):
            break
    return value


def _heard(text: str) -> str:
    """As a recognizer writes: no capitals and no punctuation."""
    return _PUNCTUATION.sub("", text).lower()


def _spoken(value: str, kind: str, language: str, random: Random) -> list[str]:
    """The value, or its pieces. Recognizers write some codes in words and some in digits."""
    if not is_symbolic(kind):
        return [value.lower()]
    code = _symbols(value)
    is_cut = len(code) >= LONG_CODE and random.random() < IN_PIECES
    pieces = [code[: len(code) // 2], code[len(code) // 2 :]] if is_cut else [code]
    in_words = random.random() < 2 / 3
    return [(say(each, language) if in_words else each).lower() for each in pieces]


def can_be_spoken(kind: str) -> bool:
    return KINDS[kind].surrogate not in ("written", "url")


def passage(kind: str, language: str, context: Context, manner: Manner, random: Random) -> Passage:
    lists = _lists(language)
    wording = random.choice(lists.get(f"{context}.{kind}") or lists[f"{context}.any"])
    wording = wording.replace("{it}", random.choice(lists[f"called.{kind}"]))
    value = invent(kind, language, manner, random)
    pieces = _spoken(value, kind, language, random) if manner == "spoken" else [value]
    style = _heard if manner == "spoken" else str
    made = Passage([], [])
    for line in wording.split(NEXT_TURN):
        speaker, text = SPEAKERS[line[0]], style(line[3:])
        if VALUE not in text:
            made.turns.append(Turn(speaker, text))
            continue
        before, after = text.split(VALUE)
        for piece in pieces[:-1]:
            _add(made, speaker, before, piece, "")
            listener: Speaker = "user" if speaker == "system" else "system"
            made.turns.append(Turn(listener, style(random.choice(lists["between"]))))
            before = ""
        _add(made, speaker, before, pieces[-1], after)
    return made


def _add(made: Passage, speaker: Speaker, before: str, value: str, after: str) -> None:
    made.places.append(Place(len(made.turns), len(before), len(before) + len(value)))
    made.turns.append(Turn(speaker, before + value + after))
