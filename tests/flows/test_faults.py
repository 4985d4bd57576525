import pytest

from devtools.commands import configure, rows, run, wait_for
from devtools.kills import kill_build, survivors
from turnmill.errors import PassingError, TurnmillError
from turnmill.flows.build import _is_passing
from turnmill.flows.server import _begin_database


def test_a_build_that_is_killed_resumes_with_no_help(tmp_path):
    run(tmp_path, "turnmill", "init", "w")
    root = tmp_path / "w"
    configure(root, run={"workers": 2})
    children = kill_build(root, ["--until", "prune"], (root / ".turnmill/draft/data/clean").exists)
    assert children
    wait_for(lambda: not survivors(children), 10)
    run(root, "turnmill", "build", "--until", "prune")
    resumed = rows(root / "data/prune/dialogues", "*.parquet")

    configure(root, run={"cache_gb": 0})
    for stage in ("prune", "anonymize", "clean", "prune"):
        run(root, "turnmill", "run", stage)
    assert resumed and resumed == rows(root / "data/prune/dialogues", "*.parquet")


@pytest.mark.parametrize(("error", "retried"), [(PassingError(), True), (TurnmillError(), False)])
def test_only_passing_faults_are_retried(error, retried):
    from prefect.states import Failed

    assert _is_passing(None, None, Failed(data=error)) == retried


def test_a_database_that_was_never_finished_is_made_again_and_no_other(tmp_path):
    mark, database = _begin_database(tmp_path), tmp_path / "prefect.db"
    database.touch()
    _begin_database(tmp_path)
    assert not database.exists()
    database.touch()
    mark.unlink()
    _begin_database(tmp_path)
    assert database.exists()
