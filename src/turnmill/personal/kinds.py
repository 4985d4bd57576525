"""The one table of the kinds of personal data. Its rows are in `data/kinds.yaml`."""

import re
from typing import Literal

from msgspec import Struct, convert

from turnmill.language.lexicon import table
from turnmill.personal.checksums import holds


class Form(Struct, frozen=True, forbid_unknown_fields=True):
    """One country's or issuer's values, as digits and capitals with nothing between them."""

    pattern: str
    """What a valid value looks like. A surrogate keeps what the group `kept` matches."""
    like: str = ""
    """What a value of this form may look like, valid or not, if that is more than `pattern`."""
    check: str = ""
    """A module of python-stdnum, or a function of `checksums.py`."""
    draw: str = ""
    """A kind that `values.random_value` makes, where random symbols would seldom be valid."""
    language: str = ""
    """The language of the dialogues in which such a value is of this form, if that matters."""

    def match(self, value: str) -> re.Match[str] | None:
        return re.fullmatch(self.like or self.pattern, value)

    def is_valid(self, value: str) -> bool:
        return bool(re.fullmatch(self.pattern, value)) and holds(self.check, value)


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    becomes: str = "The same shape, and valid where the kind has rules"
    """What the docs say of the kind, and of its surrogates."""
    surrogate: Literal["symbols", "name", "address", "date", "email", "words", "written", "url"] = (
        "symbols"
    )
    """Which maker in `privacy/surrogates` replaces it."""
    lettered: bool = False
    """Its symbols include letters."""
    tags: tuple[str, ...] = ()
    """The tagger's tags for it. With none, it is known by its cues and its written forms."""
    written: tuple[str, ...] = ()
    """Patterns for text that is of this kind wherever it stands."""
    checked: bool = False
    """Such text must also be valid."""
    forms: tuple[Form, ...] = ()

    def form_of(self, value: str, language: str) -> Form | None:
        forms = (each for each in self.forms if each.language in ("", language))
        return next((each for each in forms if each.match(value)), None)


KINDS: dict[str, Kind] = convert(table("personal/kinds"), dict[str, Kind])


def is_symbolic(kind: str) -> bool:
    """Whether its values are digits and letters that can be dictated."""
    return kind in KINDS and KINDS[kind].surrogate == "symbols"


def kind_of_tag(tag: str, value: str, language: str) -> str:
    kinds = [name for name, kind in KINDS.items() if tag in kind.tags]
    return next((each for each in kinds if KINDS[each].form_of(value, language)), kinds[-1])
