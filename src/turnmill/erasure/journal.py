"""What an erasure under way keeps in `.turnmill/erasing`, so that it can be run again.

The journal holds the dialogues' phrases, as the corpus did, and none of the values that were typed.
It goes when all is done.
"""

import shutil
from pathlib import Path

from msgspec import Struct, field, json

from turnmill.erasure.blobs import Changes
from turnmill.erasure.receipt import Receipt
from turnmill.erasure.traces import Traces
from turnmill.identity.erased import Erased
from turnmill.storage import decode_versioned, replace_file

FOLDER, FILE = ".turnmill/erasing", "journal.json"
FORMAT_VERSION = 1


class Journal(Struct):
    ids: list[str]
    phrases: list[str]
    outlines: list[list[str]]
    listed: Erased
    receipt: Receipt
    folders: list[str] = []
    """Those outside the workspace that are swept too."""
    doomed: set[str] = field(default_factory=set)
    """DVC's objects that others have replaced. They go last."""
    moves: dict[str, str | None] = {}
    """The new file for each path on disk. Counts would be wrong if only some were made."""
    format: int = FORMAT_VERSION

    def traces(self) -> Traces:
        return Traces(self.ids, self.phrases, self.outlines)


def new_files(root: Path) -> Path:
    return root / FOLDER / "new"


def read_journal(root: Path) -> Journal | None:
    if not (file := root / FOLDER / FILE).is_file():
        return None
    return decode_versioned(file.read_bytes(), Journal, FORMAT_VERSION, f"{FOLDER}/{FILE}")


def save_journal(root: Path, journal: Journal) -> None:
    (root / FOLDER).mkdir(parents=True, exist_ok=True)
    replace_file(root / FOLDER / FILE, json.encode(journal), 0o600)


def change_files(root: Path, journal: Journal, changes: Changes) -> None:
    """Make these changes on disk, after any that a killed run had begun."""
    for moves in (journal.moves, {path: new and new.key for path, new in changes.items()}):
        journal.moves = dict(moves)
        save_journal(root, journal)
        for name, new in journal.moves.items():
            path = root / name
            if new is None:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(exist_ok=True)
                mode = path.stat().st_mode & 0o777 | 0o600 if path.exists() else 0o666
                replace_file(path, (new_files(root) / new).read_bytes(), mode)
    journal.moves = {}
    save_journal(root, journal)


def tidy(root: Path) -> None:
    """Delete the downloads and drafts, unless an erasure is unfinished."""
    if not (root / FOLDER / FILE).is_file():
        shutil.rmtree(root / FOLDER, ignore_errors=True)


def close_journal(root: Path) -> None:
    for folder in (each for each in (root / FOLDER).iterdir() if each.is_dir()):
        shutil.rmtree(folder)
    shutil.rmtree(root / FOLDER)
