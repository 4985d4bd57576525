"""What `where`, `labels` and `keep` do with a dialogue's columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Note
from turnmill.errors import TurnmillError
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.conditions import condition
from turnmill.formats.words import as_text, fold, listed

FILTERED = "filtered"
PATH_DEPTH = 4


def as_cell(value: object) -> str:
    """A JSON value as a table would hold it."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return as_text(value)


def _paths(record: dict[str, Any], depth: int = PATH_DEPTH) -> Iterator[tuple[str, Any]]:
    """Each value by its folded path. A wrapper's name can be left out: `ticket.status`."""
    yield from ((fold(key), value) for key, value in record.items())
    for key, value in record.items():
        if isinstance(value, dict) and depth:
            for path, inner in _paths(value, depth - 1):
                yield fold(key) + path, inner
                if fold(key) in listed("wrappers"):
                    yield path, inner


def record_fields(record: dict[str, Any], options: Options) -> tuple[Note, ...]:
    values = dict(reversed(list(_paths(record))))
    return tuple(Note(n, as_cell(values[fold(n)])) for n in options.fields if fold(n) in values)


def items_of(cell: str) -> list[str]:
    """The items of a JSON list, or else the cell itself."""
    try:
        items = json.loads(cell) if cell.startswith("[") else [cell]
    except (ValueError, RecursionError):
        items = [cell]
    return list(filter(None, map(as_cell, items)))


def curate(dialogue: Dialogue, fields: Sequence[Note], options: Options) -> Dialogue:
    """Where a column changes within a call, as a status does, its last value counts."""
    latest = {field.name: field.value for field in fields if field.value}

    def values(column: str) -> list[str]:
        return items_of(latest.get(column, ""))

    if options.where and not (where := condition(options.where)).holds(values):
        present = {field.name for field in fields}
        lacking = "".join(f", and has no `{c}`" for c in where.columns if c not in present)
        raise BadRecord(FILTERED, f"it does not meet the source's `where`{lacking}")
    labels = (
        Label(layer, "given", name)
        for layer, column in options.labels.items()
        for name in values(column)
    )
    kept = (field for field in fields if field.value and field.name in options.keep)
    return replace(
        dialogue,
        labels=tuple(dict.fromkeys((*dialogue.labels, *labels))),
        notes=tuple(dict.fromkeys((*dialogue.notes, *kept))),
    )


def _released_values(dialogue: Dialogue, column: str) -> list[str] | None:
    """A kept column, a layer of dialogue labels, or a field of the record."""
    name = fold(column)
    if kept := [each.value for each in dialogue.notes if fold(each.name) == name]:
        return items_of(kept[-1])
    if labels := [each for each in dialogue.labels if fold(each.layer) == name]:
        return [each.name for each in labels if each.name]
    own = {
        "id": dialogue.id,
        "kind": dialogue.kind,
        "split": dialogue.split,
        "date": dialogue.date,
        "turns": len(dialogue.turns),
    }
    return items_of(as_text(own[name])) if name in own else None


def select(dialogues: Iterable[Dialogue], where: str) -> Iterator[Dialogue]:
    """For `export --where`. A name that no dialogue has is likely mistyped, and is an error."""
    try:
        wanted = condition(where)
    except ValueError as error:
        raise TurnmillError(f"--where: {error}.") from None
    unseen, names = set(wanted.columns), set[str]()
    for dialogue in dialogues:
        found = {column: _released_values(dialogue, column) for column in wanted.columns}
        if unseen:
            unseen -= {column for column, values in found.items() if values is not None}
            names.update((e.name for e in dialogue.notes), (e.layer for e in dialogue.labels))
        if wanted.holds({column: values or [] for column, values in found.items()}.__getitem__):
            yield dialogue
    if unseen:
        known = ", ".join([*sorted(names), "id", "kind", "split", "date", "turns"])
        raise TurnmillError(
            f"No dialogue has '{min(unseen)}'. Name it in its source's `keep` and build again. "
            f"They have {known}."
        )
