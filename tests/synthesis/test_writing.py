"""What `generate` asks of a writer and a reviewer, and what it keeps of their answers."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from rapidfuzz.distance import Prefix

from benchmarks.writing import is_stored, items
from tests.llm.server import Server, prompt, review, reviewed, task
from tests.workspaces import make_workspace, plant, talk
from turnmill.corpus.records import Label, Turn, is_labelled, is_partial, layer, note
from turnmill.corpus.shards import stream
from turnmill.domains.pack import load_pack
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.generate.resemblance import told_from_real
from turnmill.synthesis.generate.style import conform, style_of
from turnmill.synthesis.generate.trace import find_trace
from turnmill.tasks.runner import run_stage

HOTEL = "docs/examples/hotel.yaml"
AIRLINE = load_pack("airline")
CALL = {
    "Hello, how can I help?": "stage:request; act:greet",
    "I need a room in Boston, some time soon.": "slot:city=Boston; anomaly:vague=arrival",
    "Which day would that be?": "act:narrow_arrival",
    "Friday. No, wait, not Boston but Denver.": "slot:arrival=Friday|city=Denver; anomaly:alter",
    "Denver, then. We have a twin at $95. Shall I book it?": "stage:selection; option#1:room=twin",
    "Yes. Is there parking?": "state:room=twin",
    "Valet is $45 a night. May I have your name?": "stage:booking; act:ask_guest",
    "Dana Whitfield.": "slot:name=Dana Whitfield",
    "Your twin is booked at $95. Goodbye.": "act:confirm_booking",
}


def reply(changes=()):
    said = [(dict(changes).get(text, text), labels) for text, labels in CALL.items()]
    turns = zip(talk(*CALL).turns, said, strict=True)
    return {"turns": [{"speaker": t.speaker, "text": x, "labels": y} for t, (x, y) in turns]}


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def generate(server, tmp_path):
    def generate(real=(), domain="airline", **settings):
        params = {"llm": server.settings, "generate": {"dialogues": 1} | settings}
        generate.workspace = workspace = make_workspace(tmp_path, params, domain)
        plant(workspace, "standardize", real)
        plant(workspace, "simulate", [])
        for stage in ("generate", "screen"):
            run_stage(workspace, stage)
        return [each for each in stream(workspace.shards("screen")) if each.kind == "llm"]

    return generate


def answering(server, written, **verdict):
    server.script = lambda body: written if task(body) == "Write" else review(body, **verdict)


def calls(start, stop):
    dialogues = ((n, simulate(AIRLINE, n)) for n in range(start, stop))
    return [replace(each, id=f"call{n}", kind="real", split="train") for n, each in dialogues]


def values(turn, name):
    return [(each.name, each.value) for each in layer(turn, name)]


def test_the_writers_labels_are_stored_whatever_was_planned(generate, server):
    answering(server, reply())
    [dialogue] = generate(domain=HOTEL)
    turns = dialogue.turns
    anomalies = [(e.name, note(e, "slot")) for turn in turns for e in layer(turn, "anomaly")]
    assert anomalies == [("vague", "arrival"), ("alter", "")]
    assert values(turns[1], "slot") == [("city", "Boston")]
    assert values(turns[5], "state") == [
        ("city", "Denver"),
        ("arrival", "Friday"),
        ("room", "twin"),
    ]
    [(_, name)] = values(turns[7], "personal")
    assert turns[7].text == f"{name}." != "Dana Whitfield."
    assert not any(is_partial(each) for turn in turns for each in turn.labels)
    assert (
        reviewed(server.asked("Review")[0])[3][2]
        == "anomaly:alter; slot:arrival=Friday|city=Denver"
    )


def model_written(server, name):
    folder = Path(__file__).with_name("model_written")
    written, verdict = (
        (folder / f"{name}.{role}.txt").read_text("utf-8") for role in ("writer", "reviewer")
    )
    server.script = lambda body: written if task(body) == "Write" else verdict
    return json.loads(written)["turns"]


@pytest.mark.parametrize(("name", "domain"), [("airline", "airline"), ("hotel", HOTEL)])
def test_a_model_written_dialogue_is_accepted_with_every_label(generate, server, name, domain):
    written = model_written(server, name)
    [dialogue] = generate(domain=domain)
    pairs = zip(dialogue.turns, written, strict=True)
    labels = [(turn, *item) for turn, said in pairs for item in items(said["labels"])]
    assert len(labels) > 15
    assert [each[1:] for each in labels if not is_stored(*each)] == []


def test_a_stage_that_the_user_goes_back_to_begins_with_the_next_exchange(generate, server):
    model_written(server, "hotel-going-back")
    [dialogue] = generate(domain=HOTEL)
    stages = [layer(turn, "stage")[0].name for turn in dialogue.turns[1:9:2]]
    assert stages == ["request", "selection", "request", "selection"]


def test_what_the_reviewer_disputes_is_not_stored_and_its_layer_is_not_whole(generate, server):
    wrong = [{"turn": 2, "labels": "anomaly:vague"}, {"turn": 99, "labels": "act:greet"}]
    missing = [{"turn": 5, "labels": "option#1:price=$95"}, {"turn": 4, "labels": "stage:request"}]
    answering(server, reply(), wrong=wrong, missing=missing)
    turns = generate(domain=HOTEL)[0].turns
    assert not is_labelled(turns[1], "anomaly")
    assert values(turns[3], "stage") == [("request", "")]
    partial = [(each.layer, each.value) for t in turns for each in t.labels if is_partial(each)]
    assert partial == [("option", "twin")]


def test_a_reviewer_who_says_nothing_of_the_labels_vouches_for_none(generate, server):
    answering(server, reply(), wrong=None)
    [dialogue] = generate(domain=HOTEL)
    assert {each.layer for turn in dialogue.turns for each in turn.labels} == {"surrogate"}


def test_a_rules_doubt_is_the_reviewers_to_settle(generate, server):
    answering(server, reply({[*CALL][-1]: "Your twin is booked at $140. Goodbye."}))
    assert len(generate(domain=HOTEL)) == 1
    assert "nobody offered 140" in prompt(server.asked("Review")[0])


def test_a_borderline_dialogue_waits_for_a_person_and_is_no_failure(generate, server):
    answering(server, reply(), recovery=3)
    assert generate(domain=HOTEL, attempts=1) == []
    assert generate.workspace.manifest("screen").counts.reasons["pending"] == {"borderline": 1}


def test_the_reviewer_knows_the_planned_manner(generate, server):
    generate()
    [writing], [reviewing] = server.asked("Write"), server.asked("Review")
    style = next(each for each in AIRLINE.controls["style"] if f"style={each}" in prompt(writing))
    assert f'told: ["style={style}"' in prompt(reviewing)


def test_a_call_in_an_exemplar_is_not_shown_as_words(generate, server):
    texts = [
        "您好，请问去哪",
        "去青岛",
        "查到以下机票：Query_DB_tickets(departure,time)。请选择",
        "第一个",
    ]
    generate([talk(*texts, id=f"d{n}", split="train") for n in range(6)])
    assert "查到以下机票：{…}" in prompt(server.requests[0])
    assert "Query" not in prompt(server.requests[0])


def test_the_prompt_has_the_corpuss_language_and_first_speaker(generate, server):
    texts = "I want to return these shoes.", "Of course. What is the order?", "It was last week's."
    generate([talk(*texts, id=f"d{n}", first="user", split="train") for n in range(4)], "generic")
    text = prompt(server.requests[0])
    assert "in English" in text
    assert "The user speaks first" in text
    assert f'like this one, in other words and details: "{texts[0]}"' in text
    assert text.replace("…", "").isascii()


def test_no_real_words_are_sent_without_exemplars(generate, server):
    real = calls(0, 30)
    generate(real, "generic", exemplars=0)
    assert not any(t.text[:6] in prompt(server.requests[0]) for d in real for t in d.turns[:2])


@pytest.mark.parametrize(
    ("real", "written", "conformed"),
    [
        ("请问去哪，几位", "好的，08:30的航班。要吗？", "好的，08:30的航班。要吗"),
        ("请问去哪几位", "好的！1、08:30，640元；2、9点。", "好的1 08:30 640元2 9点"),
        ("请问,去哪?", "好的，要吗？", "好的,要吗?"),
        ("請問您要訂哪裡的機票？", "請問您订几号？", "請問您訂几號？"),
        (
            "ok so where to",
            "Sure, I have $1,200.50 for Boston!",
            "sure i have $1,200.50 for boston",
        ),
        ("Hello, where to.", "Great! Is Boston right?", "Great. Is Boston right?"),
    ],
)
def test_a_turn_is_made_to_keep_the_real_ones_habits(real, written, conformed):
    style = style_of([talk(real, real, id=str(n)) for n in range(20)])
    start = len(written) - 3
    label = Label("slot", "llm", "x", written[start:-1], start, len(written) - 1)
    turn = conform(Turn("system", written, (label,)), style)
    assert turn.text == conformed
    assert all(turn.text[each.start : each.end] == each.value != "" for each in turn.labels)


def test_generated_agents_punctuate_and_phrase_as_the_real_ones(generate, server):
    def bare(dialogue):
        turns = (Turn(each.speaker, each.text.rstrip("。？")) for each in dialogue.turns)
        return replace(dialogue, turns=(Turn("system", "您好，我是订票小助手"), *[*turns][1:]))

    generated = generate(list(map(bare, calls(0, 12))), dialogues=10)
    assert not any(turn.text[-1] in "。？" for each in generated for turn in each.turns)
    assert '["我是订票小助手"' in prompt(server.requests[0])
    assert generate.workspace.manifest("generate").metrics["told_from_real"]["compared"] == 10


def test_the_classifier_tells_only_what_differs():
    some, others = calls(0, 40), calls(40, 80)
    assert 0.3 < told_from_real(some, others)["dialogues"] < 0.7
    polite = [
        replace(
            d,
            turns=tuple(replace(t, text=t.text + "哦" * (t.speaker == "system")) for t in d.turns),
        )
        for d in some
    ]
    told = told_from_real(polite, others)
    assert told["user"] < 0.65 < 0.9 < told["system"]
    assert told_from_real(some[:9], others) is None


def test_a_writers_prompt_is_nearly_all_prefix_and_a_dialogue_is_cheap(generate, server):
    generate(calls(0, 30), dialogues=8)
    prompts = [prompt(body).encode() for body in server.asked("Write")]
    assert min(Prefix.similarity(prompts[0], each) for each in prompts) > 0.9 * max(
        map(len, prompts)
    )
    # With o200k_base, such prompts have 3.7 bytes to a token.
    assert sum(len(prompt(body).encode()) for body in server.requests) / 8 < 4000 * 3.7


def test_new_dialogues_cost_nothing_and_a_lost_exemplar_is_replaced(generate, server):
    first = generate(calls(0, 12), dialogues=4)
    generate(calls(0, 12), dialogues=0)
    assert generate(calls(0, 90), dialogues=4) == first
    assert len(server.requests) == 8

    gone = find_trace(generate.workspace, first[0].id)["exemplars"][0]
    again = generate([each for each in calls(0, 90) if each.id != gone], dialogues=4)
    assert not {each.id for each in first} & {each.id for each in again}
    assert (
        gone
        not in json.loads((generate.workspace.root / "data/plans/plans.json").read_bytes())[
            "cohorts"
        ]["0"]["exemplars"]
    )


def test_an_aim_at_a_sources_own_layer_is_vetted_and_stored(generate, server):
    def case(number, reason):
        labels = (Label("reason", "given", reason),)
        return talk("Hello.", f"I need a {reason}.", id=str(number), split="train", labels=labels)

    real = [case(n, reason) for n, reason in enumerate(["room", "room", "room", "refund"])]
    [dialogue] = generate(real, HOTEL, aim=["reason"])
    assert dialogue.labels == (Label("reason", "llm", "refund"),)
    assert 'as turn 0: "reason:refund"' in prompt(server.asked("Review")[0])
    assert "3" in find_trace(generate.workspace, dialogue.id)["exemplars"]
