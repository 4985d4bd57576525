"""Files by their content, so that one which many versions share is looked at once."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from turnmill.storage import replace_file

WEIGHTS = (".safetensors", ".onnx", ".pt", ".pth", ".bin", ".npy", ".npz", ".gguf")
VOCABULARIES = ("tokenizer", "vocab", "merges")


class Blob(NamedTuple):
    key: str
    """Equal keys mean equal content. Outside git it is the MD5, as in DVC."""
    read: Callable[[], bytes]


Files = dict[str, Blob]
"""One version of a workspace, by path."""
Changes = dict[str, Blob | None]
"""The new content of some paths, or None for those that go."""


def md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def on_disk(path: Path) -> Blob:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
    return Blob(digest.hexdigest(), path.read_bytes)


def kept_in(folder: Path, content: bytes) -> Blob:
    """On disk, since all versions together may not fit in memory."""
    file = folder / md5(content)
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(file, content)
    return Blob(file.name, file.read_bytes)


def is_model(path: str) -> bool:
    """Weights and vocabularies hold no quotation that could be taken out."""
    file = PurePosixPath(path)
    return file.suffix in WEIGHTS or file.name.startswith(VOCABULARIES)


def distinct(versions: Iterable[Files]) -> list[tuple[str, Blob]]:
    """Each content once, with a path that it has had."""
    found: dict[str, tuple[str, Blob]] = {}
    for files in versions:
        for path, blob in files.items():
            if blob.key not in found:
                found[blob.key] = path, blob
    return [each for each in found.values() if not is_model(each[0])]
