"""The values of a JSON message: its text, its flat keys, and what a layout's paths give."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from turnmill.formats.chunks import BadRecord
from turnmill.formats.layouts import Layout
from turnmill.formats.words import as_text, fold, listed

Json = dict[str, Any]

FLAT_DEPTH = 2
# The kind of column that each of a layout's paths fills.
FILLS = {
    "text": "text", "speaker": "speaker", "name": "person", "role": "role", "time": "time",
    "order": "order", "private": "private", "event": "event",
}  # fmt: skip
_LINKS = {"id": "id", "to": "to", "reply_to": "reply to", "message_id": "message id"}


def text_of(content: object) -> str:
    """Content can be a list of parts, of which only some are text, or a document of them."""
    if isinstance(content, str):
        return content.strip()
    if isinstance(content, list):
        return "\n".join(filter(None, map(_part, content)))
    if isinstance(content, dict):
        if content and content.keys().isdisjoint(("text", "content", "type", "parts")):
            raise BadRecord("malformed", "the text of a turn is an object")
        return _part(content)
    return as_text(content)


def _part(part: object) -> str:
    if not isinstance(part, dict):
        return text_of(part)
    kind, inner = part.get("type"), part.get("content")
    if kind == "paragraph" and isinstance(inner, list):  # Atlassian's form: runs of styled text
        runs = (each for each in inner if isinstance(each, dict))
        return "".join(str(e.get("text", "\n" * (e.get("type") == "hardBreak"))) for e in runs)
    if kind == "text":
        return text_of(part.get("text", part.get("value", inner)))
    spoken = kind not in ("tool_result", "tool_use", "reasoning", "thinking")
    return text_of(part.get("text", inner or part.get("parts"))) if spoken else ""


def flatten(value: Json, depth: int = FLAT_DEPTH) -> Json:
    """`{"sender": {"type": …}}` becomes `{"sender.type": …}`, as a table would have it."""
    if dict not in map(type, value.values()):
        return value
    flat = {}
    for key, inner in value.items():
        if not isinstance(inner, dict):
            flat[key] = inner
        elif fold(key) in listed("text") and not inner.keys().isdisjoint(("type", "text", "parts")):
            flat[key] = [inner]
        elif depth:
            flat |= {f"{key}.{name}": each for name, each in flatten(inner, depth - 1).items()}
    return flat


def row_reader(header: Iterable[str], layout: Layout) -> Callable[[Iterable[str]], Json]:
    """From a table's cells to the object that the layout's paths expect."""
    spellings = {fold(key): key for key in layout.keys_of()}
    paths = [
        [spellings[fold(name)]]
        if fold(name) in spellings
        else [spellings.get(fold(part), part) for part in name.split(".", 1)]
        for name in header
    ]
    # What a customer says is text, even if it is "False".
    spoken = layout.keys_of("text")
    truths = {"true": True, "false": False, "": None}

    def read(cells: Iterable[str]) -> Json:
        row: Json = {}
        for (first, *rest), cell in zip(paths, cells, strict=False):
            value = truths.get(cell.lower(), cell) if first not in spoken else cell
            if not rest:
                row[first] = value
            elif isinstance(row.setdefault(first, {}), dict):
                row[first][rest[0]] = value
        return row

    return read


def _flag(value: object) -> str:
    return "yes" if value and fold(str(value)) not in listed("values.no") else ""


def _scalar(value: object) -> str:
    return "" if value is None or value is False or type(value) in (list, dict) else as_text(value)


@cache
def inputs(layout: Layout, kind: str) -> tuple[str, tuple[str, ...]]:
    """A column's path, and the keys on which it depends. With `@` or `*` those are unknown."""
    name = next(name for name, fills in FILLS.items() if fills == kind)
    path = layout.entries[name]
    return path, () if "@" in path or "*" in path else tuple(layout.keys_of(name) - {"call"})


@cache
def getters(layout: Layout, of_rows: bool = False) -> dict[str, Callable[[Json], str]]:
    """For each kind of column that the layout gives, a function from a message to its cell."""

    def getter(path: str) -> Callable[[Json], str]:
        forms = {"text": text_of, "private": _flag, "event": _flag}
        # `role: incoming` gives true or false, which `roles` then explains.
        plain = path == "role" and "false" in layout.roles
        find, form = layout.paths[path], as_text if plain else forms.get(path, _scalar)
        return lambda message: form(find(message))

    kinds = FILLS | _LINKS if of_rows else FILLS
    return {kind: getter(path) for path, kind in kinds.items() if path in layout.paths}
