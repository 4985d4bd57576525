"""The reply cache, in one SQLite file. It holds no prompt, and nothing that cannot be had again."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import json

from turnmill.errors import TurnmillError
from turnmill.llm.records import FREE, Reply, Usage
from turnmill.storage import check_format

FILE = ".turnmill/replies/replies.sqlite"
FORMAT_VERSION = 1
# With a write-ahead log, a commit survives the death of the process without waiting for the disk.
SETUP = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply BLOB, cut_at INTEGER);
CREATE TABLE IF NOT EXISTS subjects (key TEXT, dialogue TEXT, PRIMARY KEY (key, dialogue))
    WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS dialects (endpoint TEXT PRIMARY KEY, refused BLOB);
PRAGMA user_version = {FORMAT_VERSION};
"""
LASTING = ("", "unreadable_reply", "truncated_reply")
"""The faults that are the model's answer. Any other is worth asking about again in a later run."""


class Store:
    def __init__(self, root: Path) -> None:
        path = root / FILE
        path.parent.mkdir(parents=True, exist_ok=True)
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
        reply = json.decode(row[0], type=Reply) if row else None
        return reply if reply and reply.fault in LASTING else None

    def put(self, key: str, reply: Reply, max_tokens: int, about: Iterable[str]) -> None:
        if reply.fault not in LASTING:
            return
        cut_at = max_tokens if reply.fault == "truncated_reply" else None
        with self._writing():
            row = key, json.encode(reply), cut_at
            self._db.execute("REPLACE INTO replies VALUES (?, ?, ?)", row)
            self._db.executemany("REPLACE INTO subjects VALUES (?, ?)", ((key, d) for d in about))

    def drop(self, keys: Iterable[str]) -> None:
        rows = [(key,) for key in keys]
        with self._writing():
            self._db.executemany("DELETE FROM replies WHERE key = ?", rows)
            self._db.executemany("DELETE FROM subjects WHERE key = ?", rows)

    def find(self, dialogues: Iterable[str], texts: Iterable[str]) -> set[str]:
        """The keys of replies to prompts that showed these dialogues, or that hold these texts."""
        ids = set(dialogues)
        keys = {key for key, id in self._db.execute("SELECT * FROM subjects") if id in ids}
        quoted = [json.encode(each)[1:-1] for each in texts if each]
        replies = self._db.execute("SELECT key, reply FROM replies")
        return keys | {key for key, reply in replies if any(each in reply for each in quoted)}

    def compact(self) -> None:
        """Leave nothing of what was dropped in the file or its log."""
        self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def earlier_spending(self) -> tuple[Usage, float]:
        if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'spending'").fetchone():
            return FREE, 0
        *counts, cost = self._db.execute(
            "SELECT count(*), total(prompt_tokens), total(completion_tokens), total(cost) "
            "FROM spending"
        ).fetchone()
        return Usage(*map(int, counts)), cost

    def dialect(self, endpoint: str) -> frozenset[str] | None:
        query = "SELECT refused FROM dialects WHERE endpoint = ?"
        row = self._db.execute(query, (endpoint,)).fetchone()
        return json.decode(row[0], type=frozenset[str]) if row else None

    def remember(self, endpoint: str, refused: frozenset[str]) -> None:
        with self._writing():
            row = endpoint, json.encode(sorted(refused))
            self._db.execute("REPLACE INTO dialects VALUES (?, ?)", row)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._db:
                yield
        except sqlite3.DatabaseError as error:
            raise TurnmillError(f"Cannot write to the reply cache: {error}.") from None


def earlier_spending(root: Path) -> tuple[Usage, float]:
    """The usage and cost that release 0.1.0 recorded in the cache."""
    if not (root / FILE).exists():
        return FREE, 0
    with closing(Store(root)) as store:
        return store.earlier_spending()


def forget(root: Path, dialogues: Iterable[str] = (), texts: Iterable[str] = ()) -> int:
    """Erase the replies that `Store.find` finds, and count them. What they cost stays spent."""
    if not (root / FILE).exists():
        return 0
    with closing(Store(root)) as store:
        keys = store.find(dialogues, texts)
        store.drop(keys)
        store.compact()
    return len(keys)
