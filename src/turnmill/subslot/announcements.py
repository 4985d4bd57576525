"""Which kind of value an utterance is about, by its words or by the shape of its symbols."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from turnmill.language.lexicon import table
from turnmill.language.spoken import DIGIT, find_runs, join_runs
from turnmill.language.zh.characters import HAN
from turnmill.personal.values import PROVINCES, could_begin, has_shape
from turnmill.subslot.cues import find_cues, listed, mask, scan, symbols_of

_CHINESE, _ENGLISH = (re.compile("|".join(words)) for words in table("subslot/cues")["triggers"])
_WHOLE_PLATE = re.compile(f"[{PROVINCES}][A-Z][ ·]?[A-Z0-9]{{5,6}}(?![A-Za-z0-9])")
_LONG = rf"(?:{DIGIT}[ ,，-]?){{7}}|[{PROVINCES}][A-Z]"
LONG_NUMBER = re.compile(_LONG)
# What can open a value with no word to announce it: seven digits, or a piece on its own.
OPENING = re.compile(rf"{_LONG}|^\W*\w{{0,3}}\W*[1１一幺]{DIGIT}{{2}}|^{DIGIT}{{6}}")
_PIECE = re.compile(f"[0-9０-９A-Za-z]|(?:{DIGIT}|[个是十妖两]) ?{DIGIT}")
_PLATE_PIECE = re.compile(
    f"[A-Za-z0-9]|{DIGIT}{{2}}|[{PROVINCES}](?!{HAN})|[牌称]的?[{PROVINCES}]|^.{{,6}}$"
)
# 名字是飘HOME酒店 tells a name, and asks for none.
_TELLS = re.compile(r"(?<![您你]的)(?<![您你])(?:名字|全名)[是叫](?!什么|啥|[?？]|$)")


class Section(NamedTuple):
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
    if _ENGLISH.search(text.lower()) if text.isascii() else _CHINESE.search(text):
        return [
            cue
            for cue in find_cues(text, "kinds")
            if not _TELLS.match(text, cue.start()) or len(text) < 14
        ]
    return []


def only(text: str, start: int, end: int) -> str:
    return mask(text[:end], 0, start)


def sections(text: str, cues: list[re.Match[str]]) -> Iterator[Section]:
    starts = [*(cue.start() for cue in cues), len(text)]
    yield Section("", text[: starts[0]])
    for cue, (start, end) in zip(cues, pairwise(starts), strict=True):
        has_piece = bool(_PIECE.search(text, cue.end(), cue.end() + 6))
        yield Section(cue.lastgroup or "", only(text, start, end), cue[0] == "号码", has_piece)


def may_hold_piece(kind: str, text: str) -> bool:
    """A quick test for enough of a piece to start a value, or to come back to one."""
    return bool((_PLATE_PIECE if kind == "plate" else _PIECE).search(text))


def is_asking(text: str) -> bool:
    return bool(listed("asking").search(text))


def speaks_of_another(text: str) -> bool:
    return bool(listed("another").search(text))


def whole_values(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each value that is said at one go and has its kind's shape."""
    if not LONG_NUMBER.search(text):
        return []
    found = [(*match.span(), "plate") for match in _WHOLE_PLATE.finditer(text)]
    runs = find_runs(text)
    long = [run for run in runs if len(run.text) > 10]
    for run in long + join_runs(text, [run for run in runs if len(run.text) <= 10]):
        found += [(run.start, run.end, k) for k in ("phone", "id") if has_shape(k, run.text)]
    return sorted(found)


def guess_kind(text: str) -> str:
    """The kind that a short utterance could be the first piece of, or ""."""
    if len(text.strip()) > 24 or not OPENING.search(text):
        return ""
    for kind, shortest in (("plate", 2), ("phone", 3), ("id", 6)):
        symbols = symbols_of(scan(text, kind))
        if len(symbols) >= shortest and could_begin(kind, symbols[:shortest]):
            return kind
    return ""
