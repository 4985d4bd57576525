"""Finding any dialogue in a real browser, kept or not."""

import yaml
from playwright.sync_api import expect

from tests.review.reviewers import Server, decide, rebuilt, screened
from tests.workspaces import make_workspace, plant, talk
from turnmill.corpus.records import Origin
from turnmill.corpus.shards import stream
from turnmill.tasks.pipeline import sync_pipeline
from turnmill.tasks.runner import run_stage


def filter_by(tab, facet, value):
    tab.field("Filter by").select_option(facet)
    tab.field("Filter value").select_option(value)


def test_any_dialogue_is_found_and_has_an_address(server, visit):
    tab = visit(server)
    expect(tab["#list a"].last).to_contain_text("我要去成都出差")
    expect(tab["#list a"].last).to_contain_text("40% sure of state destination")
    tab.field("Search").fill("my luggage")
    tab.lists("a1e5d")
    tab.field("Search").fill("T-1007")
    tab.lists("misheard")
    tab.field("Search").fill("")
    tab.lists("doubtful", "misheard", "a1e5d", "unclear")
    filter_by(tab, "split", "train")
    tab.lists("doubtful", "misheard")
    filter_by(tab, "column:CSAT", "5")
    tab.lists("doubtful")
    tab["#list a"].click()
    tab.shows("doubtful")

    other = visit(server, tab.page.url.removeprefix(server.url))
    other.shows("doubtful")
    other.lists("doubtful")
    tab.page.go_back()
    tab.shows("unclear")


def test_an_earlier_rejection_is_found_and_restored(workspace, session, server, visit):
    decide(session, "a1e5d", "reject")
    decide(session, "misheard")
    plant(workspace, "annotate", rebuilt(workspace).values())
    tab = visit(server)
    filter_by(tab, "decision", "any")
    tab.lists("misheard", "a1e5d")
    expect(tab["#list a"].last).to_contain_text("rejected by tester")
    tab.field("Show").select_option("rejected")
    tab.lists("a1e5d")
    tab["#list a"].click()
    expect(tab["#reason"]).to_have_text("rejected by reviewer")
    expect(tab.turn(2)).to_contain_text("My Luggage")
    tab.saves("a1e5d")
    assert "a1e5d" in rebuilt(workspace)


def test_what_clean_left_out_shows_its_reason_and_lineage_and_can_be_restored(tmp_path, visit):
    workspace = make_workspace(tmp_path)
    bill = "您好", "我想查一下上个月的话费", "上个月是五十八元", "好的"
    calls = {"bill": bill, "again": bill, "silent": ("您好，请讲",)}
    origins = (Origin("calls.csv", row) for row in (1, 2, 3))
    plant(
        workspace, "anonymize", [talk(*x, id=id, origin=next(origins)) for id, x in calls.items()]
    )

    def build():
        run_stage(workspace, "clean")
        screened(workspace, list(stream(workspace.shards("clean"))))
        return {each.id: bool(each.split) for each in stream(workspace.shards("screen"))}

    assert build() == {"bill": True}
    with Server(workspace) as server:
        tab = visit(server, "#view=rejected")
        tab.lists("again", "silent")
        expect(tab["#detail"]).to_have_text("of bill")
        expect(tab["#verdicts button:visible"]).to_have_count(0)
        tab.click("Lineage")
        expect(tab["#lineage"]).to_contain_text("calls.csv, row 2")
        tab.click("Close")
        tab.click("Next dialogue")
        expect(tab["#reason"]).to_have_text("one sided")
        tab.saves("silent", "Restore")
        assert build() == {"bill": True, "silent": True}
        sync_pipeline(workspace)
        stages = yaml.safe_load((tmp_path / "dvc.yaml").read_text())["stages"]
        assert "reviews/restored" in stages["clean"]["deps"]
        tab.click("Undo")
        tab.says("Decision taken back")
    assert build() == {"bill": True}
