import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workspaces import talk
from turnmill.corpus.layers import LAYERS, Layer
from turnmill.corpus.records import Label, is_labelled, is_partial, layer
from turnmill.corpus.spans import has_bad_span
from turnmill.domains.pack import load_pack
from turnmill.llm.templates import Templates
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.labels.completion import with_labels
from turnmill.synthesis.labels.notation import parse, read_labels, write
from turnmill.synthesis.labels.scheme import scheme_of

OWN = {"mood": Layer(level="dialogue", names=("calm", "angry"))}
HOTEL = load_pack("docs/examples/hotel.yaml").model_copy(update={"layers": OWN})
SCHEME = scheme_of(HOTEL)
CALL = {
    "Hello, how can I help?": "stage:request; act:greet",
    "A twin in Boston, some time in May.": "slot:room=twin|city=boston|arrival=May; anomaly:vague=arrival",  # noqa: E501
    "Would May 3 suit you?": "act:narrow_arrival",
    "Yes, but make it Denver.": "anomaly:alter=city; slot:city=Denver; state:arrival=May 3",
    "For a twin we have 1. a twin at $95; 2. a twin at $1,200.": "stage:selection; option#1:room=twin|price=$95; option#2:room=twin|price=$1,200",  # noqa: E501
    "Any room will do. I'm Ann Lee.": "state:room=; slot:name=Ann Lee",
}


def labelled(changes=(), whole="mood:calm"):
    said = [dict(changes).get(index, text) for index, text in enumerate(CALL.values())]
    return with_labels(talk(*CALL), said, whole, SCHEME)


def pairs(record, name):
    return [(each.name, each.value) for each in layer(record, name)]


def test_every_form_of_label_is_read():
    dialogue = labelled()
    turns = dialogue.turns
    assert [layer(turn, "stage")[0].name for turn in turns] == ["request"] * 4 + ["selection"] * 2
    assert pairs(turns[1], "slot") == [("room", "twin"), ("city", "Boston"), ("arrival", "May")]
    assert pairs(turns[3], "state") == [("room", "twin"), ("city", "Denver"), ("arrival", "May 3")]
    assert pairs(turns[5], "state") == [("city", "Denver"), ("arrival", "May 3")]
    assert pairs(turns[5], "personal") == [("name", "Ann Lee")]
    assert [(e.group, e.start) for e in layer(turns[4], "option") if e.name == "room"] == [
        ("1", 24),
        ("2", 42),
    ]
    assert Label("anomaly", "llm") in turns[5].labels
    assert dialogue.labels == (Label("mood", "llm", "calm"),)
    assert not any(is_partial(each) for turn in turns for each in turn.labels)


@pytest.mark.parametrize(
    "text",
    [
        "slot:city=Boston|room=twin; stage:request",
        "stage: Request;slot: city = 'Boston', room = twin;",
        "slot:city=Boston, slot:room=twin, stage:request",
        "slot：city=Boston；room=twin；emotion:glad\nstage:request",
    ],
)
def test_slips_of_form_are_forgiven(text):
    [turn] = read_labels(talk("A twin in Boston.", first="user").turns, [text], "", SCHEME).turns
    assert write(turn.labels, SCHEME) == "stage:request; slot:room=twin|city=Boston"


@pytest.mark.parametrize("wrong", ["city=Paris", "town=Denver", "city=Den"])
def test_a_label_that_cannot_be_right_leaves_its_layer_partial(wrong):
    turns = labelled({3: f"slot:{wrong}|arrival=Yes"}).turns
    assert [is_partial(each) for each in layer(turns[3], "slot")] == [True]
    assert [is_partial(layer(turn, "state")[0]) for turn in turns[1::2]] == [False, True, True]
    assert not is_partial(layer(turns[5], "slot")[0])


@pytest.mark.parametrize("answer", [None, "I am not sure", "anomaly:odd; slot:city=Rome"])
def test_no_usable_answer_is_no_blank(answer):
    turn = labelled({3: answer}).turns[3]
    assert not is_labelled(turn, "anomaly")
    assert not is_labelled(turn, "slot")


@pytest.mark.parametrize("own", ["21号", "21号15:20"])
def test_a_picked_hour_is_added_to_the_users_day(own):
    call = talk("哪天走", own, "有09:05和15:20的", "下午那班", "15:20是吗", "还是早的吧")
    offer = "option#1:departure_time=09:05; option#2:departure_time=15:20"
    picks = [f"state:departure_time={hour}" for hour in ("15:20", "09:05")]
    said = ["", f"slot:departure_time={own}", offer, picks[0], "", picks[1]]
    turns = with_labels(call, said, None, scheme_of(load_pack("airline"))).turns
    states = [layer(turn, "state")[0].value for turn in turns[1::2]]
    assert states == [own, "21号15:20", "21号09:05"]


def test_labels_that_a_dialogue_has_are_left_alone():
    dialogue = simulate(HOTEL, 1)
    said = ["stage:booking"] * len(dialogue.turns)
    new = with_labels(dialogue, said, None, scheme_of(HOTEL, ["stage"]))
    assert new == dialogue


def test_any_layer_of_the_table_can_be_asked_for():
    pack = load_pack("telecom")
    scheme = scheme_of(pack, [*LAYERS, "reason"], {"reason": ["资费"]})
    assert all(
        name in Templates(pack).text("labels", scheme=scheme) for name in ("资费", "业务费用")
    )
    said = "entity#1:套餐=青春卡; triple#1:业务费用=39元; question:=要吗; control:style=kind"
    dialogue = with_labels(talk("青春卡39元，要吗"), [said], "reason:资费", scheme)
    found = {(e.layer, e.name, e.value, e.group) for e in dialogue.turns[0].labels if e.value}
    assert found == {
        ("entity", "套餐", "青春卡", "1"),
        ("triple", "业务费用", "39元", "1"),
        ("question", "", "要吗", ""),
        ("control", "style", "kind", ""),
    }
    assert pairs(dialogue, "reason") == [("资费", "")]


def test_what_is_written_reads_the_same_again():
    first = read_labels(talk(*CALL).turns, list(CALL.values()), "mood:calm", SCHEME)
    again = [write(turn.labels, SCHEME) for turn in first.turns]
    assert read_labels(first.turns, again, write(first.labels, SCHEME), SCHEME) == first


PIECES = [*SCHEME, *":=|;#1, ", "city", "Boston", "twin", "vague", "request", "13912470386"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_nothing_is_stored_but_known_names_and_the_dialogues_words(text):
    assert all(each.layer in SCHEME for each in parse(text, SCHEME))
    dialogue = labelled(dict.fromkeys(range(6), text), text)
    assert "1391" not in str(dialogue)
    assert not any(has_bad_span(e, turn.text) for turn in dialogue.turns for e in turn.labels)
