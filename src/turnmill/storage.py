"""What every stored thing needs: JSON, a format version, and replacing the old by a whole draft."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import msgspec

from turnmill.errors import TurnmillError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int = 0


def encode_json(value: object) -> bytes:
    """Indented UTF-8 that ends with a newline, for people to read and Git to compare."""
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def write_json(path: Path, value: object) -> None:
    """For a file in a draft. One that is in use needs `replace_file`."""
    path.write_bytes(encode_json(value))


def check_format(found: int, known: int, what: object) -> None:
    """Refuse what a newer Turnmill wrote. `what` opens the message: a path, or "This corpus"."""
    if found > known:
        raise TurnmillError(f"{what} has format version {found}: upgrade Turnmill.")


def decode_versioned(content: bytes, kind: type[T], known: int, what: object) -> T:
    """JSON with a field `format`. Raises `msgspec.DecodeError` if it is damaged.

    The version is read first, so that a newer file is never taken for a damaged one.
    """
    check_format(msgspec.json.decode(content, type=_Versioned).format, known, what)
    return msgspec.json.decode(content, type=kind)


def read_versioned(path: Path, kind: type[T], known: int, root: Path) -> T:
    """A file of the workspace at `root` that git keeps."""
    name = path.relative_to(root).as_posix()
    try:
        return decode_versioned(path.read_bytes(), kind, known, name)
    except msgspec.DecodeError as error:
        raise TurnmillError(f"{name} is damaged ({error}): restore it from git.") from None


def replace_file(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Even after a power cut, the file is as it was or holds all of `content`."""
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def replace_folder(draft: Path, folder: Path, aside: Path) -> None:
    """For a folder that is Turnmill's alone. The old one goes by way of `aside`.

    Readers see the old folder whole or the new one whole, and for an instant neither.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    if folder.exists():
        folder.rename(aside)
    draft.rename(folder)
    shutil.rmtree(aside, ignore_errors=True)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden, empty folder in `folder`, and so on its disk, that is deleted at the end."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as name:
        yield Path(name)


def files_in(folder: Path) -> list[str]:
    """The files at any depth, by their paths within the folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def move_files(draft: Path, folder: Path, earlier: Iterable[str] = ()) -> None:
    """For a folder that the user named: the draft's files replace `earlier`, and others stay."""
    names = files_in(draft)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in set(earlier).difference(names):
        (folder / name).unlink(missing_ok=True)
