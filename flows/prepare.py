"""What must hold before a build starts. It needs neither Prefect nor DVC, so refusals are quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turnmill.audio.sources import check_transcripts
from turnmill.erasure.journal import read_journal
from turnmill.errors import TurnmillError, withholding
from turnmill.formats.sources import source_files
from turnmill.identity.stored import IDS, START_OVER, check_key
from turnmill.key import create_key
from turnmill.runner.locks import hold
from turnmill.tasks.pipeline import sync_pipeline
from turnmill.tasks.table import MARKED, SAMPLE
from turnmill.workspace import Workspace

BUSY = "Another build is running in this workspace."


@withholding()
def check_sources(workspace: Workspace) -> None:
    check_transcripts(workspace)
    for source in workspace.params.sources:
        if workspace.root.is_relative_to((workspace.root / Path(source.path)).resolve()):
            raise TurnmillError(
                f"The source {source.path} holds the workspace: name a folder apart."
            )
        source_files(source, workspace.root)


def prepare(workspace: Workspace) -> None:
    _ = workspace.params, workspace.pack
    if read_journal(workspace.root):
        raise TurnmillError("An erasure was interrupted. Finish it first, with `turnmill erase`.")
    check_sources(workspace)
    if not workspace.key_file.exists():
        if any((workspace.root / each).exists() for each in ("dvc.lock", IDS)):
            raise TurnmillError(
                "This corpus was built with a key that is not here. Copy it to .turnmill/key, or "
                f"to start over, {START_OVER}"
            )
        create_key(workspace.key_file)
    check_key(workspace.root, workspace.key)
    # Git keeps no empty folder, and `dvc repro` must see the first file that is put in one.
    for folder in (MARKED, SAMPLE):
        (workspace.root / folder).mkdir(parents=True, exist_ok=True)
        if not any((workspace.root / folder).iterdir()):
            (workspace.root / folder / ".gitkeep").touch()
    sync_pipeline(workspace)


@contextmanager
def building(workspace: Workspace) -> Iterator[None]:
    """Hold the workspace for one build. The process that holds it may enter again."""
    with hold(workspace.private / "build.lock", BUSY):
        prepare(workspace)
        yield
