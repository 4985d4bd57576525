import json
from random import Random

import numpy as np
import pytest
import yaml
from msgspec.structs import replace
from typer.testing import CliRunner

from tests.workspaces import make_workspace, plant, talk
from turnmill import api
from turnmill.annotator.dialogue.classifier import Head, decide, for_release, least_confidence
from turnmill.annotator.dialogue.learning import lessons
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.ridge import fit_ridge, predict_chances
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.parts import dialogue_parts, turn_parts
from turnmill.annotator.training.report import summary
from turnmill.cli.app import app
from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
from turnmill.corpus.shards import stream
from turnmill.domains.pack import Pack
from turnmill.formats.corpora.plain import to_line
from turnmill.tasks.runner import run_stage

REASONS = {
    "refund": "想退款退货退钱",
    "delivery": "想查快递物流包裹",
    "invoice": "想开发票抬头",
}
OUTCOMES = {"solved": "已经解决非常满意", "open": "仍然失败继续等待"}


def ticket(n, labelled=True, **fields):
    reason, outcome = list(REASONS)[n % 3], list(OUTCOMES)[n % 2]
    request = REASONS[reason] + "".join(Random(n).sample("甲乙丙丁戊己庚辛", 2))
    labels = (Label("reason", "given", reason), Label("outcome", "given", outcome))
    turns = ("您好", request, "稍等", "好的", "请看", "行", "如何", OUTCOMES[outcome])
    return talk(*turns, id=f"t{n}", labels=labels if labelled else (), **fields)


def names(dialogues, name):
    return [[label.name for label in layer(each, name)] for each in dialogues]


@pytest.mark.parametrize(
    ("said", "request_"),
    [
        (
            ["Hi there!", "My name is Ann Lee.", "I need a new seat."],
            "I need a new seat.",
        ),
        (["Hello, my card has not arrived yet.", "Thanks"], "my card has not arrived yet."),
        (["在吗", "我想退货", "鞋子小了", "还有一件事"], "我想退货 鞋子小了"),
        (["12345", "Ann Lee", "Why was I charged a fee?"], "Why was I charged a fee?"),
        (["喂，你好", "谢谢"], ""),
        (
            ["Dear Acme team,\nI hope you are well. My lamp came in pieces. Thanks in advance!"],
            "My lamp came in pieces.",
        ),
        (
            ["The delivery date keeps moving back.", "Not good."],
            "The delivery date keeps moving back.",
        ),
    ],
)
def test_the_request_is_found_behind_greetings_and_names(said, request_):
    assert request_of(talk(*(text for each in said for text in ("...", each)))) == request_


def test_a_customer_who_writes_first_begins_with_the_request():
    said = (Turn("user", "Update my billing address, please."), Turn("user", "Why not today?"))
    assert request_of(Dialogue("1", said)).startswith("Update my billing address")


def test_the_confidence_of_unseen_cases_is_their_accuracy():
    rng = np.random.default_rng(0)
    classes = np.arange(1300) % 10
    vectors = rng.normal(size=(10, 24))[classes] + 1.8 * rng.normal(size=(1300, 24))
    ridge, _ = fit_ridge(vectors[:300], np.eye(10)[classes[:300]], 300, many=False)
    chances = predict_chances(ridge, vectors[300:], many=False)
    accuracy = (chances.argmax(1) == classes[300:]).mean()
    assert 0.4 < accuracy < 0.9
    assert chances.max(1).mean() == pytest.approx(accuracy, abs=0.08)


@pytest.mark.parametrize("seed", range(5))
def test_a_handful_of_unlike_examples_keep_their_own_names(seed):
    vectors, classes = np.random.default_rng(seed).normal(size=(6, 200)), np.arange(6) % 2
    ridge, _ = fit_ridge(vectors, np.eye(2)[classes], 6, many=False)
    assert list(predict_chances(ridge, vectors, many=False).argmax(1)) == list(classes)


def test_a_few_reviewed_slots_start_no_network():
    pack = Pack(name="p", slots={"city": {"examples": ["To [Oslo]."]}})
    turn = Turn("user", "Rome", (Label("slot", "reviewed", "city", "Rome", 0, 4),))
    assert [each.name for each in turn_parts([Dialogue("1", (turn,))], [], pack)] == ["slots"]


def test_an_unlikely_label_is_withheld_and_noted():
    one, many = (Head(["a", "b", "c"], each, []) for each in (False, True))
    [blank] = decide("x", one, np.array([0.3, 0.4, 0.3]), 0.5)
    assert (blank.name, note(blank, "guess")) == ("", "b")
    assert [each.name for each in decide("x", one, np.array([0.3, 0.4, 0.3]), 0)] == ["b"]
    assert [each.name for each in decide("x", many, np.array([0.6, 0.1, 0.9]), 0)] == ["c", "a"]


def test_dialogue_labels_are_trained_applied_and_scored(tmp_path, quick):
    source, params, out = tmp_path / "a.jsonl", tmp_path / "p.yaml", tmp_path / "m"
    params.write_text(yaml.safe_dump({"train": {"sentence_encoder": quick["backbone"]}}))

    def run(count, *arguments):
        source.write_bytes(b"\n".join(to_line(ticket(n)).rstrip() for n in range(count)))
        return CliRunner().invoke(app, list(map(str, arguments)))

    training = ("train", source, "--out", out, "--params", params)
    assert "Too few" in str(run(3, *training).exception)
    result = run(30, *training)
    assert result.exit_code == 0, result.exception
    done = list(api.apply("annotate", [ticket(n, False) for n in range(60, 66)], model=out))
    for name in ("reason", "outcome"):
        assert names(done, name) == names(map(ticket, range(60, 66)), name)
    scores = json.loads(run(40, "score", source, "--model", out, "--json").stdout)
    assert scores["reason (dialogue)"]["exact"] == 1


def test_a_build_fills_the_dialogue_labels_that_are_missing(tmp_path, quick):
    workspace = make_workspace(tmp_path, {"train": {"sentence_encoder": quick["backbone"]}})
    known = [ticket(n, split="train") for n in range(24)]
    plant(workspace, "screen", known)
    assert run_stage(workspace, "train").skipped
    plant(workspace, "screen", [ticket(61, False, split="test"), *known])
    assert not run_stage(workspace, "train").skipped
    run_stage(workspace, "annotate")
    new, old, *_ = stream(workspace.shards("annotate"))
    assert [(each.origin, each.name) for each in layer(new, "reason")] == [("model", "delivery")]
    assert old.labels == known[0].labels


def test_a_pack_declares_dialogue_layers_of_its_own():
    declared = {"level": "dialogue", "names": ["a", "b"]}
    assert Pack(name="p", layers={"reason": declared}).vocabulary()["reason"] == ("a", "b")
    with pytest.raises(ValueError, match="Turnmill's own"):
        Pack(name="p", layers={"act": declared})


@pytest.mark.parametrize(("speaker", "more"), [("user", {"id": "a"}), ("user", {}), ("客户", {})])
def test_a_line_from_another_program_keeps_its_dialogue_labels(tmp_path, speaker, more):
    label = {"layer": "reason", "origin": "given", "name": "refund"}
    line = {"turns": [{"speaker": speaker, "text": "我要退款"}], **more}
    lines = (json.dumps(line | {"labels": each}) for each in ([label], ["a tag"]))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert names(api.apply("read", tmp_path / "a.jsonl"), "reason") == [["refund"], []]


def test_a_pack_teaches_a_dialogue_layer_by_its_examples():
    examples = {name: [f"{text}{n}" for n in "甲乙丙"] for name, text in REASONS.items()}
    pack = Pack(name="p", layers={"reason": {"level": "dialogue", "examples": examples}})
    assert len(lessons([], pack)["reason"]) == 9


@pytest.mark.parametrize(
    ("origin", "kind", "checked"),
    [("reviewed", "real", True), ("llm", "real", False), ("given", "simulated", False)],
)
def test_only_peoples_labels_on_real_dialogues_check_a_layer(
    tmp_path, quick, origin, kind, checked
):
    examples = [
        replace(each, labels=(replace(each.labels[0], origin=origin),), kind=kind)
        for each in map(ticket, range(15))
    ]
    [part] = dialogue_parts({"reason": examples}, Pack(name="p"))
    report = part.learn(TrainSettings(sentence_encoder=quick["backbone"]), tmp_path)
    assert summary([report])["checked"] == {"reason": checked}


def test_only_a_release_withholds_a_doubtful_label_by_default():
    assert least_confidence(for_release(AnnotateSettings())) == 0.5
    assert least_confidence(AnnotateSettings(min_confidence=0.5)) == 0.5
    assert least_confidence(AnnotateSettings()) < 0.5
