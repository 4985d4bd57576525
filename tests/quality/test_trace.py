import json

import pytest

from tests.llm.server import Server
from tests.quality.builds import CALLS, build, plant_after, run, write_source
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.lineage.terminal import show
from turnmill.lineage.trace import trace
from turnmill.quality.textdiff import runs
from turnmill.review.decisions import Decision, save_decision, text_digest
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import STAGES


def test_a_released_dialogue_by_any_of_its_names(built):
    story = trace(built, STAGES, "booking")
    assert story == trace(built, STAGES, story.id) == trace(built, STAGES, "calls/week1.jsonl:1")
    assert [step.stage for step in story.steps] == [
        *("anonymize", "clean", "prune", "standardize", "screen", "annotate", "validate")
    ]
    assert [edit.reason for edit in story.steps[0].edits] == ["phone"]
    assert story.release == {
        "version": built.manifest("publish").metrics["version"],
        "split": story.dialogue.split,
    }


def test_the_story_shows_edits_as_a_diff_and_no_raw_text(built, monkeypatch):
    text = run(built, monkeypatch, "trace", "booking")
    assert "week1.jsonl, row 1, id booking" in text
    assert "[-８００-]{+800+}" in text
    assert "12345678" not in text
    assert "１２３４５６７８" not in text


def test_a_duplicate_and_its_original_name_each_other(built, monkeypatch):
    original, copy = (
        json.loads(run(built, monkeypatch, "trace", id, "--json")) for id in ("refund", "again")
    )
    last = copy["steps"][-1]
    assert (last["stage"], last["verdict"], last["detail"]) == ("clean", "rejected", original["id"])
    assert copy["release"] is None
    assert original["duplicates"] == [
        {"id": copy["id"], "file": "week2.jsonl", "row": 1, "reason": "duplicate"}
    ]


def test_every_record_of_a_file_is_released_or_has_a_reason(built, monkeypatch):
    first, second = (trace(built, STAGES, f"week{week}.jsonl") for week in (1, 2))
    assert (first.records, sum(first.released.values()), first.lost) == (3, 3, [])
    assert (second.records, second.released, second.unreleased) == (3, {}, 0)
    assert [(row["row"], row["stage"]) for row in second.lost] == [
        *((1, "clean"), (2, "clean"), (3, "anonymize"))
    ]
    assert trace(built, STAGES, second.lost[2]["id"]).steps[0].verdict == "rejected"
    assert "1  rejected in clean: duplicate" in run(built, monkeypatch, "trace", "week2.jsonl")


@pytest.mark.parametrize(
    ("query", "message"),
    [("bags", r"(?s)names 2.*week1.jsonl:3.*week2.jsonl:2"), ("book%", "No dialogue"), ("", "No")],
)
def test_an_unclear_name_is_refused(built, query, message):
    with pytest.raises(TurnmillError, match=message):
        trace(built, STAGES, query)


def test_dialogues_that_shared_an_id_are_told_apart(tmp_path):
    path, lines = tmp_path / "calls/a.jsonl", ""
    for name in ("refund", "bags", "refund"):
        write_source(path, {"same": CALLS[name]})
        lines += path.read_text()
    path.write_text(lines)
    workspace = build(tmp_path, until="clean")
    stories = [trace(workspace, STAGES, f"a.jsonl:{row}") for row in (1, 2, 3)]
    assert [each.steps[-1].verdict for each in stories] == ["kept", "kept", "rejected"]
    assert stories[1].dialogue.turns[1].text == CALLS["bags"][1]
    assert [trace(workspace, STAGES, each.id) for each in stories] == stories


def test_a_private_id_and_a_review(tmp_path):
    write_source(tmp_path / "calls/a.jsonl", {"tel-13912345678": CALLS["refund"]})
    workspace = build(tmp_path)
    story = trace(workspace, STAGES, "tel-13912345678")
    assert "13912345678" not in story.origin.id

    digest = text_digest(story.dialogue.turns)
    decision = Decision(id=story.id, digest=digest, verdict="reject", time="2026-05-01T10:00:00")
    save_decision(tmp_path / "reviews", decision)
    run_stage(workspace, "screen")
    story = trace(workspace, STAGES, story.id)
    assert story.steps[-1].reason == "rejected_by_reviewer"
    assert [each["verdict"] for each in story.reviews] == ["reject"]


def test_the_models_behind_a_generated_dialogue(tmp_path, monkeypatch):
    write_source(tmp_path / "calls/a.jsonl", CALLS)
    with Server() as server:
        settings = {"llm": server.settings | {"input_price": 1000}, "generate": {"dialogues": 1}}
        workspace = build(tmp_path, until="screen", **settings)
    plant_after(workspace, "train", [], "screen")
    plant_after(workspace, "annotate", stream(workspace.shards("screen")), "screen", "train")
    trained = {
        "backbone": "some/bert",
        "scores": {"stage": {"exact": 0.87}},
        "dialogues": {"real": 1, "synthetic": 1, "held_out": 1},
        "synthetic_only": [],
    }
    (workspace.folder("train") / "scores.json").write_text(json.dumps(trained))
    run_stage(workspace, "validate")

    [generated] = stream(workspace.shards("generate"))
    story = trace(workspace, STAGES, generated.id)
    assert [step.stage for step in story.steps] == ["generate", "screen", "annotate", "validate"]
    assert story.generation["prompt"].startswith("# Task")
    assert story.annotator["backbone"] == "some/bert"
    assert "Written by  scripted" in run(workspace, monkeypatch, "trace", generated.id)
    page = (tmp_path / "reports/index.html").read_text("utf-8")
    assert "<b>0.87</b>" in page
    assert '<td class="nowrap">0.2000</td>' in page


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("嗯去北京", "去北京", [("removed", "嗯"), ("same", "去北京")]),
        ("to Rome", "to Nome", [("same", "to "), ("removed", "Rome"), ("added", "Nome")]),
        ("", "好", [("added", "好")]),
    ],
)
def test_runs(before, after, expected):
    assert runs(before, after) == expected


def test_text_cannot_steer_the_terminal(capsys):
    show(["\x1b[2J[bold]好"])
    assert capsys.readouterr().out == " [2J[bold]好\n"
