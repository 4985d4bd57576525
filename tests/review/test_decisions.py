import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.workspaces import plant, talk
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.review.decisions import load_decisions
from turnmill.review.session import ReviewSession, Submission, SubmittedTurn
from turnmill.tasks.runner import run_stage


def queue(workspace):
    return [(id, item.reason) for id, item in ReviewSession(workspace, "").items.items()]


def test_a_decided_dialogue_leaves_the_queue_and_a_rejection_has_its_reason(workspace):
    assert queue(workspace) == [("unclear", "unclear_roles"), ("doubtful", "low_confidence")]
    ReviewSession(workspace, "").decide(Submission("unclear", "reject"))
    assert queue(workspace) == [("doubtful", "low_confidence")]
    assert run_stage(workspace, "screen").counts.reasons["rejected"] == {"rejected_by_reviewer": 1}


def test_an_acceptance_of_text_that_has_changed_is_shown_again(workspace):
    turns = [SubmittedTurn("user", "我想订票", []), SubmittedTurn("system", "好的，去哪里", [])]
    ReviewSession(workspace, "").decide(Submission("unclear", "accept", turns=turns))
    plant(workspace, "standardize", [talk("您好", "我想退票", id="unclear")])
    assert run_stage(workspace, "screen").counts.pending == 1
    assert queue(workspace)[0] == ("unclear", "changed_since_review")


def test_a_number_typed_into_a_decision_file_is_still_replaced(workspace):
    turns = [SubmittedTurn("user", "我想订票", []), SubmittedTurn("system", "好的，去哪里", [])]
    ReviewSession(workspace, "").decide(Submission("unclear", "accept", turns=turns))
    [file] = (workspace.root / "reviews").iterdir()
    file.write_text(file.read_text().replace("我想订票", "电话13812340987"))
    run_stage(workspace, "screen")
    text = next(stream(workspace.shards("screen"))).turns[0].text
    assert text.startswith("电话1") and "13812340987" not in text


def test_a_damaged_decision_is_named(tmp_path):
    (tmp_path / "x.json").write_text("<<<<<<< HEAD")
    with pytest.raises(TurnmillError, match=r"reviews/x\.json"):
        load_decisions(tmp_path)


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Origin": "https://example.org"}, {"id": "unclear", "verdict": "reject"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, {"id": "unclear", "verdict": "reject"}, 403),
        ({"Host": "example.org"}, {"id": "unclear", "verdict": "reject"}, 403),
        ({}, {"id": "../elsewhere", "verdict": "reject"}, 404),
        ({}, {"id": "unclear", "verdict": "maybe"}, 400),
        ({}, {"id": "unclear", "verdict": "accept", "turns": []}, 400),
    ],
)
def test_refused_requests_save_nothing(workspace, url, headers, body, status):
    request = Request(f"{url}/decisions", json.dumps(body).encode(), headers, method="PUT")
    with pytest.raises(HTTPError) as refusal:
        build_opener(ProxyHandler({})).open(request)
    assert refusal.value.status == status
    assert not list((workspace.root / "reviews").iterdir())
