"""A corpus holds no synthetic dialogue that its owner did not ask for."""

import pytest

from devtools.backbones import quick_settings
from tests.llm.server import Server
from tests.workspaces import make_workspace, plant, talk
from turnmill.corpus.records import layer
from turnmill.corpus.shards import stream
from turnmill.flows.scaffold import create_workspace, sample_params
from turnmill.language.text import language_of
from turnmill.settings import Params
from turnmill.tasks.corpus_language import corpus_language
from turnmill.tasks.runner import run_stage

CHINESE = ("您好，请讲", "我想订一张去杭州的机票", "好的，请问哪天出发", "明天")
ENGLISH = ("Hello, how can I help?", "My kettle arrived broken", "I will send a new one", "Thanks")
# What `turnmill init` used to write into every workspace.
EARLIER = {"dialogues": 200, "subslot": {"dialogues": {"phone": 11, "id": 8}}}


def calls(texts, count=5):
    return [talk(*texts, id=f"{len(texts[0])}-{n}", split="train") for n in range(count)]


@pytest.mark.parametrize(
    ("texts", "domain", "settings", "made", "why"),
    [
        (CHINESE, "airline", {}, 0, "no dialogues asked for"),
        (CHINESE, "airline", {"dialogues": 3}, 3, ""),
        (CHINESE, "airline", EARLIER | {"dialogues": 0}, 0, "simulate.dialogues is 0"),
        (CHINESE, "generic", {"subslot": {"dialogues": {"phone": 2}}}, 2, ""),
        (CHINESE, "generic", {"subslot": {"error_rate": 0.1}}, 0, "no dialogues asked for"),
        (CHINESE, "generic", EARLIER, 19, "no script"),
        (ENGLISH, "generic", EARLIER, 0, "dictations are in 'zh', and the corpus in 'en'"),
        (ENGLISH, "airline", EARLIER, 0, "script is in 'zh', and the corpus in 'en'"),
    ],
)
def test_what_is_simulated(tmp_path, texts, domain, settings, made, why):
    workspace = make_workspace(tmp_path, {"simulate": settings}, domain)
    plant(workspace, "clean", calls(texts))
    manifest = run_stage(workspace, "simulate")
    assert manifest.counts.kept == made
    assert why in manifest.skipped and bool(why) == bool(manifest.skipped)


@pytest.mark.parametrize(
    ("chinese", "english", "language"), [(0, 0, "zh"), (3, 3, "zh"), (1, 9, "en"), (300, 0, "zh")]
)
def test_the_language_of_a_corpus(tmp_path, chinese, english, language):
    workspace = make_workspace(tmp_path)
    plant(workspace, "clean", calls(CHINESE, chinese) + calls(ENGLISH, english))
    assert corpus_language(workspace.shards("clean"), "zh") == language


def test_only_the_sample_starts_with_synthetic_dialogues(tmp_path):
    (tmp_path / "calls.txt").write_text("Agent: Hello\nCustomer: My kettle is broken\n")
    own = create_workspace(tmp_path / "own", [str(tmp_path / "calls.txt")], "airline").params
    assert not (own.simulate.dialogues or own.simulate.subslot.dialogues or own.generate.dialogues)
    sample = sample_params("calls", Params())
    assert sample.simulate.dialogues and sample.generate.dialogues


def test_naming_an_endpoint_generates_nothing(tmp_path):
    with Server() as server:
        workspace = make_workspace(tmp_path, {"llm": server.settings})
        plant(workspace, "standardize", calls(CHINESE))
        assert run_stage(workspace, "generate").counts.received == 0
        assert not server.requests


@pytest.mark.parametrize(("texts", "language"), [(CHINESE, "zh"), (ENGLISH, "en")])
def test_the_model_writes_in_the_corpuss_language_whatever_the_packs(tmp_path, texts, language):
    with Server() as server:
        params = {"llm": server.settings, "generate": {"dialogues": 2}}
        workspace = make_workspace(tmp_path, params, "generic")
        plant(workspace, "standardize", calls(texts))
        run_stage(workspace, "generate")
    written = [each.turns[0].text for each in stream(workspace.shards("generate"))]
    assert list(map(language_of, written)) == [language] * 2


def test_the_annotator_learns_from_simulated_dialogues_that_are_not_released(tmp_path):
    params = {"simulate": {"dialogues": 0, "teaching": 8}, "train": quick_settings(tmp_path)}
    workspace = make_workspace(tmp_path / "w", params | {"run": {"workers": 1}})
    plant(workspace, "screen", calls(CHINESE))
    assert run_stage(workspace, "train").metrics["dialogues"]["synthetic"] == 8
    run_stage(workspace, "annotate")
    labelled = list(stream(workspace.shards("annotate")))
    assert [each.kind for each in labelled] == ["real"] * 5
    assert layer(labelled[0].turns[1], "stage")


@pytest.mark.parametrize(("texts", "domain"), [(ENGLISH, "airline"), (CHINESE, "generic")])
def test_with_nothing_to_learn_from_there_is_no_model(tmp_path, texts, domain):
    workspace = make_workspace(tmp_path, {"simulate": {"teaching": 200}}, domain)
    plant(workspace, "screen", calls(texts))
    assert "labels" in run_stage(workspace, "train").skipped
    assert run_stage(workspace, "annotate").counts.kept == 5
