import json
from itertools import product

import pytest
import yaml
from typer.testing import CliRunner

from tests.annotator.labels import dialogue, given, spanned, system, user
from tests.workspaces import make_workspace, plant
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import labelled
from turnmill.annotator.training.parts import turn_parts
from turnmill.cli.app import app
from turnmill.corpus.records import Turn, is_known, is_labelled, layer, note
from turnmill.corpus.shards import stream
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.formats.corpora.plain import to_line
from turnmill.tasks.runner import run_stage

THINGS = ["快递", "客服", "包装", "售后", "质量", "发票"]
MOODS = {"angry": "{}太差劲了气死我", "happy": "{}真不错非常满意"}
ASKS = {"refund": "我要退钱", "swap": "帮忙换货", "track": "查下物流"}
ACTS = {"ask_order": "{}的单号是多少", "apologize": "{}出错实在抱歉", "promise": "{}马上给您处理"}


def examples(wordings):
    return {name: [text.format(thing) for thing in THINGS[:5]] for name, text in wordings.items()}


PACK = {
    "name": "shop",
    "acts": {name: {"act": "do", "examples": texts} for name, texts in examples(ACTS).items()},
    "intents": {
        "user": {
            name: {"examples": texts}
            for name, texts in examples({n: "{}" + text for n, text in ASKS.items()}).items()
        }
    },
    "layers": {"mood": {"speaker": "user", "examples": examples(MOODS)}},
}


def names(turn, name):
    return [each.name for each in layer(turn, name)]


def learnt(dialogues, pack, quick, folder):
    parts = turn_parts(list(labelled(dialogues)), [], Pack.model_validate(pack))
    return {part.name: part.learn(TrainSettings(**quick), folder) for part in parts}


def test_a_build_learns_acts_intents_and_own_layers_from_the_packs_examples(tmp_path, quick):
    workspace = make_workspace(tmp_path, {"train": quick})
    (tmp_path / "domain.yaml").write_text(yaml.safe_dump(PACK))
    talk = (
        user("发票太差劲了气死我"),
        system("发票出错实在抱歉。发票的单号是多少？"),
        user("发票帮忙换货", given("mood", "calm")),
    )
    plant(workspace, "screen", [dialogue(*talk, split="train")])
    assert run_stage(workspace, "train").metrics["checked"] == dict.fromkeys(
        ("act", "intent", "mood"), False
    )
    assert not (workspace.folder("train") / "model/annotator.json").exists()
    run_stage(workspace, "annotate")
    [(first, reply, second)] = (each.turns for each in stream(workspace.shards("annotate")))
    assert (names(first, "mood"), names(second, "mood")) == (["angry"], ["calm"])
    assert names(reply, "act") == ["apologize", "ask_order"]
    assert note(layer(reply, "act")[0], "act") == "do"
    assert not is_labelled(reply, "mood")
    assert names(second, "intent") == ["swap"]
    assert is_labelled(first, "intent") and not is_known(first, "intent")


def test_train_learns_a_layer_of_several_names_that_no_pack_declares(tmp_path, quick):
    sets = [[], *([each] for each in ASKS), ["refund", "track"], ["swap", "track"]]
    calls = [
        dialogue(
            user(
                thing + "，".join(map(ASKS.get, wanted)),
                *([given("wants", each) for each in wanted] or [given("wants")]),
            ),
            id=f"{thing}{wanted}",
        )
        for thing, wanted in product(THINGS, sets)
    ]
    (tmp_path / "a.jsonl").write_bytes(b"\n".join(to_line(each).rstrip() for each in calls))
    (tmp_path / "p.yaml").write_text(yaml.safe_dump({"train": quick}))
    options = ["--out", tmp_path / "m", "--params", tmp_path / "p.yaml"]
    result = CliRunner().invoke(app, list(map(str, ["train", tmp_path / "a.jsonl", *options])))
    assert result.exit_code == 0, result.exception
    report = json.loads((tmp_path / "m/scores.json").read_text())
    assert report["checked"] == {"wants": True}
    assert report["scores"]["wants"]["f1"] > 0.9
    [done] = annotate([dialogue(user("我要退钱，帮忙换货"), user("质量"))], tmp_path / "m")
    assert [names(turn, "wants") for turn in done.turns] == [["refund", "swap"], []]

    (tmp_path / "m/turns.safetensors").write_text("x")
    with pytest.raises(TurnmillError, match="damaged"):
        annotate([done], tmp_path / "m")


def test_a_layer_of_spans_is_learnt_from_marked_examples_and_dialogues(tmp_path, quick):
    marked = {"thing": [f"我想问[{each}]的事" for each in THINGS[:4]]}
    pack = {"name": "shop", "layers": {"about": {"form": "span", "many": True, "examples": marked}}}
    calls = [
        dialogue(system("您好请讲"), user(text, spanned(text, "about", "thing", each)), id=each)
        for each in THINGS
        for text in [f"那个{each}有问题"]
    ]
    reports = learnt(calls, pack, quick | {"epochs": 20, "batch_characters": 20}, tmp_path)
    assert {name: each.layers for name, each in reports.items()} == {"network": ["about"]}
    [done] = annotate([dialogue(system("您好请讲"), user("我想问发票的事"))], tmp_path)
    found = [[(e.name, e.value, e.start) for e in layer(turn, "about")] for turn in done.turns]
    assert found == [[], [("thing", "发票", 3)]]


@pytest.mark.parametrize(
    ("labels", "parts"),
    [
        (lambda name: [given("act", name)], ["turns"]),
        (lambda name: [given("act", name, "a value")], ["network"]),
        (lambda name: [given("act", name), given("stage", "start")], ["network"]),
        (lambda name: [given("act", name), given("undeclared", name)], ["turns"]),
    ],
)
def test_acts_are_left_to_the_network_where_they_are_more_than_names(labels, parts):
    turns = [
        Turn("system", text, tuple(labels(n))) for n, own in examples(ACTS).items() for text in own
    ]
    assert [each.name for each in turn_parts([dialogue(*turns)], [], Pack(name="bare"))] == parts


def test_no_least_confidence_gives_the_best_guess(tmp_path, quick):
    learnt([], PACK, quick, tmp_path)
    [done] = annotate([dialogue(user("嗯"))], tmp_path, AnnotateSettings(min_confidence=0))
    assert [each.confidence < 0.5 for each in layer(done.turns[0], "intent")] == [True]
