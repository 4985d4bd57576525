"""A clone of a workspace of release 0.1.0 keeps its ids, splits and reviews.

`0.1.0.tar.xz` is what that release left after reviews and a build to `screen`: the files in git,
the DVC remote, the sources, the key, and in `built.json` its ids and splits.
Never make it again.
"""

import gzip
import json
import random
import shutil
import tarfile
from pathlib import Path

import pytest
from dvc.repo import Repo

from devtools.commands import configure, run
from tests.identity.calls import call, write_calls
from turnmill.corpus.records import layer
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.workspace import Workspace


@pytest.fixture
def clone(tmp_path, repro):
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    root = tmp_path / "w"
    run(root, "git", "init", "-q")
    (root / ".turnmill").mkdir()
    shutil.copy(tmp_path / "key", root / ".turnmill/key")
    return root


def pull(root):
    with Repo(str(root)) as repo:
        repo.pull(allow_missing=True)


def check(root, new=0):
    built = json.loads((root.parent / "built.json").read_bytes())
    workspace = Workspace(root)
    cleaned = {each.id: each for each in stream(workspace.shards("clean"))}
    assert len(cleaned) == len(built["calls"]) + new
    for then in built["calls"]:
        now = cleaned[then["id"]]
        assert (now.split, now.turns[1].text) == (then["split"], then["asks"])
    kept = {each.id: each for each in stream(workspace.shards("screen"))}
    assert cleaned.keys() - kept.keys() == set(built["rejected"])
    for id in built["accepted"]:
        assert [each.name for each in layer(kept[id].turns[1], "intent")] == ["change"]
    id = built["corrected"]
    assert kept[id].turns[-2].text == cleaned[id].turns[-2].text.replace("手机号", "联系电话")
    assert "unmatched_decisions" not in workspace.manifest("screen").metrics


def test_the_upgrade_and_the_weeks_after_it(clone, repro):
    pull(clone)
    repro(clone, "screen")
    check(clone)
    (clone.parent / "raw/week1.jsonl").rename(clone.parent / "raw/zzz.jsonl")
    write_calls(clone.parent / "raw/week0.jsonl", [("1", call(random.Random(0)))])
    configure(clone, anonymize={"style": "placeholder"})
    repro(clone, "screen")
    check(clone, new=1)


def test_files_that_were_moved_or_rewritten_since_the_last_old_build(clone, repro):
    pull(clone)
    raw = clone.parent / "raw"
    for name in ("week1.jsonl", "13822614759.csv"):
        (raw / f"old-{name}.gz").write_bytes(gzip.compress((raw / name).read_bytes()))
        (raw / name).unlink()
    later = (raw / "week2.jsonl").read_text()
    write_calls(raw / "week2.jsonl", [(None, call(random.Random(0)))])
    (raw / "week2.jsonl").write_text((raw / "week2.jsonl").read_text() + later)
    repro(clone, "screen")
    check(clone, new=1)


def test_a_bare_dvc_repro_with_the_old_pipeline(clone):
    pull(clone)
    write_calls(clone.parent / "raw/week3.jsonl", [("1", call(random.Random(0)))])
    run(clone, "dvc", "repro", "screen")
    check(clone, new=1)


def test_a_clone_must_pull_first(clone, repro):
    with pytest.raises(TurnmillError, match="dvc pull"):
        repro(clone, "screen")
    run(clone, "dvc", "pull", "--allow-missing")
    repro(clone, "screen")
    check(clone)


@pytest.mark.parametrize("has_lock", [True, False])
def test_another_key_is_refused(clone, repro, has_lock):
    pull(clone)
    (clone / ".turnmill/key").write_text("k" * 64)
    if not has_lock:
        (clone / "dvc.lock").unlink()
    with pytest.raises(TurnmillError, match="another key"):
        repro(clone, "screen")
