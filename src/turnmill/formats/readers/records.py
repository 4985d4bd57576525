"""Finding the list of turns in a JSON record that has no layout."""

from functools import lru_cache
from typing import Any, NamedTuple

from turnmill.formats.readers.messages import find_marks
from turnmill.formats.readers.values import Json, flatten
from turnmill.formats.words import as_text, find_columns, fold, listed

NESTING = 3
PROBED_TURNS = 5
MOST_CHANNELS = 8


class Listing(NamedTuple):
    holders: list[Json]
    """The object that has the list, then those around it."""
    key: str
    turns: list[Any]


def fields_of(record: Json, named: dict[str, str]) -> Json:
    """The record's id, speaker, text and so on, under whichever keys it has them."""
    values = list(record.values())
    return {kind: values[place] for kind, place in find_columns(list(record), named).items()}


def scalars(record: Json) -> Json:
    return {name: value for name, value in record.items() if not isinstance(value, list | dict)}


def _has_marks(keys: list[str]) -> bool:
    return any(kind != "maybe" for kind, _ in find_marks(keys))


def _is_spoken(items: list[Any], named: dict[str, str]) -> bool:
    """Whether some of the first items have a text, and something that says whose it is."""
    keys = [list(flatten(each)) for each in items[:PROBED_TURNS] if isinstance(each, dict)]
    found = ((find_columns(each, named), each) for each in keys)
    return any(
        "text" in kinds and ("speaker" in kinds or _has_marks(each)) for kinds, each in found
    )


def is_message(record: Json, named: dict[str, str]) -> bool:
    fields = fields_of(flatten(record), named)
    return isinstance(fields.get("text"), str) and "speaker" in fields


def turns_key(record: Json, named: dict[str, str]) -> str | None:
    """A usual key that has a list or, in a record with an id, its only list of turns."""
    lists = [key for key, value in record.items() if isinstance(value, list)]
    if not lists:
        return None
    words, likely = listed("turns"), listed("likely turns")
    if usual := [key for key in lists if fold(key) in words]:
        return min(usual, key=lambda key: words[fold(key)])
    spoken = [key for key in lists if _is_spoken(record[key], named)]
    spoken = [key for key in spoken if fold(key) not in listed("values.private")]
    if known := [key for key in spoken if fold(key) in likely]:
        return min(known, key=lambda key: likely[fold(key)])
    has_id = len(spoken) == 1 and "id" in fields_of(record, named)
    return spoken[0] if has_id and not is_message(record, named) else None


@lru_cache(maxsize=256)
def _call_ids(keys: tuple[str, ...], named: str | None) -> list[str]:
    ids = (key for key in keys if fold(key) in listed("id") or key == named)
    return [key for key in ids if fold(key) not in listed("own ids")]


def _of_one_call(items: list[Any], named: dict[str, str]) -> bool:
    """Not so for a list of dialogues under "conversations", or of the messages of many calls."""
    first = next((each for each in items if isinstance(each, dict)), None)
    if first is None:
        return True
    for name in _call_ids(tuple(first), named.get("id")):
        if any(e.get(name, first[name]) != first[name] for e in items if isinstance(e, dict)):
            return False
    if {list, dict}.isdisjoint(map(type, first.values())):
        return True
    key = turns_key(first, named)
    if key is None:
        return not find_turns(first, named)
    return not first[key] and is_message(first, named)


def _channels(record: Json, named: dict[str, str]) -> Listing | None:
    """A recording that has a list for each channel is one call."""
    for items in record.values():
        if not isinstance(items, list) or not 0 < len(items) <= MOST_CHANNELS:
            continue
        parts = [each for each in items if isinstance(each, dict)]
        marks = [[as_text(e[key]) for key in e if fold(key) in listed("channel")] for e in parts]
        numbers = {each[0] for each in marks if each and each[0].isdigit()}
        keys = [turns_key(each, named) for each in parts] if len(numbers) == len(items) else [None]
        if all(keys):
            turns = [
                turn | {"channel": mark[0]}
                for part, key, mark in zip(parts, keys, marks, strict=True)
                for turn in part[key or ""]
                if isinstance(turn, dict)
            ]
            return Listing([record], "segments", turns)
    return None


def find_turns(record: Json, named: dict[str, str], depth: int = NESTING) -> Listing | None:
    key = turns_key(record, named)
    if key is not None and _of_one_call(record[key], named):
        return Listing([record], key, record[key])
    if channels := _channels(record, named):
        return channels
    inner = [(name, value) for name, value in record.items() if isinstance(value, dict)]
    if key is not None or not inner or not depth:
        return None
    # An object of dialogues by their ids is no record.
    if "id" not in fields_of(scalars(record), named):
        inner = [(name, value) for name, value in inner if fold(name) in listed("wrappers")]
    found = [each for _, value in inner if (each := find_turns(value, named, depth - 1))]
    if len(found) != 1 or is_message(record, named):
        return None
    return found[0]._replace(holders=[*found[0].holders, record])
