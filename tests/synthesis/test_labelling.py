"""Labelling through the endpoint: every declared layer, and labels that stay as data is added."""

import json
import re
import shutil

import pytest
import yaml
from msgspec.structs import replace

from tests.llm.server import Server, error, prompt
from tests.workspaces import make_workspace, plant, talk
from turnmill.corpus.records import Label, Turn, is_labelled, is_partial, layer
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.section import validate
from turnmill.settings import Params
from turnmill.synthesis.labelling.paid import read_paid
from turnmill.tasks.runner import run_stage

PACK = {
    "name": "hotel",
    "language": "en",
    "stages": {"ask": {}, "close": {}},
    "slots": {"city": {}, "room": {}},
    "acts": {"ask_city": {"act": "request", "examples": ["Where to?"]}, "bye": {"act": "bye"}},
    "intents": {"user": ["book", "thank"]},
    "anomalies": {"vague": {}},
    "layers": {"reason": {"level": "dialogue", "names": ["booking", "refund"]}},
}
SAID = ["stage:ask; act:ask_city", "intent:book; slot:city=Boston", "stage:close; act:bye", ""]


def call(number, split="train", **fields):
    texts = ("Which city?", f"To Boston, for {number} nights.", "Booked. Bye.", "Thanks.")
    return talk(*texts, id=f"call-{number}", split=split, **fields)


def answer(said=SAID, dialogue="reason:booking"):
    turns = [{"turn": number, "labels": each} for number, each in enumerate(said, 1)]
    return {"turns": turns, "dialogue": dialogue}


def nights(body):
    return int(re.search(r"for (\d+) nights", prompt(body))[1])


@pytest.fixture
def server():
    with Server(lambda body: answer()) as server:
        yield server


@pytest.fixture
def build(server, tmp_path):
    """Run the stage, and return the dialogues that the model labelled."""

    def build(dialogues, size=5, pack=PACK, llm=(), **label):
        params = {"llm": server.settings | dict(llm), "label": {"dialogues": size, **label}}
        workspace = make_workspace(tmp_path, params)
        (tmp_path / "domain.yaml").write_text(yaml.safe_dump(pack, sort_keys=False))
        plant(workspace, "prune", dialogues)
        server.requests = []
        build.manifest = run_stage(workspace, "standardize")
        kept = list(stream(workspace.shards("standardize")))
        assert len(kept) == len(dialogues)
        return [each for each in kept if each not in dialogues]

    return build


def names(record, name):
    return [(each.name, each.origin) for each in layer(record, name)]


def test_every_declared_layer_is_labelled_in_train_dialogues_alone(build):
    [dialogue] = build([call(1), call(2, "test"), call(3, kind="llm")])
    question, reply, bye, thanks = dialogue.turns
    assert names(dialogue, "reason") == [("booking", "llm")]
    assert (names(question, "act"), names(bye, "act")) == ([("ask_city", "llm")], [("bye", "llm")])
    assert (names(reply, "intent"), names(thanks, "stage")) == (
        [("book", "llm")],
        [("close", "llm")],
    )
    assert layer(reply, "slot") == [Label("slot", "llm", "city", "Boston", 3, 9)]
    assert [each.value for each in layer(thanks, "state")] == ["Boston"]
    assert is_labelled(thanks, "anomaly")


def test_what_the_model_invents_is_never_stored_and_leaves_the_layer_partial(
    build, server, tmp_path
):
    said = ["act:Xanadu", "slot:city=Boston|room=Xanadu suite", "act:bye"]
    server.script = lambda body: answer(said, "reason:Xanadu")
    [dialogue] = build([call(1)])
    assert [is_partial(each) for each in layer(dialogue.turns[1], "slot")] == [True]
    assert not (dialogue.labels or is_labelled(dialogue.turns[0], "act"))
    assert not is_labelled(dialogue.turns[3], "slot")
    assert not any(b"Xanadu" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())


def test_given_labels_are_completed_and_never_overwritten(build, server):
    given = call(1, labels=(Label("reason", "given", "refund"),))
    first = Turn("system", "Which city?", (Label("act", "given", "bye"),))
    [dialogue] = build([replace(given, turns=(first, *given.turns[1:]))])
    assert names(dialogue, "reason") == [("refund", "given")]
    assert [names(dialogue.turns[i], "act") for i in (0, 2)] == [
        [("bye", "given")],
        [("bye", "llm")],
    ]
    assert "reason" not in prompt(server.requests[0]).rpartition("Label only:")[2]


def test_a_layer_takes_its_names_from_the_dialogues_that_have_it(build, server):
    server.script = lambda body: answer(dialogue="outcome:solved")
    calls = [call(1, labels=(Label("outcome", "given", "solved"),)), call(2)]
    [dialogue] = build(calls, layers=["outcome"])
    assert (dialogue.id, names(dialogue, "outcome")) == ("call-2", [("solved", "llm")])
    assert dialogue.turns == calls[1].turns
    with pytest.raises(TurnmillError, match=r"'mood'.*declares stage"):
        build(calls, layers=["mood"])


def test_a_new_week_keeps_the_sample_and_pays_for_nothing(build, server, tmp_path):
    first, metrics = build([call(n) for n in range(10)]), build.manifest.metrics
    assert len(first) == len(server.requests) == metrics["labelled"] == 5
    # As in a clone, which has the data and no reply cache.
    shutil.rmtree(tmp_path / ".turnmill/replies")
    weeks = [call(n) for n in range(100)]
    assert (build(weeks), server.requests, build.manifest.metrics) == (first, [], metrics)
    assert build(weeks, llm={"base_url": ""}) == first
    assert build(weeks, size=0) == []
    more = build(weeks, size=7)
    assert (len(more), len(server.requests)) == (7, 2)
    assert all(each in more for each in first)


def test_a_dialogue_that_left_or_changed_loses_its_labels(build, server, tmp_path):
    build([call(1), call(2), call(3)])
    changed = replace(call(4), id="call-2")
    assert len(build([call(1), changed])) == 2
    assert list(map(nights, server.requests)) == [4]
    assert {each.id for each in read_paid(tmp_path)} == {"call-1", "call-2"}


def test_only_a_layer_whose_declaration_changed_is_asked_for_again(build, server):
    [old] = build([call(1)])
    server.script = lambda body: answer(["act:bye"], "reason:change")
    layers = {"reason": {"level": "dialogue", "names": ["booking", "change"]}}
    [new] = build([call(1)], pack=PACK | {"layers": layers})
    assert prompt(server.requests[0]).endswith("Label only: reason")
    assert (new.turns, names(new, "reason")) == (old.turns, [("change", "llm")])


@pytest.mark.parametrize("nonsense", ["Lorem ipsum.", {}, answer([*SAID, "act:bye"])])
def test_nonsense_fails_the_build_and_a_mended_endpoint_is_asked_again(build, server, nonsense):
    server.script = lambda body: nonsense
    with pytest.raises(TurnmillError, match=r"Only 0 of 2 dialogues.*unreadable_reply"):
        build([call(1), call(2)])
    server.script = lambda body: answer()
    assert len(build([call(1), call(2)])) == 2


@pytest.mark.parametrize("cause", ["Inappropriate content", "The context length is exceeded"])
def test_dialogues_that_fail_every_week_fail_no_build(build, server, cause):
    server.script = lambda b: error(400, cause) if re.search("for [012] ", prompt(b)) else answer()
    for _ in "first", "second":
        assert len(build([call(n) for n in range(8)], size=8)) == 5
        assert "not_labelled" in json.dumps(build.manifest.counts.reasons)


def test_four_fifths_of_the_prompt_are_the_same_for_every_dialogue(build, server):
    build([call(n) for n in range(3)])
    [system] = {each["messages"][0]["content"] for each in server.requests}
    assert 'system "Where to?" -> act:ask_city' in system
    assert all(len(system) > 0.8 * len(prompt(each)) for each in server.requests)


def test_the_earlier_setting_says_where_it_went():
    assert validate(Params, {"standardize": {"seed_labels": 0}}, "params.yaml") == Params()
    with pytest.raises(TurnmillError, match=r"label: \{dialogues: 200\}"):
        validate(Params, {"standardize": {"seed_labels": 200}}, "params.yaml")
