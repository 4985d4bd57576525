import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.prune import mentions, read_cases, score
from tests.cleaning.calls import labelled, marked, spans_hold, texts
from tests.workspaces import talk
from turnmill.cleaning.prune.removal import prune
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.records import Label, layer, notes
from turnmill.formats.read import read_source

REPETITION = talk("您好", "宽带断了", "请再说一遍", "我家的宽带昨晚断了", "我查一下")
ECHO = talk("请问在哪", "在阳光花园", "阳光花园是吗", "对", "那边在检修")
INTERJECTION = talk("您好", "查套餐", "流量有五个G", "嗯", "通话有两百分钟", "知道了")


def pruned(dialogue, **settings):
    return next(prune([dialogue], PruneSettings(**settings)))


@pytest.mark.parametrize(("name", "least"), [("development", 0.9), ("held-out", 0.9), ("hard", 1)])
def test_no_case_loses_meaning_and_most_lose_their_redundant_turns(name, least):
    harmed, missed, redundant = score(read_cases(name))
    assert [each.id for each in harmed] == []
    assert 1 - len(missed) / redundant >= least


@pytest.mark.parametrize(
    ("call", "switch", "reason", "turn", "expected"),
    [
        (REPETITION, "repetitions", "repetition", 2, ["您好", "我家的宽带昨晚断了", "我查一下"]),
        (ECHO, "echoes", "echo", 2, ["请问在哪", "在阳光花园", "那边在检修"]),
        (
            INTERJECTION,
            "interjections",
            "interjection",
            3,
            ["您好", "查套餐", "流量有五个G，通话有两百分钟", "知道了"],
        ),
    ],
)
def test_each_case_has_an_edit_and_a_switch(call, switch, reason, turn, expected):
    outcome = pruned(call)
    assert texts(outcome.dialogue) == expected
    assert [(each.reason, each.turn) for each in outcome.edits] == [(reason, turn)]
    assert call.turns[turn].text in outcome.edits[0].before
    assert pruned(call, **{switch: False}).dialogue == call


def test_both_wordings_stay_where_each_says_something_else():
    call = talk("您好", "宽带昨晚断了", "请再说一遍", "宽带断了，急着上课", "我查一下")
    assert texts(pruned(call).dialogue)[1] == "宽带昨晚断了，宽带断了，急着上课"


def test_joined_parts_do_not_run_together():
    call = talk("Hi", "I'd say no", "Mm-hmm", "refund please", "Okay")
    assert texts(pruned(call).dialogue)[1] == "I'd say no\nrefund please"


@pytest.mark.parametrize(
    ("call", "index", "value", "survivor"),
    [(REPETITION, 1, "宽带", 1), (ECHO, 2, "阳光花园", 1), (INTERJECTION, 4, "两百分钟", 2)],
)
def test_mentions_move_to_the_surviving_turn(call, index, value, survivor):
    dialogue = pruned(marked(call, index, "entity", value, group="e1")).dialogue
    (label,) = layer(dialogue.turns[survivor], "entity")
    assert dialogue.turns[survivor].text[label.start : label.end] == value
    assert len(dialogue.turns) == len(call.turns) - 2


def test_the_intent_of_a_removed_turn_goes_to_the_ledger():
    outcome = pruned(labelled(INTERJECTION, 3, Label("intent", "given", "被动确认")))
    assert not any(turn.labels for turn in outcome.dialogue.turns)
    assert "被动确认" in outcome.edits[0].detail


@pytest.mark.parametrize(
    "call",
    [
        labelled(INTERJECTION, 3, Label("state", "given", "plan", "5G")),
        labelled(INTERJECTION, 3, Label("anomaly", "given", "vague", "vague_demand")),
        labelled(ECHO, 3, Label("act", "given", "inform", "阳光花园")),
        marked(ECHO, 2, "entity", "阳光花园是"),
        marked(ECHO, 1, "piece", "阳光", origin="rule"),
        talk(*texts(INTERJECTION), notes=notes(unclear_roles="true")),
        talk("流量有五个G", "嗯", "通话有两百分钟"),
    ],
)
def test_a_turn_stays_where_labels_or_roles_need_it(call):
    assert pruned(call).dialogue == call


PHRASES = [
    "嗯",
    "对",
    "请再说一遍",
    "阳光花园",
    "阳光花园是吗",
    "在阳光花园门口",
    "138",
    "是这样",
    "啊？",
    "",
]


@given(st.lists(st.sampled_from(PHRASES), max_size=12))
def test_content_and_spans_survive_and_speakers_still_alternate(turns):
    call = talk(*turns)
    for index, text in enumerate(turns):
        call = marked(call, index, "entity", "花园", group=str(index)) if "花园" in text else call
    outcome = pruned(call)
    speakers = [turn.speaker for turn in outcome.dialogue.turns]
    assert ("门口" in "".join(turns)) == ("门口" in "".join(texts(outcome.dialogue)))
    assert spans_hold(outcome.dialogue) and mentions(outcome.dialogue) == mentions(call)
    assert speakers == [turn.speaker for turn in call.turns][: len(turns) - 2 * len(outcome.edits)]


def test_mobilecs_loses_turns_but_no_entity_or_triple(public_data):
    calls = list(read_source(public_data / "mobilecs/example.json"))
    outcomes = list(prune(calls, PruneSettings()))
    assert any(each.edits for each in outcomes)
    assert [mentions(each.dialogue) for each in outcomes] == [mentions(each) for each in calls]


def test_a_question_and_its_answer_stay_in_a_real_call(public_data):
    third = list(read_source(public_data / "mobilecs/example.json"))[2]
    said = texts(pruned(third).dialogue)
    assert said[next(i for i, text in enumerate(said) if text.endswith("优惠的是吧")) + 1] == "对"
