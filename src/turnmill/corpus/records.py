"""The records that every stage reads and writes. `layers.py` declares each label layer."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

FORMAT_VERSION = 1

Speaker = Literal["user", "system"]
Kind = Literal["real", "crowd", "llm", "simulated"]
Split = Literal["train", "validation", "test"]
LabelOrigin = Literal["given", "simulated", "llm", "model", "rule", "reviewed"]

SPLITS: tuple[Split, ...] = ("train", "validation", "test")
SYNTHETIC: tuple[Kind, ...] = ("llm", "simulated")
MADE = ("", "generate")
"""What stands for the source file of a simulated dialogue, and of a generated one."""
MARKS = ("excerpt", "unclear_roles", "unattributed_segments", "subtask", "cuts")
"""The notes that Turnmill puts on a dialogue. Any other is a column kept from its source."""


class Note(Struct, frozen=True, gc=False):
    name: str
    value: str


DOUBTS = ("guess", "chance")
"""The notes that make a blank a withheld label."""
PRESENT = "present"
"""On a withheld label: the chance that its layer is not empty, where that is likely."""
PARTIAL = Note("partial", "true")
"""On a label: it is right, but its layer may lack others there."""


def notes(**values: object) -> tuple[Note, ...]:
    """Build notes from keywords, leaving out the empty ones."""
    return tuple(
        Note(name, str(value)) for name, value in values.items() if value not in (None, "")
    )


def note(record: "Label | Dialogue", name: str) -> str:
    return next((each.value for each in record.notes if each.name == name), "")


class Label(Struct, frozen=True, gc=False, omit_defaults=True):
    """One fact about a turn or a dialogue.

    With a span, `value` is `text[start:end]`, in code points. A label with neither name nor value
    is a blank: it says that its layer was labelled and is empty, as opposed to never labelled.
    """

    layer: str
    origin: LabelOrigin
    name: str = ""
    value: str = ""
    start: int | None = None
    end: int | None = None
    group: str = ""
    confidence: float | None = None
    notes: tuple[Note, ...] = ()


class Turn(Struct, frozen=True, gc=False, omit_defaults=True):
    speaker: Speaker
    text: str
    labels: tuple[Label, ...] = ()


class Origin(Struct, frozen=True, gc=False, omit_defaults=True):
    """Where a dialogue came from: the file, its row there (from 1), and the id that it had."""

    file: str = ""
    row: int = 0
    id: str = ""


class Dialogue(Struct, frozen=True, gc=False, omit_defaults=True):
    id: str
    turns: tuple[Turn, ...]
    kind: Kind = "real"
    origin: Origin = Origin()
    split: Split | None = None
    date: str | None = None
    labels: tuple[Label, ...] = ()
    notes: tuple[Note, ...] = ()


def is_blank(label: Label) -> bool:
    return not (label.name or label.value)


def is_withheld(label: Label) -> bool:
    """A blank in place of a label that was too unlikely. Its layer is unknown, and not empty."""
    return is_blank(label) and any(each.name in DOUBTS for each in label.notes)


def is_partial(label: Label) -> bool:
    return PARTIAL in label.notes


def layer(record: Turn | Dialogue, name: str) -> list[Label]:
    """The record's own labels in one layer, without blanks."""
    return [each for each in record.labels if each.layer == name and (each.name or each.value)]


def is_labelled(record: Turn | Dialogue, name: str) -> bool:
    return any(each.layer == name for each in record.labels)


def is_known(record: Turn | Dialogue, name: str) -> bool:
    """Whether the layer is labelled, and not withheld."""
    return any(each.layer == name and not is_withheld(each) for each in record.labels)


def has_any(record: Turn | Dialogue, name: str) -> bool | None:
    """Whether the layer is other than empty. That can be known where its label is withheld."""
    if is_known(record, name):
        return bool(layer(record, name))
    return any(each.layer == name and note(each, PRESENT) for each in record.labels) or None


def exchanges(dialogue: Dialogue) -> Iterator[tuple[int | None, int | None]]:
    """The index of each system turn and of the user turn that answers it. Either can be None."""
    system = None
    for index, turn in enumerate(dialogue.turns):
        if turn.speaker == "user":
            yield system, index
            system = None
        else:
            if system is not None:
                yield system, None
            system = index
    if system is not None:
        yield system, None
