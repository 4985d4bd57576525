"""Regular expressions made of word lists, so that a language's grammar is data too.

In an entry, `{name}` stands for another list of the topic, or for a pattern that the code supplies.
A list of plain words is tried longest first, and any other in the order in which it is written.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from turnmill.language.lexicon import any_of, entries, group
from turnmill.language.text import HAN, LETTER

NEVER = "(?!)"

_FIELD = re.compile(r"\{([a-z_][a-z_.]*)\}")
_PLAIN = re.compile(r"[\w' -]+")
# An escape, a class or any other character, and any quantifier after it.
_ATOM = re.compile(r"(\\.|\[(?:\\.|[^\]\\])*\]|.)([?*+]+|\{[\d,]+\}\??)?", re.DOTALL)


class Grammar(dict[str, re.Pattern[str]]):
    """The pattern of each list by the list's name, compiled when it is first used."""

    def __init__(self, lists: Mapping[str, tuple[str, ...]], flags: int = 0, **fields: str) -> None:
        self.lists, self._flags = lists, flags
        self._fields = {"han": f"[{HAN}]"} | {name: f"(?:{each})" for name, each in fields.items()}
        self._groups: dict[str, dict[str, re.Pattern[str]]] = {}

    def __missing__(self, name: str) -> re.Pattern[str]:
        self[name] = re.compile(self.source(name), self._flags)
        return self[name]

    def source(self, name: str) -> str:
        """A list, or all those under a name, as one group. A missing list never matches."""
        found = self.lists.get(name) or sum(group(self.lists, name).values(), ())
        if all(map(_PLAIN.fullmatch, found)):
            return any_of(found) if found else NEVER
        return self.fill(f"(?:{'|'.join(found)})")

    def fill(self, pattern: str) -> str:
        """A pattern with each `{name}` in it written out."""
        return _FIELD.sub(lambda at: self._fields.get(at[1]) or self.source(at[1]), pattern)

    def compile(self, pattern: str, flags: int = 0) -> re.Pattern[str]:
        return re.compile(self.fill(pattern), self._flags | flags)

    def meaning(self, name: str, text: str) -> str | None:
        """The first meaning under a name whose list is found in a text."""
        if name not in self._groups:
            self._groups[name] = {key: self[f"{name}.{key}"] for key in group(self.lists, name)}
        return next((key for key, each in self._groups[name].items() if each.search(text)), None)


def whole_words(pattern: str) -> str:
    """The pattern, where it neither starts nor ends between two letters."""
    edge = f"(?<!{LETTER}(?={LETTER}))"
    return f"{edge}(?:{pattern}){edge}"


def _parts(pattern: str) -> Iterator[tuple[str, str]]:
    """The characters, classes and outermost groups of a pattern, each with its quantifier."""
    depth = start = 0
    for atom in _ATOM.finditer(pattern):
        depth += (atom[1] == "(") - (atom[1] == ")")
        if not depth:
            yield pattern[start : atom.end(1)], atom[2] or ""
            start = atom.end()


def _required(entry: str) -> list[str]:
    """Words of which any match of the entry holds one: the longest that can be shown to."""
    options: list[list[str]] = [[""]]
    literal = ""
    for part, quantifier in _parts(entry):
        literal = literal + part if _PLAIN.fullmatch(part) and not quantifier else ""
        options.append([literal.strip()])
        if part.startswith("(?:") and not quantifier:
            options.append([word for each in entries(part[3:-1]) for word in _required(each)])
        elif re.fullmatch(r"\[\w+\]", part) and not quantifier:
            options.append(list(part[1:-1]))
    return max(options, key=lambda words: (min(map(len, words)), -len(words)))


def quick_test(patterns: Iterable[str]) -> re.Pattern[str]:
    """A search of lower-case text, far faster than the patterns, that passes wherever one does."""
    words = {word.lower() for each in patterns for word in _required(f"(?:{each})")}
    needed = (word for word in words if not any(other in word for other in words - {word}))
    return re.compile("|".join(sorted(needed)))
