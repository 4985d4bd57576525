"""Streams of objects, from JSON or Parquet: each is a dialogue, or a row of a table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

import msgspec

from turnmill.errors import TurnmillError
from turnmill.formats import findings, limits
from turnmill.formats.chunks import BAD_BYTES, BadRecord, Item, Options, Record, Unreadable
from turnmill.formats.containers.documents import DECODER, Entry
from turnmill.formats.corpora import plain
from turnmill.formats.curation import as_cell
from turnmill.formats.header import ObjectCells, Row
from turnmill.formats.readers.messages import find_marks
from turnmill.formats.readers.tables import read_table
from turnmill.formats.readers.values import flatten, text_of
from turnmill.formats.registry import is_turn, shape_of, unwrapped
from turnmill.formats.words import find_columns, fold

SAMPLE = 50
UNKNOWN = (
    "It holds no dialogues in a known format. If its keys are unusual, name them in the source's "
    "`columns`, or its `layout` if they are nested; if it is another kind of file, name it in "
    "`exclude`. `turnmill inspect FILE` lists its keys."
)


def decode(line: bytes) -> Any:
    if len(line) > limits.RECORD_BYTES:
        raise BadRecord("too_long", limits.LONG_RECORD)
    try:
        try:
            return msgspec.json.decode(line)
        except msgspec.DecodeError:
            value = DECODER.decode(line.decode().strip().lstrip("\ufeff").removesuffix(","))
            msgspec.json.encode(value)  # refuses half of a surrogate pair
            return value
    except UnicodeError:
        raise BadRecord("bad_encoding", BAD_BYTES) from None
    except RecursionError:
        raise BadRecord("too_deep", limits.DEEP_NESTING) from None
    except ValueError:
        raise BadRecord("bad_json", "the line is not valid JSON") from None


def line_entries(lines: Iterable[bytes]) -> Iterator[Entry]:
    """An entry for each line: its value, its fault, or None for a blank one."""
    for line in lines:
        try:
            yield "", decode(line) if line.strip() else None
        except BadRecord as fault:
            yield "", fault


def parquet_entries(stream: IO[bytes]) -> Iterator[Entry]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream)
        version = (file.schema_arrow.metadata or {}).get(b"turnmill_format")
        marker = {plain.MARKER: int(version)} if version else {}
        for batch in file.iter_batches(256, use_threads=False):
            yield from (("", row | marker) for row in batch.to_pylist())
    except (pa.ArrowException, OSError):
        raise TurnmillError("The Parquet file is damaged.") from None


def table_header(entries: Iterable[Entry], options: Options) -> list[str] | None:
    """The keys of the first objects if they are rows of a table, or None if they are dialogues."""
    sample = list(islice((value for _, value in entries if value is not None), SAMPLE))
    lists = [value[0] for value in sample if isinstance(value, list) and value]
    if any(shape_of(each, options) for each in sample) or any(is_turn(e, options) for e in lists):
        return None
    rows = [flatten(value) for value in sample if is_turn(value, options)]
    if sample and not rows:
        if any(shape_of(unwrapped(each, options), options) for each in sample):
            return None
        findings.report("keys", sample[0])
        raise TurnmillError(UNKNOWN)
    return list(dict.fromkeys(key for row in rows for key in row)) or None


class _LateKeys(Exception):
    """An export may write `private` only where it is true, and so not on its first rows."""


def _cell(value: object, is_text: bool) -> str:
    try:
        return text_of(value) if is_text and isinstance(value, list) else as_cell(value)
    except BadRecord:
        return as_cell(value)


def _rows(
    header: list[str], entries: Iterable[Entry], options: Options, seen: set[str]
) -> Iterator[Row]:
    """Raises `_LateKeys` at a mark that is not among the keys `seen`, unless that is empty."""
    yield 0, header
    text = [*header, ""][find_columns(header, options.columns).get("text", -1)]
    for row, (_, value) in enumerate(entries, start=1):
        if not isinstance(value, dict):
            if value is not None:
                unknown = BadRecord("unknown_shape", "the record is not an object")
                yield row, value if isinstance(value, BadRecord) else unknown
            continue
        flat = flatten(value)
        if seen and not seen.issuperset(flat):
            late = [key for key in flat if key not in seen and find_marks([key])]
            seen.update(flat)
            if late:
                raise _LateKeys(*late)
        cells = ObjectCells(
            [
                v.strip() if type(v := flat.get(key)) is str else _cell(v, key == text)
                for key in header
            ]
        )
        cells.source = value
        yield row, cells


def _read_rows(
    file: str, header: list[str], entries: Callable[[], Iterator[Entry]], options: Options
) -> Iterator[Item]:
    """A table is surveyed to its end before its first call is given, so it can be begun again."""
    if missing := set(map(fold, options.fields)).difference(map(fold, header)):
        keys = (key for _, value in entries() if isinstance(value, dict) for key in flatten(value))
        header += dict.fromkeys(key for key in keys if fold(key) in missing)
    seen = set(header)
    while True:
        try:
            for item in read_table(file, lambda: _rows(header, entries(), options, seen), options):
                seen.clear()
                yield item
            return
        except _LateKeys as late:
            header.extend(late.args)


def read_objects(
    file: str, entries: Callable[[], Iterator[Entry]], options: Options
) -> Iterator[Item]:
    if header := table_header(entries(), options):
        yield from _read_rows(file, header, entries, options)
        return
    for row, (key, value) in enumerate(entries(), start=1):
        try:
            yield Record(row, msgspec.json.encode(value, enc_hook=str), key)
        except UnicodeError:
            yield Unreadable(file, row, "bad_encoding", BAD_BYTES)
