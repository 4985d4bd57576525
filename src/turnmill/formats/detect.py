"""Recognizing what a file is, and cutting it into pieces."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Raw, msgpack

from turnmill.errors import TurnmillError
from turnmill.formats import findings, limits
from turnmill.formats.chunks import (
    BAD_BYTES,
    SKIPPED_FILE,
    BadRecord,
    Item,
    Options,
    Piece,
    Unreadable,
)
from turnmill.formats.containers.archives import Member
from turnmill.formats.containers.delimited import DELIMITERS, find_delimiter, read_rows
from turnmill.formats.containers.documents import Entry, read_document
from turnmill.formats.containers.text import HEAD_BYTES, as_stream, bounded_lines, encoding_of
from turnmill.formats.header import Row
from turnmill.formats.layouts import missing_header, vendors
from turnmill.formats.readers import objects
from turnmill.formats.readers.lines import is_log, unfolded
from turnmill.formats.readers.logs import read_log
from turnmill.formats.readers.subtitles import TIMING, read_subtitles
from turnmill.formats.readers.tables import read_table
from turnmill.formats.registry import CORPORA, TRANSCRIPTS

PIECE_DIALOGUES = 2_000
PIECE_BYTES = 3_000_000

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html)", re.IGNORECASE)
_PARAGRAPH = re.compile(r"<(?:p|div)[ >]|[^\n]{0,500}<br")
_COMPRESSED = (".gz", ".bz2", ".xz")
_NO_TEXT = "It is neither text, a workbook, Parquet, nor a zip, tar or gzip archive."
_UNKNOWN = (
    "It is in no known format: a table needs a header, and a log needs lines like `Agent: …`. "
    "A transcript that names no speakers must be made again with diarization. Otherwise set the "
    "source's `format`, `columns`, `roles` or `encoding`, or name the file in `exclude`."
)


def _batches(parts: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A batch ends by its own content alone, so appending to a file changes only the last."""
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += len(part)
        if len(batch) == PIECE_DIALOGUES or size >= PIECE_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def item_pieces(file: str, items: Iterable[Item], options: Options) -> Iterator[Piece]:
    def encode(item: Item) -> bytes:
        try:
            return msgpack.encode(item)
        except UnicodeError:
            return msgpack.encode(Unreadable(file, item.row, "bad_encoding", BAD_BYTES))

    empty = True
    for batch in _batches(map(encode, items)):
        empty = False
        yield Piece(file, "items", msgpack.encode(list(map(Raw, batch))), options=options)
    if empty:
        yield skipped(file, "it is empty")


def skipped(file: str, why: str) -> Piece:
    return Piece(file, "items", msgpack.encode([Unreadable(file, 0, SKIPPED_FILE, why)]))


def _is_json_lines(head: str, suffix: str) -> bool:
    def is_whole(line: str) -> bool:
        try:
            return isinstance(objects.decode(line.encode(errors="replace")), dict | list)
        except BadRecord:
            return False

    lines = list(islice(filter(str.strip, head.split("\n")), 20))
    first = lines[0].strip()
    if is_whole(first):
        return len(lines) > 1
    if first == "{" or (first.startswith("[") and _JSON.match(head)):
        return False
    if suffix == ".jsonl":
        return True
    whole = sum(line.startswith("{") and is_whole(line) for line in lines)
    return whole * 2 >= len(lines) and not first.endswith(("[", "{"))


@dataclass(frozen=True)
class _File:
    """A file, which each method reads anew. One that is no text has no encoding and no head."""

    member: Member
    options: Options
    encoding: str = ""
    head: str = ""
    is_utf8: bool = False
    """Its lines are UTF-8 and end with line feeds, so that they need no decoding."""

    @property
    def suffix(self) -> str:
        suffixes = PurePosixPath(self.member.name.lower()).suffixes
        return "".join([each for each in suffixes if each not in _COMPRESSED][-1:])

    def lines(self) -> Iterator[str]:
        with as_stream(self.member.open(), self.encoding) as text:
            yield from bounded_lines(text)

    def utf8_lines(self) -> Iterator[bytes]:
        if self.is_utf8:
            with self.member.open() as stream:
                yield from bounded_lines(stream)
        else:
            yield from (line.encode(errors="surrogatepass") for line in self.lines())

    def document(self) -> Iterator[Entry]:
        with as_stream(self.member.open(), self.encoding) as text:
            yield from read_document(text, self.options)

    def pieces(self, items: Iterable[Item]) -> Iterator[Piece]:
        return item_pieces(self.member.name, items, self.options)


def _read_lines(file: _File) -> Iterator[Piece]:
    def entries() -> Iterator[Entry]:
        return objects.line_entries(file.utf8_lines())

    name, options = file.member.name, file.options
    if objects.table_header(entries(), options):
        yield from file.pieces(objects.read_objects(name, entries, options))
        return
    row = 1
    # A line that was cut at the limit has lost its line feed.
    ended = (
        line if len(line) <= limits.RECORD_BYTES else line.rstrip(b"\n") + b" \n"
        for line in file.utf8_lines()
    )
    for batch in _batches(ended):
        yield Piece(name, "lines", b"".join(batch), row, options)
        row += len(batch)


def _read_document(file: _File) -> Iterator[Piece]:
    return file.pieces(objects.read_objects(file.member.name, file.document, file.options))


def _read_log(file: _File) -> Iterator[Piece]:
    lines = file.lines()
    if _PARAGRAPH.match(file.head):
        lines = (part for line in lines for part in unfolded(line).split("\n") if part.strip())
    return file.pieces(read_log(file.member.name, lines, file.options))


def _is_log(file: _File) -> bool:
    return is_log(
        unfolded(file.head) if _PARAGRAPH.match(file.head) else file.head, file.options.roles
    )


def _refuse_markup(_: _File) -> Iterator[Piece]:
    raise TurnmillError(
        "It is XML or a web page, which is not read. Export the conversations as JSON or CSV, "
        "or name the file in `exclude`."
    )


def _read_subtitles(file: _File) -> Iterator[Piece]:
    return file.pieces(read_subtitles(file.member.name, file.lines(), file.options))


def _read_delimited(file: _File) -> Iterator[Piece]:
    options, head = file.options, file.head
    if header := missing_header(head, options):
        delimiter = max(DELIMITERS, key=head.partition("\n")[0].count)
    elif options.format == "tsv":
        delimiter = "\t"
    else:
        delimiter = find_delimiter(head, options) or max(DELIMITERS, key=head[:2000].count)

    def rows() -> Iterator[Row]:
        return chain([(0, header)] if header else [], read_rows(file.lines(), delimiter))

    return file.pieces(read_table(file.member.name, rows, options))


def _read_workbook(file: _File) -> Iterator[Piece]:
    from turnmill.formats.containers.workbooks import read_workbook

    with file.member.open() as stream:
        for sheet, items in read_workbook(file.member.name, stream, file.options):
            yield from item_pieces(sheet, items, file.options)


def _read_parquet(file: _File) -> Iterator[Piece]:
    def entries() -> Iterator[Entry]:
        with file.member.open() as stream:
            yield from objects.parquet_entries(stream)

    return file.pieces(objects.read_objects(file.member.name, entries, file.options))


def _is_document(file: _File) -> bool:
    named = file.options.format in (*CORPORA, *TRANSCRIPTS)
    return bool(_JSON.match(file.head)) or named or file.suffix == ".json"


def _is_subtitles(file: _File) -> bool:
    return file.head.startswith("WEBVTT") or bool(TIMING.search(file.head[:2000]))


def _is_delimited(file: _File) -> bool:
    head, options, tabular = file.head, file.options, file.suffix in (".csv", ".tsv")
    if missing_header(head, options):
        return True
    # A log's title, 对话记录, or its turn, "客户：内容，时间", can have the words of a header.
    first = head.partition("\n")[0]
    if find_delimiter(head, options, columns=2) and not is_log(first, options.roles):
        return True
    delimiter = find_delimiter(head, options)
    if tabular and (delimiter or re.search("[,;\t]", first)):
        return True
    return (tabular or bool(delimiter)) and not is_log(head, options.roles)


class Reader(NamedTuple):
    """A type of file. It is known by its first bytes or, if it is text, by `recognizes`."""

    names: tuple[str, ...]
    read: Callable[[_File], Iterator[Piece]]
    recognizes: Callable[[_File], bool] | None = None
    magic: tuple[bytes, ...] = ()


# The first that fits is taken. What a JSON record holds is for `registry.py` to find.
READERS = (
    Reader(("parquet",), _read_parquet, magic=(b"PAR1",)),
    Reader(("xlsx",), _read_workbook, magic=(b"PK\3\4", b"\xd0\xcf\x11\xe0")),
    Reader(("jsonl",), _read_lines, lambda file: _is_json_lines(file.head, file.suffix)),
    Reader(("json",), _read_document, _is_document),
    Reader((), _refuse_markup, lambda file: bool(_MARKUP.match(file.head))),
    Reader(("srt", "vtt"), _read_subtitles, _is_subtitles),
    Reader(("csv", "tsv"), _read_delimited, _is_delimited),
    Reader(("log",), _read_log, _is_log),
)


def format_names() -> list[str]:
    """What a source's `format` can be."""
    files = (name for reader in READERS for name in reader.names)
    return ["auto", *files, *TRANSCRIPTS, *CORPORA, *vendors()]


def cut(member: Member, encoding: str | None, options: Options) -> Iterator[Piece]:
    with member.open() as stream:
        raw = stream.read(HEAD_BYTES)
    named = [each for each in READERS if options.format in each.names]
    reader = next(chain((each for each in READERS if raw.startswith(each.magic)), named), None)
    file = _File(member, options)
    if not (reader and reader.magic):
        if not (encoding := encoding or encoding_of(raw)):
            raise TurnmillError(_NO_TEXT)
        head = re.sub(r"\r\n?", "\n", raw.decode(encoding, errors="replace")).lstrip("\ufeff")
        if not head.strip() and len(raw) < HEAD_BYTES:
            yield skipped(member.name, "it is empty")
            return
        is_utf8 = encoding == "utf-8" and not re.search(rb"\r[^\n]", raw)
        file = _File(member, options, encoding, head.lstrip() or "{", is_utf8)
        findings.report("encoding", encoding)
    reader = reader or next((e for e in READERS if e.recognizes and e.recognizes(file)), None)
    if not reader:
        raise TurnmillError(_UNKNOWN)
    findings.report("format", reader.names[0] if reader.names else "markup")
    yield from reader.read(file)
