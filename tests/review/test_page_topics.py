"""Renaming, merging and accepting topics in a real browser."""

from playwright.sync_api import expect

from tests.review.reviewers import Server, screened
from tests.workspaces import talk
from turnmill.annotator.dialogue.topic_reviews import apply_verdicts, read_verdicts
from turnmill.annotator.dialogue.topics import FILE, FOLDER, Catalogue, Topic
from turnmill.corpus.records import Label, notes
from turnmill.storage import write_json

SIZES = {"refund, money": 3, "money back": 2, "<b>seat</b>": 1}
TOPICS = [Topic(name, f"About {name}", 1, 0.5, [size / 10]) for name, size in SIZES.items()]
CALLS = [
    talk("Hello", f"Call {n} of {each.name}", id=f"{each.id}-{n}", labels=(label,))
    for each in TOPICS
    for label in [Label("topic", "model", each.name, notes=notes(topic=each.id))]
    for n in range(SIZES[each.name])
]


def next_build(workspace):
    calls = apply_verdicts(CALLS, read_verdicts(workspace.root, TOPICS))
    return [(label.name, label.origin) for each in calls for label in each.labels]


def test_topics_are_merged_renamed_and_accepted_in_bulk(workspace, visit):
    screened(workspace, CALLS)
    (workspace.root / FOLDER).mkdir()
    write_json(workspace.root / FOLDER / FILE, Catalogue(topics=TOPICS))
    with Server(workspace) as server:
        tab, other = visit(server, "#view=all"), visit(server, "#view=all")
        other.click("Topics")
        tab.click("Topics")
        status = tab["#topics-status"]
        tab.field("Choose refund, money").check()
        tab.field("Choose money back").check()
        tab.click("Merge")
        expect(status).to_contain_text("2 topics merged")
        tab.field("All").check()
        tab.field("Topic name").first.fill("refunds")
        tab["#topics-accept"].click()
        expect(status).to_contain_text("2 topics accepted")
        assert next_build(workspace) == [("refunds", "reviewed")] * 5 + [
            ("<b>seat</b>", "reviewed")
        ]
        tab["#topics-undo"].click()
        expect(status).to_contain_text("taken back")
        expected = [("refunds", "model")] * 5 + [("<b>seat</b>", "model")]
        assert next_build(workspace) == expected
        assert len(list(workspace.root.glob("reviews/topics/*"))) == 4

        other.field("Topic name").first.fill("money")
        other.keys.press("Enter")
        expect(other["#topics-status"]).to_contain_text("Not saved. The topics have changed")
        assert next_build(workspace) == expected

        tab.page.get_by_role("link", name="5 dialogues").click()
        tab.lists(*(each.id for each in CALLS[:5]))
        tab.shows("topic: refunds")
