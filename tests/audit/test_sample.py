"""The random sample and the bound that it gives."""

import pytest
from msgspec.structs import replace

from tests.workspaces import make_workspace, plant, talk
from turnmill.audit.claims import sample_sentence
from turnmill.audit.sample import bound, random_sample, record, verdicts
from turnmill.errors import TurnmillError

CALLS = {f"d{n}": talk("Hello", f"Question {n}", id=f"d{n}") for n in range(100)}
SIMULATED = [talk("Hello", "Made up", id=f"s{n}", kind="simulated") for n in range(100)]


@pytest.fixture
def workspace(tmp_path):
    made = make_workspace(tmp_path, {"audit": {"sample": 30}})
    plant(made, "screen", [*CALLS.values(), *SIMULATED])
    return made


def read(workspace, ids, leaked=False):
    for id in ids:
        record(workspace, CALLS[id], leaked)


def test_a_clean_sample_bounds_the_share(workspace):
    assert "Nobody has read" in sample_sentence(bound(workspace))
    ids = random_sample(workspace)
    assert set(ids) <= CALLS.keys()
    read(workspace, ids)
    found = bound(workspace)
    assert (found.dialogues, found.read, found.leaked) == (100, 30, 0)
    assert found.at_most == pytest.approx(1 - 0.05 ** (1 / 30), abs=1e-6)
    assert "at most 9.6%" in sample_sentence(found)
    assert not any("Question" in x.read_text() for x in workspace.root.glob("reviews/sample/*"))


def test_dialogues_that_were_picked_do_not_count(workspace):
    ids = random_sample(workspace)
    read(workspace, [*ids[:5], *ids[6:10], *(CALLS.keys() - set(ids))])
    assert (bound(workspace).read, bound(workspace).waiting) == (5, 4)


def test_a_leak_counts_after_it_is_mended_or_rejected_until_a_new_draw(workspace):
    mended, rejected, *rest = random_sample(workspace)
    read(workspace, [mended, rejected], leaked=True)
    read(workspace, rest)
    now = CALLS | {mended: replace(talk("Hello", "Mended"), id=mended)}
    plant(workspace, "screen", [each for id, each in now.items() if id != rejected])
    record(workspace, now[mended], False)
    assert (bound(workspace).read, bound(workspace).leaked) == (30, 2)
    again = make_workspace(workspace.root, {"audit": {"sample": 30, "draw": 2}})
    assert random_sample(again)[:5] != [mended, *rest[:4]]
    assert not any(verdicts(again).values())


def test_no_leak_lapses_when_the_text_changes_and_a_verdict_can_be_taken_back(workspace):
    read(workspace, ["d0", "d1"])
    read(workspace, ["d2"], leaked=True)
    read(workspace, ["d2"], leaked=None)
    plant(workspace, "screen", [talk("Hello", "More", id="d0"), CALLS["d1"], CALLS["d2"]])
    assert verdicts(workspace) == {"d1": False}


def test_a_corpus_that_was_read_whole_needs_no_bound(workspace):
    plant(workspace, "screen", [CALLS["d0"], CALLS["d1"]])
    read(workspace, ["d0", "d1"])
    assert bound(workspace).at_most == 0
    assert "read all 2" in sample_sentence(bound(workspace))


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"format": 9}', "upgrade")])
def test_a_damaged_or_newer_verdict_is_refused(workspace, content, message):
    read(workspace, ["d0"])
    (workspace.root / "reviews/sample/bad.json").write_text(content)
    with pytest.raises(TurnmillError, match=message):
        bound(workspace)
