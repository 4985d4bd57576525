"""What is asked of DVC, in a repository with one small stage."""

import errno
import json
import os
import shutil
import socket

import pytest
from dvc.repo import Repo
from dvc_objects.fs import registry
from dvc_objects.fs.local import FsspecLocalFileSystem

from turnmill.errors import PassingError, TurnmillError
from turnmill.flows.proxies import bypass_proxies, users_proxies
from turnmill.flows.versions import init_repository, push_release, reproduce, require_remote

PIPELINE = "stages: {make: {cmd: mkdir made && echo text > made/file, outs: [made]}}"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ})
    root = tmp_path / "w"
    root.mkdir()
    init_repository(root)
    (root / "dvc.yaml").write_text(PIPELINE)
    return root


def set_remote(root, **remote):
    with Repo(str(root)) as repo, repo.config.edit() as config:
        config["core"]["remote"] = "store"
        config["remote"]["store"] = remote


def test_a_cache_on_a_full_disk_fails_the_stage_until_there_is_room(root, monkeypatch):
    def put_file(self, source, target, *_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(FsspecLocalFileSystem, "put_file", put_file)
        with pytest.raises(TurnmillError, match="could not store made"):
            reproduce(root, "make")
    assert reproduce(root, "make") and not reproduce(root, "make")


def test_what_the_cache_has_lost_is_made_again_before_the_push(root, tmp_path):
    set_remote(root, url=str(tmp_path / "remote"))
    reproduce(root, "make")
    shutil.rmtree(root / ".dvc/cache")
    assert reproduce(root, "make")
    push_release(root)
    assert b"text\n" in {each.read_bytes() for each in tmp_path.glob("remote/files/md5/*/*")}


def test_a_remote_whose_package_is_missing_is_refused_at_once(root, monkeypatch):
    absent = registry._registry["s3"] | {"class": "not_installed.S3FileSystem"}
    monkeypatch.setitem(registry._registry, "s3", absent)
    with socket.create_server(("127.0.0.1", 0)) as own:
        endpoint = f"http://127.0.0.1:{own.getsockname()[1]}"
        set_remote(root, url="s3://bucket/corpus", endpointurl=endpoint)
        with pytest.raises(TurnmillError, match="dvc-s3"):
            require_remote(root)


@pytest.mark.parametrize("torn", [False, True])
def test_a_lock_from_before_a_reboot_holds_nothing_though_its_id_is_in_use(root, torn):
    locks = root / ".dvc/tmp/rwlock"
    text = json.dumps({"write": {str(root / "made"): {"pid": os.getppid(), "cmd": "dvc repro"}}})
    if not torn:
        locks.write_text(text)
        with pytest.raises(PassingError, match="A DVC command is running"):
            reproduce(root, "make")
    locks.write_text(text[:9] if torn else text)
    os.utime(locks, (0, 0))
    assert reproduce(root, "make")


def test_stages_and_pushes_get_the_users_proxy_settings_back(monkeypatch):
    monkeypatch.setattr(os, "environ", {"NO_PROXY": "intranet"})
    for _ in range(2):
        bypass_proxies()
        with users_proxies():
            assert os.environ["no_proxy"] == "intranet"
        assert os.environ["no_proxy"] == "*"
