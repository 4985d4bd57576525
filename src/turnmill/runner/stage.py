"""What is declared of a stage. The rows themselves are in `tasks/table.py`."""

from typing import NamedTuple


class Stage(NamedTuple):
    """A stage's function is `run` in the module of its name, and it writes `data/<name>`."""

    name: str
    summary: str
    after: tuple[str, ...] = ()
    """The stages whose output it reads. `job.inputs()` gives their dialogues."""
    params: tuple[str, ...] = ()
    """The sections of `params.yaml` that it reads."""
    files: tuple[str, ...] = ()
    """The files and folders of the workspace that it reads."""
    optional_files: tuple[str, ...] = ()
    """Those that it reads if they are there."""
    extra_files: tuple[str, ...] = ()
    """Settings, such as `train.backbone`, that may name further files for it to read."""
    outputs: tuple[str, ...] = ()
    """Further folders. The earlier version of each stays in place until the new one is whole."""
    remembers: bool = False
    """It reads its own earlier output, which therefore stays until the new one is whole."""
    is_entry: bool = False
    """Dialogues begin in it, and none is passed through."""
    edits: bool = False
    """It may change text after the splits are fixed, and so make two dialogues alike."""

    @property
    def module(self) -> str:
        return f"turnmill.tasks.{self.name}"
