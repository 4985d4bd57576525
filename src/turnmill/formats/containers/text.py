"""From bytes to text."""

import io
import re
from collections.abc import Iterator
from typing import IO, AnyStr

import chardet

from turnmill.formats import limits

HEAD_BYTES = 200_000
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5hkscs",
    "cp1252",
)
_ESCAPED = re.compile("[\ud800-\udfff]")


def encoding_of(head: bytes) -> str:
    """The likeliest encoding, or "" for bytes that are no text."""
    found = chardet.detect(
        head, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    # ASCII fits any of them, and only UTF-8 shows when the rest of the file does not fit.
    return "utf-8" if found["encoding"] == "cp1252" and head.isascii() else found["encoding"] or ""


def as_stream(stream: IO[bytes], encoding: str) -> IO[str]:
    """Every line end becomes a line feed, and a bad byte a lone surrogate, which costs its row."""
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape")


def has_bad_bytes(text: str) -> bool:
    return not text.isascii() and _ESCAPED.search(text) is not None


def bounded_lines(stream: IO[AnyStr]) -> Iterator[AnyStr]:
    """A stream's lines. One past the limit is cut just past it, and its rest is skipped."""
    size = limits.RECORD_BYTES + 1
    while line := stream.readline(size):
        rest = line
        while len(rest) == size and rest[-1:] not in ("\n", b"\n"):
            rest = stream.readline(size)
        yield line
