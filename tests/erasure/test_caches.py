"""Purging Turnmill's and DVC's caches of some text, with no version harmed."""

import os

import pytest

from devtools.commands import run
from tests.workspaces import make_workspace, talk
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.shards import pack_outcomes
from turnmill.erasure.caches import purge_shard_cache
from turnmill.erasure.traces import Traces
from turnmill.flows.versions import init_repository, purge_dvc_cache, reproduce
from turnmill.runner.cache import Cache


@pytest.mark.parametrize("traces", [Traces(ids=["sim-7"]), Traces(phrases=["紫色的行李箱"])])
def test_only_the_entries_that_hold_it_leave_the_shard_cache(tmp_path, traces):
    workspace = make_workspace(tmp_path)
    cache = Cache(workspace.private / "cache")
    for id, text in (("sim-7", "我丢了紫色的行李箱"), ("sim-70", "我要改签")):
        cache.put_files(id, pack_outcomes([Outcome(talk("您好", text, id=id))]))
    assert purge_shard_cache(workspace, traces.found_in) == 1
    assert cache.get("sim-70") and not cache.get("sim-7")


def test_dvc_keeps_what_a_version_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ})
    monkeypatch.chdir(tmp_path)
    init_repository(tmp_path)
    (tmp_path / "dvc.yaml").write_text(
        "stages: {make: {cmd: mkdir made && cp text made, deps: [text], outs: [made]}}"
    )
    for text in ("secret, committed", "secret, replaced", "harmless", "secret, present"):
        (tmp_path / "text").write_text(text)
        reproduce(tmp_path, "make")
        if "committed" in text:
            run(tmp_path, "git", "add", "dvc.lock")
            run(tmp_path, "git", "commit", "-m", "Build")
    assert purge_dvc_cache(tmp_path, Traces(phrases=["secret"]).found_in) == (1, 2)
    left = [x.read_text() for x in tmp_path.glob(".dvc/cache/files/md5/*/*") if x.suffix != ".dir"]
    assert sorted(left) == ["harmless", "secret, committed", "secret, present"]
    assert len(list(tmp_path.glob(".dvc/cache/runs/*/*/*"))) == 3
