"""Recognizing which format a JSON record has, and handing it to that format's reader."""

from typing import Any

from turnmill.corpus.records import Dialogue
from turnmill.formats import findings, limits, recordings
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.corpora import abcd, convlab, crosswoz, crsa, mobilecs, plain, sgd
from turnmill.formats.header import find_sides
from turnmill.formats.layouts import Layout, message_layout, record_layout
from turnmill.formats.readers import transcripts
from turnmill.formats.readers.records import Listing, find_turns
from turnmill.formats.readers.values import flatten
from turnmill.formats.words import find_columns

# Corpora with labels. Each module has `is_record(record)` and `read(record)`.
CORPORA = {
    "convlab": convlab,
    "sgd": sgd,
    "crosswoz": crosswoz,
    "mobilecs": mobilecs,
    "abcd": abcd,
    "crsa": crsa,
}
# These need no layout, since their keys are the usual ones.
TRANSCRIPTS = ("plain", "chat", "sharegpt", "funasr", "whisperx")
UNKNOWN_SHAPE = (
    "the record has no list of turns in a known format: describe it in the source's `layout`"
)

Shape = str | Layout | Listing
"""The name of a corpus, a layout of records, or where the turns were found."""


def is_turn(value: object, options: Options, *also: str) -> bool:
    """Whether a value is an object with a text, and any other kinds of field, but no dialogue."""
    if not isinstance(value, dict):
        return False
    keys = list(flatten(value))
    has_fields = find_columns(keys, options.columns).keys() >= {"text", *also}
    if not (has_fields or message_layout(keys, options) or _is_exchange(value, options)):
        return False
    return not shape_of(value, options)


def _is_exchange(value: dict[str, Any], options: Options) -> bool:
    values = list(value.values())
    return sum(isinstance(values[place], str) for _, place in find_sides(list(value), options)) > 1


def shape_of(value: object, options: Options) -> Shape | None:
    if not isinstance(value, dict):
        return None
    if plain.MARKER in value:
        return plain.MARKER
    shape: Shape | None = None
    if options.format not in TRANSCRIPTS and not options.layout:
        shape = next((name for name, corpus in CORPORA.items() if corpus.is_record(value)), None)
    shape = shape or record_layout(value, options) or _wrapped(value, options)
    return options.format if shape and options.format in CORPORA else shape


def _wrapped(value: dict[str, Any], options: Options) -> Listing | None:
    """A vendor's record in a wrapper is for its layout to read, and not for the usual words."""
    listing = find_turns(value, options.columns)
    if listing is None or (listing.key == "turns" and len(listing.holders) == 1):
        return listing
    if not options.layout and message_layout(value, options):
        return None
    for each in (*listing.holders[:-1], *listing.turns[:1]):
        if isinstance(each, dict) and record_layout(each, options):
            return None
    return listing


def unwrapped(value: Any, options: Options) -> Any:
    """The one record in a line such as `{"ticket": {…}}`, or else the value itself."""
    inner = (
        [each for each in value.values() if isinstance(each, dict)]
        if isinstance(value, dict)
        else []
    )
    inside = (each if shape_of(each, options) else unwrapped(each, options) for each in inner)
    records = [each for each in inside if shape_of(each, options)]
    return records[0] if len(records) == 1 else value


def _read(value: dict[str, Any], shape: Shape, options: Options) -> Dialogue:
    if isinstance(shape, Listing):
        return transcripts.read(shape, None, options)
    if isinstance(shape, Layout):
        listing = Listing([value], "", shape.paths["turns"](value) or [])
        return transcripts.read(listing, shape, options)
    findings.report("format", shape)
    if shape == plain.MARKER:
        return plain.read(value)
    lists = (each for each in value.values() if isinstance(each, list))
    if max(map(len, lists), default=0) > limits.DIALOGUE_TURNS:
        raise BadRecord("too_long", limits.MANY_TURNS)
    return CORPORA[shape].read(value)


def read_record(value: Any, options: Options) -> Dialogue:
    if isinstance(value, list) and value and any(is_turn(each, options) for each in value):
        value = {"turns": value}
    if isinstance(value, dict) and recordings.is_transcript(value):
        value = recordings.without_provenance(value)
    if not (shape := shape_of(value, options)):
        shape = shape_of(value := unwrapped(value, options), options)
    if not shape:
        raise BadRecord("unknown_shape", UNKNOWN_SHAPE)
    try:
        return _read(value, shape, options)
    except (LookupError, TypeError, ValueError, AttributeError):
        name = shape if isinstance(shape, str) else "transcript"
        detail = f"a field of this {name} record is missing or has the wrong type"
        raise BadRecord("malformed", detail) from None
