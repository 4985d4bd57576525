import contextlib
import json
import shutil
import subprocess

import pytest
import yaml

from tests.quality.builds import CALLS, build, run, write_source
from turnmill.errors import TurnmillError
from turnmill.flows.versions import init_repository
from turnmill.tasks.pipeline import sync_pipeline


def tag(workspace, name):
    """Record what the stages wrote, as `dvc repro` would have."""
    from dvc.repo import Repo

    sync_pipeline(workspace)
    with contextlib.chdir(workspace.root), Repo(str(workspace.root)) as repo:
        repo.commit(force=True)
    git = ["git", "-C", workspace.root, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["add", "-A"], ["commit", "-qm", name], ["tag", name]):
        subprocess.run([*git, *command], check=True)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Two tagged releases, of which DVC's cache holds the only copies."""
    root = tmp_path_factory.mktemp("versions")
    meal = [
        "您好，请问有什么事？",
        "能预订一份素食餐吗",
        "可以，起飞前一天申请就行。",
        "那就帮我订上",
    ]
    write_source(root / "calls/b.jsonl", CALLS | {"meal": meal})
    first = build(root)
    (root / ".gitignore").write_text("/.turnmill/\n/calls/\n/data/\n/reports/\n")
    init_repository(root)
    tag(first, "v1")

    seat = ["您好，请说。", "我想换个靠过道的座位", "第十二排还有空位。", "就要那个位置"]
    corrected = [*CALLS["bags"][:3], "明白了，我再整理一下"]
    write_source(root / "calls/a.jsonl", {"seat": seat, "earlier": CALLS["refund"]})
    write_source(root / "calls/b.jsonl", CALLS | {"bags": corrected})
    second = build(root, clean={"similarity": 0.95})
    (root / "prompts/own.jinja").write_text("Be brief.\n")
    tag(second, "v2")
    shutil.move(root / "data", root / ".turnmill/data")
    return second


def test_diff_explains_the_second_release(workspace, monkeypatch):
    found = json.loads(run(workspace, monkeypatch, "diff", "v1", "v2", "--json"))
    assert [each["file"] for each in found["added"]] == ["a.jsonl"]
    assert [each["why"] for each in found["removed"]] == ["no longer in the sources"]
    assert [each["why"].split(", ")[0] for each in found["changed"]] == ["text"]
    assert found["unchanged"] == 2
    assert found["sources"] == {"a.jsonl": [0, 1], "b.jsonl": [4, 3]}
    assert found["settings"] == {"clean.similarity": [None, 0.95]}
    assert found["files"] == {"prompts/own.jinja": ["+Be brief."]}

    text = run(workspace, monkeypatch, "diff", "v1", "v2")
    assert "1 added, 1 removed, 1 changed, 2 unchanged" in text
    assert "我再[-收拾-]{+整理+}一下" in text


def test_the_default_is_the_release_on_disk(workspace, monkeypatch):
    with pytest.raises(TurnmillError, match="no release in"):
        run(workspace, monkeypatch, "diff", "v2")
    shutil.copytree(workspace.private / "data", workspace.root / "data")
    try:
        assert "0 added, 0 removed, 0 changed, 4 unchanged" in run(
            workspace, monkeypatch, "diff", "v2"
        )
    finally:
        shutil.rmtree(workspace.root / "data")


def test_an_unknown_revision(workspace, monkeypatch):
    with pytest.raises(TurnmillError, match="No revision 'v9'"):
        run(workspace, monkeypatch, "diff", "v9", "v2")


def test_a_deny_list_is_not_printed(tmp_path, monkeypatch, built):
    other = shutil.copytree(built.root, tmp_path / "other")
    (other / "params.yaml").write_text(yaml.safe_dump({"anonymize": {"deny": ["Wang Fang"]}}))
    text = run(built, monkeypatch, "diff", str(other))
    assert "anonymize.deny" in text
    assert "Wang" not in text
