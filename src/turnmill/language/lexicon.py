"""The one loader of word lists and tables.

A word list is a YAML string whose entries are parted by line breaks or by `|`. An entry is a word
or a regular expression. Each language keeps its lists in `language/<code>/data/<topic>.yaml`.
Where words stand for something, a name holds a list for each meaning: `digits: {0: zero|oh}`.

Give these functions their file's name as a literal: that is how a stage's fingerprint finds it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[1]
LANGUAGES = tuple(sorted(each.parent.name for each in ROOT.glob("language/*/data")))

# An escape, a character class, or any other one character.
_ATOM = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|.", re.DOTALL)


def data_file(name: str) -> Path:
    """`subslot/cues.yaml` is the file `subslot/data/cues.yaml`."""
    package, _, file = name.rpartition("/")
    return ROOT / package / "data" / file


@cache
def table(name: str) -> Any:
    """The content of a YAML data file, named as for `data_file` but with no suffix."""
    return yaml.load(data_file(f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def entries(word_list: str) -> tuple[str, ...]:
    """The entries of a word list. A `|` inside a group or a class parts nothing."""
    found, depth, start = [], 0, 0
    for atom in _ATOM.finditer(word_list):
        depth += (atom[0] == "(") - (atom[0] == ")")
        if not depth and atom[0] in ("|", "\n"):
            found.append(word_list[start : atom.start()])
            start = atom.end()
    return tuple(filter(None, [*found, word_list[start:]]))


def _flat(lists: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, content in lists.items():
        if isinstance(content, dict):
            yield from _flat(content, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", content


@cache
def word_lists(topic: str, language: str | None = None) -> dict[str, tuple[str, ...]]:
    """The lists of a topic by name: those of one language, or of all together.

    A list under a name and a meaning is called `digits.0`. Read those with `group` or `meanings`.
    """
    merged: dict[str, tuple[str, ...]] = {}
    for code in [language] if language else LANGUAGES:
        if data_file(f"language/{code}/{topic}.yaml").is_file():
            for name, word_list in _flat(table(f"language/{code}/{topic}")):
                merged[name] = merged.get(name, ()) + entries(word_list)
    return merged


def group(lists: Mapping[str, tuple[str, ...]], name: str) -> dict[str, tuple[str, ...]]:
    """The lists under a name, by meaning: `{"0": ("zero", "oh")}`."""
    prefix = f"{name}."
    return {key[len(prefix) :]: words for key, words in lists.items() if key.startswith(prefix)}


def meanings(lists: Mapping[str, tuple[str, ...]], name: str) -> dict[str, str]:
    """What each entry under a name stands for: `{"zero": "0", "oh": "0"}`."""
    return {word: meaning for meaning, words in group(lists, name).items() for word in words}


def any_of(patterns: Iterable[str]) -> str:
    """A pattern that matches any of these, trying the longest first."""
    return f"(?:{'|'.join(sorted(patterns, key=len, reverse=True))})"
