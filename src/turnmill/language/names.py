"""The lexicon of people's names, and of the words and places that they are told from."""

import gzip
from functools import cache
from typing import Any, NamedTuple

import msgspec

from turnmill.language.lexicon import data_file

NAMES = data_file("language/names.json.gz")


class Lexicon(NamedTuple):
    """A cost is a negative log probability. `scripts/build_name_model.py` makes the tables."""

    words: dict[str, float]
    """What a Chinese word costs as anything but a name."""
    surnames: dict[str, float]
    given: dict[str, float]
    foreign: dict[str, float]
    """The characters that transcribe foreign names."""
    not_names: frozenset[str]
    places: frozenset[str]
    female: frozenset[str]
    male: frozenset[str]
    english_words: frozenset[str]
    english_places: frozenset[str]
    first_names: frozenset[str]
    last_names: frozenset[str]
    women: frozenset[str]
    men: frozenset[str]
    families: frozenset[str]


@cache
def lexicon() -> Lexicon:
    def unpack(table: dict[str, str] | list[str]) -> Any:
        if isinstance(table, list):
            return frozenset(table)
        costs: dict[str, float] = {}
        for cost, keys in table.items():
            costs.update(dict.fromkeys(keys.split(), float(cost)))
        return costs

    tables = msgspec.json.decode(gzip.decompress(NAMES.read_bytes()))
    return Lexicon(**{name: unpack(table) for name, table in tables.items()})
