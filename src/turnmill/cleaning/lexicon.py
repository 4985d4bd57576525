"""The word lists in `data/`, and patterns made of them."""

from functools import cache
from pathlib import Path

from turnmill.section import read_yaml

HAN = "㐀-鿿"
NUMERALS = "0123456789零〇一幺二两三四五六七八九十百千万"


@cache
def _lists(file: str) -> dict[str, str]:
    return dict(read_yaml(Path(__file__).parent / "data" / f"{file}.yaml"))


def lines_of(file: str, name: str) -> list[str]:
    return _lists(file)[name].splitlines()


def any_of(file: str, *names: str) -> str:
    """A pattern that matches any line of these lists."""
    return "(?:" + "|".join(x for name in names for x in lines_of(file, name)) + ")"


@cache
def listed(file: str, name: str) -> tuple[str, ...]:
    """The words of a list that holds no patterns."""
    return tuple(_lists(file)[name].replace("|", " ").split())
