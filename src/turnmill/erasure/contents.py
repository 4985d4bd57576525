"""The text in a file, whatever its type. DVC's objects have no names, so only the bytes tell."""

import gzip
import html
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from turnmill.erasure.traces import encoded
from turnmill.identity.erased import ERASED

Holds = Callable[[bytes], bool]
"""Whether some UTF-8 text has what is looked for. Its lines may come from different records."""

PARQUET, FEATHER, ZIP, GZIP, SQLITE = b"PAR1", b"ARROW1", b"PK\3\4", b"\x1f\x8b", b"SQLite format 3"
DAMAGE = (pa.ArrowException, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
"""What a library raises for a file that only begins like its type."""

_ESCAPES = re.compile(rb"(?:\\u[0-9a-fA-F]{4})+")
_INLINE = re.compile(r"</?(?:del|ins|mark|span|b|i|em|strong|q|code)\b[^>]*>")


def read_table(content: bytes) -> pa.Table:
    if content.startswith(FEATHER):
        return pa.ipc.open_file(content).read_all()
    return pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)


def is_ledger(table: pa.Table) -> bool:
    return {"id", "event", "reason"} <= set(table.column_names)


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def lines_of(array: pa.Array) -> bytes:
    """The strings of a flat array, a line each."""
    strings = array.drop_null().cast(pa.large_binary())
    whole = pa.LargeListArray.from_arrays([0, len(strings)], strings)
    return bytes(pc.binary_join(whole, pa.scalar(b"\n", pa.large_binary()))[0].as_py())


def strings_in(array: pa.Array | pa.ChunkedArray) -> Iterator[bytes]:
    """Those of a column at any depth."""
    if isinstance(array, pa.ChunkedArray):
        parts = array.chunks
    elif pa.types.is_struct(array.type):
        parts = array.flatten()
    elif pa.types.is_dictionary(array.type):
        parts = [array.dictionary_decode()]
    elif pa.types.is_nested(array.type):
        parts = [array.values if pa.types.is_map(array.type) else array.flatten()]
    else:
        parts = []
        if is_text(array.type):
            yield lines_of(array)
    for part in parts:
        yield from strings_in(part)


def is_notice(table: pa.Table) -> np.ndarray:
    """For each row, whether it is a ledger's word that a dialogue was erased, and no more."""
    if not is_ledger(table):
        return np.zeros(len(table), bool)
    return np.asarray(pc.equal(table["reason"], ERASED).fill_null(False).to_numpy())


def _in_table(table: pa.Table) -> Iterator[bytes]:
    notices = is_notice(table)
    for column in (table.filter(~notices) if notices.any() else table).columns:
        yield from strings_in(column)


def _unescaped(match: re.Match[bytes]) -> bytes:
    units = bytes.fromhex(match[0].replace(b"\\u", b"").decode())
    return encoded(units.decode("utf-16-be", "surrogatepass"))


def _in_text(content: bytes) -> Iterator[bytes]:
    yield content
    if b"\\" in content:
        yield _ESCAPES.sub(_unescaped, content).replace(b'\\"', b'"')
    if b"examples:" in content:
        # A pack marks a slot's value with brackets, and YAML may fold a sentence anywhere.
        yield b" ".join(content.translate(None, b"[]").split()).replace(b"''", b"'")
    if b"</" in content:
        yield encoded(html.unescape(_INLINE.sub("", content.decode(errors="replace"))))


def _packed(content: bytes) -> Iterator[bytes]:
    if content.startswith((PARQUET, FEATHER)):
        yield from _in_table(read_table(content))
    elif content.startswith(GZIP):
        yield from texts_in(gzip.decompress(content))
    else:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from texts_in(archive.read(name))


def texts_in(content: bytes) -> Iterator[bytes]:
    """A database is read as it lies on disk, so its free pages count too."""
    if content.startswith((PARQUET, FEATHER, GZIP, ZIP)):
        with suppress(*DAMAGE):
            yield from _packed(content)
            return
    yield from _in_text(content)


def file_holds(content: bytes, holds: Holds) -> bool:
    return any(map(holds, texts_in(content)))
