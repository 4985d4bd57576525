"""Reading a source: `pieces` cuts a file in the driver, and `parse` reads a piece in a worker."""

import io
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from operator import itemgetter
from pathlib import Path

import msgspec
from msgspec.structs import replace

from turnmill.corpus.ledger import Edit
from turnmill.corpus.records import Dialogue, Origin, Split
from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import (
    REMOVED,
    BadRecord,
    Call,
    Item,
    Options,
    Piece,
    Record,
    Unreadable,
)
from turnmill.formats.conditions import condition
from turnmill.formats.containers.archives import DAMAGE, Allowance, Member, members
from turnmill.formats.corpora.plain import MARKER, Plain, with_labels
from turnmill.formats.curation import curate, record_fields
from turnmill.formats.detect import cut, skipped
from turnmill.formats.readers.objects import decode
from turnmill.formats.readers.transcripts import read_chat
from turnmill.formats.recordings import RECORDING
from turnmill.formats.registry import CORPORA, read_record
from turnmill.formats.roles import from_call
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, skip_reasons, source_files
from turnmill.formats.spans import check_spans

__all__ = ["Piece", "Unreadable", "parse", "parse_with_removals", "pieces", "read_source"]

Parsed = tuple[Dialogue | Unreadable, tuple[Edit, ...]]

_SPLIT_KEYS: dict[str, Split] = {
    "[train]": "train",
    "[dev]": "validation",
    "[val]": "validation",
    "[validation]": "validation",
    "[test]": "test",
}
# No record of this many bytes can pass a limit.
_SMALL_RECORD = 10_000
_decode_plain = msgspec.json.Decoder(Plain).decode
_decode_items = msgspec.msgpack.Decoder(list[Item]).decode


def _member(path: Path, name: str) -> tuple[Member, int]:
    if path.is_file():
        return Member(name, lambda: path.open("rb")), path.stat().st_size
    content = path.read_bytes()  # a pipe can be read only once
    return Member(name, partial(io.BytesIO, content)), len(content)


def _options(source: Source) -> Options:
    fields = dict.fromkeys(source.keep, "keep") | dict.fromkeys(source.labels.values(), "labels")
    fields |= dict.fromkeys(condition(source.where).columns if source.where else (), "where")
    return Options(
        kind=source.kind,
        format=source.format,
        columns=source.columns.model_dump(exclude_none=True),
        roles=source.roles,
        keep=source.keep,
        split=source.split,
        layout=source.layout.model_dump_json(exclude_defaults=True) if source.layout else "",
        labels=source.labels,
        where=source.where,
        fields=fields,
        verbatim=source.verbatim,
    )


def pieces(file: SourceFile, source: Source) -> Iterator[Piece]:
    """Raises `TurnmillError`, with the cause but no name or content, if the file cannot be read."""
    if file.skipped:
        yield skipped(file.name, file.skipped)
        return
    options, place = _options(source), ""
    try:
        whole, size = _member(file.path, file.name)
        found = members(whole, Allowance(size), partial(skip_reasons, source=source))
        for number, member in enumerate(found, start=1):
            place = f"File {number} in the archive: " if member.inner else ""
            if member.skipped:
                yield skipped(member.name, member.skipped)
            else:
                yield from cut(member, source.encoding, options)
            place = ""
    except TurnmillError as error:
        raise TurnmillError(f"{place}{error}") from None
    except (*DAMAGE, NotImplementedError):
        raise TurnmillError("The archive is damaged, or uses an unusual compression.") from None
    except RecursionError:
        raise TurnmillError(f"{place}It cannot be read: {limits.DEEP_NESTING}.") from None
    except UnicodeError:
        raise TurnmillError(f"{place}The text is cut short, or not in its encoding.") from None
    except OSError as error:
        raise TurnmillError(f"It cannot be read: {error.strerror or 'it is damaged'}.") from None


def is_recording(piece: Piece) -> bool:
    """Whether the piece only says that a recording was skipped."""
    return piece.form == "items" and piece.payload == skipped(piece.file, RECORDING).payload


def _finish(dialogue: Dialogue, piece: Piece, row: int, key: str = "") -> Dialogue:
    options = piece.options
    id = dialogue.id or ("" if key.startswith("[") else key) or str(row)
    return replace(
        dialogue,
        id=id,
        kind=options.kind if dialogue.kind == "real" else dialogue.kind,
        origin=Origin(piece.file, row, id),
        split=options.split or dialogue.split or _SPLIT_KEYS.get(key),
    )


def _read_plain(record: Record, piece: Piece) -> Dialogue | None:
    """The common cases, decoded straight into turns. None if the record needs a closer look."""
    options, size = piece.options, len(record.json)
    settled = options.columns or options.roles or options.layout or options.format in CORPORA
    if settled or size > limits.RECORD_BYTES:
        return None
    try:
        plain = _decode_plain(record.json)
    except (ValueError, RecursionError, msgspec.DecodeError):
        if chat := read_chat(record.json, options):
            limits.check_size(chat.turns)
        return chat and _finish(chat, piece, record.row, record.key)
    id = "" if plain.id is None else str(plain.id)
    labelled = b'"labels"' in record.json and any(turn.labels for turn in plain.turns)
    if plain.turnmill is not None or not (id or labelled):
        return None
    if size > _SMALL_RECORD or not plain.turns:
        limits.check_size(plain.turns)
    id, split = id or str(record.row), options.split or _SPLIT_KEYS.get(record.key)
    dialogue = Dialogue(id, plain.turns, options.kind, Origin(piece.file, record.row, id), split)
    if labelled:
        check_spans(dialogue)
    return dialogue


def _read_json(record: Record, piece: Piece) -> Dialogue:
    options = piece.options
    if (dialogue := _read_plain(record, piece)) and not options.fields:
        return with_labels(dialogue, record.json)
    value = decode(record.json)
    if not dialogue:
        dialogue = _finish(read_record(value, options), piece, record.row, record.key)
        # What Turnmill wrote may have grown on the way, and is read whatever its length.
        if not (isinstance(value, dict) and MARKER in value and dialogue.turns):
            limits.check_size(dialogue.turns)
    dialogue = with_labels(dialogue, record.json)
    if not options.fields:
        return dialogue
    fields = record_fields(value, options) if isinstance(value, dict) else ()
    stored = (each for each in dialogue.notes if each.name in options.fields)
    return curate(dialogue, (*stored, *fields), options)


def _read_call(call: Call, piece: Piece) -> Dialogue:
    options = piece.options
    dialogue = _finish(from_call(call, options.roles, options.verbatim), piece, call.row, key="1")
    limits.check_size(dialogue.turns)
    return curate(dialogue, call.fields, options) if options.fields else dialogue


def items(piece: Piece) -> Iterable[Item]:
    if piece.form == "items":
        return _decode_items(piece.payload)
    lines = enumerate(piece.payload.split(b"\n"), start=piece.row)
    return (Record(row, line) for row, line in lines if line and not line.isspace())


def _with_removals(dialogue: Dialogue) -> Parsed:
    edits = tuple(Edit(each.value) for each in dialogue.notes if each.name == REMOVED)
    kept = tuple(each for each in dialogue.notes if each.name != REMOVED)
    return replace(dialogue, notes=kept) if edits else dialogue, edits


def parse_with_removals(piece: Piece) -> Iterator[Parsed]:
    """Each record, with a row for the ledger of each note, event or signature that it has lost."""
    for item in items(piece):
        if isinstance(item, Unreadable):
            yield item, ()
            continue
        try:
            dialogue = (
                _read_json(item, piece) if isinstance(item, Record) else _read_call(item, piece)
            )
        except BadRecord as fault:
            yield Unreadable(piece.file, item.row, fault.reason, fault.detail), ()
        except RecursionError:
            yield Unreadable(piece.file, item.row, "too_deep", limits.DEEP_NESTING), ()
        else:
            yield _with_removals(dialogue) if dialogue.notes else (dialogue, ())


def parse(piece: Piece) -> Iterator[Dialogue | Unreadable]:
    return map(itemgetter(0), parse_with_removals(piece))


def read_with_removals(source: Source) -> Iterator[Parsed]:
    files = source_files(source, Path())
    for number, file in enumerate(files, start=1):
        try:
            for piece in pieces(file, source):
                yield from parse_with_removals(piece)
        except TurnmillError as error:
            # A file's name can be personal data, and nothing here anonymizes it.
            place = f"File {number} of {len(files)}, by name: " if len(files) > 1 else ""
            raise TurnmillError(f"{place}{error}") from None


def read_source(source: Source | str | Path) -> Iterator[Dialogue | Unreadable]:
    """Every dialogue of a source, in order. A relative path starts at the current folder."""
    source = source if isinstance(source, Source) else Source(path=str(source))
    return map(itemgetter(0), read_with_removals(source))


def nothing_kept(reasons: Mapping[str, int]) -> str:
    """The end of the error for a source that gave no dialogue."""
    counts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return f"gave no dialogue ({counts or 'it is empty'}). `turnmill inspect FILE` shows why."
