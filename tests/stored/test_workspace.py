"""A workspace of release 0.1.0 opens whole: its corpora, ledgers, key, reviews and replies."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from devtools.commands import configure, rows
from tests.llm.server import Server
from turnmill import api
from turnmill.cli.app import app
from turnmill.corpus.shards import stream
from turnmill.llm.client import Client
from turnmill.llm.records import Prompt, Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import total
from turnmill.review.decisions import load_decisions
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

ACCEPTED, REJECTED = "6fdf2f2b-75de20fb9bc5", "6fdf2f2b-ccebd77d94b3"


def printed(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def by_id(lines):
    return {each["id"]: each for each in map(json.loads, lines)}


def test_the_release_has_the_dialogues_that_were_exported_then(workspace, stored):
    printed("export", "plain", "--out", stored / "now")
    now = [line for file in (stored / "now").glob("*.jsonl") for line in file.open("rb")]
    then = by_id((stored / "released.jsonl").read_bytes().splitlines())
    assert len(then) == 11
    assert by_id(now) == then


def test_an_export_is_still_a_source(workspace, stored):
    released = {each.id: each.turns for each in rows(workspace.folder("release"))}
    read = api.apply("read", stored / "released.jsonl")
    assert {each.id: each.turns for each in read} == released


def test_manifests_and_ledgers_tell_what_became_of_each_dialogue(workspace):
    counts = workspace.manifest("clean").counts
    assert (counts.received, counts.kept, counts.reasons) == (9, 8, {"rejected": {"duplicate": 1}})
    assert len(list(stream(workspace.shards("clean")))) == 8
    assert "duplicate" in printed("trace", "T099")
    assert "rejected_by_reviewer" in printed("trace", REJECTED)
    assert "reviewer_text" in printed("trace", ACCEPTED)


def test_the_key_is_used_as_it_is(workspace):
    assert workspace.key == b"842d4c4e04719a8b8f6779b887f0305a6bb3b81f9fcf9699d90e092009f53a83"


def test_reviews_still_apply(workspace):
    [decision] = load_decisions(workspace.root / "reviews").history(ACCEPTED)
    assert (decision.reviewer, decision.seconds, decision.revised) == ("tester", 12.5, 20)
    reasons = run_stage(workspace, "screen").counts.reasons
    assert reasons["rejected"]["rejected_by_reviewer"] == 1
    kept = {each.id: each for each in stream(workspace.shards("screen"))}
    assert REJECTED not in kept
    greeting = kept[ACCEPTED].turns[0]
    assert greeting.text == "您好，订票中心，谢谢"
    assert ("stage", "reviewed") in {(each.layer, each.origin) for each in greeting.labels}


def test_a_cached_reply_is_not_paid_for_again_and_the_spending_is_remembered(workspace):
    with (
        Server() as server,
        Client(LlmSettings(**server.settings), workspace.root) as client,
    ):
        [reply] = client.ask([Request(Prompt("Answer.", "你好"), str)])
    assert (reply.value, server.requests) == ("存下的回答", [])
    assert client.budget.spent.usage == Usage(5, 500, 250)
    shutil.rmtree(workspace.private / "replies")
    assert total(workspace.root).cost == pytest.approx(1)


def test_its_prompts_still_give_the_cached_requests(workspace):
    then = [[turn.text for turn in each.turns] for each in stream(workspace.shards("generate"))]
    with Server() as server:
        configure(workspace.root, llm=server.settings)
        run_stage(Workspace(workspace.root), "generate")
    now = [[turn.text for turn in each.turns] for each in stream(workspace.shards("generate"))]
    assert (len(then), now, server.requests) == (2, then, [])
