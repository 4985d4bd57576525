"""Personal data that a reviewer finds goes on the deny list, which stays out of git."""

import re
import secrets
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock, Timeout

from turnmill.errors import TurnmillError
from turnmill.storage import replace_file
from turnmill.workspace import Workspace

DENY_FILE = ".turnmill/deny.txt"
SHORTEST = 2
UNSET = re.compile(r"^(  deny_file:)[ \t]*(?:null|~)?(?=[ \t]*(?:#.*)?$)", re.MULTILINE)


def _stays_out_of_git(path: Path, workspace: Workspace) -> bool:
    root = workspace.root.resolve()
    if path.is_relative_to(workspace.private.resolve()) or not path.is_relative_to(root):
        return True
    asked = subprocess.run(["git", "check-ignore", "-q", path], cwd=root, capture_output=True)
    return asked.returncode == 0


def _with_deny_file(params: str) -> str:
    """The settings' text, comments and all, with the deny file named."""
    changed, count = UNSET.subn(rf"\1 {DENY_FILE}", params)
    if count != 1:
        raise TurnmillError(
            f"Nothing was hidden. Make the empty file {DENY_FILE}, set anonymize.deny_file to it "
            "in params.yaml, and mark the words again."
        )
    return changed


def _deny(workspace: Workspace, lines: list[str]) -> None:
    named, settings = workspace.params.anonymize.deny_file, workspace.root / "params.yaml"
    params = "" if named else _with_deny_file(settings.read_text("utf-8"))
    path = (workspace.root / (named or DENY_FILE)).resolve()
    if not _stays_out_of_git(path, workspace):
        raise TurnmillError("Nothing was hidden: add your anonymize.deny_file to .gitignore first.")
    listed = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    # dvc.lock holds the file's digest, from which a short list could be guessed.
    listed = listed or [secrets.token_hex(16)]
    replace_file(path, "".join(f"{x}\n" for x in dict.fromkeys(listed + lines)).encode(), 0o600)
    if params:
        replace_file(settings, params.encode())


def hide(workspace: Workspace, value: str) -> None:
    """Every later build replaces the value, and no cached shard holds it."""
    lines = [each.strip() for each in value.splitlines() if each.strip()]
    if min(map(len, lines), default=0) < SHORTEST:
        raise TurnmillError("Select the whole value: one character would be replaced everywhere.")
    try:
        with FileLock(workspace.private / "build.lock", timeout=0):
            _deny(workspace, lines)
            shutil.rmtree(workspace.private / "cache", ignore_errors=True)
    except Timeout:
        raise TurnmillError("Nothing was hidden: mark it again when the build has ended.") from None
