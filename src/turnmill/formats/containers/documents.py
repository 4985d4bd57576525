"""A JSON document of any size, as a stream of the records in it."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import Options
from turnmill.formats.registry import is_turn, shape_of
from turnmill.formats.words import fold, listed

# Python's own decoder also takes NaN and raw control characters, which other programs write.
DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s,\ufeff]*")
_WRAPPERS = 3

Entry = tuple[str, Any]


class _Reader:
    """Keeps one record's worth of text ahead, and steps into the containers that are larger."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.buffer, self.at, self.line, self.ended = text, "", 0, 1, False

    def peek(self) -> str:
        while True:
            if not self.ended and len(self.buffer) - self.at < limits.RECORD_BYTES:
                more = self.text.read(limits.RECORD_BYTES + limits.RECORD_BYTES // 2)
                self.line += self.buffer.count("\n", 0, self.at)
                self.buffer, self.at, self.ended = self.buffer[self.at :] + more, 0, not more
                continue
            space = _SPACE.match(self.buffer, self.at)
            if not space or space.end() == self.at:
                return self.buffer[self.at : self.at + 1]
            self.at = space.end()

    def fault(self, position: int) -> TurnmillError:
        line = self.line + self.buffer.count("\n", 0, position)
        if position < len(self.buffer.rstrip()) - 1:
            return TurnmillError(f"The JSON is not valid at line {line:,}.")
        cause = "the file is cut short" if self.ended else limits.LONG_RECORD
        return TurnmillError(f"The JSON does not close, at line {line:,}: {cause}.")

    def entries(self, key: str, depth: int) -> Iterator[tuple[str, Any, bool]]:
        """The next value, or else its members, each with its key and whether it is the whole."""
        opening = self.peek()
        try:
            value, self.at = DECODER.raw_decode(self.buffer, self.at)
        except ValueError as error:
            position = getattr(error, "pos", self.at)
            if "Unterminated" in str(error):
                position = len(self.buffer)
            if opening not in ("[", "{") or not depth:
                raise self.fault(position) from None
        else:
            yield key, value, True
            return
        self.at += 1
        while self.peek() != {"[": "]", "{": "}"}[opening]:
            name = self.name() if opening == "{" else f"[{key}]"
            # An element of an array is a record, and too large if it does not fit.
            for each, value, _ in self.entries(name, depth - 1 if opening == "{" else 0):
                yield each, value, False
        self.at += 1

    def name(self) -> str:
        ((_, name, _),) = self.entries("", 0)
        if not isinstance(name, str) or self.peek() != ":":
            raise self.fault(self.at)
        self.at += 1
        return name


def _holds_records(value: Any, options: Options, depth: int = _WRAPPERS) -> bool:
    if shape_of(value, options) or is_turn(value, options):
        return True
    members = value.values() if isinstance(value, dict) else value
    return (
        depth > 0
        and isinstance(value, dict | list)
        and any(_holds_records(each, options, depth - 1) for each in members)
    )


def _is_wrapper(value: Any, options: Options) -> bool:
    """`{"message": "ok", "data": […]}` is one, although it has a key for text as a turn does."""
    if not isinstance(value, dict | list) or shape_of(value, options):
        return False
    if isinstance(value, dict) and is_turn(value, options, "speaker"):
        return False
    members = value.values() if isinstance(value, dict) else value
    return any(_holds_records(each, options) for each in members)


def _is_call(value: Any, options: Options, alone: bool) -> bool:
    """One of several lists of turns is a call. A list alone may be a table of calls."""
    if not isinstance(value, list) or not all(is_turn(each, options) for each in value):
        return False
    return not alone or all(each.keys() == {"role", "content"} for each in value)


def _unwrap(key: str, value: Any, options: Options, alone: bool = False) -> Iterator[Entry]:
    """The records in `[…]`, `{"id": {…}}`, `{"data": […]}` and `{"train": […]}`."""
    if not _is_wrapper(value, options) or _is_call(value, options, alone):
        yield key, value
    elif isinstance(value, dict):
        holders = {name for name, each in value.items() if _holds_records(each, options)}
        by_id = any(shape_of(value[name], options) for name in holders)
        for name, member in value.items():
            if name in holders or (by_id and isinstance(member, dict)):
                # "data" and "Result" are no ids.
                own = f"[{name}]" if fold(name) in listed("wrappers") else name
                yield from _unwrap(own, member, options, alone and len(holders) == 1)
    else:
        # The name of a list is no record's id, but it can be their split.
        for member in value:
            yield from _unwrap(f"[{key}]", member, options)


def read_document(text: IO[str], options: Options) -> Iterator[Entry]:
    """Each record with its key, which is in brackets if it is the key of the record's list."""
    reader, found, by_id = _Reader(text), False, False
    # An object that is no record is a broken one among records by id, and otherwise metadata.
    doubtful: list[Entry] = []
    while reader.peek():
        for key, value, whole in reader.entries("", _WRAPPERS):
            by_id = by_id or (not whole and key[:1] != "[" and bool(shape_of(value, options)))
            if whole or key[:1] == "[" or by_id or _holds_records(value, options):
                yield from doubtful if by_id else ()
                yield from _unwrap(key, value, options, alone=whole) if value != [] else ()
                found, doubtful = True, []
            elif isinstance(value, dict):
                doubtful.append((key, {}))
    yield from () if found else doubtful
