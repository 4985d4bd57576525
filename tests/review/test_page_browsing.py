"""Finding any dialogue in a real browser, kept or not."""

from playwright.sync_api import expect

from tests.review.reviewers import decide, rebuilt


def filter_by(tab, facet, value):
    tab.field("Filter by").select_option(facet)
    tab.field("Filter value").select_option(value)


def test_any_dialogue_is_found_and_has_an_address(server, visit):
    tab = visit(server)
    expect(tab["#list a"].last).to_contain_text("我要去成都出差")
    expect(tab["#list a"].last).to_contain_text("least sure: state destination, 40%")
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
    assert "a1e5d" not in rebuilt(workspace)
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
