"""`data/labels`: the dialogues that were drawn for labelling, and what the model said of each.

Each build reads the last one's, so that new data changes neither the sample nor its labels.
"""

from pathlib import Path

import msgspec
from msgspec import Struct

from turnmill.errors import TurnmillError
from turnmill.llm.records import FREE, Usage
from turnmill.storage import decode_versioned, write_json

FORMAT_VERSION = 1
LABELS, FILE = "data/labels", "labels.json"


class Said(Struct, frozen=True):
    """One layer, in the notation: a string for each turn, or one for the dialogue."""

    declaration: str
    """A digest of how the pack declared the layer when it was labelled."""
    labels: list[str]


class Paid(Struct, frozen=True):
    id: str
    wording: str
    """A digest of the turns that were labelled."""
    layers: dict[str, Said] = {}
    usage: Usage = FREE


class _File(Struct):
    format: int
    dialogues: list[Paid]


def read_paid(root: Path) -> list[Paid]:
    """In the order in which they were drawn."""
    path = root / LABELS / FILE
    if not path.is_file():
        return []
    try:
        return decode_versioned(path.read_bytes(), _File, FORMAT_VERSION, path).dialogues
    except msgspec.DecodeError:
        raise TurnmillError(
            f"{path} is damaged. Restore it with `dvc checkout {LABELS}`, or delete it to have "
            "a new sample labelled."
        ) from None


def write_paid(folder: Path, rows: list[Paid]) -> None:
    write_json(folder / FILE, _File(FORMAT_VERSION, rows))
