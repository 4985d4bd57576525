"""The decision files as they are now, whoever has added to them: another server, or git."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from turnmill.review.decisions import Decision, Decisions, read_decision, save_decision, standing


class Journal:
    def __init__(self, folder: Path, lock: Path) -> None:
        self._folder, self._lock = folder, FileLock(lock)
        self._files: dict[str, Decision] = {}
        self.standing = Decisions()

    def refresh(self) -> None:
        """A file is read once, as none is ever changed."""
        listed = os.listdir(self._folder) if self._folder.is_dir() else []  # noqa: PTH208 (faster)
        names = {name for name in listed if name.endswith(".json")}
        if names != self._files.keys():
            self._files = {
                name: self._files.get(name) or read_decision(self._folder / name)
                for name in sorted(names)
            }
            self.standing = standing(self._files.values())

    def entries(self, id: str) -> list[Decision]:
        """All that was written about a dialogue, undos too, oldest first."""
        own = (each for each in self._files.values() if each.id == id)
        return sorted(own, key=lambda each: each.time)

    def quoting(self, words: str) -> list[str]:
        """The names of the files that hold the words, whatever their case."""
        return [
            name
            for name, each in self._files.items()
            if any(words.casefold() in turn.text.casefold() for turn in each.turns)
        ]

    def last(self, id: str) -> Decision | None:
        """The decision that counts."""
        return next(reversed(self.standing.history(id)), None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """No other server writes between looking at the journal and adding to it."""
        with self._lock:
            self.refresh()
            yield

    def append(self, decision: Decision) -> Decision:
        """It is dated after all that it follows, even if a colleague's clock runs ahead."""
        now, last = datetime.now(UTC), self.last(decision.id)
        for newest in self.entries(decision.id)[-1:]:
            then = datetime.fromisoformat(newest.time).astimezone(UTC)
            now = max(now, then + timedelta(microseconds=1))
        time = now.isoformat(timespec="microseconds")
        decision = replace(decision, time=time, follows=last.time if last else "")
        save_decision(self._folder, decision)
        self.refresh()
        return decision
