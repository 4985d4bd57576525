"""A keyed digest of the sources, on which the stage that reads them depends in their place.

DVC cannot be given a folder of sources to watch. It would keep a list of the files' names, pass
over linked folders, and take a file that came during the stage for one that was read.
"""

import hmac
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from turnmill.console import say
from turnmill.errors import PassingError, TurnmillError, withholding
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, source_files
from turnmill.runner.cache import digest_file
from turnmill.storage import replace_file
from turnmill.workspace import Workspace

RECORD, DIGESTS = "sources", "source-digests"
"""Files in the workspace's private folder."""
CHANGED = "changed while it was read"
"""The record of a reading that no state of the sources can match."""
# A file system's clock may tick this slowly, so a younger file can change and keep its times.
SETTLED_SECONDS = 3
# A pipe can be read only once, so no two processes take it to hold the same.
UNKNOWN = secrets.token_bytes(16)

Listing = list[tuple[Source, list[SourceFile]]]


class State(NamedTuple):
    """Keyed digests of one file."""

    stamp: bytes = b""
    """Of its place, size and times. Every write changes it, even one that is undone."""
    content: bytes = b""


def record_sources(workspace: Workspace) -> None:
    """Record the sources as they are now."""
    with withholding():
        listing = _list(workspace)
        _record(workspace, _digest(workspace.key, listing, _states(workspace, listing)))


@contextmanager
def reading_sources(workspace: Workspace) -> Iterator[Listing]:
    """Yield each source with the files to read, and then record them as they were read.

    A file that comes meanwhile is in neither, so the next build finds it.
    """
    with withholding():
        listing = _list(workspace)
        before = _states(workspace, listing)
        try:
            yield listing
        except TurnmillError as error:
            if _states(workspace, listing) != before:
                raise PassingError(f"A source {CHANGED}: build again. {error}") from None
            raise
        if _states(workspace, listing) == before:
            _record(workspace, _digest(workspace.key, listing, before))
        else:
            _record(workspace, CHANGED)
            say(f"A source {CHANGED}. The next build reads it again.")


def _list(workspace: Workspace) -> Listing:
    return [(each, source_files(each, workspace.root)) for each in workspace.params.sources]


def _keyed(key: bytes, *parts: object) -> bytes:
    """Keyed, because a plain hash would confirm a guess at a name or at a short file."""
    return hmac.digest(key, ascii(("sources", *parts)).encode(), "sha256")[:16]


def _states(workspace: Workspace, listing: Listing) -> list[State]:
    """Only files that are new or were written to are read, so that a check costs little."""
    store, known = workspace.private / DIGESTS, {}
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.msgpack.decode(store.read_bytes(), type=dict[bytes, bytes])
    settled: dict[bytes, bytes] = {}
    states = [_state(file, workspace.key, known, settled) for _, fs in listing for file in fs]
    if settled != known:
        replace_file(store, msgspec.msgpack.encode(settled))
    return states


def _state(
    file: SourceFile, key: bytes, known: dict[bytes, bytes], settled: dict[bytes, bytes]
) -> State:
    if file.skipped:
        return State()
    try:
        now, found = time.time(), file.path.stat()
        if not stat.S_ISREG(found.st_mode):
            return State(content=UNKNOWN)
        times = found.st_mtime_ns, found.st_ctime_ns
        stamp = _keyed(key, os.fspath(file.path), found.st_ino, found.st_size, times)
        content = known.get(stamp) or _keyed(key, digest_file(file.path))
    except OSError:
        # Reading it is what says why, with its name concealed.
        return State(content=b"unreadable")
    if now - found.st_ctime > SETTLED_SECONDS:
        settled[stamp] = content
    return State(stamp, content)


def _digest(key: bytes, listing: Listing, states: list[State]) -> str:
    whole = hmac.new(key, b"sources", "sha256")
    files = ((number, file) for number, (_, files) in enumerate(listing) for file in files)
    for (number, file), state in zip(files, states, strict=True):
        whole.update(ascii((number, file.name, file.skipped, state.content)).encode())
    return whole.hexdigest()


def _record(workspace: Workspace, digest: str) -> None:
    file, line = workspace.private / RECORD, f"{digest}\n".encode()
    if not file.is_file() or file.read_bytes() != line:
        replace_file(file, line)
