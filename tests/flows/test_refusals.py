import shutil

import pytest

from devtools.commands import configure, free_port, run
from turnmill.flows.prepare import building
from turnmill.workspace import Workspace


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    home = tmp_path_factory.mktemp("refusals")
    run(home, "turnmill", "init", "w")
    return home / "w"


@pytest.fixture
def root(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "w")


def refusal(folder, *arguments):
    done = run(folder, "turnmill", *arguments, check=False)
    assert done.returncode and len(done.stdout.splitlines()) <= 4, done.stdout
    return done.stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sources": ["../nowhere.csv"]}, "nowhere.csv"),
        ({"sources": ["."]}, "holds the workspace"),
        ({"llm": {"modle": "x"}}, "Did you mean 'model'?"),
        ({"run": {"workers": 0}}, "run.workers"),
        ({"anonymize": {"skip": ["adress"]}}, "Did you mean 'address'?"),
    ],
)
def test_bad_settings(root, settings, cause):
    configure(root, **settings)
    assert cause in refusal(root, "build")
    assert not (root / "data").exists()


def test_an_unreadable_file_is_named_without_its_personal_data(root):
    (root / "sources/sample/calls-13822614759.xlsx").write_bytes(b"PK\x03\x04 13822614759")
    message = refusal(root, "build")
    assert "calls-" in message and "damaged" in message and "13822614759" not in message


def test_a_prefect_server_that_is_down(root):
    url = f"http://127.0.0.1:{free_port()}/api"
    done = run(root, "turnmill", "build", check=False, PREFECT_API_URL=url)
    assert done.returncode == 75 and url in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"), [(["--push"], "dvc remote add"), (["--tag", "--until", "prune"], "whole")]
)
def test_what_would_fail_at_the_end_is_refused_at_the_start(root, options, cause):
    assert cause in refusal(root, "build", *options)
    assert not (root / "data").exists()


def test_a_second_build_at_once(root):
    with building(Workspace(root)):
        assert "Another build is running" in refusal(root, "build")


def test_a_lost_key_is_not_replaced_in_silence(root):
    (root / "dvc.lock").write_text("schema: '2.0'\n")
    (root / ".turnmill/key").unlink()
    assert ".turnmill/key" in refusal(root, "build")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build"], "no workspace"),
        (["init", "w"], "already holds"),
        (["init", "x", "--source", "nowhere.csv"], "nowhere.csv"),
        (["init", "x", "--domain", "banking"], "airline, generic, telecom"),
    ],
)
def test_bad_commands(root, arguments, cause):
    assert cause in refusal(root.parent, *arguments)
    assert not (root.parent / "x").exists()


def test_a_source_named_after_a_person_stays_out_of_the_settings(tmp_path):
    (tmp_path / "13822614759.txt").write_text("客服：您好\n客户：查话费\n")
    run(tmp_path, "turnmill", "init", "w", "--source", "13822614759.txt")
    for name in ("params.yaml", "dvc.yaml", ".gitignore"):
        assert "13822614759" not in (tmp_path / "w" / name).read_text()
    run(tmp_path / "w", "turnmill", "run", "anonymize")
    assert Workspace(tmp_path / "w").manifest("anonymize").counts.kept == 1
