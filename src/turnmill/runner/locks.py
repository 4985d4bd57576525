"""Locks that the system frees when their holder dies, so none is ever removed by hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from turnmill.errors import TurnmillError

# Long enough for the children of a killed build to notice and end.
GRACE_SECONDS = 2


class BusyError(TurnmillError):
    """Another process holds the lock."""


@contextmanager
def hold(path: Path, refusal: str) -> Iterator[None]:
    lock = FileLock(path, timeout=GRACE_SECONDS, thread_local=False, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise BusyError(f"{refusal} Wait for it to end, then try again.") from None
    try:
        yield
    finally:
        lock.release()
