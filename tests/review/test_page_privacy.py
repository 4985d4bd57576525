"""Reading for personal data in a real browser, and hiding what was missed."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.audit.calls import bookings, built
from tests.review.reviewers import decide, files, with_turn
from tests.review.reviewers import verdicts as decisions
from turnmill.audit.sample import bound, random_sample, verdicts
from turnmill.corpus.shards import stream
from turnmill.erasure.contents import file_holds
from turnmill.review.privacy import Marking, Reading
from turnmill.review.refusals import Stale
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import stages_until
from turnmill.workspace import Workspace

NAME = "Odalys Brightwater"


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """With the tagger off, five calls keep `NAME`, and two keep another."""
    root = tmp_path_factory.mktemp("privacy")
    built(root, bookings(7), "screen", anonymize={"statistical_names": False}, audit={"sample": 3})
    return root


@pytest.fixture
def workspace(leaky, tmp_path):
    return Workspace(shutil.copytree(leaky, tmp_path / "workspace"))


def build(workspace):
    for stage in stages_until("screen"):
        run_stage(workspace, stage.name)


def saying(workspace, words):
    return [each.id for each in stream(workspace.shards("screen")) if words in str(each.turns)]


def written(workspace):
    """The folders that hold a word of the name, but for the sources and the last build."""
    found = (x for x in workspace.root.rglob("*") if x.is_file() and "cache" not in x.parts)
    holders = (x for x in found if file_holds(x.read_bytes(), lambda text: b"Odalys" in text))
    return {each.relative_to(workspace.root).parts[0] for each in holders} - {"calls", "data"}


def test_a_likely_miss_is_hidden_everywhere_and_never_written(workspace, server, visit):
    first, corrected, *_ = saying(workspace, NAME)
    tab = visit(server)
    tab.field("Show").select_option("misses")
    tab[f"#list a[data-id='{first}']"].click()
    tab.shows(first)
    tab["#chat mark.suspect"].click()
    expect(tab.field("Words to hide")).to_have_value(NAME)
    tab.click("Nothing personal")
    tab.says("first hide the words")
    tab.click("Hide everywhere")
    tab.says("replaces it in 5 dialogues")
    tab.click("Undo")
    tab.says("no longer hidden")
    assert (verdicts(workspace), list(workspace.root.glob("reviews/marked/*"))) == ({}, [])

    for key in ("d", "h", "Enter"):
        tab.keys.press(key)
    expect(tab["mark.marked"]).to_have_text(NAME)
    tab.saves(first, "Nothing else")
    assert verdicts(workspace) == {first: True}

    tab.page.goto(f"{server.url}#id={corrected}")
    tab.retype(1, "How may I help?")
    expect(tab.turn(2)).not_to_contain_text("Odalys")
    tab.saves(corrected)
    assert written(workspace) == set()
    build(workspace)
    assert saying(workspace, "Odalys") == []
    assert saying(workspace, "How may I help?") == [corrected]


def test_reading_the_sample_bounds_the_share_that_leaks(workspace, server, visit):
    one, two, three = random_sample(workspace)
    tab = visit(server, "#view=sample")
    tab.lists(one, two, three)
    tab.saves(one, "Nothing personal")
    expect(tab["#bound"]).to_contain_text("read 1 of the 7 dialogues")
    tab.select(2, "people")
    tab.click("Hide everywhere")
    tab.says("Hidden")
    expect(tab["#bound"]).to_contain_text("found personal data in 1")
    tab.saves(two, "Nothing else")
    tab.saves(three, "Reject as a leak")
    assert (bound(workspace).leaked, decisions(workspace)) == (2, {three: ["reject"]})
    tab.click("Undo")
    tab.says("taken back")
    assert decisions(workspace) == {}
    found = bound(workspace)
    assert (found.read, found.leaked) == (2, 1)
    expect(tab["#bound"]).to_contain_text(f"at most {found.at_most + 0.0005:.1%}")


def test_a_leak_is_not_overruled_by_a_tab_that_has_not_seen_it(workspace, session):
    id = random_sample(workspace)[0]
    version = session.show_for_privacy(id)["version"]
    session.privacy.record(Reading(id, version, leaked=True))
    with pytest.raises(Stale):
        session.privacy.record(Reading(id, version, leaked=False))
    assert verdicts(workspace) == {id: True}


def test_a_decision_that_quotes_a_value_is_named_and_can_be_replaced(workspace, session):
    id = saying(workspace, NAME)[0]
    decide(session, id, change=with_turn(1, text=f"Good morning, it is under {NAME}."))
    [old] = session.mark(Marking(id, 1, 0, NAME))["files"]
    decide(session, id)
    (workspace.root / "reviews" / old).unlink()
    assert len(files(workspace)) == 1
    assert written(workspace) == set()
    build(workspace)
    assert saying(workspace, "Good morning") == [id]
