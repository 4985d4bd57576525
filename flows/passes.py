"""The order of a build: stages, again if the gate held dialogues back, and then the purge."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from turnmill.audit.holding import note_holds
from turnmill.audit.purging import purge
from turnmill.console import say
from turnmill.flows.versions import purge_dvc_cache
from turnmill.runner.stage import Stage
from turnmill.tasks.table import stages_until
from turnmill.workspace import Workspace

T = TypeVar("T")

GATE = "validate"
# A dialogue that is held back can make room for its copy, which has the same personal data.
PASSES = 3


def _read_at(workspace: Workspace) -> int:
    """When the sources were last read."""
    manifest = workspace.folder("anonymize") / "manifest.json"
    return manifest.stat().st_mtime_ns if manifest.exists() else 0


def run_in_passes(workspace: Workspace, stages: list[Stage], run: Callable[[Stage], T]) -> list[T]:
    """What `run` gave for each stage, the last time."""
    gated, read = stages[: len(stages_until(GATE))], _read_at(workspace)
    results = list(map(run, gated))
    if gated[-1].name != GATE:
        return results
    for _ in range(PASSES):
        if not note_holds(workspace):
            break
        say("The stages run again, so that none of them keeps what the gate held back.")
        results = list(map(run, gated))
    try:
        return results + list(map(run, stages[len(gated) :]))
    finally:
        purge(workspace, partial(purge_dvc_cache, workspace.root), read != _read_at(workspace))
