import json
import shutil
import subprocess
import sys

import pytest
import torch
from hypothesis import given as given_any
from hypothesis import settings
from hypothesis import strategies as st
from msgspec.structs import replace

from devtools.backbones import tiny_backbone
from tests.annotator.labels import dialogue, given, system, user
from turnmill.annotator.evaluation import items, score
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.annotator.training.report import summary
from turnmill.annotator.training.train import predict, train
from turnmill.corpus.records import Dialogue, Turn, layer, note
from turnmill.domains.pack import load_pack
from turnmill.errors import TurnmillError

EXACT = AnnotateSettings(precision="fp32", min_confidence=0)


def test_every_layer_is_learnt_and_the_rest_is_reported_absent(model):
    report = json.loads((model / "scores.json").read_text())
    exact = {name: each["exact"] for name, each in report["scores"].items() if "exact" in each}
    assert {*exact} == {
        "stage",
        "question",
        "act",
        "control",
        "option",
        "anomaly",
        "state",
        "entity",
        "triple",
    }
    assert min(exact.values()) > 0.9
    assert report["scores"]["extraction"]["triple_f1"] > 0.9
    assert [name for name, is_checked in report["checked"].items() if not is_checked] == [
        "choice",
        "slot",
    ]
    assert report["absent"] == ["intent", "personal"]


@pytest.mark.parametrize("precision", ["bf16", "int8", "fp32"])
def test_each_precision_is_accurate(model, bookings, precision):
    reading = AnnotateSettings(precision=precision, device="cpu" if precision == "int8" else "auto")
    pairs = predict([bookings(seed) for seed in range(300, 310)], model, reading)
    assert score(pairs)["state"]["exact"] > 0.9


def test_a_revision_keeps_the_old_value_and_values_are_normalized(model, bookings):
    gold = bookings(400, date="2025-03-03")
    [turns] = (each.turns for each in annotate([unlabelled(gold)], model))
    state = {each.name: each for each in layer(turns[3], "state")}
    assert ("destination", note(state["destination"], "revised_from")) in items(
        gold.turns[1], "state"
    )
    assert note(state["departure_time"], "normalized").startswith("2025-03-")
    assert items(turns[4], "stage") == items(turns[5], "stage") == {("select", "")}
    assert {name for name, _ in items(turns[5], "choice")} == {"hour", "fare"}


def test_only_missing_layers_are_filled(model):
    own = (given("anomaly"), given("stage", "mine"), given("state", "destination", "月球"))
    [done] = annotate([dialogue(system("好的"), user("改去兰州", *own))], model)
    assert [
        each for each in done.turns[1].labels if each.layer in ("anomaly", "stage", "state")
    ] == [*own]
    assert items(done.turns[0], "stage") == {("mine", "")}
    assert items(done.turns[1], "slot") == {("destination", "兰州", 2)}
    assert annotate([done], model) == [done]


def test_labels_depend_on_neither_turns_after_the_reply_nor_other_dialogues(model, bookings):
    whole = unlabelled(bookings(500))
    [start] = annotate([replace(whole, turns=whole.turns[:3])], model, EXACT)
    _, batched = annotate([unlabelled(bookings(501)), whole], model, EXACT)
    assert (
        score([(start, replace(batched, turns=batched.turns[:3]))])["revision"]["fields_revised"]
        == 0
    )


TEXTS = st.text("去改兰州明天第一班有08:15，；。? a😀\n", max_size=20) | st.just(
    "明天去兰州，" * 60
)
TURNS = st.builds(Turn, st.sampled_from(["user", "system"]), TEXTS, st.just(()))


@settings(max_examples=30)
@given_any(st.lists(st.lists(TURNS, max_size=5), max_size=3))
def test_any_turns_get_sound_labels(model, talks):
    dialogues = [Dialogue(str(n), tuple(turns)) for n, turns in enumerate(talks)]
    done = annotate(dialogues, model)
    assert list(map(unlabelled, done)) == dialogues
    for turn in (turn for each in done for turn in each.turns):
        for label in turn.labels:
            assert label.start is None or turn.text[label.start : label.end] == label.value
            assert label.confidence is None or 0 <= label.confidence <= 1


def test_training_repeats_to_the_byte(tmp_path, bookings, quick):
    settings = TrainSettings(**quick | {"max_characters": 1000, "device": "cpu"})
    for name in "ab":
        report = train(
            list(map(bookings, range(20))), [], load_pack("generic"), settings, tmp_path / name
        )
    files = [{f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in "ab"]
    assert files[0] == files[1]
    assert summary([report])["accuracy"].startswith("Accuracy is unknown")
    assert not any(summary([report])["checked"].values())


def test_a_decoder_trains_through_lora_and_needs_its_base_no_more(tmp_path, bookings):
    base = tiny_backbone(tmp_path / "base", decoder=True)
    settings = TrainSettings(
        backbone=str(base),
        lora_rank=4,
        system_layers=1,
        learning_rate=3e-3,
        epochs=2,
        batch_characters=120,
    )
    train(list(map(bookings, range(50))), [], load_pack("generic"), settings, tmp_path / "m")
    shutil.rmtree(base)
    assert score(predict([bookings(99)], tmp_path / "m", EXACT))["anomaly"]["exact"] == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("annotator.json", None, "holds no model"),
        ("annotator.json", '{"format": 99}', "upgrade Turnmill"),
        ("annotator.json", "{", "damaged"),
        ("model.safetensors", "x", "damaged"),
        ("tokenizer.json", None, "lacks tokenizer.json"),
    ],
)
def test_a_broken_model_is_named(model, tmp_path, name, content, message):
    folder = shutil.copytree(model, tmp_path / "m")
    (folder / name).write_text(content) if content else (folder / name).unlink()
    with pytest.raises(TurnmillError, match=message):
        annotate([dialogue(user("好"))], folder)


def test_the_annotator_needs_only_the_pytorch_stack_and_loads_it_late():
    code = (
        "import sys, turnmill.tasks.train, turnmill.tasks.annotate\n"
        "import turnmill.cli.training\n"
        "assert 'torch' not in sys.modules\n"
        "import turnmill.annotator.training.fitting, turnmill.annotator.decoding.labels\n"
        "import turnmill.annotator.model.weights\n"
        "assert not {'prefect', 'dvc', 'great_expectations', 'openai'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_several_threads_give_what_one_gives(model, bookings):
    calls = [unlabelled(bookings(seed)) for seed in range(20)]
    reading = AnnotateSettings(device="cpu", precision="fp32", batch_tokens=32, min_confidence=0)
    usual, found = torch.get_num_threads(), []
    try:
        for threads in (1, 2):
            torch.set_num_threads(threads)
            found.append(annotate(calls, model, reading))
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(usual)
    assert score(list(zip(*found, strict=True)))["revision"]["fields_revised"] == 0
