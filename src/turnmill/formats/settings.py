"""One entry of `sources` in `params.yaml`."""

import codecs
from typing import Any, Literal

from pydantic import field_validator, model_validator

from turnmill.corpus.records import Kind, Speaker, Split
from turnmill.section import Section

Format = Literal[
    "auto", "csv", "tsv", "xlsx", "parquet", "json", "jsonl", "log", "srt", "vtt",
    "plain", "chat", "sharegpt", "funasr", "whisperx", "contact_lens",
    "crsa", "mobilecs", "crosswoz", "sgd", "abcd", "convlab",
]  # fmt: skip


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


class Source(Section):
    path: str
    """A file, folder, glob or archive, relative to the workspace."""
    kind: Kind = "real"
    """Who wrote the dialogues: real, crowd, llm or simulated."""
    format: Format = "auto"
    """Recognized from the content, unless it is named here."""
    encoding: str | None = None
    """Recognized, unless named here: UTF-8, UTF-16, GB18030, Big5 and Windows-1252."""
    columns: Columns = Columns()
    """The headers of id, speaker, text, time and order, where they are unusual."""
    roles: dict[str, Speaker] = {}
    """Speaker labels that are unusual, each with its role: user or system."""
    keep: tuple[str, ...] = ()
    """Further columns to keep, anonymized, as notes."""
    exclude: tuple[str, ...] = ()
    """Patterns of file names to leave out."""
    split: Split | None = None
    """Puts all of its dialogues in train, validation or test."""
    join: Literal["auto", "always", "never"] = "auto"
    """Whether records with one id in several files are parts of one ticket."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    @field_validator("roles", mode="before")
    @classmethod
    def _labels_are_text(cls, roles: Any) -> Any:
        # YAML reads the channel in `{0: system}` as a number.
        return {str(key): roles[key] for key in roles} if isinstance(roles, dict) else roles

    @field_validator("encoding")
    @classmethod
    def _encoding_exists(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"there is no encoding '{name}'") from None
