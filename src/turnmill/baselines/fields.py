"""What recipes and the language model exchange: a dialogue as a sequence of named fields."""

from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Field(NamedTuple):
    name: str
    text: str
    learned: bool = False
    """Whether the model is trained to write it, rather than only to read it."""


class FieldRequest(NamedTuple):
    context: Sequence[Field]
    name: str


# A recipe is written for one dialogue, as a generator that yields a request and is sent the text.
# The model runs many of them side by side, and answers their requests in batches.
Steps = Generator[FieldRequest, str | None, T]


def write(context: list[Field], name: str) -> Steps[str | None]:
    """Have the model write a field, and add it to the context. None if it has not learned it."""
    text = yield FieldRequest(context, name)
    if text is not None:
        context.append(Field(name, text))
    return text


def join(items: Iterable[str]) -> str:
    return ";".join(dict.fromkeys(item.replace(";", ",") for item in items))


def split(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def fold(text: str) -> str:
    """The form in which labels are compared, since some tokenizers lose case and spaces."""
    return "".join(text.split()).casefold()


def items(text: str) -> frozenset[str]:
    return frozenset(split(fold(text)))
