"""The readers' word lists, and finding which header or key holds what.

The lists are `columns.yaml`, `speakers.yaml` and `messages.yaml` in each language's `data` folder.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick

from turnmill.language.lexicon import LANGUAGES, group, word_lists

# In the order in which they claim a column.
KINDS = ("text", "speaker", "id", "time", "order", "date", "person", "channel", "to", "reply to")

_UNCOUNTED = re.compile(r"[\s_\-.*:#\u200b-\u200f\ufeff]+")
_REMARK = re.compile(r"(?<=.)\([^()]*\)$|\?$")  # Time (UTC), Public?
_NEVER = "(?!)"


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """`Call_ID`, `callId` and `ｃａｌｌ ｉｄ` are one word."""
    return _UNCOUNTED.sub("", unicodedata.normalize("NFKC", word)).casefold()


def _ranked(words: Iterable[str]) -> dict[str, int]:
    return {word: place for place, word in enumerate(dict.fromkeys(map(fold, words)))}


@cache
def listed(name: str) -> dict[str, int]:
    """One list of `columns.yaml`, or all ranks of one: each folded word and its place."""
    # Which language's header wins decides stored ids, so this order must stay.
    languages = [word_lists("columns", code) for code in reversed(LANGUAGES)]
    ranks = [name, *(f"{name}.{rank}" for rank in sorted(group(word_lists("columns"), name)))]
    return _ranked(word for rank in ranks for lists in languages for word in lists.get(rank, ()))


@cache
def speaker_words(name: str) -> dict[str, int]:
    """One list of `speakers.yaml`, folded."""
    return _ranked(word_lists("speakers").get(name, ()))


def either(name: str) -> str:
    """A pattern for one list of `messages.yaml`."""
    return f"(?:{'|'.join(word_lists('messages').get(name, ())) or _NEVER})"


@cache
def pattern(name: str, form: str = "{}") -> re.Pattern[str]:
    return re.compile(form.replace("{}", either(name)), re.IGNORECASE)


def finder(texts: Iterable[str]) -> Callable[[str], object]:
    """A quick test of whether a text holds any of these."""
    return AhoCorasick(list(texts)).find_matches_as_indexes


@lru_cache(maxsize=4096)
def header_word(cell: str) -> str:
    return _REMARK.sub("", fold(cell))


def find_columns(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    """The place of each kind of column. One that the settings name is looked for nowhere else."""
    return _find_columns(tuple(header), tuple(named.items()))


@lru_cache(maxsize=1024)
def _find_columns(header: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> dict[str, int]:
    cells = [fold(cell) for cell in header]
    found = {kind: cells.index(fold(name)) for kind, name in named if name and fold(name) in cells}
    cells = [header_word(cell) for cell in header]
    for kind in KINDS:
        words = listed(kind)
        free = [i for i, cell in enumerate(cells) if cell in words and i not in found.values()]
        if free and kind not in dict(named):
            found[kind] = min(free, key=lambda place: words[cells[place]])
    for kind, resembles in (("time", _is_like_a_time), ("speaker", _is_a_speakers_part)):
        free = [i for i, cell in enumerate(header) if i not in found.values() and resembles(cell)]
        if free and kind not in found and kind not in dict(named):
            found[kind] = free[0]
    return found


def _is_like_a_time(cell: str) -> bool:
    return any(part in fold(cell) for part in listed("time parts"))


def _is_a_speakers_part(cell: str) -> bool:
    """`sender.nickname`"""
    return "." in cell and fold(cell.partition(".")[0]) in listed("person")


def as_text(value: object) -> str:
    """A cell or a JSON scalar as text: 7.0 is `7`, and a missing value is empty."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        # From 16 digits on, a float has lost some: it keeps the form that shows this.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    return "" if value is None or value != value else str(value)
