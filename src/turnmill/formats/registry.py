"""Recognizing which format a JSON record has, and handing it to that format's reader."""

from typing import Any

from turnmill.corpus.records import Dialogue
from turnmill.formats import limits
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.corpora import abcd, convlab, crosswoz, crsa, mobilecs, plain, sgd
from turnmill.formats.readers import transcripts
from turnmill.formats.words import find_columns

CORPORA = {
    "convlab": convlab,
    "sgd": sgd,
    "crosswoz": crosswoz,
    "mobilecs": mobilecs,
    "abcd": abcd,
    "crsa": crsa,
}
TRANSCRIPTS = ("plain", "chat", "sharegpt", "funasr", "whisperx", "contact_lens")


def is_turn(value: object, options: Options, *also: str) -> bool:
    """Whether a value is an object with a text, and any other kinds of field, but no dialogue."""
    if not isinstance(value, dict):
        return False
    fields = find_columns(list(value), options.columns)
    if not fields.keys() >= {"text", *also}:
        return False
    return not isinstance(list(value.values())[fields["text"]], dict) and not shape_of(
        value, options
    )


def shape_of(value: object, options: Options) -> str | None:
    if not isinstance(value, dict):
        return None
    if plain.MARKER in value:
        return plain.MARKER
    if options.format not in TRANSCRIPTS:
        for name, corpus in CORPORA.items():
            if corpus.is_record(value):
                return options.format if options.format in CORPORA else name
    if transcripts.is_record(value):
        return options.format if options.format in CORPORA else "transcript"
    return None


def read_record(value: Any, options: Options) -> Dialogue:
    if isinstance(value, list) and value and all(is_turn(each, options) for each in value):
        value = {"turns": value}
    shape = shape_of(value, options)
    if not shape:
        raise BadRecord("unknown_shape", "the record has no list of turns in a known format")
    lists = (each for each in value.values() if isinstance(each, list))
    if shape in CORPORA and max(map(len, lists), default=0) > limits.DIALOGUE_TURNS:
        raise BadRecord("too_long", limits.MANY_TURNS)
    try:
        if shape == plain.MARKER:
            return plain.read(value)
        return CORPORA[shape].read(value) if shape in CORPORA else transcripts.read(value, options)
    except (LookupError, TypeError, ValueError, AttributeError):
        detail = f"a field of this {shape} record is missing or has the wrong type"
        raise BadRecord("malformed", detail) from None
