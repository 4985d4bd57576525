import os

import pytest

from tests.workspaces import make_workspace
from turnmill.errors import PassingError, TurnmillError
from turnmill.runner import sources
from turnmill.runner.sources import reading_sources, record_sources

NAME = "13822614759.txt"


@pytest.fixture(params=[0, 60], ids=["settled", "fresh"])
def workspace(request, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "SETTLED_SECONDS", request.param)
    for folder in ("raw", "elsewhere"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / NAME).write_text("first")
    (tmp_path / "raw/linked").symlink_to(tmp_path / "elsewhere")
    return make_workspace(tmp_path / "w", {"sources": ["../raw"]}, "generic")


def recorded(workspace):
    return (workspace.private / "sources").read_text()


def present(workspace):
    record_sources(workspace)
    return recorded(workspace)


def rewrite_in_disguise(home):
    file = home / "raw" / NAME
    old = file.stat()
    while file.stat().st_ctime_ns == old.st_ctime_ns:
        file.write_text("other")
    os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))


CHANGES = {
    "added": lambda home: (home / "raw/new.txt").write_text("x"),
    "rewritten with its size and time": rewrite_in_disguise,
    "renamed": lambda home: (home / "raw" / NAME).rename(home / "raw/b.txt"),
    "removed": lambda home: (home / "raw" / NAME).unlink(),
    "added behind a link": lambda home: (home / "elsewhere/new.txt").write_text("x"),
    "removed behind a link": lambda home: (home / "elsewhere" / NAME).unlink(),
    "a dangling link": lambda home: (home / "raw/gone.txt").symlink_to("nowhere"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen(workspace, tmp_path, change):
    before = present(workspace)
    CHANGES[change](tmp_path)
    assert present(workspace) != before


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_during_the_reading_leaves_it_stale(workspace, tmp_path, change):
    with reading_sources(workspace):
        CHANGES[change](tmp_path)
    assert recorded(workspace) != present(workspace)


def test_what_is_undisturbed_or_only_touched_is_up_to_date(workspace, tmp_path):
    with reading_sources(workspace) as [(_, files)]:
        assert [each.name for each in files] == [NAME, f"linked/{NAME}"]
    read = recorded(workspace)
    os.utime(tmp_path / "raw" / NAME, (0, 0))
    assert present(workspace) == read


def test_a_change_that_is_undone_after_it_was_read_is_not_forgotten(workspace, tmp_path):
    before = present(workspace)
    with reading_sources(workspace):
        rewrite_in_disguise(tmp_path)
        (tmp_path / "raw" / NAME).write_text("first")
    assert recorded(workspace) != before == present(workspace)

    (tmp_path / "raw/visitor.txt").write_text("x")
    with reading_sources(workspace):
        pass
    (tmp_path / "raw/visitor.txt").unlink()
    assert recorded(workspace) != before == present(workspace)


def test_a_file_that_fails_while_it_is_being_written_is_a_passing_fault(workspace, tmp_path):
    with pytest.raises(PassingError, match="cut short"), reading_sources(workspace):
        (tmp_path / "raw" / NAME).write_text("longer")
        raise TurnmillError("It is cut short.")
    with pytest.raises(TurnmillError) as raised, reading_sources(workspace):
        raise TurnmillError("It is cut short.")
    assert not isinstance(raised.value, PassingError)


def test_only_what_was_written_to_is_read_again(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "SETTLED_SECONDS", -1)
    record_sources(workspace)
    (tmp_path / "raw/new.txt").write_text("x")
    opened = []
    monkeypatch.setattr(sources, "digest_file", opened.append)
    record_sources(workspace)
    assert [each.name for each in opened] == ["new.txt"]


def test_the_record_depends_on_the_key_and_holds_no_name(workspace):
    before = present(workspace)
    assert not any(b"1382261" in each.read_bytes() for each in workspace.private.iterdir())
    workspace.key_file.write_text("k" * 64)
    assert present(type(workspace)(workspace.root)) != before
