import json
import shutil
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.review.reviewers import (
    decide,
    facts,
    files,
    rebuilt,
    screened,
    verdicts,
    with_turn,
    withheld,
)
from tests.workspaces import plant, talk
from turnmill.corpus.records import Dialogue, Label, Turn
from turnmill.errors import TurnmillError
from turnmill.review.decisions import Decision, load_decisions, save_decision
from turnmill.review.lists import Query
from turnmill.review.session import ReviewSession, Undo
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import STAGES
from turnmill.workspace import Workspace


def queue(workspace):
    rows = ReviewSession(workspace, STAGES).search(Query())["rows"]
    return [(each["id"], each["reason"]) for each in rows if each["open"]]


def test_a_decided_dialogue_leaves_the_queue_and_a_rejection_has_its_reason(workspace, session):
    doubts = [("doubtful", "low_confidence"), ("misheard", "low_confidence")]
    assert queue(workspace) == [("unclear", "unclear_roles"), *doubts]
    decide(session, "unclear", "reject")
    assert queue(workspace) == doubts
    assert run_stage(workspace, "screen").counts.reasons["rejected"] == {"rejected_by_reviewer": 1}


def test_the_queue_begins_with_what_the_annotator_could_learn_most_from(workspace):
    def unsure(id, split, *chances, layer="stage", name="x"):
        labels = (withheld(layer, name, each) for each in chances)
        return Dialogue(id, tuple(Turn("user", id, (each,)) for each in labels), split=split)

    dialogues = [
        unsure("never-learnt", "test", 0.1, 0.1, 0.1),
        unsure("one-doubt", "train", 0.1, 0.9),
        unsure("two-doubts", "train", 0.4, 0.4),
        unsure("of-another-kind", "train", 0.45, name="y"),
        unsure("not-editable", "train", 0.1, layer="choice"),
    ]
    screened(workspace, dialogues)
    order = ["two-doubts", "of-another-kind", "one-doubt", "never-learnt"]
    assert [id for id, _ in queue(workspace)] == order


def test_a_sample_of_generated_dialogues_is_queued(workspace):
    written = [
        talk("您好", f"订{n}张票", "已订好", "谢谢", id=f"g{n}", kind="llm") for n in range(25)
    ]
    screened(workspace, written)
    assert [reason for _, reason in queue(workspace)] == ["generated"] * 20


def test_an_acceptance_of_text_that_has_changed_is_shown_again(workspace, session):
    decide(session, "unclear")
    plant(workspace, "standardize", [talk("您好", "我想退票", id="unclear")])
    assert run_stage(workspace, "screen").counts.pending == 1
    assert queue(workspace)[0] == ("unclear", "changed_since_review")


def test_a_second_review_after_a_build_adds_to_the_first_and_can_be_undone(workspace, session):
    decide(session, "misheard", change=with_turn(2, text="哪一天走"))
    plant(workspace, "annotate", rebuilt(workspace).values())
    session.refresh()
    second = decide(session, "misheard", change=with_turn(3, text="大后天吧", labels=()))
    kept = rebuilt(workspace)
    _, said, asked, last = kept["misheard"].turns
    assert (asked.text, last.text, facts(last, "state")) == ("哪一天走", "大后天吧", [])
    assert facts(said, "slot") == [("destination", "成都")]

    plant(workspace, "annotate", kept.values())
    session.refresh()
    session.undo(Undo("misheard", second["time"]))
    last = session.show("misheard")["dialogue"].turns[3]
    assert (last.text, facts(last, "state")) == ("后天吧", [("destination", "成都")])


def test_two_branches_merge_and_a_disagreement_is_queued(workspace, session, tmp_path):
    branch = Workspace(shutil.copytree(workspace.root, tmp_path / "branch"))
    colleague = ReviewSession(branch, STAGES)
    decide(session, "a1e5d")
    session.undo(Undo("misheard", decide(session, "misheard")["time"]))
    decide(colleague, "a1e5d", "reject")
    decide(colleague, "misheard", "reject")
    assert not files(branch).keys() & files(workspace).keys()
    shutil.copytree(branch.root / "reviews", workspace.root / "reviews", dirs_exist_ok=True)
    assert verdicts(workspace) == {"a1e5d": ["accept", "reject"], "misheard": ["reject"]}
    assert ("a1e5d", "decided_twice") in queue(workspace)
    session.refresh()
    decide(session, "a1e5d")
    assert "a1e5d" not in dict(queue(workspace))


def test_a_decision_counts_after_one_from_a_clock_that_runs_ahead(workspace, session):
    ahead = Decision(id="a1e5d", digest="", verdict="reject", time="2999-01-01T00:00:00+00:00")
    save_decision(workspace.root / "reviews", ahead)
    session.refresh()
    decide(session, "a1e5d")
    assert verdicts(workspace) == {"a1e5d": ["reject", "accept"]}


def typed(layer, name="", value="", **span):
    return Label(layer, "reviewed", name, value, **span)


@pytest.mark.parametrize(
    ("index", "labels", "fault"),
    [
        (0, [typed("stage", "ticket_selecton")], "name that the pack does not allow"),
        (0, [typed("stage", "basic_information"), typed("stage", "ticket_selection")], "only one"),
        (0, [typed("stage", "ticket_selection", "x")], "takes no value"),
        (0, [typed("state", "departure", "上海")], "no state here"),
        (0, [typed("control", "style", "rude")], "value that the pack does not allow"),
        (0, [typed("surrogate", "phone", "请问", start=0, end=2)], "cannot be edited"),
        (1, [typed("slot", "", "成都", start=3, end=5)], "needs a name"),
        (1, [typed("slot", "departure", "成都", start=2, end=4)], "words of the turn"),
        (1, [typed("state", "departure")], "needs a value"),
        (1, [typed("reason", "booking")], "no reason here"),
    ],
)
def test_an_invalid_label_is_refused(workspace, session, index, labels, fault):
    with pytest.raises(TurnmillError, match=f"Turn {index + 1}: .*{fault}"):
        decide(session, "misheard", change=with_turn(index, labels=tuple(labels)))
    assert files(workspace) == {}


def test_a_source_s_labels_stay_its_own_but_not_on_the_wrong_side(workspace, session):
    labels = (
        Label("stage", "given", "not-in-the-pack"),
        Label("question", "given", "", "去哪", 0, 2),
    )
    screened(workspace, [Dialogue("given", (Turn("system", "去哪", labels), Turn("user", "北京")))])
    session.refresh()
    decide(session, "given", change=with_turn(0, speaker="user"))
    assert rebuilt(workspace)["given"].turns[0].labels == labels[:1]


def test_a_number_typed_into_a_decision_file_is_still_replaced(workspace, session):
    decide(session, "unclear")
    [file] = (workspace.root / "reviews").iterdir()
    file.write_text(file.read_text().replace("我想订票", "电话13812340987"))
    text = rebuilt(workspace)["unclear"].turns[0].text
    assert text.startswith("电话1") and "13812340987" not in text


def test_a_damaged_decision_is_named(tmp_path):
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews/x.json").write_text("<<<<<<< HEAD")
    with pytest.raises(TurnmillError, match=r"reviews/x\.json"):
        load_decisions(tmp_path / "reviews")


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Origin": "https://example.org"}, {}, 403),
        ({"Origin": "http://127.0.0.1:1"}, {}, 403),
        ({"Host": "example.org"}, {}, 403),
        ({}, {"id": "../elsewhere"}, 404),
        ({}, {"verdict": "maybe"}, 400),
        ({}, {"verdict": "restore"}, 400),
        ({}, {"verdict": "accept", "turns": []}, 400),
        ({}, {"id": "doubtful"}, 409),
    ],
)
def test_refused_requests_save_nothing(workspace, session, server, headers, body, status):
    sound = {"id": "unclear", "verdict": "reject", "version": session.show("unclear")["version"]}
    request = Request(f"{server.url}api/decide", json.dumps(sound | body).encode(), headers)
    with pytest.raises(HTTPError) as refusal:
        build_opener(ProxyHandler({})).open(request)
    assert refusal.value.status == status
    assert not list((workspace.root / "reviews").iterdir())
