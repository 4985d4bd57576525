"""Figures as the report and the data card print them."""

from collections.abc import Callable
from typing import Any

CENTS_FROM = 1


def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(value: float | None, digits: int = 0) -> str:
    """Only nothing is 0%, and only all is 100%."""
    if value is None:
        return "–"
    text, step = f"{value:.{digits}%}", 10 ** -(digits + 2)
    if value and text == f"{0:.{digits}%}":
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if value < 1 and text == f"{1:.{digits}%}" else text


def signed(value: float, digits: int = 0) -> str:
    return f"{value:+,.{digits}f}".replace("-", "−") if round(value, digits) else "0"


def money(value: float) -> str:
    return figure(value, 2 if value >= CENTS_FROM or not value else 4)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def words(name: str) -> str:
    return name.replace("_", " ")


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (figure, percent, signed, money, counted, words)
}
