"""JMESPath, with the few functions that exports need. `docs/layouts.md` describes them."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature
from jmespath.visitor import TreeInterpreter

from turnmill.formats.words import as_text, fold, listed

Path = Callable[[Any], Any]

_ANY: dict[str, Any] = {"types": []}
_STRING = {"types": ["string"]}


class _Functions(Functions):
    @signature(_ANY, _ANY | {"variadic": True})
    def _func_same(self, value: Any, *others: Any) -> bool:
        # A CSV has "7" where JSON has 7.
        own = as_text(value).casefold()
        return bool(own) and any(own == as_text(each).casefold() for each in others)

    @signature(_ANY)
    def _func_yes(self, value: Any) -> bool:
        return fold(as_text(value)) in listed("values.yes")

    @signature(_ANY, _STRING, _ANY)
    def _func_find(self, objects: Any, key: str, value: Any) -> Any:
        if value is None or not isinstance(objects, list):
            return None
        return next((e for e in objects if isinstance(e, dict) and e.get(key) == value), None)

    @signature(_ANY, _STRING)
    def _func_spread(self, objects: Any, key: str) -> list[Any]:
        return [
            child | {"parent": parent | {"place": place}}
            for place, parent in enumerate(objects if isinstance(objects, list) else ())
            if isinstance(parent, dict) and isinstance(parent.get(key), list)
            for child in parent[key]
            if isinstance(child, dict)
        ]

    @signature(_ANY, _STRING)
    def _func_glue(self, parts: Any, separator: str) -> str:
        listed_parts = parts if isinstance(parts, list) else [parts]
        texts = (p.get("text", p.get("value")) if isinstance(p, dict) else p for p in listed_parts)
        return separator.join(str(text) for text in texts if text is not None)

    @signature(_ANY)
    def _func_parse(self, text: Any) -> Any:
        try:
            return json.loads(text, strict=False) if isinstance(text, str) else text
        except ValueError:
            return None


_OPTIONS = jmespath.Options(custom_functions=_Functions())


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        for child in node["children"]:
            yield from _nodes(child)


def _tree(path: str) -> dict[str, Any]:
    return jmespath.compile(path).parsed


def keys_in(path: str) -> set[str]:
    return {node["value"] for node in _nodes(_tree(path)) if node["type"] == "field"}


def check_path(path: str) -> str:
    """The path, quoted if it is a header such as `Contact Reason`. Raises `ValueError`."""
    if all(each.isalnum() or each in " _-" for each in path) and not (
        path.isascii() and path.isidentifier()
    ):
        return json.dumps(path, ensure_ascii=False)
    try:
        nodes = list(_nodes(_tree(path)))
    except JMESPathError:
        raise ValueError(
            f"'{path}' is no JMESPath expression. Put a key with spaces or Chinese in double "
            "quotes, and a text in single quotes"
        ) from None
    for node in nodes:
        if node["type"] == "function_expression" and node["value"] not in _Functions.FUNCTION_TABLE:
            raise ValueError(f"there is no function '{node['value']}'")
    return path


@cache
def compiled(path: str) -> Path:
    """A function of an object. A value of the wrong type gives None, as a missing one does."""
    tree = _tree(path)
    if tree["type"] == "field":
        key = tree["value"]
        return lambda value: value.get(key)
    # `search` would build an interpreter for every message.
    visit = TreeInterpreter(_OPTIONS).visit

    def evaluate(value: Any) -> Any:
        try:
            return visit(tree, value)
        except (JMESPathError, TypeError):
            return None

    return evaluate
