import random
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.cleaning.calls import BILL, chatter, clean, distinct_calls, texts
from tests.workspaces import talk
from turnmill.cleaning.settings import CleanSettings
from turnmill.corpus.records import Origin, notes
from turnmill.errors import TurnmillError
from turnmill.section import validate

THIRDS = {"validation_share": 0.33, "test_share": 0.33}
EXCERPT = notes(excerpt="true")


def splits(*dialogues, **settings):
    return [each.dialogue.split for each in clean(*dialogues, **settings)]


def test_shares_hold_although_all_calls_go_on_from_one_greeting():
    calls = [talk("您好", "你好", notes=EXCERPT), *distinct_calls(random.Random(0), 3000)]
    counts = Counter(splits(*calls, test_share=0.2))
    expected = {"train": 2100, "validation": 300, "test": 600}
    assert counts == pytest.approx(expected, abs=70)


def test_a_common_opening_binds_only_a_few_calls():
    rng = random.Random(0)
    opening = "您好", "我想查一下这个月的话费和流量"
    calls = [talk(*opening, "请稍等", chatter(rng, 40), id=str(row)) for row in range(600)]
    assert min(Counter(splits(talk(*opening), *calls, **THIRDS)).values()) > 150


def test_short_calls_that_are_badly_misheard_stay_with_their_originals():
    rng = random.Random(0)
    sides = [(chatter(rng, 40), chatter(rng, 40)) for _ in range(1000)]

    def misheard(text):
        return "".join("滏" if at % 13 == 5 else each for at, each in enumerate(text))

    calls = [talk(*each) for each in sides] + [talk(*map(misheard, each)) for each in sides]
    found = splits(*calls, **THIRDS)
    assert sum(one != other for one, other in zip(found[:1000], found[1000:], strict=True)) <= 5


def test_splits_are_the_same_in_every_release():
    calls = [talk("您好", each) for each in ("查话费", "退宽带", "改签", "订票", "开发票", "补卡")]
    assert splits(*calls, **THIRDS) == ["test", "test", "test", "train", "validation", "validation"]


@pytest.mark.parametrize("greeting", ["您好", "您好，好的。"])
def test_prefixes_share_a_split_in_any_order(greeting):
    rng = random.Random(1)
    calls = distinct_calls(rng, 30)
    prefixes = [
        talk(greeting, *(f"{x}。" for x in texts(each)[1:4]), id=each.id + "p", notes=EXCERPT)
        for each in calls
    ]
    for corpus in (calls + prefixes, prefixes + calls):
        found = splits(*corpus, **THIRDS)
        assert found[:30] == found[30:] and len(set(found)) == 3


def test_old_dialogues_keep_their_splits_when_a_file_is_added():
    rng = random.Random(2)
    openings = [("您好", chatter(rng)) for _ in range(20)]
    old = [
        talk(*opening, "请讲", chatter(rng, 30), id=f"{row}{branch}", origin=Origin("week1"))
        for row, opening in enumerate(openings)
        for branch in "ab"
    ]
    resent = [replace(each, id=f"again-{each.id}") for each in old]
    hung_up = [talk(*opening, id=f"short-{row}") for row, opening in enumerate(openings)]
    new = [replace(each, origin=Origin("week2")) for each in resent + hung_up]
    before = splits(*old, **THIRDS)
    after = splits(*old, *new, *distinct_calls(rng, 50, "week2"), **THIRDS)
    assert after[:40] == after[40:80] == before
    assert after[80:100] == before[::2]


@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_a_split_from_the_source_stays_and_its_relatives_follow(split):
    calls = talk(*BILL[:4], id="prefix"), talk(*BILL, id="raw"), talk(*BILL, id="x", split=split)
    assert splits(*calls) == [split] * 3


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("llm", None, "train"),
        ("simulated", None, "train"),
        ("llm", "validation", "validation"),
        ("crowd", None, "test"),
    ],
)
def test_synthetic_dialogues_go_to_train_unless_their_source_says(kind, given, expected):
    call = talk(*BILL, kind=kind, split=given)
    assert splits(call, test_share=1, validation_share=0) == [expected]


def test_shares_above_one_are_refused():
    with pytest.raises(TurnmillError, match="more than 1"):
        validate(CleanSettings, {"test_share": 0.95}, "params.yaml")
