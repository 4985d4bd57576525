import tarfile
from pathlib import Path

import pytest

from turnmill.workspace import Workspace


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A fresh copy of all that release 0.1.0 stored, which is also the current folder."""
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def workspace(stored, monkeypatch):
    monkeypatch.chdir(stored / "workspace")
    return Workspace.find()
