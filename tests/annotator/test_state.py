"""Labels are aligned with the text, and their answers must lead the decoder back to them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotator.labels import given as given_label
from tests.annotator.labels import system, user
from turnmill.annotator.decisions import CLASSES, Prediction, TurnSpan, decide_all
from turnmill.annotator.state.options import group_options
from turnmill.annotator.state.tracking import follow_state
from turnmill.annotator.state.values import AFTER, MOST_VALUES, text_of
from turnmill.annotator.training.alignment import align, lexicon_of, occurrences
from turnmill.annotator.training.state_oracle import state_oracle
from turnmill.corpus.records import layer

LINKS = {"hour": ["time"], "fare": ["price"]}
OFFER = system(
    "有两班：1、08:15，600元；2、21:40，450元。要哪班？",
    {"hour": "08:15", "fare": "600元"},
    {"hour": "21:40", "fare": "450元"},
)
ASK = system("还有呢？")


def replayed(turns, answers=None):
    evidence = align(turns)
    labels = state_oracle(turns, evidence)

    def oracle(decision):
        return (answers or {}).get(decision.task, labels(decision)[0])

    procedure = follow_state(turns, evidence.mentions, evidence.offered, LINKS)
    [snapshots] = decide_all([procedure], lambda asked: [Prediction(oracle(d)) for _, d in asked])
    return {
        each.turn: {(slot, text_of(v)) for slot, values in each.slots.items() for v in values}
        for each in snapshots
    }


CASES = {
    "kept": [user("去兰州", to="兰州"), ASK, user("没了", to="兰州")],
    "revised": [user("去兰州", to="兰州"), ASK, user("改去银川", to="银川")],
    "alternatives": [user("兰州或者银川", to=["兰州", "银川"]), ASK, user("银川吧", to="银川")],
    "composed": [user("周三走", time="周三"), ASK, user("要晚上的", time="周三晚上")],
    "composed backwards": [user("晚上走", time="晚上"), ASK, user("周三", time="周三晚上")],
    "one piece for two values": [
        user("周三或周四", time=["周三", "周四"]),
        ASK,
        user("要晚上的", time=["周三晚上", "周四晚上"]),
    ],
    "from an option": [
        user("周三走", time="周三"),
        ASK,
        user("晚上的", time="周三晚上"),
        OFFER,
        user("第二班", time="周三21:40", price="450元"),
    ],
    "one part of a time": [
        user("周三晚上走", time="周三晚上"),
        ASK,
        user("改周四", time="周四晚上"),
    ],
    "a month for two days": [user("6月20号或21号", time=["6月20号", "6月21号"])],
    "two whole dates": [user("6月20号或6月21号", time=["6月20号", "6月21号"])],
    "a wish after a time": [
        user("周三", time="周三"),
        ASK,
        user("越早越好", time="周三，越早越好"),
    ],
    "a choice undone by a new offer": [
        *(user("周三", time="周三"), OFFER, user("第一班", time="周三08:15", price="600元")),
        *(OFFER, user("我再想想", time="周三")),
    ],
    "a revision that outlasts the choice": [
        *(user("周三", time="周三"), OFFER, user("第一班", time="周三08:15", price="600元")),
        *(ASK, user("改周四", time="周四08:15", price="600元"), OFFER, user("再想想", time="周四")),
    ],
    "proposed by the system": [system("查明天的好吗？"), user("行", time="明天")],
    "dropped": [user("去兰州", to="兰州", time="周三"), ASK, user("先不定地方", time="周三")],
    "never said": [user("just me and my wife", seats="2")],
    "in English": [user("on Friday", time="Friday"), ASK, user("evening", time="Friday evening")],
    "only the end labelled": [
        *(user("周三去兰州"), OFFER, user("第一班"), ASK),
        user("没了", to="兰州", time="周三08:15", price="600元"),
    ],
}


@pytest.mark.parametrize("turns", CASES.values(), ids=CASES)
def test_the_labelled_state_can_be_reached(turns):
    states = replayed(turns)
    for index, turn in enumerate(turns):
        if labels := layer(turn, "state"):
            assert states[index] == {(each.name, each.value) for each in labels}


def test_two_days_never_make_one_value():
    turns = [
        user("周三", time="周三"),
        ASK,
        user("5号", time="5号"),
        ASK,
        user("晚上", time="5号晚上"),
    ]
    assert replayed(turns, {"relate": AFTER})[4] == {("time", "5号晚上")}


def test_a_value_that_other_dialogues_have_is_found_where_it_is_unused():
    others = [align([user(f"{each}走", time=each)]) for each in ("3号", "18号")]
    [unused] = align([user("25号有雨吗", given_label("state"))], lexicon_of(others)).mentions
    assert [(each.name, each.text) for each in unused] == [("time", "25号")]


def test_a_text_belongs_to_the_slot_that_holds_it_next():
    turns = [user("去兰州", to="兰州"), ASK, user("不，是从兰州走", origin="兰州")]
    assert [[each.name for each in spans] for spans in align(turns).mentions] == [
        ["to"],
        [],
        ["origin"],
    ]


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("2号", "12号或2号", [(4, 6)]),
        ("LA", "PLAN for LA", [(9, 11)]),
        ("兰州", "T2兰州", [(2, 4)]),
    ],
)
def test_values_are_not_found_inside_numbers_and_words(value, text, expected):
    assert list(occurrences(value, text)) == expected


def test_an_option_ends_where_a_field_recurs():
    fields = [TurnSpan(0, n, n + 1, name) for n, name in enumerate("abcabba")]
    assert ["".join(f.name for f in each.fields) for each in group_options(fields)] == [
        "abc",
        "ab",
        "ba",
    ]


@given(
    st.lists(st.lists(st.sampled_from("甲乙丙丁戊己庚辛"), max_size=4), max_size=12), st.randoms()
)
def test_any_answers_leave_a_bounded_state_of_distinct_values(said, rng):
    turns = [user("".join(each)) for each in said]
    mentions = [
        [TurnSpan(t, n, n + 1, "s", c) for n, c in enumerate(each)] for t, each in enumerate(said)
    ]
    procedure = follow_state(turns, mentions, [[] for _ in turns], {})
    [snapshots] = decide_all(
        [procedure], lambda asked: [Prediction(rng.randrange(CLASSES[d.task])) for _, d in asked]
    )
    assert len(snapshots) == len(turns)
    for each in snapshots:
        texts = list(map(text_of, each.slots.get("s", [])))
        assert all(texts)
        assert len(set(texts)) == len(texts) <= MOST_VALUES
