"""From a character to a description of it, shipped or from the user's own files."""

from functools import cache, lru_cache
from pathlib import Path
from random import Random

import yaml

from turnmill.errors import TurnmillError
from turnmill.language.zh.characters import (
    character,
    commonness,
    given_name_characters,
    surname_ranks,
)
from turnmill.language.zh.descriptions import (
    HEAD,
    STRUCTURE,
    Style,
)
from turnmill.language.zh.shapes import (
    TEMPLATES,
    spoken_shapes,
)

Files = tuple[str, ...]

OWN_DESCRIPTION_RATE = 0.5


def by_word(word: str, char: str) -> str:
    """The description of a character by a word that holds it: 艳丽的艳."""
    return str(TEMPLATES["word"].format(word=word, char=char))


def read_entries(file: str) -> list[tuple[str, str]]:
    """Read `character: [descriptions]` from YAML or JSON, or the SSD database's own form."""
    try:
        data = yaml.load(Path(file).read_bytes(), yaml.CSafeLoader)
        entries = [
            (char, by_word(word, char) if char in word[:-1] and not HEAD.search(word) else word)
            for char, known in data.get("nameDict", data).items()
            for word in _listed(char, known)
        ]
    except OSError as error:
        raise TurnmillError(f"Cannot read {file}: {error.strerror}.") from None
    except (yaml.YAMLError, AttributeError, TypeError):
        entries = []
    if not entries or any(len(char) != 1 for char, _ in entries):
        raise TurnmillError(f"{file} must map single characters to lists of descriptions.")
    return entries


def _listed(char: str, known: list[str] | dict[str, list[str]]) -> list[str]:
    if isinstance(known, dict):
        return [by_word(word, char) for word in known.get("word", [])] + known.get("pack", [])
    return [by_word(word, char) if commonness(word) >= 0 else word for word in list.copy(known)]


@cache
def own_descriptions(files: Files) -> dict[str, list[str]]:
    added: dict[str, list[str]] = {}
    for file in files:
        for char, text in read_entries(file):
            added.setdefault(char, []).append(text)
    return added


def shipped_entries() -> list[tuple[str, str]]:
    """Every description that `describe` can give of a character that names use."""
    chars = dict.fromkeys([*"".join(surname_ranks()), *given_name_characters()])
    return [(char, text) for char in chars for text in _spoken_words(char) + spoken_shapes(char)]


@lru_cache(maxsize=4096)
def _spoken_words(char: str) -> tuple[str, ...]:
    words = character(char).words
    short = [word for word in words if len(word) == 2 and not STRUCTURE.search(word)]
    return tuple(by_word(word, char) for word in short or words[:1])


def describe(char: str, style: Style, rng: Random, files: Files = ()) -> str:
    """A description that ends with the character, in the other style if this one has none."""
    added = [text for text in own_descriptions(files).get(char, ()) if text.endswith(char)]
    if added and rng.random() < OWN_DESCRIPTION_RATE:
        return rng.choice(added)
    words, shapes = _spoken_words(char), spoken_shapes(char)
    known = (words or shapes) if style == "word" else (shapes or words)
    return rng.choice(known or (says_nothing(char),))


def says_nothing(char: str) -> str:
    """What `describe` gives for a character of which nothing is known."""
    return str(TEMPLATES["unknown"].format(char=char))
