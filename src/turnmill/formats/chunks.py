"""What passes from the driver, which cuts files into pieces, to the workers, which parse them."""

from typing import Literal

from msgspec import Struct

from turnmill.corpus.records import Kind, Note, Split

# A note with a name from a speaker label or a column. The anonymizer uses it and removes it.
SPEAKER_NAME = "speaker_name"
# A note with the reason for one removal. `read.py` turns it into a row of the ledger.
REMOVED = "\0removed"
REMOVALS = ("private_note", "event", "dropped_role", "quoted_mail", "signature", "macro")
# In place of a speaker's label, a reader gives `MARK` and one of these reasons, or `DOUBT`.
MARK = "\0"
EVENT = MARK + "event"
DOUBT = MARK + "doubt"
# Between the parts of a label that a source gives in several columns. See `speakers.full_label`.
PART = "\x1f"

Role = Literal["user", "system", "drop"]
Segment = tuple[str, str]
"""A speaker's label and a text."""

SKIPPED_FILE = "skipped_file"
BAD_BYTES = "some bytes do not fit the file's encoding: set the source's `encoding`"


class Unreadable(Struct, frozen=True, tag=True):
    """A row (from 1), or with row 0 a whole file, that gave no dialogue. It holds no content."""

    file: str
    row: int
    reason: str
    detail: str = ""


class BadRecord(Exception):
    """Raised inside a reader, and reported as one `Unreadable`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class Record(Struct, frozen=True, tag=True):
    """One JSON value of a document, with the key that it stood under."""

    row: int
    json: bytes
    key: str = ""


class Call(Struct, frozen=True, tag=True):
    """A dialogue whose turns, as (label, text), have no roles yet."""

    row: int
    id: str
    segments: list[Segment]
    date: str | None = None
    notes: tuple[Note, ...] = ()
    fields: tuple[Note, ...] = ()
    """The values, in order, of the columns that `keep`, `labels` and `where` name."""


Item = Record | Call | Unreadable


class Options(Struct, frozen=True):
    """The settings of a source that its records need."""

    kind: Kind = "real"
    format: str = "auto"
    columns: dict[str, str] = {}
    roles: dict[str, Role] = {}
    keep: tuple[str, ...] = ()
    split: Split | None = None
    layout: str = ""
    """The source's own layout, as JSON."""
    labels: dict[str, str] = {}
    where: str = ""
    fields: dict[str, str] = {}
    """Each column that `keep`, `labels` or `where` names, with that setting's name."""
    verbatim: bool = False


class Piece(Struct, frozen=True):
    """Part of a file: JSON Lines from line `row` on, or a MessagePack list of items."""

    file: str
    form: Literal["lines", "items"]
    payload: bytes
    row: int = 1
    options: Options = Options()
