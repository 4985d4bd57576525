"""Comparing what two turns say, word by word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from turnmill.cleaning.lexicon import NUMERALS, any_of, lines_of, listed

TOKEN = rf"[0-9]+(?:\.[0-9]+)?|[{NUMERALS[10:]}]+|[a-z]+|[^\W_]"
DIGITS = dict(zip("零〇一幺二两三四五六七八九", "0011223456789", strict=True))
NUMBER_WORDS = {
    word: str(value)
    for word, value in zip(
        listed("speech", "numbers"), [*range(20), *range(20, 100, 10)], strict=True
    )
}
UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}


@cache
def cue(*names: str) -> re.Pattern[str]:
    """The pattern of these lists in `prune.yaml`. `\\b` fires between a word and Chinese too."""
    return re.compile(any_of("prune", *names), re.IGNORECASE | re.ASCII)


def _number(numerals: str) -> str:
    """三十八 is 38, 两百五 is 250, and 幺三八 is 138."""
    if UNITS.keys().isdisjoint(numerals):
        return "".join(DIGITS[each] for each in numerals)
    total = digit = 0
    last_unit = 10
    for each in numerals:
        if each == "万":
            total, digit, last_unit = ((total + digit) or 1) * UNITS[each], 0, UNITS[each]
        elif each in UNITS:
            total, digit, last_unit = total + (digit or 1) * UNITS[each], 0, UNITS[each]
        else:
            digit = int(DIGITS[each])
            last_unit = last_unit if digit else 10
    return str(total + digit * last_unit // 10)


class Token(NamedTuple):
    text: str
    content: bool


def _stem(word: str) -> str:
    if word[0] in DIGITS or word[0] in UNITS:
        return _number(word[:20])
    if word in NUMBER_WORDS:
        return NUMBER_WORDS[word]
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|e?s|e)$", "", word) if len(word) > 3 else word


@cache
def _vocabulary() -> tuple[re.Pattern[str], dict[str, str]]:
    """The pattern of a token, and the characters that stand for each synonym."""
    lines = [line.split("|") for line in lines_of("prune", "synonyms")]
    usual = {word: words[0] for words in lines for word in words}
    synonyms = sorted((each for each in usual if not each.isascii()), key=len, reverse=True)
    return re.compile("|".join([*synonyms, TOKEN])), usual


def tokens(text: str, *frames: str) -> list[Token]:
    """Characters, words and numbers. Frames, particles and the named lists are no content."""
    word, usual = _vocabulary()
    text = unicodedata.normalize("NFKC", text).lower()
    framed = {
        i for m in cue(*frames, "frames", "particles").finditer(text) for i in range(*m.span())
    }
    words = []
    for match in word.finditer(text):
        is_content = not framed.issuperset(range(*match.span()))
        words += [Token(each, is_content) for each in usual.get(match[0]) or [_stem(match[0])]]
    return words


def content(words: Iterable[Token]) -> list[str]:
    return [each.text for each in words if each.content]


def numbers(words: Iterable[Token]) -> set[str]:
    return {each for each in content(words) if each[0].isdigit()}


def news(words: list[Token], known: list[Token]) -> list[str]:
    """The content that `known` lacks.

    A Chinese character is known if it stands near the same neighbour, or alone between known
    ones. So 补卡 is known after 补一张卡, but 海南 is news after 南海.
    """
    texts = [each.text for each in known]
    singles = set(texts)
    pairs = {pair for gap in (1, 2, 3) for pair in zip(texts, texts[gap:], strict=False)}
    open_ = [each.content and not (each.text.isascii() and each.text in singles) for each in words]
    for index, (one, other) in enumerate(pairwise(words)):
        if (one.text, other.text) in pairs:
            open_[index] = open_[index + 1] = False
    padded = [False, *open_, False]
    return [
        each.text
        for index, each in enumerate(words)
        if open_[index] and (each.text not in singles or padded[index] or padded[index + 2])
    ]


def share_a_phrase(one: list[Token], other: list[Token]) -> bool:
    """Whether they have content in common, or two words in a row."""
    pairs = [set(pairwise(each.text for each in words)) for words in (one, other)]
    return len(news(one, other)) < len(content(one)) or bool(pairs[0] & pairs[1])
