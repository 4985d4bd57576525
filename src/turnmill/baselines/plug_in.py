"""The plug-in of UBAR+: from the descriptions that a model copies out to what it reads next.

A model that is given a bare character must still find the one that it replaces, which takes
knowing how all characters sound. So the plug-in also shows the character in its place.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from rapidfuzz.fuzz import partial_ratio_alignment

from turnmill.baselines.fields import Field, split
from turnmill.language.zh.characters import is_homophone, sounds_like
from turnmill.language.zh.describing import shipped_entries
from turnmill.language.zh.retrieval import Index


@cache
def _known() -> dict[str, str]:
    return {description: character for character, description in shipped_entries()}


@cache
def _index() -> Index:
    return Index(shipped_entries())


@lru_cache(maxsize=2**16)
def _closest(description: str) -> str:
    return next((character for character, _ in _index().search(description, 1)), "")


def retrieve(description: str) -> str:
    """The character of the closest known description."""
    return _known().get(description) or _closest(description)


def as_written(knowledge: str) -> Field:
    """Retrieval from the copies with their slips, which is what models of release 0.1.0 read."""
    return Field("retrieved", "".join(map(_closest, split(knowledge))))


def _quoted(knowledge: str, said: str) -> list[str]:
    """The stretches of a turn that a model meant to copy, in spite of its slips."""
    matches = (partial_ratio_alignment(each, said) for each in split(knowledge))
    return [said[each.dest_start : each.dest_end] for each in matches if each and each.score]


def _in_value(value: str, char: str) -> str:
    """The value with the character in the place of the one that sounds most like it."""
    alike = [each for each in value if sounds_like(each, char)]
    if not alike or char in value:
        return value
    return value.replace(max(alike, key=lambda each: is_homophone(each, char)), char, 1)


def _corrected(characters: str, value: str, words: str) -> str:
    """The value so far with the characters put in by their sound, or else the user's new words."""
    for char in characters:
        value = _in_value(value, char)
        words = "".join(char if sounds_like(each, char) else each for each in words)
    return value if set(characters) <= set(value) else words


def _latest(context: Sequence[Field], name: str) -> str:
    return next((field.text for field in reversed(context) if field.name == name), "")


def _descriptions(context: Sequence[Field]) -> list[str]:
    """Those of the last user turn, going by the `knowledge` that was written for it."""
    return _quoted(_latest(context, "knowledge"), _latest(context, "user"))


def shown(context: Sequence[Field], characters: str) -> list[Field]:
    """The fields that tell a model of the characters which the last user turn describes."""
    words = _latest(context, "user")
    for description in _descriptions(context):
        words = words.replace(description, "")
    corrected = _corrected(characters, _latest(context, "state"), words) if characters else ""
    return [Field("character", characters), Field("corrected", corrected)]


def look_up(context: Sequence[Field]) -> list[Field]:
    """What follows a context that ends with `knowledge`."""
    return shown(context, "".join(map(retrieve, _descriptions(context))))
