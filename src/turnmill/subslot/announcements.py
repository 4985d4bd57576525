"""Which kind of value an utterance is about, by its words or by the shape of its symbols."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from turnmill.language.grammar import quick_test, whole_words
from turnmill.language.spoken import find_runs, join_runs
from turnmill.language.text import QUESTION_MARKS
from turnmill.personal.values import LENGTHS, PROVINCES, could_begin, has_shape
from turnmill.subslot.cues import GRAMMAR, find_cues, only, scan, symbols_of
from turnmill.subslot.numbers.plates import PLATE_PIECE

# In an utterance shorter than this, 名字是… gives the speaker's own name.
SHORTEST_TELLING = 14
# How far after the word for a kind a piece follows "at once".
PIECE_REACH = 6
# The longest utterance, and the fewest symbols, that can open a value with no word to announce it.
LONGEST_OPENING = 24
SHORTEST_START = {"plate": 2, "phone": 3, "id": 6}

# Most turns name no kind of value, and need no more than this.
_MAY_ANNOUNCE = quick_test([GRAMMAR.source("kinds")])
_WHOLE_PLATE = re.compile(f"[{PROVINCES}][A-Z][ ·]?[A-Z0-9]{{5,6}}(?![A-Za-z0-9])")
_LONG = "(?:{digit}[ ,，-]?){7}|" + f"[{PROVINCES}][A-Z]"
LONG_NUMBER = GRAMMAR.compile(_LONG)
# What can open a value with no word to announce it: seven digits, or a piece on its own.
OPENING = GRAMMAR.compile(_LONG + r"|^\W*\w{0,3}\W*{one}{digit}{2}|^{digit}{6}")
_PIECE = GRAMMAR.compile("[0-9０-９A-Za-z]|(?:{digit}|{before_digit}) ?{digit}")
_ASKING = GRAMMAR.compile(f"[{QUESTION_MARKS}]|" + whole_words("{asking}"), re.I)
_ANOTHER = GRAMMAR.compile(whole_words("{another}"), re.I)


class Segment(NamedTuple):
    """The part of an utterance from one announcement to the next, with the rest blanked out."""

    kind: str
    """Empty for what comes before the first."""
    text: str
    is_vague: bool = False
    """Whether the word was only 号码, which can stand for any kind of number."""
    has_piece: bool = False
    """Whether symbols follow the word at once."""


def find_announcements(text: str) -> list[re.Match[str]]:
    """The words that name a kind of value. `lastgroup` is the kind."""
    if not _MAY_ANNOUNCE.search(text.lower()):
        return []
    return [
        cue
        for cue in find_cues(text, "kinds")
        if len(text) < SHORTEST_TELLING or not GRAMMAR["tells"].match(text, cue.start())
    ]


def segments(text: str, cues: list[re.Match[str]]) -> Iterator[Segment]:
    starts = [*(cue.start() for cue in cues), len(text)]
    yield Segment("", text[: starts[0]])
    for cue, (start, end) in zip(cues, pairwise(starts), strict=True):
        has_piece = bool(_PIECE.search(text, cue.end(), cue.end() + PIECE_REACH))
        is_vague = cue[0].lower() in GRAMMAR.lists["vague"]
        yield Segment(cue.lastgroup or "", only(text, start, end), is_vague, has_piece)


def may_hold_piece(kind: str, text: str) -> bool:
    """A quick test for enough of a piece to start a value, or to come back to one."""
    return bool((PLATE_PIECE if kind == "plate" else _PIECE).search(text))


def is_asking(text: str) -> bool:
    return bool(_ASKING.search(text))


def speaks_of_another(text: str) -> bool:
    return bool(_ANOTHER.search(text))


def whole_values(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each value that is said at one go and has its kind's shape."""
    if not LONG_NUMBER.search(text):
        return []
    found = [(*match.span(), "plate") for match in _WHOLE_PLATE.finditer(text)]
    runs = find_runs(text)
    long = [run for run in runs if len(run.text) >= LENGTHS["phone"]]
    short = [run for run in runs if len(run.text) < LENGTHS["phone"]]
    for run in long + join_runs(text, short):
        found += [(run.start, run.end, k) for k in ("phone", "id") if has_shape(k, run.text)]
    return sorted(found)


def guess_kind(text: str) -> str:
    """The kind that a short utterance could be the first piece of, or ""."""
    if len(text.strip()) > LONGEST_OPENING or not OPENING.search(text):
        return ""
    for kind, shortest in SHORTEST_START.items():
        symbols = symbols_of(scan(text, kind))
        if len(symbols) >= shortest and could_begin(kind, symbols[:shortest]):
            return kind
    return ""
