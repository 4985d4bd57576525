"""The files on disk that an erasure sweeps: all but the sources, and the folders of other tools."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from turnmill.erasure import journal
from turnmill.erasure.blobs import Blob, Files, is_model, on_disk
from turnmill.workspace import Workspace

TOOLS = (".git", ".dvc", "node_modules", "__pycache__")
"""With a virtual environment, these are passed over wherever they are."""
APART = (
    *("sources", journal.FOLDER, ".turnmill/cache", ".turnmill/replies"),
    # A verdict has an id and no text. Without it, the sample would forget that a dialogue leaked.
    "reviews/sample",
    # Only counts reach Prefect.
    *(".turnmill/prefect", ".turnmill/key"),
)
OWN = ("data", "reports", "exports", "reviews", "metrics", ".turnmill", "domain.yaml")
"""What is Turnmill's to change. A link there is followed, as it may lead to a larger disk."""


class Spared:
    """What is never changed: the sources, and the lists that tell the anonymizer what to hide."""

    def __init__(self, workspace: Workspace, sources: Collection[Path]) -> None:
        settings, root = workspace.params.anonymize, workspace.root
        lists = (root / each for each in (settings.deny_file, settings.allow_file) if each)
        names = (os.path.relpath(each, root) for each in (*sources, *lists))
        self._paths = {*APART, *(Path(each).as_posix() for each in names)} - {"."}
        self._paths -= {each for each in self._paths if set(each.split("/")) == {".."}}

    def __contains__(self, path: str) -> bool:
        while path and path not in self._paths:
            path = path.rpartition("/")[0]
        return bool(path)


def _walk(root: Path, folder: Path, spared: Spared) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        name = Path(os.path.relpath(path, root)).as_posix()
        if name in spared or path.name in TOOLS:
            continue
        if path.is_symlink() and name not in OWN and not (name.startswith(OWN) and path.is_file()):
            continue
        if path.is_file():
            yield name, path
        elif path.is_dir() and not any(
            (path / x).exists() for x in ("pyvenv.cfg", "conda-meta", ".git")
        ):
            yield from _walk(root, path, spared)


def files_on_disk(root: Path, spared: Spared, others: Sequence[str] = ()) -> Files:
    """`others` are further folders, by their paths from the workspace."""
    folders = [each for each in (root, *(root / name for name in others)) if each.is_dir()]
    return {
        name: Blob(f"unread {name}", path.read_bytes) if is_model(name) else on_disk(path)
        for folder in folders
        for name, path in _walk(root, folder, spared)
    }
