"""Recognizing what a file is, and cutting it into pieces."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from msgspec import Raw, msgpack

from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import BAD_BYTES, BadRecord, Item, Options, Piece, Unreadable
from turnmill.formats.containers.archives import Member
from turnmill.formats.containers.delimited import find_delimiter, read_rows
from turnmill.formats.containers.documents import Entry, read_document
from turnmill.formats.containers.text import HEAD_BYTES, as_stream, bounded_lines, encoding_of
from turnmill.formats.readers import objects
from turnmill.formats.readers.lines import is_log
from turnmill.formats.readers.logs import read_log
from turnmill.formats.readers.subtitles import TIMING, read_subtitles
from turnmill.formats.readers.tables import read_table

PIECE_DIALOGUES = 2_000
PIECE_BYTES = 3_000_000

_MAGIC = {b"PAR1": "parquet", b"PK\3\4": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_NOT_JSON = ("csv", "tsv", "log", "srt", "vtt", "xlsx", "parquet")
_COMPRESSED = (".gz", ".bz2", ".xz")
_UNKNOWN = (
    "It is in no known format: a table needs a header, and a log needs lines like `客服：…`. "
    "Set the source's `format`, `columns`, `roles` or `encoding`, or name the file in `exclude`."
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
    return Piece(file, "items", msgpack.encode([Unreadable(file, 0, "skipped_file", why)]))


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


def _text_format(head: str, suffix: str, options: Options) -> str:
    if options.format in (*_NOT_JSON, "json", "jsonl"):
        return options.format
    if _is_json_lines(head, suffix):
        return "jsonl"
    if _JSON.match(head) or options.format != "auto" or suffix == ".json":
        return "json"
    if head.startswith("WEBVTT") or TIMING.search(head[:2000]):
        return "srt"
    delimiter = find_delimiter(head, options)
    tabular = suffix in (".csv", ".tsv")
    # A log's title, 对话记录, or its turn, "客户：内容，时间", can have the words of a header.
    first = head.partition("\n")[0]
    full = find_delimiter(head, options, columns=2) and not is_log(first, options.roles)
    if full or (delimiter and tabular):
        return "csv"
    if is_log(head, options.roles) and not (tabular and re.search("[,;\t]", first)):
        return "log"
    if delimiter or tabular:
        return "csv"
    raise TurnmillError(_UNKNOWN)


class _Text:
    """A text file, which each method reads anew."""

    def __init__(self, member: Member, encoding: str, options: Options) -> None:
        self.member, self.encoding, self.options = member, encoding, options

    def lines(self) -> Iterator[str]:
        with as_stream(self.member.open(), self.encoding) as text:
            yield from bounded_lines(text)

    def utf8_lines(self, as_they_are: bool) -> Iterator[bytes]:
        if as_they_are:
            with self.member.open() as stream:
                yield from bounded_lines(stream)
        else:
            yield from (line.encode(errors="surrogatepass") for line in self.lines())

    def document(self) -> Iterator[Entry]:
        with as_stream(self.member.open(), self.encoding) as text:
            yield from read_document(text, self.options)


def _line_pieces(
    file: str, lines: Callable[[], Iterator[bytes]], options: Options
) -> Iterator[Piece]:
    def entries() -> Iterator[Entry]:
        return objects.line_entries(lines())

    if objects.table_header(entries(), options):
        yield from item_pieces(file, objects.read_objects(file, entries, options), options)
        return
    row = 1
    # A line that was cut at the limit has lost its line feed.
    ended = (
        line if len(line) <= limits.RECORD_BYTES else line.rstrip(b"\n") + b" \n"
        for line in lines()
    )
    for batch in _batches(ended):
        yield Piece(file, "lines", b"".join(batch), row, options)
        row += len(batch)


def _text_pieces(member: Member, raw: bytes, encoding: str, options: Options) -> Iterator[Piece]:
    file, text = member.name, _Text(member, encoding, options)
    head = re.sub(r"\r\n?", "\n", raw.decode(encoding, errors="replace")).lstrip("\ufeff")
    if not head.strip() and len(raw) < HEAD_BYTES:
        yield skipped(file, "it is empty")
        return
    suffixes = [each for each in PurePosixPath(file.lower()).suffixes if each not in _COMPRESSED]
    form = _text_format(head.lstrip() or "{", "".join(suffixes[-1:]), options)
    items: Iterable[Item]
    if form == "jsonl":
        ready = encoding == "utf-8" and not re.search(rb"\r[^\n]", raw)
        yield from _line_pieces(file, lambda: text.utf8_lines(ready), options)
        return
    if form == "json":
        items = objects.read_objects(file, text.document, options)
    elif form == "log":
        items = read_log(file, text.lines(), options.roles)
    elif form in ("srt", "vtt"):
        items = [read_subtitles(file, text.lines(), options.roles)]
    else:
        delimiter = "\t" if form == "tsv" else find_delimiter(head, options) or ","
        items = read_table(file, lambda: read_rows(text.lines(), delimiter), options)
    yield from item_pieces(file, items, options)


def cut(member: Member, encoding: str | None, options: Options) -> Iterator[Piece]:
    with member.open() as stream:
        head = stream.read(HEAD_BYTES)
    form = _MAGIC.get(head[:4], options.format)
    if form == "xlsx":
        from turnmill.formats.containers.workbooks import read_workbook

        with member.open() as stream:
            for sheet, items in read_workbook(member.name, stream, options):
                yield from item_pieces(sheet, items, options)
    elif form == "parquet":

        def entries() -> Iterator[Entry]:
            with member.open() as stream:
                yield from objects.parquet_entries(stream)

        yield from item_pieces(
            member.name, objects.read_objects(member.name, entries, options), options
        )
    elif encoding := encoding or encoding_of(head):
        yield from _text_pieces(member, head, encoding, options)
    else:
        raise TurnmillError(
            "It is neither text, a workbook, Parquet, nor a zip, tar or gzip archive."
        )
