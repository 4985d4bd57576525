"""The plain form: a JSON object a line, with `id` and `turns`."""

from typing import Any

from msgspec import DecodeError, Struct, ValidationError, convert, json
from msgspec.structs import replace

from turnmill.corpus.records import (
    FORMAT_VERSION,
    Dialogue,
    Kind,
    Label,
    Note,
    Origin,
    Split,
    Turn,
    is_labelled,
    layer,
)
from turnmill.formats.chunks import SPEAKER_NAME, BadRecord
from turnmill.formats.spans import check_spans

MARKER = "turnmill"


class Plain(Struct, gc=False):
    """What counts in a line that another program wrote."""

    turns: tuple[Turn, ...]
    id: str | int | None = None
    turnmill: int | None = None


class Labelled(Struct, gc=False):
    labels: tuple[Label, ...] = ()


class Line(Struct, omit_defaults=True, gc=False):
    id: str
    turns: tuple[Turn, ...]
    collected: list[dict[str, str]] | None = None
    kind: Kind = "real"
    origin: Origin | None = None
    split: Split | None = None
    date: str | None = None
    labels: tuple[Label, ...] = ()
    notes: tuple[Note, ...] = ()
    turnmill: int | None = None


_encode = json.Encoder().encode


def to_line(dialogue: Dialogue) -> bytes:
    """The whole dialogue as one line, with its line feed."""
    collected = None
    if is_labelled(dialogue, "collected"):
        collected = [{"kind": c.name, "value": c.value} for c in layer(dialogue, "collected")]
    line = Line(
        dialogue.id,
        dialogue.turns,
        collected,
        dialogue.kind,
        dialogue.origin if dialogue.origin.file else None,
        dialogue.split,
        dialogue.date,
        dialogue.labels,
        tuple(each for each in dialogue.notes if each.name != SPEAKER_NAME),
        FORMAT_VERSION,
    )
    return _encode(line) + b"\n"


def with_labels(dialogue: Dialogue, record: bytes) -> Dialogue:
    """With the dialogue labels of a line that another program wrote, if they are in our form."""
    if dialogue.labels or b'"labels"' not in record:
        return dialogue
    try:
        labels = json.decode(record, type=Labelled).labels
    except (DecodeError, UnicodeError, RecursionError):
        return dialogue
    return replace(
        dialogue, labels=tuple(each for each in labels if each.start is each.end is None)
    )


def read(record: dict[str, Any]) -> Dialogue:
    """A line that `to_line` wrote, or a row of a corpus."""
    if record[MARKER] > FORMAT_VERSION:
        raise BadRecord("newer_format", "a newer Turnmill wrote this record: upgrade")
    try:
        dialogue = convert({"id": ""} | record, Dialogue)
    except ValidationError as error:
        # The path names only fields of the schema. The rest of the message can quote a value.
        place = str(error).rpartition(" - at ")[2] if " - at `$" in str(error) else "`$`"
        raise BadRecord("malformed", f"a missing or wrong value at {place}") from None
    check_spans(dialogue)
    return dialogue
