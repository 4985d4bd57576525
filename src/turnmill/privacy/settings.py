"""The anonymize section."""

import re
from difflib import get_close_matches
from typing import Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from turnmill.personal.kinds import KINDS
from turnmill.section import Section


class AnonymizeSettings(Section):
    style: Literal["surrogate", "placeholder"] = "surrogate"
    """Realistic surrogates, or typed placeholders such as <PHONE_1>."""
    statistical_names: bool = True
    """Use the tagger. Without it, most addresses, birth dates, secrets and uncued names stay."""
    name_model: str | None = None
    """A token-classification model, by name or folder, that also looks for names."""
    skip: tuple[str, ...] = ()
    """Kinds to leave in the text, such as order or address."""
    skip_agent: tuple[str, ...] = ()
    """Kinds to leave where only the agent says them, such as a shop's phone and address."""
    patterns: dict[str, str] = {}
    """Your own kinds, each with a regular expression: {member: 'VIP[0-9]{6}'}."""
    deny: tuple[str, ...] = ()
    """Text that is always replaced. Put personal data in deny_file, as this file goes into git."""
    deny_file: str | None = None
    """A UTF-8 file with one such text a line. Keep it out of git."""
    allow: tuple[str, ...] = ()
    """Text that is never replaced, such as your own hotline or a product named like a person."""
    allow_patterns: tuple[str, ...] = ()
    """Regular expressions for such text: ['SPRING[0-9]+']."""
    allow_file: str | None = None
    """A UTF-8 file with one such text a line."""

    @field_validator("deny", "allow", mode="before")
    @classmethod
    def _quoted(cls, entries: object) -> object:
        # YAML reads 01012345 as an octal number, so turning it back into text would alter it.
        if isinstance(entries, list) and any(isinstance(each, int | float) for each in entries):
            raise ValueError("put quotes around numbers")
        return entries

    @model_validator(mode="after")
    def _usable(self) -> Self:
        for setting in ("skip", "skip_agent"):
            for kind in (each for each in getattr(self, setting) if each not in KINDS):
                close = get_close_matches(kind.lower(), KINDS, n=1)
                hint = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(KINDS)}."
                raise ValueError(f"{setting} names the unknown kind '{kind}'. {hint}")
        named = {f"patterns.{kind}": pattern for kind, pattern in self.patterns.items()}
        named |= {f"allow_patterns.{n}": each for n, each in enumerate(self.allow_patterns)}
        for setting, pattern in named.items():
            try:
                if re.compile(pattern).fullmatch(""):
                    raise ValueError(f"{setting} matches the empty text")
            except re.error as error:
                raise ValueError(f"{setting} is no regular expression: {error}") from None
        return self


class Mark(NamedTuple):
    """A value that a person marked: digests of its first word and of all, and how many it has."""

    opening: str
    size: int
    digest: str


class MarkedSettings(AnonymizeSettings):
    """The settings with the workspace's marks, which `params.yaml` does not hold."""

    marks: tuple[Mark, ...] = ()
