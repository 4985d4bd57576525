"""What the caches must lose after a build: marked values, and dialogues that are held back."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from turnmill.audit.holding import holds, settings_digest
from turnmill.console import say
from turnmill.erasure.caches import purge_shard_cache
from turnmill.erasure.contents import Holds, file_holds
from turnmill.erasure.traces import Traces
from turnmill.llm.store import forget
from turnmill.privacy.find.marked import Marked, read_marks
from turnmill.privacy.settings import Mark
from turnmill.privacy.view import view
from turnmill.storage import replace_file
from turnmill.workspace import Workspace

PURGED = "purged.json"
"""In the private folder: the marks and holds that the caches are rid of."""
# A larger file that is not text is a model's weights.
LARGEST_BINARY = 4_000_000

QUOTING = ("domain*.yaml", "reviews/*.json", "data/plans/*.json", "exports/**/*")
"""What no build writes afresh."""
SHOWN = 10

PurgeDvc = Callable[[Holds], tuple[int, int]]
"""Gives how many of DVC's objects went, and how many stay because a version needs them."""


class _Sought:
    """Stages repeat most of each other's lines, so each line is searched once."""

    def __init__(self, marked: Marked) -> None:
        self._marked, self._clean = marked, set[int]()
        self.spellings = set[str]()

    def found_in(self, block: bytes) -> bool:
        text = block.decode(errors="replace") if self._marked else ""
        if len(block) > LARGEST_BINARY and text.count("\ufffd") > len(text) / 100:
            return False
        found = set[str]()
        for line in set(text.split("\n")):
            if hash(line) not in self._clean:
                seen = view(line)
                own = {line[slice(*seen.place(*span))] for span in self._marked.spans(seen.text)}
                found |= own
                self._clean.update(() if own else [hash(line)])
        self.spellings |= found
        return bool(found)


def _quoting(workspace: Workspace, sought: _Sought) -> list[str]:
    files = (x for pattern in QUOTING for x in sorted(workspace.root.glob(pattern)) if x.is_file())
    holding = (each for each in files if file_holds(each.read_bytes(), sought.found_in))
    return [each.relative_to(workspace.root).as_posix() for each in holding]


def _purge_marks(
    workspace: Workspace, marks: list[Mark], purge_dvc: PurgeDvc, done: list[str]
) -> list[str]:
    """Gives the marks' notes. While a file quotes one, builds bring it back into the caches."""
    sought = _Sought(Marked(marks, workspace.key))
    quoting = _quoting(workspace, sought)
    notes = [each.digest + " quoted" * bool(quoting) for each in marks]
    if not set(notes) <= set(done):
        _purge_caches(workspace, sought, purge_dvc, len(marks))
    if quoting:
        say(
            f"A marked value is still in {', '.join(quoting[:SHOWN])}"
            f"{' and more' * (len(quoting) > SHOWN)}. Take it out of a pack's examples, delete any "
            "other such file, and build again."
        )
    return notes


def _purge_caches(workspace: Workspace, sought: _Sought, purge_dvc: PurgeDvc, count: int) -> None:
    purge_shard_cache(workspace, sought.found_in)
    _, needed = purge_dvc(sought.found_in)
    forget(workspace.root, texts=sought.spellings)
    say(f"Marked values purged from the caches: {count:,}")
    if needed:
        say(
            "A version that DVC must keep, such as an earlier release, still holds one. "
            "`turnmill erase VALUE` takes the dialogues that say it out of every version."
        )


def purge(workspace: Workspace, purge_dvc: PurgeDvc, has_read: bool) -> None:
    """If the build `has_read` the sources, held dialogues may have entered the shard cache anew."""
    record, done = workspace.private / PURGED, list[str]()
    with suppress(OSError, msgspec.DecodeError):
        done = msgspec.json.decode(record.read_bytes(), type=list[str])
    marks, held = read_marks(workspace.root), holds(workspace)
    settled = [each.digest for each in marks if each.digest in done]
    if new := [each for each in marks if each.digest not in done]:
        settled += _purge_marks(workspace, new, purge_dvc, done)
    # A dialogue that was tried again under other settings has been stored again.
    under = settings_digest(workspace) if held else ""
    notes = [f"{id} {under}" for id in held]
    traces, is_new = Traces(held), not set(notes) <= set(done)
    if held and (is_new or has_read):
        purge_shard_cache(workspace, traces.found_in)
    if is_new:
        purge_dvc(traces.found_in)
        forget(workspace.root, dialogues=held)
    if (now := [*sorted(settled), *notes]) != done:
        replace_file(record, msgspec.json.encode(now))
