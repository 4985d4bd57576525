"""Where a workspace keeps its ids and splits, and the refusal to build as if it had none.

Each is the output of a stage that reads it again in the next build. DVC stores and restores them
with the corpus, and leaves them in place when the stage runs.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from turnmill.errors import TurnmillError
from turnmill.key import key_check
from turnmill.section import read_yaml
from turnmill.storage import decode_versioned, files_in, write_json

IDS, SPLITS = "data/ids", "data/splits"
REGISTER, FORMER, SEAL, HISTORY = "register.parquet", "former.parquet", "key.json", "splits.parquet"
FORMAT_VERSION = 1

START_OVER = (
    "delete dvc.lock and the folder data. Every id, split and surrogate is then new, and no "
    "review applies."
)


class _Seal(msgspec.Struct):
    format: int
    key: str


def locked(root: Path) -> dict[str, str]:
    """The MD5 that `dvc.lock` has for each dependency and output, at the first stage with it."""

    def entries(stages: dict[str, Any]) -> Iterator[dict[str, str]]:
        for stage in stages.values():
            yield from (*stage.get("deps", ()), *stage.get("outs", ()))

    lock = (read_yaml(root / "dvc.lock") if (root / "dvc.lock").is_file() else None) or {}
    found = list(entries(lock.get("stages") or {}))
    return {each["path"]: each.get("md5", "") for each in reversed(found)}


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def other_key() -> TurnmillError:
    return TurnmillError(
        "This corpus was built with another key than .turnmill/key. Put that key back. "
        f"To change keys on purpose, {START_OVER}"
    )


def missing(folder: str) -> TurnmillError:
    return TurnmillError(
        f"{folder} is not here, and dialogues would lose their ids or splits without it. "
        f"Restore it with `dvc checkout` or `dvc pull`. To start over instead, {START_OVER}"
    )


def seal(folder: Path, key: bytes) -> None:
    write_json(folder / SEAL, _Seal(FORMAT_VERSION, key_check(key)))


def check_key(root: Path, key: bytes) -> bool:
    """Refuse a key that is not the corpus's, and say whether anything vouches for this one."""
    if (file := root / IDS / SEAL).is_file():
        sealed = decode_versioned(file.read_bytes(), _Seal, FORMAT_VERSION, IDS)
        is_right = sealed.key == key_check(key)
    elif recorded := locked(root).get(".turnmill/key"):
        as_it_is = (root / ".turnmill/key").read_bytes()
        is_right = recorded in map(_md5, (as_it_is, key, key + b"\n", key + b"\r\n"))
    else:
        return False
    if not is_right:
        raise other_key()
    return True


def check_rebuilt(root: Path, folder: str, draft: Path) -> None:
    """What DVC has and the workspace lacks may be made again only if it comes out the same."""
    if files_in(root / folder) or not (recorded := locked(root).get(folder)):
        return
    files = [{"md5": _md5((draft / x).read_bytes()), "relpath": x} for x in files_in(draft)]
    if recorded != f"{_md5(json.dumps(files, sort_keys=True).encode())}.dir":
        raise missing(folder)
