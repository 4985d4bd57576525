"""Which descriptions of characters belong to a name: 艳丽的艳 does, and 目的地 does not."""

import re
from functools import lru_cache
from typing import NamedTuple

from turnmill.language.zh.characters import sounds_like
from turnmill.language.zh.descriptions import Style, find_descriptions
from turnmill.language.zh.knowledge import guess, resolve
from turnmill.language.zh.shapes import RADICAL
from turnmill.privacy.chinese_names import FILLER, TITLE, is_common_word, word_at
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import HAN, either

# A turn of up to this many characters is an answer rather than talk.
SHORT = 14

_WORDS = table("names")
_SAYING = re.compile(either(_WORDS["sayings"]))
_OF = re.compile(f"的(?:那个)?(?![{_WORDS['not_spelled']}])({HAN})(?!{HAN})")
_STATEMENT = re.compile(".{0,3}(?:单名|名字|姓|叫).{1,5}[，,]")
_STRUCTURE = re.compile(f"{RADICAL}|{either(_WORDS['structure'])}")
MAY_DESCRIBE = re.compile(f"{_STRUCTURE.pattern}|的(?:那个)?{HAN}(?:字|吗|吧|对|是|(?!{HAN}))")


class Described(NamedTuple):
    start: int
    end: int
    said: str
    """The characters that are described."""
    style: Style


def spells(text: str) -> bool:
    """Whether a text describes a character so plainly that a name must be the topic."""
    for match in _OF.finditer(text):
        at = match.start()
        if match[1] in text[max(0, at - 4) : at] and word_at(text, at) == (at, at + 1):
            return True
    return bool(_SAYING.search(text))


def is_plausible(text: str, found: Described, known: str) -> bool:
    """Whether some words do describe a character, and do not merely sound as if they did."""
    start, end, meant, _ = found
    said = text[start:end]
    if len(said) < 2 or TITLE.search(text, end - 1, end + 2) or TITLE.match(text, start + 1):
        return False
    # 是张加纯吗 reads a name back.
    core = re.sub(FILLER, "", said)
    if len(core) > 1 and set(known).issuperset(core) and len(set(core)) == len(core):
        return False
    # 南方航空的航班 ends, and 目的地 turns, in the middle of a word.
    is_cut = word_at(text, end - 1)[1] > end and is_common_word(text[end - 1 : end + 1])
    if is_cut or (re.search("目的(?![目标])", said) and said[-1] not in said[-4:-2]):
        return False
    if said.endswith("的") and len(said) > 3 and not _STRUCTURE.search(said):
        return len(text) <= 8
    if _STRUCTURE.search(said) or meant[0] in said[:-1] or said[-1] in said[:-1]:
        return True
    is_alone = len(text) <= SHORT or len(said) < 6
    return is_alone and sounds_like(said[-1], meant[-1]) and said[-1] not in _WORDS["not_spelled"]


def trimmed(text: str, found: Described) -> Described:
    """Without a clause before it that states the name: 单名一个磊，三个石头那个磊."""
    statement = _STATEMENT.match(text, found.start, found.end - 2)
    return found._replace(start=statement.end()) if statement else found


def _meant(said: str, heard: str, known: str) -> str:
    """The character that a description is of. It need not be right, as any gets a surrogate."""
    if heard and (heard in known or heard[1:]):
        return heard
    guesses = [guess(said, each) for each in known[-4:]] if not heard else []
    best = max(guesses, key=lambda each: each.evidence, default=None)
    return best.char if best and best.evidence >= 3 else resolve(said, heard) or heard or "某"


@lru_cache(4096)
def descriptions(text: str, known: str, expected: bool) -> list[Described]:
    """Those of the characters `known`, or of any where a name is `expected`."""
    certain = find_descriptions(text)
    found: list[Described] = []
    for each in certain + (find_descriptions(text, known) if known else []):
        start, end, style, heard = each
        in_name = any(sounds_like(one, other) for one in heard for other in known)
        if not (in_name or (expected and each in certain)) or end - start < 3:
            continue
        overlaps = any(other.start < end and start < other.end for other in found)
        if not overlaps and is_plausible(
            text, Described(start, end, heard or known[-1:] or "某", style), known
        ):
            meant = _meant(text[start:end], heard, known)
            found.append(trimmed(text, Described(start, end, meant, style)))
    return found
