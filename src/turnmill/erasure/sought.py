"""A name, a number, an address or an id, and whether a dialogue has it in any spelling."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal
from unicodedata import combining, normalize

from turnmill.corpus.edits import Replacement, splice
from turnmill.corpus.records import Dialogue
from turnmill.identity.erased import (
    COUNTRY,
    EMAIL,
    OWN_DIGITS,
    digit_chains,
    numbers_in,
    other_texts,
    squeezed,
)
from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.spoken import find_runs
from turnmill.language.text import HAN, is_han
from turnmill.language.zh.names import candidates, surname_at
from turnmill.privacy.view import view
from turnmill.subslot.tracker import follow

Verdict = Literal["", "namesake", "found"]
"""`namesake` is 李明华 to someone who seeks 李明."""

# Anything shorter is said by chance, and is sought only as an id.
FEWEST_DIGITS, FEWEST_LETTERS, FEWEST_CHARACTERS = 6, 3, 2
# So many symbols of a value in a row make it worth asking the tracker about corrections.
HINT = 3
LONGEST_NAME, NAMESAKE_ODDS = 3, 0.0

_WORDS = word_lists("surrogates")
_SIGN = any_of([*_WORDS["at"], *_WORDS["dot"]])
_SAID_AT = re.compile(rf"\s*(?<![a-z])(?:{any_of(_WORDS['at'])})(?![a-z])\s*")
_SAID_DOT = re.compile(rf"\s*(?<![a-z])(?:{any_of(_WORDS['dot'])})(?![a-z])\s*")
_CONNECTOR = any_of(_WORDS["connectors"])
_OTHER = re.compile(r"[\W_]+")
_NOT_PLAIN = re.compile(rf"[^ -~{HAN}，。？！、：；]")
_INTERNATIONAL = re.compile(rf"(?:\+|00)(?:{COUNTRY})|86(?=1\d{{10}}$)")


def plain(text: str) -> str:
    """With no markup, accent, capital, or wide or traditional character."""
    text = view(text).text
    if _NOT_PLAIN.search(text):
        text = "".join(each for each in normalize("NFKD", text) if not combining(each))
    return text.casefold()


def _in_symbols(text: str) -> str:
    """八十八号 as 88号, and "D for dog" as d."""
    runs = find_runs(text, letters=True)
    return splice(text, [Replacement(x.start, x.end, x.text.lower()) for x in runs])[0]


def _numbers(text: str) -> tuple[str, ...]:
    """If the text is one number: its digits, without what is only dialled before them."""
    runs = find_runs(text)
    rest = splice(text, [Replacement(each.start, each.end, "") for each in runs])[0]
    if squeezed(rest) or not runs:
        return ()
    digits = "".join(each.text for each in runs)
    if code := _INTERNATIONAL.match("+" * text.lstrip("( ").startswith("+") + digits):
        national = digits[len(code[0].lstrip("+")) :].lstrip("0")
        return tuple(dict.fromkeys([digits, national]))
    # The first digit may be a trunk prefix, or the code of North America.
    is_dialled = len(digits) > OWN_DIGITS and digits[0] == "0"
    is_american = len(digits) == 11 and re.match(r"1\W", text.strip()) is not None
    return (digits, digits[1:]) if is_dialled or is_american else (digits,)


def _as_email(text: str) -> str:
    written = _SAID_DOT.sub(".", _SAID_AT.sub("@", text)).replace(" ", "")
    return written if EMAIL.fullmatch(written) else ""


def _pattern(words: Sequence[str], between: str) -> re.Pattern[str]:
    """Its letters with anything but a letter between them, and no part of a longer word."""
    whole = "".join(words)
    gap = r"\s*" if is_han(whole) and len(whole) == FEWEST_CHARACTERS else r"[\W_]*"
    body = (between or gap).join(gap.join(map(re.escape, word)) for word in words)
    before, after = (
        r"\d" if each.isdigit() else "[a-z]" if each.isascii() else ""
        for each in (whole[0], whole[-1])
    )
    if between:
        before = "[a-z0-9._]"
    return re.compile(f"{before and f'(?<!{before})'}{body}{after and f'(?!{after})'}")


class Heard:
    """A dialogue in the forms that are searched. `others` are further texts of its record."""

    def __init__(self, dialogue: Dialogue, others: Sequence[str] = ()) -> None:
        self.dialogue, self._others = dialogue, others

    @cached_property
    def texts(self) -> list[str]:
        """What each speaker says is one text, so a value may run over their turns."""
        turns = self.dialogue.turns
        said = (
            "\n".join(plain(x.text) for x in turns if x.speaker == who)
            for who in ("user", "system")
        )
        return [*said, *map(plain, (*other_texts(self.dialogue), *self._others))]

    @cached_property
    def letters(self) -> str:
        return squeezed("".join(self.texts))

    @cached_property
    def in_symbols(self) -> list[str]:
        return list(map(_in_symbols, self.texts))

    @cached_property
    def symbols(self) -> str:
        return squeezed("".join(self.in_symbols))

    @cached_property
    def chains(self) -> list[list[str]]:
        others = ([run.text for run in find_runs(each)] for each in self._others)
        return [*digit_chains(self.dialogue), *filter(None, others)]

    @cached_property
    def collected(self) -> set[str]:
        """The values that the user gave in pieces, with their corrections."""
        return {squeezed(each.value.casefold()) for each in follow(self.dialogue.turns)}


class Sought:
    def __init__(self, given: str) -> None:
        self.given, text = given.strip(), plain(given).strip()
        self.numbers = tuple(x for x in _numbers(text) if len(x) >= FEWEST_DIGITS)
        self.as_id = next(iter(_numbers(text)), normalize("NFKC", self.given))
        self.email = _as_email(text)
        words = [] if _numbers(text) else _OTHER.sub(" ", self.email or text).split()
        whole = "".join(words)
        if len(whole) < (FEWEST_LETTERS if whole.isascii() else FEWEST_CHARACTERS):
            words, whole = [], ""
        self._whole = whole
        self._is_name = is_han(whole) and len(whole) <= LONGEST_NAME and bool(surname_at(whole, 0))
        self._written = list(self._forms(words))
        said = _OTHER.sub(" ", _in_symbols(" ".join(words))).split()
        # 张三 is no 张3.
        is_spelled = len(re.findall("[0-9a-z]", "".join(said))) > 1
        self._spoken = list(self._forms(said)) if is_spelled else []

    def _forms(self, words: list[str]) -> Iterator[tuple[str, re.Pattern[str]]]:
        """Patterns, each with some letters that a text must have for it to be worth trying."""
        if words:
            between = rf"(?:[\W_]|{_CONNECTOR}|{_SIGN}){{0,12}}" if self.email else ""
            yield max(words, key=len), _pattern(words, between)
        if len(words) == 2 and not self.email and all(x.isalpha() and x.isascii() for x in words):
            yield words[0], _pattern(words[::-1], "")

    @property
    def is_value(self) -> bool:
        return bool(self.numbers or self._written)

    @property
    def spellings(self) -> tuple[str, ...]:
        """What the keyed list knows it by."""
        return self.numbers or tuple(filter(None, [self.email or self._whole]))

    def verdict(self, heard: Heard) -> Verdict:
        if self.numbers:
            return "found" if self._is_dictated(heard) else ""
        places = [
            (text, match)
            for hint, pattern in self._written
            if hint in heard.letters
            for text in heard.texts
            for match in pattern.finditer(text)
        ]
        if places:
            return "namesake" if all(self._is_longer(*each) for each in places) else "found"
        return "found" if self._is_spelled(heard) else ""

    def _is_dictated(self, heard: Heard) -> bool:
        lengths = list(map(len, self.numbers))
        if any(x in self.numbers for chain in heard.chains for x in numbers_in(chain, lengths)):
            return True
        digits = " ".join(map("".join, heard.chains))
        number = self.numbers[-1]
        heard_of = sum(number[at : at + HINT] in digits for at in range(len(number) - HINT + 1))
        return heard_of >= HINT and any(each.lower() in heard.collected for each in self.numbers)

    def _is_spelled(self, heard: Heard) -> bool:
        for hint, pattern in self._spoken:
            if hint in heard.symbols and any(map(pattern.search, heard.in_symbols)):
                return True
        is_described = self._is_name and all(each in heard.letters for each in self._whole)
        return is_described and self._whole in heard.collected

    def _is_longer(self, text: str, match: re.Match[str]) -> bool:
        return self._is_name and any(
            each.start <= match.start() and match.end() <= each.end
            for each in candidates(text, NAMESAKE_ODDS)
            if each.end - each.start > len(match[0])
        )
