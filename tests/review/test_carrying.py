"""What a decision means once its dialogue has changed. A surrogate is written in brackets."""

import re

import pytest

from tests.workspaces import KEY
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.review.decisions import Decision, Decisions, apply_decision, text_digest


def turns(text, *labels):
    """The labels go on the first turn."""
    made = []
    for number, marked in enumerate(text.split("|")):
        spans = [
            Label("surrogate", "rule", "name", x[1], x.start() - 2 * n, x.end() - 2 * n - 2)
            for n, x in enumerate(re.finditer(r"\[(.*?)\]", marked))
        ]
        own = (*spans, *(() if number else labels))
        made.append(Turn(("user", "system")[number % 2], re.sub(r"[][]", "", marked), own))
    return tuple(made)


def decided(judged, accepted, now, *labels, verdict="accept"):
    digest, corrected = text_digest(turns(judged)), turns(accepted, *labels)
    decision = Decision(id="d", digest=digest, verdict=verdict, time="1", turns=corrected)
    private = anonymizer(AnonymizeSettings(), KEY, None)
    return apply_decision(Outcome(Dialogue("d", turns(now))), Decisions({"d": [decision]}), private)


@pytest.mark.parametrize(
    ("judged", "accepted", "now", "released"),
    [
        ("找[王芳]退票|好", None, "找[陈静怡]退票|好", "找陈静怡退票|好"),
        ("找小王退票|好", None, "找[小李]退票|好", "找小李退票|好"),
        ("找[王][芳]退票|好", None, "找[陈静]退票|好", "找陈静退票|好"),
        ("找[王芳]退漂|好", "找[王芳]退票|好", "找[陈静怡]退漂|好", "找陈静怡退票|好"),
        ("退票，改签|好", None, "退票\n改签|好", "退票\n改签|好"),
        ("退票。找[王芳]，改签|好", None, "退票。\n找[陈静]\n改签|好", "退票。\n找陈静\n改签|好"),
        # Nobody has read these.
        ("找[王芳]退票|好", None, "找张三退票|好", None),
        ("找[王芳]退漂|好", "找[王芳]退票|好", "找张三退漂|好", None),
        ("找[王芳]退票|好", None, "找[陈静]改签|好", None),
        ("找[王芳]退漂|好", "找[王芳]退票|好", "找[陈静]改签|好", None),
        ("找[王芳]退票|好", None, "找[王芳]退票|好|还要改签", None),
    ],
)
def test_an_acceptance_holds_for_what_was_read_however_it_is_anonymized(
    judged, accepted, now, released
):
    outcome = decided(judged, accepted or judged, now)
    if released:
        assert (outcome.verdict, outcome.reason) == ("kept", "accepted_by_reviewer")
        assert "|".join(each.text for each in outcome.dialogue.turns) == released
    else:
        assert (outcome.verdict, outcome.reason) == ("pending", "changed_since_review")
    assert decided(judged, judged, now, verdict="reject").reason == "rejected_by_reviewer"


def test_reviewed_labels_follow_and_keep_nothing_that_is_now_hidden():
    labels = (
        Label("slot", "reviewed", "to", "成都", 4, 6),
        Label("state", "reviewed", "who", "小王"),
    )
    turn = decided(
        "给小王订成都|好", "给小王订成都|好", "给[欧阳明]订成都|好", *labels
    ).dialogue.turns[0]
    [slot], [state], [mark] = (layer(turn, each) for each in ("slot", "state", "surrogate"))
    assert (turn.text[slot.start : slot.end], state.value, mark.value) == (
        "成都",
        "欧阳明",
        "欧阳明",
    )
