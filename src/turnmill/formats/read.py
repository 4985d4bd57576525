"""Reading a source: `pieces` cuts a file in the driver, and `parse` reads a piece in a worker."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Origin, Split
from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import BadRecord, Call, Item, Options, Piece, Record, Unreadable
from turnmill.formats.containers.archives import DAMAGE, Allowance, Member, members
from turnmill.formats.corpora.plain import Plain
from turnmill.formats.detect import cut, skipped
from turnmill.formats.readers.objects import decode
from turnmill.formats.readers.transcripts import kept_notes
from turnmill.formats.registry import CORPORA, read_record
from turnmill.formats.roles import from_call
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, skip_reasons, source_files
from turnmill.formats.spans import check_spans

__all__ = ["Piece", "Unreadable", "parse", "pieces", "read_source"]

_SPLIT_KEYS: dict[str, Split] = {
    "[train]": "train",
    "[dev]": "validation",
    "[val]": "validation",
    "[validation]": "validation",
    "[test]": "test",
}
_decode_plain = msgspec.json.Decoder(Plain).decode
_decode_items = msgspec.msgpack.Decoder(list[Item]).decode


def _member(path: Path, name: str) -> tuple[Member, int]:
    if path.is_file():
        return Member(name, lambda: path.open("rb")), path.stat().st_size
    content = path.read_bytes()  # a pipe can be read only once
    return Member(name, partial(io.BytesIO, content)), len(content)


def pieces(file: SourceFile, source: Source) -> Iterator[Piece]:
    """Raises `TurnmillError`, with the cause but no name or content, if the file cannot be read."""
    if file.skipped:
        yield skipped(file.name, file.skipped)
        return
    columns = source.columns.model_dump(exclude_none=True)
    options = Options(source.kind, source.format, columns, source.roles, source.keep, source.split)
    place = ""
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


def _finish(dialogue: Dialogue, piece: Piece, row: int, key: str = "") -> Dialogue:
    limits.check_size(dialogue.turns)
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
    """The common case, decoded straight into turns. None if the record needs a closer look."""
    options, size = piece.options, len(record.json)
    if options.columns or options.roles or options.format in CORPORA or size > limits.RECORD_BYTES:
        return None
    try:
        plain = _decode_plain(record.json)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    id = "" if plain.id is None else str(plain.id)
    labelled = b'"labels"' in record.json and any(turn.labels for turn in plain.turns)
    if plain.turnmill is not None or not (id or labelled):
        return None
    if size > limits.TURN_CHARACTERS or not plain.turns:  # a shorter record is within all limits
        limits.check_size(plain.turns)
    id, split = id or str(record.row), options.split or _SPLIT_KEYS.get(record.key)
    dialogue = Dialogue(id, plain.turns, options.kind, Origin(piece.file, record.row, id), split)
    if labelled:
        check_spans(dialogue)
    return dialogue


def _read_json(record: Record, piece: Piece) -> Dialogue:
    dialogue = _read_plain(record, piece) or _finish(
        read_record(decode(record.json), piece.options), piece, record.row, record.key
    )
    if piece.options.keep and isinstance(value := decode(record.json), dict):
        return replace(dialogue, notes=dialogue.notes + kept_notes(value, piece.options))
    return dialogue


def _items(piece: Piece) -> Iterable[Item]:
    if piece.form == "items":
        return _decode_items(piece.payload)
    lines = enumerate(piece.payload.split(b"\n"), start=piece.row)
    return (Record(row, line) for row, line in lines if line and not line.isspace())


def parse(piece: Piece) -> Iterator[Dialogue | Unreadable]:
    for item in _items(piece):
        try:
            if isinstance(item, Record):
                yield _read_json(item, piece)
            elif isinstance(item, Call):
                yield _finish(from_call(item, piece.options.roles), piece, item.row, key="1")
            else:
                yield item
        except BadRecord as fault:
            yield Unreadable(piece.file, item.row, fault.reason, fault.detail)
        except RecursionError:
            yield Unreadable(piece.file, item.row, "too_deep", limits.DEEP_NESTING)


def read_source(source: Source | str | Path) -> Iterator[Dialogue | Unreadable]:
    """Every dialogue of a source, in order. A relative path starts at the current folder."""
    source = source if isinstance(source, Source) else Source(path=str(source))
    files = source_files(source, Path())
    for number, file in enumerate(files, start=1):
        try:
            for piece in pieces(file, source):
                yield from parse(piece)
        except TurnmillError as error:
            # A file's name can be personal data, and nothing here anonymizes it.
            place = f"File {number} of {len(files)}, by name: " if len(files) > 1 else ""
            raise TurnmillError(f"{place}{error}") from None
