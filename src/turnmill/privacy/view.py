"""A text as the finders read it, with the way back to its source.

Markup, entities, spacing and recognizer tags are resolved by the rules of `clean`, so cleaning
cannot uncover what the finders did not see. Each character is then folded to its plainest form.
"""

import re
from collections.abc import Sequence
from functools import cache
from unicodedata import normalize

from msgspec import Struct

from turnmill.corpus.edits import Replacement
from turnmill.language.noise import Rule, rules
from turnmill.language.text import HAN, Span, is_han
from turnmill.language.zh.script import to_simplified, to_traditional

# One removal can lay another bare, as in &lt;unk&gt;.
PASSES = 3
# How much text on each side of a value tells its script.
AROUND = 50
_WIDE = 0xFEE0
_SPACED = re.compile(
    rf"(?<![{HAN}])(?:[{HAN}]{{1,2}} ){{3,}}[{HAN}]{{1,2}}(?![{HAN}])"
    rf"|\A[{HAN}](?: [{HAN}]){{1,2}}\Z"
)


@cache
def _folding() -> dict[int, str]:
    wide = [code + _WIDE for code in range(33, 127) if chr(code) not in ",:;?!()"]
    ranges = (0x2460, 0x2469), (0x2F00, 0x2FD6), (0xF900, 0xFADA), (0x1D7CE, 0x1D800)
    codes = [*wide, *(code for each in ranges for code in range(*each))]
    forms = {chr(code): normalize("NFKC", chr(code)) for code in codes} | to_simplified()
    # Vietnamese letters, which the tagger would take for the end of a word.
    forms |= {chr(code): normalize("NFD", chr(code))[0] for code in range(0x1E00, 0x1F00)}
    forms |= dict.fromkeys("‐‑‒−", "-") | dict.fromkeys("\n\r\u3000\u200c\u200d", " ") | {"’": "'"}
    return str.maketrans(forms)


def fold(text: str) -> str:
    """Simplified and half width, character for character, so that offsets hold."""
    return text if text.isascii() and text.isprintable() else text.translate(_folding())


@cache
def _rules() -> tuple[Rule, ...]:
    """`clean` keeps a mark where speech was not understood, and a value can lie on both sides."""
    kept = (each for each in rules() if each.reason != "subtitle_credit")
    own = (
        each._replace(rewrite=lambda _: "") if each.reason == "unintelligible" else each
        for each in kept
    )
    return *own, Rule("spaces", _SPACED, lambda text: text.replace(" ", ""))


def patterns() -> list[re.Pattern[str] | str]:
    """A text in which none of these is found is its own view."""
    folded = "".join(chr(code) for code, form in _folding().items() if chr(code) != form)
    return [f"[{folded}]", *(each.pattern for each in _rules())]


def _traced(old: str, new: str, origins: Sequence[Span]) -> list[Span]:
    """Where each new character comes from: its like, if characters were only taken out."""
    left = iter(zip(old, origins, strict=True))
    found = [next((origin for was, origin in left if was == each), None) for each in new]
    whole = origins[0][0], origins[-1][1]
    return [whole] * len(new) if None in found else [each for each in found if each]


def _resolved(text: str, origins: list[Span], changes: list[Replacement]) -> tuple[str, list[Span]]:
    parts, places, cursor = [], list[Span](), 0
    for start, end, new in changes:
        old = text[start:end]
        if old and fold(old) != new:
            parts += [text[cursor:start], new]
            places += origins[cursor:start] + _traced(old, new, origins[start:end])
            cursor = end
    return "".join(parts) + text[cursor:], places + origins[cursor:]


def _is_traditional(text: str) -> bool:
    """A few characters, such as 著 and 乾, are in use in both scripts."""
    old, simple = (len(each().keys() & set(text)) for each in (to_simplified, to_traditional))
    return old > simple


class View(Struct, frozen=True, gc=False):
    source: str
    text: str
    origins: Sequence[Span] | None = None
    """Where each character of `text` stands in the source, unless that is in the same place."""

    def place(self, start: int, end: int) -> Span:
        """The stretch of the source that a stretch of the text comes from."""
        return (self.origins[start][0], self.origins[end - 1][1]) if self.origins else (start, end)

    def written(self, start: int, end: int, new: str) -> str:
        """What takes the place of a stretch: `new`, in the width, script and spacing of the old."""
        first, last = self.place(start, end)
        old, read = self.source[first:last], self.text[start:end]
        if old != read and any(each.isalnum() and "０" <= each <= "ｚ" for each in old):
            new = "".join(chr(ord(each) + _WIDE) if "!" <= each <= "~" else each for each in new)
        if not new.isascii() and _is_traditional(
            self.source[max(0, first - AROUND) : last + AROUND]
        ):
            new = "".join(to_traditional().get(each, each) for each in new)
        if old == read:
            return new
        if len(new) != len(read):
            return " ".join(new) if is_han(old) and old == " ".join(read) else new
        parts, cursor = [], first
        for at, character in enumerate(new, start):
            left, right = self.place(at, at + 1)
            if left < cursor:
                parts.append(character)
            elif character != self.text[at]:
                parts += [self.source[cursor:left], character]
                cursor = right
        return "".join(parts) + self.source[cursor:last]


def view(source: str) -> View:
    text, origins = source, list[Span]()
    for _ in range(PASSES):
        before = text
        for rule in _rules():
            if changes := rule.replacements(text):
                origins = origins or [(at, at + 1) for at in range(len(text))]
                text, origins = _resolved(text, origins, changes)
        if text == before:
            break
    return View(source, fold(text), origins or None)
