"""The reply cache and the running total of what was spent, in one SQLite file."""

import sqlite3
from pathlib import Path

from msgspec import Struct, json

from turnmill.errors import TurnmillError
from turnmill.llm.records import Reply, Usage
from turnmill.storage import check_format

FORMAT_VERSION = 1
# With a write-ahead log, a commit survives the death of the process without waiting for the disk.
SETUP = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply BLOB, cut_at INTEGER);
CREATE TABLE IF NOT EXISTS spending (prompt_tokens INTEGER, completion_tokens INTEGER, cost REAL);
CREATE TABLE IF NOT EXISTS dialects (endpoint TEXT PRIMARY KEY, refused BLOB);
PRAGMA user_version = {FORMAT_VERSION};
"""


class Spending(Struct, frozen=True):
    usage: Usage
    cost: float


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "replies.sqlite"
        self._db = sqlite3.connect(path, timeout=60)
        try:
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            check_format(version, FORMAT_VERSION, path)
            self._db.executescript(SETUP)
        except sqlite3.DatabaseError as error:
            raise TurnmillError(f"Cannot open the reply cache {path}: {error}.") from None

    def close(self) -> None:
        self._db.close()

    def get(self, key: str, max_tokens: int) -> Reply | None:
        """The stored reply. One that was cut short is forgotten once more tokens are allowed."""
        query = "SELECT reply FROM replies WHERE key = ? AND (cut_at IS NULL OR cut_at >= ?)"
        row = self._db.execute(query, (key, max_tokens)).fetchone()
        return json.decode(row[0], type=Reply) if row else None

    def put(self, key: str | None, reply: Reply, cost: float, max_tokens: int) -> None:
        """Count what a reply cost and, given a key, keep it."""
        cut_at = max_tokens if reply.fault == "truncated_reply" else None
        spent = reply.usage.prompt_tokens, reply.usage.completion_tokens, cost
        try:
            with self._db:
                self._db.execute("INSERT INTO spending VALUES (?, ?, ?)", spent)
                if key:
                    row = key, json.encode(reply), cut_at
                    self._db.execute("REPLACE INTO replies VALUES (?, ?, ?)", row)
        except sqlite3.DatabaseError as error:
            raise TurnmillError(f"Cannot write to the reply cache: {error}.") from None

    def spending(self) -> Spending:
        """The total over all runs, at the prices that were set at the time."""
        *counts, cost = self._db.execute(
            "SELECT count(*), total(prompt_tokens), total(completion_tokens), total(cost) "
            "FROM spending"
        ).fetchone()
        return Spending(Usage(*map(int, counts)), cost)

    def dialect(self, endpoint: str) -> frozenset[str] | None:
        query = "SELECT refused FROM dialects WHERE endpoint = ?"
        row = self._db.execute(query, (endpoint,)).fetchone()
        return json.decode(row[0], type=frozenset[str]) if row else None

    def remember(self, endpoint: str, refused: frozenset[str]) -> None:
        with self._db:
            row = endpoint, json.encode(sorted(refused))
            self._db.execute("REPLACE INTO dialects VALUES (?, ?)", row)
