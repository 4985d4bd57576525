"""Files inside zip, tar, gzip, bzip2 and xz archives, read without unpacking them to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from typing import IO, Any

from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.containers.text import encoding_of
from turnmill.formats.sources import natural_key

DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)
IN_MEMORY_BYTES = 32_000_000
_COMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, b"\xfd7zXZ\0": lzma}
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Member:
    """A file, on disk or in an archive, that can be opened more than once."""

    name: str
    open: Callable[[], IO[bytes]]
    inner: str = ""
    """Its name inside the archive."""
    skipped: str = ""
    """Why it is not read, if it is not."""


Skips = Callable[[list[str]], Mapping[str, str]]


class Allowance:
    """How many bytes may still come out of one file, at all depths together."""

    def __init__(self, size: int) -> None:
        self.left = max(limits.EXPANSION_ALLOWANCE, size * limits.EXPANSION_RATIO)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise TurnmillError(
                f"The archive expands to over {limits.EXPANSION_RATIO} times its size. "
                "If that is right, unpack it first."
            )


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    names = set(archive.namelist())
    return not names.isdisjoint({"xl/workbook.xml", "xl/workbook.bin", "content.xml"})


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Chinese Windows stores names as GBK, and the zip format has no mark for that."""
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    raw = info.filename.encode("cp437", errors="replace")
    return raw.decode(encoding_of(raw) or "cp437", errors="backslashreplace")


def _inside(parent: Member, name: str, size: int, opener: Callable[[], Any], why: str) -> Member:
    """A small member is read once, since going back in a compressed stream means starting over."""
    if size <= IN_MEMORY_BYTES:
        content = cache(lambda: opener().read())
        return Member(f"{parent.name}/{name}", lambda: io.BytesIO(content()), name, why)
    return Member(f"{parent.name}/{name}", opener, name, why)


def _zip_members(member: Member, allowance: Allowance, skips: Skips) -> Iterator[Member]:
    with member.open() as stream, zipfile.ZipFile(stream) as archive:
        allowance.spend(sum(info.file_size for info in archive.infolist()))
        if _is_workbook(archive):
            yield member
            return
        if "" in archive.namelist():
            raise zipfile.BadZipFile
        files = [(_zip_name(info), info) for info in archive.infolist() if not info.is_dir()]
        if any(info.flag_bits & 1 for _, info in files):
            raise TurnmillError("The archive has a password: unpack it first.")
        why = skips([name for name, _ in files])
        for name, info in sorted(files, key=lambda each: natural_key(each[0])):
            opener = partial(archive.open, info)
            yield _inside(member, name, info.file_size, opener, why.get(name, ""))


def _tar_members(member: Member, allowance: Allowance, skips: Skips) -> Iterator[Member]:
    with member.open() as stream, tarfile.open(fileobj=stream, mode="r:", errors="replace") as tar:
        files = [(info.name.removeprefix("./"), info) for info in tar if info.isfile()]
        why = skips([name for name, _ in files])
        for name, info in files:
            allowance.spend(info.size if info.issparse() else 0)
            opener = partial(tar.extractfile, info)
            yield _inside(member, name, info.size, opener, why.get(name, ""))


def _decompressed(member: Member, module: Any, allowance: Allowance) -> Iterator[Member]:
    """These formats do not state their size, so a first reading measures it."""
    with ExitStack() as streams:

        def opener() -> IO[bytes]:
            return module.open(streams.enter_context(member.open()))

        with opener() as stream:
            while block := stream.read(1 << 20):
                allowance.spend(len(block))
        yield Member(member.name, opener, member.inner)


def members(member: Member, allowance: Allowance, skips: Skips, depth: int = 0) -> Iterator[Member]:
    """The file itself or, for an archive, the files in it. Each is valid until the next."""
    if member.skipped:
        yield member
        return
    with member.open() as stream:
        head = stream.read(512)
    module = next((m for magic, m in _COMPRESSORS.items() if re.match(magic, head)), None)
    if module:
        inside = _decompressed(member, module, allowance)
    elif head.startswith((b"PK\3\4", b"PK\5\6")):
        inside = _zip_members(member, allowance, skips)
    elif head[257:262] == b"ustar":
        inside = _tar_members(member, allowance, skips)
    else:
        yield member
        return
    for each in inside:
        if each is member:
            yield member
        elif depth >= limits.ARCHIVE_DEPTH:
            raise TurnmillError(f"Archives are nested more than {limits.ARCHIVE_DEPTH} deep.")
        else:
            yield from members(each, allowance, skips, depth + 1)
