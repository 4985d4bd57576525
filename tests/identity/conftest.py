import os
from pathlib import Path

import dvc.stage.run
import pytest
from dvc.repo import Repo
from dvc.stage.exceptions import StageCmdFailedError
from typer.testing import CliRunner

from turnmill.cli.app import app
from turnmill.errors import TurnmillError
from turnmill.flows.prepare import prepare
from turnmill.workspace import Workspace


@pytest.fixture
def repro(tmp_path, monkeypatch):
    """`dvc repro`, but its commands run in this process, which spares each of them its imports."""

    def run(_shell, command, cwd, **_):
        os.chdir(cwd)
        result = CliRunner().invoke(app, command.split()[1:], catch_exceptions=False)
        if result.exit_code:
            raise StageCmdFailedError(f"{command}: {result.output}", result.exit_code)

    def reproduce(root: Path, *stages):
        """The names of the stages that ran."""
        monkeypatch.chdir(root)
        prepare(Workspace(root))
        with Repo(str(root)) as repo:
            try:
                return [each.name for each in repo.reproduce(list(stages) or None)]
            except Exception as error:
                if isinstance(error.__cause__, TurnmillError):
                    raise error.__cause__ from None
                raise

    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    monkeypatch.setattr(dvc.stage.run, "_run", run)
    return reproduce
