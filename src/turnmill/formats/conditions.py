"""The conditions of `where`: `Status = solved and CSAT >= 4`. `docs/curation.md` has the syntax."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from turnmill.formats.times import day_of

Values = Callable[[str], Sequence[str]]
"""The values that a dialogue has in a column: none, one, or those of a list."""
Test = Callable[[Values], bool]

_TOKEN = re.compile(
    r"""("[^"]*"|'[^']*'|`[^`]*`|[<>!=]=|<>|&&|\|\||[<>=()\[\],]|[^\s<>=!()\[\],]+)"""
)
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SPELLINGS = {"==": "=", "<>": "!=", "&&": "and", "&": "and", "||": "or", "|": "or"}
_SYNTAX = {*_ORDERS, "=", "!=", "and", "or", "not", "in", "contains", "is", *"()[],"}
_TRUTHS = {"yes": "true", "no": "false"}


class Condition(NamedTuple):
    text: str
    columns: tuple[str, ...]
    holds: Test


def _comparable(text: str) -> float | str:
    if _NUMBER.fullmatch(text) and len(text) < 16:
        return float(text.replace(",", "."))
    return _TRUTHS.get(text.casefold(), text.casefold())


def _in_order(value: str, compare: Callable[[Any, Any], bool], bound: float | str) -> bool:
    """What is no number, or no date, is neither above nor below one."""
    own = _comparable(value) if isinstance(bound, float) else day_of(value, is_date=True)
    return isinstance(own, type(bound)) and compare(own, bound)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.columns: list[str] = []
        if "".join(_TOKEN.sub("", text).split()):
            raise ValueError("it has a stray `!`")

    def ahead(self) -> str:
        word = self.tokens[-1].lower() if self.tokens else ""
        return _SPELLINGS.get(word, word)

    def take(self, *words: str) -> str:
        word = self.ahead()
        if word not in words:
            return ""
        self.tokens.pop()
        return word

    def phrase(self, what: str) -> str:
        """A quoted text, or the words up to the next piece of syntax."""
        if self.ahead()[:1] in ("'", '"', "`"):
            token = self.tokens.pop()
            if len(token) < 2 or token[0] != token[-1]:
                raise ValueError("a quotation mark is not closed")
            return token[1:-1]
        words = []
        while self.tokens and self.ahead() not in _SYNTAX:
            words.append(self.tokens.pop())
        if not words:
            raise ValueError(f"{what} is missing")
        return " ".join(words)

    def joined(self, word: str, part: Callable[[], Test], join: Callable[..., bool]) -> Test:
        tests = [part()]
        while self.take(word):
            tests.append(part())
        return lambda values: join(test(values) for test in tests)

    def either(self) -> Test:
        return self.joined("or", lambda: self.joined("and", self.single, all), any)

    def single(self) -> Test:
        if self.take("not"):
            return _negated(self.single())
        if self.take("("):
            test = self.either()
            if not self.take(")"):
                raise ValueError("a bracket is not closed")
            return test
        self.columns.append(column := self.phrase("a column"))
        if self.take("is"):
            negative = self.take("not")
            test = _equals(column, [""] if self.take("empty", "null") else [self.phrase("a value")])
        elif negative := self.take("!="):
            test = _equals(column, [self.phrase("a value")])
        else:
            negative = self.take("not")
            test = self.comparison(column)
        return _negated(test) if negative else test

    def comparison(self, column: str) -> Test:
        sign = self.take(*_ORDERS, "=", "in", "contains")
        if not sign:
            raise ValueError(f"'{column}' is compared with nothing")
        if sign == "in":
            return _equals(column, self.choices())
        value = self.phrase("a value")
        if sign == "=":
            return _equals(column, [value])
        if sign == "contains":
            return lambda values: any(value.casefold() in e.casefold() for e in values(column))
        number = _comparable(value)
        bound = number if isinstance(number, float) else day_of(value)
        if bound is None:
            raise ValueError(f"'{value}' is neither a number nor a date like 2025-03-04")
        return lambda values: any(_in_order(e, _ORDERS[sign], bound) for e in values(column))

    def choices(self) -> list[str]:
        opened = self.take("(", "[")
        choices = [self.phrase("a value")]
        while self.take(","):
            choices.append(self.phrase("a value"))
        if not (opened and self.take(")", "]")):
            raise ValueError("`in` needs a list in brackets")
        return choices


def _negated(test: Test) -> Test:
    return lambda values: not test(values)


def _equals(column: str, choices: list[str]) -> Test:
    wanted = set(map(_comparable, choices))
    return lambda values: any(_comparable(each) in wanted for each in values(column) or [""])


@cache
def condition(text: str) -> Condition:
    """Raises `ValueError`, with what is wrong."""
    try:
        parser = _Parser(text)
        test = parser.either()
        if parser.tokens:
            raise ValueError(f"'{parser.tokens[-1]}' is out of place")
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"cannot read the condition: {error}. Write it like `Status = solved and CSAT >= 4`, "
            "with quotes around a name or a value that has brackets, commas or such words"
        ) from None
    return Condition(text, tuple(dict.fromkeys(parser.columns)), test)
