"""A workspace as a git revision has it, read from DVC's cache or remote with no checkout."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from turnmill.errors import TurnmillError
from turnmill.lineage.versions import Version
from turnmill.workspace import Workspace


@contextmanager
def open_version(name: str) -> Iterator[Version]:
    """The version, with a release, that a workspace's folder or a revision of this one names."""
    if (Path(name) / "params.yaml").is_file():
        version = Version(name, Path(name).resolve())
        if not version.has_release():
            raise TurnmillError(
                f"There is no release in {name}: run `turnmill build` or `dvc pull`."
            )
        yield version
        return

    from dvc.exceptions import DvcException
    from dvc.repo import Repo
    from dvc.scm import RevError

    logging.getLogger("dvc").setLevel(logging.CRITICAL)
    root = Workspace.find().root
    try:
        with Repo(str(root), rev=name) as repo:
            files = repo.dvcfs.fs
            version = Version(name, PurePosixPath(files.root_marker), files)
            if b"data/release" not in (version.read("dvc.lock") or b""):
                raise TurnmillError(f"{name} has no release: its dvc.lock records none.")
            yield version
    except RevError:
        raise TurnmillError(f"No revision '{name}'. `git tag` lists the tagged releases.") from None
    except DvcException as error:
        raise TurnmillError(f"DVC cannot read {name}: {error}") from None
