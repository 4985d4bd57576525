"""The one reader and speaker of numbers, over each language's `data/numbers.yaml`.

| To get | Use | Example |
|---|---|---|
| The digits dictated anywhere in a text | `digits` | 幺三八，double five → "13855" |
| The same, with the offset of each digit | `spoken.find_runs` | |
| The value of one number | `amount` | 两万五 → 25000 |
| One number in figures, to compare wordings | `figures` | 三十八 → "38", 零幺零 → "010" |
| The numbers in a text, to give to those two | `NUMBER` | |
| A price with its limits, a day or a time | `dates.py` | 八百以内 → "<=800" |
| A number in words | `say` | 28 → 二十八, "28" → 二八 |
"""

import re
from decimal import Decimal
from functools import cache, lru_cache

from turnmill.language.lexicon import LANGUAGES, any_of, group, meanings, word_lists
from turnmill.language.spoken import fold
from turnmill.language.text import FIGURE, LETTER

_LISTS = word_lists("numbers")
_UNITS = {word: int(value) for word, value in meanings(_LISTS, "units").items()}
_COUNTING = {word: int(value) for word, value in meanings(_LISTS, "values").items()}
_DICTATED = {word: int(value) for word, value in meanings(_LISTS, "digits").items()}
_VALUES = _COUNTING | _DICTATED
# The units of the languages in which 一百五 is 150.
_ELLIPTIC = {
    word
    for lists in (word_lists("numbers", code) for code in LANGUAGES)
    if "skipped_place" in lists
    for word in meanings(lists, "units")
}
_LONGEST = 60
"""The most words and figures in an amount. Any more, and it is not read as one."""

NUMERALS = "".join(word for word in _COUNTING | _UNITS if len(word) == 1)
"""The characters that amounts are written in (三, 两, 百), for use inside a character class."""
DIGIT_NUMERALS = "".join(word for word in _DICTATED if len(word) == 1)
"""The characters that digits are dictated in (幺, 洞, 叁), likewise. See also `spoken.DIGIT`."""
NUMBER_WORD = any_of(word for word in _COUNTING | _UNITS if len(word) > 1)
"""A pattern for a lower-case word of an amount (five, twenty, hundred), with no boundaries."""
DIGIT_WORD = any_of(word for word in _DICTATED if len(word) > 1)
"""A pattern for a lower-case word for one digit (five, oh), with no boundaries."""

_UNIT = f"[{''.join(word for word in _UNITS if len(word) == 1)}]"
_JOINER = any_of(_LISTS["joiners"])
_AFTER_UNIT = any_of(f"(?<={word})" for word in _UNITS if len(word) > 1)
_WORD = f"{NUMBER_WORD}(?!{LETTER})"
NUMBER = re.compile(
    rf"{FIGURE}(?:{_UNIT}+(?:\d(?![\d.]))?)*|[{NUMERALS}]+"
    rf"|(?<!{LETTER})(?i:{_WORD}(?:(?:{_AFTER_UNIT} {_JOINER})?[ -]{_WORD})*)"
)
"""One number: 1,200, 1千5, 三十八, two hundred and five. It also finds the 一 of 一下."""
_PART = re.compile(rf"{FIGURE}|{LETTER}+|[^\s-]")


def digits(text: str) -> str:
    """The digits that a text dictates, as for a phone number. For a price, use `amount`."""
    return fold(text)


def _by_places(parts: list[str]) -> Decimal:
    """The value of a number with units. Each multiplies all that is smaller before it."""
    terms: list[Decimal] = []
    for part in parts:
        if unit := _UNITS.get(part):
            count = Decimal(0)
            while terms and terms[-1] < unit:
                count += terms.pop()
            terms.append((count or (terms.pop() if terms else Decimal(1))) * unit)
        else:
            value = Decimal(_VALUES.get(part, part))
            # A rough amount, such as 七八百, is read as its upper end.
            if terms and max(terms[-1], value) < 10:
                terms.pop()
            terms.append(value)
    if len(parts) > 1 and parts[-2] in _ELLIPTIC and terms[-1] < 10:
        terms[-1] *= _UNITS[parts[-2]] // 10
    return sum(terms, Decimal(0))


def _in_a_row(parts: list[str]) -> str:
    """Numbers with no unit follow each other, but "twenty five" is 25 and not 205."""
    written = [str(_VALUES.get(part, part)) for part in parts]
    for index, (part, following) in enumerate(zip(parts, written[1:], strict=False)):
        if _VALUES.get(part) in range(20, 100, 10) and following in tuple("123456789"):
            written[index] = written[index][0]
    return "".join(written)


@lru_cache(maxsize=1 << 12)
def figures(number: str) -> str:
    """One number in figures, with any zeros that it opens with. Any other text gives ""."""
    parts = [
        part.replace(",", "") if part[0].isdecimal() else part
        for part in _PART.findall(number.lower())
        if part not in _LISTS["joiners"]
    ]
    if not all(part in _VALUES or part in _UNITS or part[0].isdecimal() for part in parts):
        return ""
    if _UNITS.keys().isdisjoint(parts):
        # Two numbers in figures are two numbers: 3-4 is not 34.
        return "" if sum(part[0].isdecimal() for part in parts) > 1 else _in_a_row(parts)
    return f"{_by_places(parts).normalize():f}" if len(parts) <= _LONGEST else ""


def amount(number: str) -> float | None:
    """The value of one number in figures, in words or in both. Any other text gives None."""
    written = figures(number)
    return float(written) if written else None


@cache
def _first_words(language: str, name: str) -> dict[int, str]:
    lists = group(word_lists("numbers", language), name)
    return {int(value): words[0] for value, words in lists.items()}


def _say_amount(number: int, language: str) -> list[str]:
    values, units = _first_words(language, "values"), _first_words(language, "units")
    if number in values:
        return [values[number]]
    size = max(each for each in values | units if each <= number)
    if size not in units:
        return [values[size], *_say_amount(number - size, language)]
    count, rest = divmod(number, size)
    words = [*_say_amount(count, language), units[size]]
    if 0 < rest < size // 10:
        words += word_lists("numbers", language).get("skipped_place", ())
    return words + _say_amount(rest, language) if rest else words


def say(number: int | str, language: str) -> str:
    """A whole number from 0 up as an amount, or a string digit by digit. Letters are kept."""
    names = _first_words(language, "digits")
    if isinstance(number, str):
        words = [names[int(each)] if each.isdecimal() else each for each in number]
    else:
        words = _say_amount(number, language)
        bare_units = word_lists("numbers", language).get("bare_units", ())
        if len(words) > 1 and _VALUES[words[0]] == 1 and words[1] in bare_units:
            del words[0]
    return (" " if re.match(LETTER, names[0]) else "").join(words)
