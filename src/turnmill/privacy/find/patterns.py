"""Patterns with validators: what is personal on its face, with no model to say so."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turnmill.language.names import lexicon
from turnmill.language.text import HAN, Span, is_han
from turnmill.language.zh.names import name_at, surname_at
from turnmill.personal.kinds import KINDS
from turnmill.privacy.find.emails import emails
from turnmill.privacy.find.misheard import misheard
from turnmill.privacy.find.numerals import LONGEST_CARD, Number, kind_by_shape, numbers
from turnmill.privacy.findings import Finder, Finding, Piece, Sign, Talk
from turnmill.privacy.wording import REMEMBERED, announced, listed, lower

# The most turns between two pieces of one value, and the most other characters in a piece's turn.
PATIENCE, AROUND_PIECE = 7, 12
# The odds from which the characters after an introduction are a name.
INTRODUCED = 0.0
# From this many letters on, a word after "password" is no ordinary one.
PASSPHRASE = 15

WRITTEN = [
    (name, re.compile(each, re.ASCII)) for name, kind in KINDS.items() for each in kind.written
]
_INTRODUCTION = re.compile(rf"{listed('introductions').pattern} ?", re.ASCII)
_CAPITALIZED = re.compile(r"[A-Z][a-z]+(?:[ -][A-Z][a-z]+){0,2}\b")
_DOORS, _PASSWORD = listed("doors"), listed("cues.password")
_BEFORE_SURNAME = re.compile(f"{listed('before_surname').pattern}(?=[{HAN}])")
WORDED = _DOORS, _BEFORE_SURNAME, _INTRODUCTION
"""The patterns for lower-case text that `certain` tries."""
_CODE_WORD = re.compile(r"[A-Za-z\d][\w!@#$%^&*+=~]{5,63}", re.ASCII)


def _is_valid(kind: str, written: str) -> bool:
    value = written.replace(" ", "")
    return not KINDS[kind].checked or any(each.is_valid(value) for each in KINDS[kind].forms)


def _introduced(text: str, start: int) -> Span | None:
    if not is_han(text[start : start + 1]):
        match = _CAPITALIZED.match(text, start)
        is_name = match and match[0].split()[0].lower() in lexicon().first_names
        return match.span() if match and is_name else None
    odds, _, end = name_at(text, start)
    return (start, end) if surname_at(text, start) and odds >= INTRODUCED else None


@lru_cache(REMEMBERED)
def _in_text(text: str) -> list[tuple[Span, str, Finder]]:
    low = lower(text)
    found: list[tuple[Span, str, Finder]] = []
    for kind, pattern in WRITTEN:
        matches = (each for each in pattern.finditer(text) if _is_valid(kind, each[0]))
        found += [(each.span(), kind, "certain") for each in matches]
    found += [(each.span(), "address", "cue") for each in _DOORS.finditer(low)]
    surnames = (each.end() for each in _BEFORE_SURNAME.finditer(low))
    found += [((at, at + (len(surname_at(text, at)) or 1)), "name", "cue") for at in surnames]
    names = (_introduced(text, each.end()) for each in _INTRODUCTION.finditer(low))
    return found + [(span, "name", "cue") for span in names if span]


def _finding(turn: int, number: Number, kind: str, finder: Finder) -> Finding:
    return Finding(turn, number.run.start, number.run.end, kind, finder, piece=Piece(number.run))


def _adding_up(talk: Talk) -> Iterator[Finding]:
    """Pieces, each in a turn that says little else, that add up to a well-formed number."""
    chains: dict[str, list[tuple[int, Number]]] = {"user": [], "system": []}
    brief = [each for each in talk.having(Sign.BRIEF) if each[0] < len(talk.speakers)]
    is_enough = brief[1:] or any(talk.signs[turn] & Sign.DIGITS for turn, _ in brief)
    for turn, text in brief if is_enough else ():
        speaker = talk.speakers[turn]
        pieces = [each for each in numbers(text).others if each.apart]
        if not pieces or len(text) > AROUND_PIECE + sum(p.run.end - p.run.start for p in pieces):
            continue
        chain = [each for each in chains[speaker][-LONGEST_CARD:] if turn - each[0] < 3 * PATIENCE]
        chain = chains[speaker] = chain + [(turn, each) for each in pieces[:LONGEST_CARD]]
        for first in range(len(chain) - 1):
            if kind := kind_by_shape("".join(each.run.text for _, each in chain[first:])):
                yield from (_finding(at, each, kind, "cue") for at, each in chain[first:])
                chains[speaker] = []
                break


def certain(talk: Talk) -> Iterator[Finding]:
    """What is personal wherever it stands. The gate searches the finished corpus for these."""
    for turn, text in talk.having(Sign.EMAIL):
        yield from (Finding(turn, *span, "email", "certain") for span in emails(text))
    for turn, text in talk.having(Sign.WRITTEN):
        yield from (Finding(turn, *span, kind, finder) for span, kind, finder in _in_text(text))
    for turn, text in talk.having(Sign.LONG):
        yield from (_finding(turn, each, each.kind, "certain") for each in numbers(text).wholes)
    yield from _adding_up(talk)


def _passwords(text: str) -> Iterator[Span]:
    """What follows "my password is", unless it is a word such as "expired"."""
    for match in _CODE_WORD.finditer(text) if _PASSWORD.search(lower(text)) else ():
        is_word = match[0].isalpha() and len(match[0]) < PASSPHRASE
        if not is_word and announced(text, match.start()) == "password":
            yield match.span()


def likely(talk: Talk) -> Iterator[Finding]:
    """What is announced as personal, and numbers that are too long to be anything else."""
    for turn, text in talk.having(Sign.ANNOUNCED | Sign.LONG):
        yield from (Finding(turn, *span, "password", "likely") for span in _passwords(text))
        if talk.signs[turn] & Sign.NUMBER:
            yield from (_finding(turn, n, n.kind, "likely") for n in numbers(text).others if n.kind)
    yield from misheard(talk)
