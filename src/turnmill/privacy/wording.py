"""The words around personal data, as patterns for text in lower case."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turnmill.language.lexicon import any_of, group, word_lists
from turnmill.language.spoken import Run, find_runs
from turnmill.language.text import HAN, is_han

# Scripted turns repeat, so answers are remembered for this many texts.
REMEMBERED = 2**14
# How far before a value the words that announce it may end.
REACH = 30
# A name may be in any script that has words: Nguyễn, Олена, 민준.
_LETTER = rf"[^\W\d_{HAN}]"
WORD = re.compile(rf"{_LETTER}+(?:'(?!s\b){_LETTER}+)?")
_LOWER = {code: code + 32 for code in range(65, 91)}


def lower(text: str) -> str:
    """Character for character, so that offsets hold."""
    return low if len(low := text.lower()) == len(text) else text.translate(_LOWER)


def phrases(entries: Iterable[str]) -> str:
    """A pattern for any entry. One in Latin letters matches only as whole words."""
    entries = list(entries)
    words = [each for each in entries if each.isascii() and re.search("[a-z]", each)]
    whole = [f"(?<![a-z]){any_of(words)}(?![a-z])"] if words else []
    return f"(?-x:{any_of([*(each for each in entries if each not in words), *whole])})"


def listed(name: str) -> re.Pattern[str]:
    """The list of this name in each language's `personal.yaml`."""
    return re.compile(phrases(word_lists("personal")[name]), re.ASCII)


CUE_WORDS = group(word_lists("personal"), "cues")
_CUES = re.compile("|".join(f"(?P<{k}>{phrases(v)})" for k, v in CUE_WORDS.items()), re.ASCII)
ANY_CUE = re.compile(phrases(each for words in CUE_WORDS.values() for each in words), re.ASCII)
_LINKS = re.compile(rf"(?:{listed('links').pattern}|[\s,，:：#.（(]){{0,8}}", re.ASCII)
ANNOUNCEMENT = ANY_CUE.pattern + _LINKS.pattern
FILLER = listed("fillers")
_PUBLIC_CODE = re.compile(rf"{listed('public_codes').pattern}{_LINKS.pattern}\Z", re.ASCII)
TITLE, FAMILIAR = listed("titles"), listed("familiar")
_BETWEEN = re.compile(f"{FILLER.pattern}|{phrases(word_lists('surrogates')['connectors'])}")
_TITLE_BEFORE = re.compile(rf"{TITLE.pattern}\.? \Z", re.ASCII)
_INTRODUCED = re.compile(rf"{listed('introductions').pattern} ?\Z", re.ASCII)
# What was masked before the text came here: [姓名x], <PHONE_1>, {{email}}.
PLACEHOLDER = re.compile(
    rf"[\[<{{【](?:(?:{listed('placeholders').pattern}[ _]?){{1,3}}(?:x|\d{{0,3}})|x|\*+)[\]>}}】]",
    re.IGNORECASE,
)


@lru_cache(REMEMBERED)
def cues(text: str) -> tuple[tuple[int, str], ...]:
    """Where each mention of a kind of personal data ends, and the kind."""
    low, found, at = lower(text), list[tuple[int, str]](), 0
    while (first := ANY_CUE.search(low, at)) and (match := _CUES.match(low, first.start())):
        # In 订单号码 the first word decides.
        goes_on = found and match.start() == found[-1][0] and match.lastgroup == "phone"
        found.append((at := match.end(), found.pop()[1] if goes_on else str(match.lastgroup)))
    return tuple(found)


def announced(text: str, start: int) -> str:
    """The kind of value that the words just before this place announce."""
    before = text[max(0, start - 2 * REACH) : start + 1]
    last = len(before) - 1
    for end, kind in cues(before):
        if last - REACH < end <= last and _LINKS.fullmatch(lower(before[end:last])):
            return kind
    return ""


def is_public_code(text: str, start: int) -> bool:
    """Whether the words just before this place announce an error, a version or the like."""
    return bool(_PUBLIC_CODE.search(lower(text[max(0, start - REACH) : start])))


def is_introduced(text: str, start: int) -> bool:
    """Whether words such as "my name is" end at this place."""
    return bool(_INTRODUCED.search(lower(text[max(0, start - REACH) : start])))


def has_title(text: str, start: int, end: int) -> bool:
    """Whether a title stands after a Chinese name, or before any other."""
    if is_han(text[start]):
        return bool(TITLE.match(text, end))
    return bool(_TITLE_BEFORE.search(lower(text[max(0, start - 12) : start])))


def symbols(text: str, start: int, end: int, lettered: bool) -> Run:
    """The digits of a stretch that is known to be a code, and with `lettered` all its letters."""
    said = text[start:end]
    found = [pair for run in find_runs(said, lettered) for pair in zip(*run[::-1], strict=True)]
    if lettered:
        rest = list(said)
        for (first, last), _ in found:
            rest[first:last] = " " * (last - first)
        for word in re.finditer("[A-Za-z]+", "".join(rest)):
            if not _BETWEEN.fullmatch(word[0].lower()) or word[0] == said:
                found += [((at, at + 1), said[at].upper()) for at in range(*word.span())]
        found.sort(key=lambda each: each[0])
    spans = tuple((start + first, start + last) for (first, last), _ in found)
    return Run("".join(symbol for _, symbol in found), spans)
