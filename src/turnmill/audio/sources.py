"""The recordings of a workspace's sources, and where their transcripts may lie."""

from dataclasses import replace
from pathlib import Path

from turnmill.audio.folder import update_transcripts
from turnmill.console import say
from turnmill.errors import TurnmillError, withholding
from turnmill.formats.recordings import RECORDING
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, own_files, transcripts_folder
from turnmill.workspace import Workspace

ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")


def check_outside_workspaces(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise TurnmillError(f"{folder} is a file: name a folder for the transcripts.")
    try:
        root = Workspace.find(folder).root
    except TurnmillError:
        return
    raise TurnmillError(
        f"Transcripts are raw data, so they cannot lie in the workspace {root}. "
        "Name a folder outside it, beside the recordings."
    )


def files_to_transcribe(source: Source) -> list[SourceFile]:
    """A file that is named on its own is a recording or an archive, whatever its suffix."""
    files = own_files(source, Path())
    if Path(source.path).expanduser().is_file() and files[0].path.suffix.lower() not in ARCHIVES:
        return [replace(files[0], skipped=RECORDING)]
    return files


def check_transcripts(workspace: Workspace) -> None:
    """Each source reads all that its folder holds, so it needs one of its own."""
    taken: list[Path] = []
    for source in workspace.params.sources:
        if folder := transcripts_folder(source, workspace.root):
            check_outside_workspaces(folder)
            if workspace.root.is_relative_to(folder):
                raise TurnmillError(f"`transcripts: {source.transcripts}` holds the workspace.")
            if any(folder.is_relative_to(each) or each.is_relative_to(folder) for each in taken):
                raise TurnmillError("Two sources share their `transcripts`: give each a folder.")
            taken.append(folder)


@withholding()
def transcribe_sources(workspace: Workspace) -> None:
    """A build's output may be logged, so it has counts and no names. The ledger has the rest."""
    for number, source in enumerate(workspace.params.sources, start=1):
        if folder := transcripts_folder(source, workspace.root):
            files = own_files(source, workspace.root)
            tally = update_transcripts(files, source, folder, workspace.params.transcribe)
            if tally.found:
                say(f"Source {number} has {tally}")
