"""The secret from which surrogates and ids are derived: a text file of random characters."""

import hmac
import secrets
from pathlib import Path

from turnmill.errors import TurnmillError
from turnmill.storage import replace_file

SHORTEST_KEY = 32


def create_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    replace_file(path, f"{secrets.token_hex(32)}\n".encode(), mode=0o600)


def read_key(path: Path) -> bytes:
    try:
        key = path.read_bytes().strip()
    except OSError as error:
        raise TurnmillError(f"Cannot read the key {path}: {error.strerror}.") from None
    if len(key) < SHORTEST_KEY:
        raise TurnmillError(
            f"The key {path} is too short: it needs {SHORTEST_KEY} random characters or more."
        )
    return key


def key_check(key: bytes) -> str:
    """What a corpus keeps to know its key again. The key cannot be found from it."""
    return hmac.digest(key, b"key check", "sha256").hex()[:16]
