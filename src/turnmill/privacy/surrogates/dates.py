"""Surrogates for birth dates.

No date is parsed whole: 3/4/88 is a valid date however it is meant, if each number up to 12
becomes another such, each up to 31 another from 13 to 28, and each year moves a little. One
dialogue has one such mapping, so "March third" and "3/3" still agree.
"""

import re
from collections.abc import Sequence

from turnmill.language.lexicon import meanings, word_lists
from turnmill.language.numbers import NUMBER_WORD, figures, say
from turnmill.language.spoken import fold
from turnmill.language.text import is_han
from turnmill.privacy.find.public_numbers import NUMERAL
from turnmill.privacy.surrogates.draws import Source, cased, seeded
from turnmill.privacy.wording import lower, phrases

_WORDS = word_lists("surrogates")
_MONTHS = meanings(word_lists("calendar"), "months") | meanings(_WORDS, "months")
_ORDINALS = meanings(_WORDS, "ordinals")
_ORDINAL_OF = {int(number): word for word, number in _ORDINALS.items()}
_ONES = rf"(?:{'|'.join(say(n, 'en') for n in range(1, 10))})\b"
_TENS = rf"(?:{'|'.join(say(n, 'en') for n in range(20, 100, 10))})"
_TEENS = "|".join(say(n, "en") for n in range(10, 21))
_BELOW_100 = rf"(?:(?:{_TENS}|oh|zero)[ -]{_ONES}|{NUMBER_WORD}\b)"
_PART = re.compile(
    rf"(?P<month>{phrases(_MONTHS)})"
    rf"|(?P<ordinal>{phrases(each.replace(' ', '[ -]') for each in _ORDINALS)})"
    r"|(?P<suffixed>\d\d?)(?:st|nd|rd|th)\b"
    rf"|\b(?P<spoken_year>(?:nineteen|twenty(?= (?:oh|{_TEENS})\b))[ -]{_BELOW_100}"
    rf"|two thousand(?:(?: and)? {_BELOW_100})?)"
    rf"|\b(?P<spoken>{_BELOW_100})"
    rf"|(?P<numeral>{NUMERAL}+)"
)
_YEAR_MARK = re.compile(f" ?{phrases(_WORDS['year'])}")
_MONTH_OR_DAY = re.compile(phrases([*_MONTHS, *_ORDINALS]))
_IS_YEAR = re.compile(r"(?:19|20)\d\d")
# The most years by which a date moves: a child is still a child, and nobody is yet to be born.
YEARS = 5


def ordinal(number: int) -> str:
    """1st, 22nd."""
    return (
        f"{number}{_ORDINAL_OF[number % 100 if 0 < number % 100 < 20 else number % 10 or 10][-2:]}"
    )


class Dates:
    def __init__(self, source: Source, said: Sequence[str]) -> None:
        rng = seeded(source.key, "birth", source.salt)
        self._small, self._large = rng.randrange(1, 12), rng.randrange(1, 13)
        self._back = rng.randint(1, YEARS)
        # A year that is all there is to a date must not keep its decade.
        years = (each for each in said if not _MONTH_OR_DAY.search(lower(each)))
        alone = [each for each in map(fold, years) if _IS_YEAR.fullmatch(each)]
        if alone and self._back <= int(alone[0][-1]):
            self._back = int(alone[0][-1]) + 1

    def _moved(self, number: int, is_year: bool = False) -> int:
        if is_year or number > 31 or not number:
            return (number - self._back) % (100 if number < 100 else 10_000)
        if number <= 12:
            return (number - 1 + self._small) % 12 + 1
        return (number - 13 + self._large) % 16 + 13

    def _digits(self, digits: str, is_year: bool) -> str:
        """A run such as 19880412 is cut into its year and pairs."""
        if len(digits) <= 2 or _IS_YEAR.fullmatch(digits):
            width = len(digits) if digits[0] == "0" or is_year else 0
            return f"{self._moved(int(digits), is_year):0{width}}"
        ends_in_year = len(digits) > 5 and _IS_YEAR.fullmatch(digits[-4:]) and digits[:2] != "19"
        parts = re.findall(
            r"\A(?:19|20)\d\d(?=\d{3})|\d\d?", digits[: -4 if ends_in_year else None]
        )
        parts += [digits[-4:]] if ends_in_year else []
        return "".join(f"{self._moved(int(each)):0{len(each)}}"[-len(each) :] for each in parts)

    def _numeral(self, old: str, is_year: bool) -> str:
        digits = figures(old) or fold(old)
        if not digits.isdigit():
            return old
        new = self._digits(digits, is_year)
        if old.isascii():
            return new
        if len(digits) <= 2 and not is_year and digits[0] != "0":
            return say(int(new), "zh")
        spoken = say(new, "zh")
        return spoken if say("1", "zh") in old else spoken.replace(say("1", "zh"), say(1, "zh"))

    def _spoken(self, old: str, is_year: bool) -> str:
        digits = figures(re.sub(r"\boh\b", "zero", old)) or "0"
        new = self._moved(int(digits), is_year)
        tail = f"oh {say(new % 100, 'en')}" if new % 100 < 10 else say(new % 100, "en")
        if not is_year:
            return tail if digits[0] == "0" else say(new, "en")
        return say(new, "en") if 2000 <= new < 2010 else f"{say(new // 100, 'en')} {tail}"

    def _part(self, match: re.Match[str], old: str) -> str:
        low = match[0]
        if match["month"]:
            number = next(
                int(n)
                for word, n in _MONTHS.items()
                if re.match(word, match.string[match.start() :])
            )
            if is_han(low):
                return say(self._moved(number), "zh")
            name = word_lists("calendar", "en")[f"months.{self._moved(number)}"][-1]
            return cased(name[:3] if len(low) <= 3 and low != "may" else name, old)
        if match["ordinal"]:
            return cased(_ORDINAL_OF[self._moved(int(_ORDINALS[low.replace("-", " ")]))], old)
        if match["suffixed"]:
            return ordinal(self._moved(int(match["suffixed"])))
        if match["numeral"]:
            return self._numeral(low, bool(_YEAR_MARK.match(match.string, match.end())))
        return cased(self._spoken(low, bool(match["spoken_year"])), old)

    def date(self, said: str) -> str:
        parts, cursor = [], 0
        for match in _PART.finditer(lower(said)):
            parts += [said[cursor : match.start()], self._part(match, said[slice(*match.span())])]
            cursor = match.end()
        return "".join(parts) + said[cursor:]
