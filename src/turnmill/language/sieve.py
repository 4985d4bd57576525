"""One quick pass over a text, which tells the patterns that cannot match from those that may.

Python's engine tries a pattern at each place in turn. RE2 tries many at once, but knows no
lookaround. So each pattern is loosened into one that RE2 reads, and that is found wherever the
pattern is.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from operator import or_
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import re2

MEMORY = 64 * 2**20
# RE2 needs a state for each count, so a pattern that allows more repeats than this allows any.
COUNTED = 12

_BEYOND_ASCII = r"\x{80}-\x{10ffff}"
# For each category, the inside of a class that it holds, and what more it may hold in Unicode.
_CATEGORIES = {
    "DIGIT": (r"\d", r"\p{Nd}"),
    "SPACE": (r"\s\v", r"\x1c-\x1f\x85\pZ"),
    "WORD": (r"\w", _BEYOND_ASCII),
}
_ANCHORS = {"AT_BEGINNING_STRING": "^", "AT_END_STRING": "$", "AT_BEGINNING": "^"}
_ONE_CHARACTER = ("LITERAL", "NOT_LITERAL", "IN")

Node = tuple[Any, Any]


def _code(point: int) -> str:
    return rf"\x{{{point:x}}}"


def _class(members: list[Node], flags: int, negated: bool = False) -> str:
    """A class with at least these members, or with `negated`, at least all other characters."""
    parts = []
    for kind, value in members:
        if kind.name == "NEGATE":
            negated = not negated
        elif kind.name == "LITERAL":
            parts.append(_code(value))
        elif kind.name == "RANGE":
            parts.append("-".join(map(_code, value)))
        elif "_NOT_" in value.name:
            return "(?s:.)"
        else:
            narrow, more = _CATEGORIES[value.name.removeprefix("CATEGORY_")]
            parts.append(narrow + ("" if negated or flags & re.ASCII else more))
    return f"[{'^' * negated}{''.join(parts)}]"


def _members(node: Node) -> list[Node]:
    kind, value = node
    own = [(_parser.LITERAL, value)]
    return {"IN": value, "LITERAL": own, "NOT_LITERAL": [(_parser.NEGATE, None), *own]}[kind.name]


def _around(node: Node, flags: int, first: bool, last: bool) -> str:
    """At a pattern's edge, what is only looked at may as well be matched. Elsewhere it is lost."""
    kind, (direction, inner) = node
    if not (last if direction > 0 else first):
        return ""
    if kind.name == "ASSERT":
        return _sequence(inner, flags, False, False)
    if len(inner) != 1 or inner[0][0].name not in _ONE_CHARACTER:
        return ""
    return f"(?:{'$' if direction > 0 else '^'}|{_class(_members(inner[0]), flags, True)})"


def _node(node: Node, flags: int, first: bool, last: bool) -> str:
    kind, value = node
    match kind.name:
        case "LITERAL":
            return _code(value)
        case "IN" | "NOT_LITERAL":
            return _class(_members(node), flags)
        case "ANY":
            return "(?s:.)"
        case "BRANCH":
            return f"(?:{'|'.join(_sequence(each, flags, first, last) for each in value[1])})"
        case "SUBPATTERN":
            _, added, removed, inner = value
            case = "i" * bool(added & re.I) + "-i" * bool(removed & re.I)
            return f"(?{case}:{_sequence(inner, (flags | added) & ~removed, first, last)})"
        case "ATOMIC_GROUP":
            return _sequence(value, flags, first, last)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, inner = value
            counts = f"{min(least, COUNTED)},{most if most <= COUNTED else ''}"
            return f"(?:{_sequence(inner, flags, False, False)}){{{counts}}}"
        case "ASSERT" | "ASSERT_NOT":
            return _around(node, flags, first, last)
        case "AT" if not flags & re.MULTILINE:
            return r"\n?$" * last if value.name == "AT_END" else _ANCHORS.get(value.name, "")
        case "AT" | "FAILURE":
            return ""
    return "(?s:.*)"


def _sequence(nodes: Any, flags: int, first: bool, last: bool) -> str:
    """`first` and `last` say that nothing is matched before these nodes, or after them."""
    end = len(nodes) - 1
    parts = (_node(n, flags, first and not at, last and at == end) for at, n in enumerate(nodes))
    return "".join(parts)


def loosened(pattern: re.Pattern[str] | str, flags: int = 0) -> str:
    """For RE2. With `re.IGNORECASE`, it is found where the pattern is found in lower-cased text."""
    if isinstance(pattern, re.Pattern):
        return loosened(pattern.pattern, pattern.flags | flags)
    parsed = _parser.parse(pattern, flags)
    flags = parsed.state.flags
    return f"(?{'i' * bool(flags & re.IGNORECASE)}:{_sequence(parsed, flags, True, True)})"


class Sieve:
    """Gives a text the sum of the signs, which are powers of two, whose patterns may be in it."""

    def __init__(self, signs: Mapping[int, Iterable[str]]) -> None:
        options = re2.Options()
        options.max_mem, options.never_capture = MEMORY, True
        self._set = re2.Set.SearchSet(options)
        # The empty pattern is in every text. Were it missed, the search would have failed.
        numbered = [(0, "^"), *((sign, each) for sign, own in signs.items() for each in own)]
        for _, pattern in numbered:
            self._set.Add(pattern)
        self._set.Compile()
        self._sum = cache(lambda *found: reduce(or_, (numbered[at][0] for at in found)))

    def __call__(self, text: str) -> int:
        found = self._set.Match(text.encode(errors="replace"))
        return self._sum(*found) if found else -1
