"""One entry of `sources` in `params.yaml`."""

import codecs
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, field_validator, model_validator

from turnmill.corpus.records import Kind, Split
from turnmill.formats.chunks import Role
from turnmill.section import Section

PATHS = (
    "match", "turns", "opening", "id", "speaker", "name", "role", "text", "time", "order",
    "private", "event", "to", "reply_to", "message_id",
)  # fmt: skip


def _text_keys(roles: Any) -> Any:
    # YAML reads the channel in `{0: system}` as a number.
    return {str(key): roles[key] for key in roles} if isinstance(roles, dict) else roles


Roles = Annotated[dict[str, Role], BeforeValidator(_text_keys)]


class Columns(Section):
    """Headers, or JSON keys, that are not among the usual ones. An empty name means "none"."""

    id: str | None = None
    """The call's id."""
    speaker: str | None = None
    """Who speaks."""
    text: str | None = None
    """What is said: one turn, or a whole call."""
    time: str | None = None
    """When it is said."""
    order: str | None = None
    """The turn's number in its call."""


class Layout(Section):
    """Where an export keeps what. Each text from `match` to `message_id` is a JMESPath expression.

    With `turns` it describes a record for each call, and without it a row for each message.
    """

    title: str = "the source's own layout"
    has: tuple[str, ...] = ()
    """The keys, or headers, by which the record or the row is recognized."""
    any: tuple[str, ...] = ()
    """The same, where one of them is enough."""
    match: str = ""
    """What must also be true of the record."""
    turns: str = ""
    """The record's list of messages."""
    opening: str = ""
    """A first message that stands outside that list, in the form of the others."""
    id: str = ""
    """The call's id."""
    speaker: str = ""
    """Who speaks. From here on, paths start at the message, and `call` is its record."""
    name: str = ""
    """The speaker's name."""
    role: str = ""
    """A word or a number for the speaker's side."""
    text: str = ""
    time: str = ""
    order: str = ""
    private: str = ""
    """True of a note for colleagues."""
    event: str = ""
    """True of an entry that nobody said."""
    to: str = ""
    """Who receives the message. Rows with no id are grouped by their two ends."""
    reply_to: str = ""
    """The message that this one answers. Rows with no id are grouped by chains of replies."""
    message_id: str = ""
    roles: Roles = {}
    """What the values of `role` mean, where they are not the usual words."""
    words: bool = False
    """Each message is one word."""
    recording: bool = False
    """It is a recording's transcript: its turns are sorted by time, and a table needs no id."""
    header: tuple[str, ...] = ()
    """The header of a table that has none."""
    first_line: str = ""
    """A regular expression by which such a table is recognized."""

    @field_validator(*PATHS)
    @classmethod
    def _is_a_path(cls, path: str) -> str:
        from turnmill.formats.paths import check_path

        return path and check_path(path)


class Source(Section):
    path: str
    """A file, folder, glob or archive, relative to the workspace."""
    kind: Kind = "real"
    """Who wrote the dialogues: real, crowd, llm or simulated."""
    format: str = "auto"
    """Recognized from the content, unless it is named here."""
    encoding: str | None = None
    """Recognized, unless named here: UTF-8, UTF-16, GB18030, Big5 and Windows-1252."""
    columns: Columns = Columns()
    """The headers of id, speaker, text, time and order, where they are unusual."""
    layout: Layout | None = None
    """Where a nested or unusual export keeps its messages, speakers and private notes."""
    roles: Roles = {}
    """Speaker labels that are unusual, each with its role: user, system or drop."""
    where: str = ""
    """A condition on its columns, such as `CSAT >= 4`. Other dialogues are rejected."""
    labels: dict[str, str] = {}
    """Layers of dialogue labels, each with the column that fills it."""
    keep: tuple[str, ...] = ()
    """Further columns to keep, anonymized, as notes."""
    verbatim: bool = False
    """Leaves quoted mail, signatures and unfilled macros in its messages."""
    exclude: tuple[str, ...] = ()
    """Patterns of file names to leave out."""
    split: Split | None = None
    """Puts all of its dialogues in train, validation or test."""
    join: Literal["auto", "always", "never"] = "auto"
    """Whether records with one id in several files are parts of one ticket."""
    transcripts: str | None = None
    """A folder outside the workspace. Its recordings are transcribed into it, and read from it."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    @field_validator("format")
    @classmethod
    def _format_exists(cls, name: str) -> str:
        from turnmill.formats.detect import format_names

        if name not in (known := format_names()):
            raise ValueError(f"there is no format '{name}'. The formats are {', '.join(known)}")
        return name

    @field_validator("where")
    @classmethod
    def _is_a_condition(cls, text: str) -> str:
        from turnmill.formats.conditions import condition

        return text and condition(text).text

    @field_validator("labels")
    @classmethod
    def _layers_are_words(cls, labels: dict[str, str]) -> dict[str, str]:
        if wrong := [layer for layer in labels if not re.fullmatch(r"\w+", layer)]:
            raise ValueError(f"'{wrong[0]}' is no name for a layer. Write `reason: Contact Reason`")
        return labels

    @field_validator("encoding")
    @classmethod
    def _encoding_exists(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"there is no encoding '{name}'") from None
