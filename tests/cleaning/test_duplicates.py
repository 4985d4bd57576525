import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.cleaning.calls import (
    BILL,
    SCRIPT,
    chatter,
    clean,
    distinct_calls,
    labelled,
    marked,
    texts,
    verdicts,
)
from tests.workspaces import talk
from turnmill.cleaning.duplicates.search import DuplicateIndex, content_keys
from turnmill.corpus.arrow import to_table
from turnmill.corpus.records import Dialogue, Label, notes
from turnmill.formats.read import read_source

ENGLISH = (
    "Thank you for calling, how can I help?",
    "I was charged twice for the lamp that I ordered last week, and I would like my money back",
    "I can see both charges, and I have refunded the second one",
    "Great, when will it be in my account?",
)


def changed(turns, *pairs, id="b"):
    text = "|".join(turns)
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return talk(*text.split("|"), id=id)


def intent(dialogue, name):
    return labelled(dialogue, 1, Label("intent", "given", name))


@pytest.mark.parametrize(
    ("turns", "changes", "reason"),
    [
        (BILL, [], "duplicate"),
        (BILL, [("，", " "), ("我想", "嗯，那个我想"), ("谢谢你", "谢谢你！")], "duplicate"),
        (BILL, [("话费", "花费"), ("取消掉", "去消掉")], "near_duplicate"),
        (BILL, [("会员", "汇员"), ("业务", "业物")], "near_duplicate"),
        (ENGLISH, [("I was", "Um, i WAS")], "duplicate"),
        (ENGLISH, [("lamp", "lamb"), ("week", "weak")], "near_duplicate"),
        (BILL, [(BILL[1], "我家的宽带从昨天开始就连不上了"), (BILL[3], "那什么时候能修")], None),
        (BILL, [(BILL[2], "您上个月的流量超出了套餐，按照标准资费另外收取")], None),
        ((SCRIPT * 3, "不用了", SCRIPT[::-1]), [("不用了", "办上吧")], None),
        ((SCRIPT, "我同意"), [("同意", "不同意")], None),
        (("您好", "查话费"), [("查话费", "退宽带")], None),
        (("您好", "我想要一张从北京到上海的机票"), [("上海", "深圳")], None),
        (("您好", "我想查一下我那张卡这个月还剩多少话费", "还剩58元"), [("58", "59")], None),
    ],
)
def test_copies_go_and_name_the_original(turns, changes, reason):
    pair = talk(*turns, id="a"), changed(turns, *changes)
    assert verdicts(clean(*pair)) == [None, reason and (reason, "a")]
    assert DuplicateIndex(pair[:1]).find(pair[1]) == (reason and "a")
    assert (len(set(content_keys(to_table(pair)))) == 1) == (reason == "duplicate")


def test_full_similarity_removes_only_exact_copies():
    calls = talk(*BILL, id="a"), changed(BILL, ("话费", "花费")), talk(*BILL, id="c")
    assert verdicts(clean(*calls, similarity=1)) == [None, None, ("duplicate", "a")]


def with_surrogate(turns, value, id):
    call = talk(*turns, "请问怎么联系您", value, id=id)
    return marked(call, len(turns) + 1, "surrogate", value, origin="rule")


@pytest.mark.parametrize(
    ("turns", "values", "reason"),
    [
        (BILL, ["13911112222", "18655550000"], None),
        (BILL, ["欧阳春兰", "李明"], None),
        (("您好", "我想查一下话费余额"), ["13911112222", "18655550000"], None),
        (("您好", "我想查一下话费余额"), ["王芳", "李明"], None),
        (("您好", "我想查一下话费余额"), ["13911112222", "13911112222"], "duplicate"),
    ],
)
def test_other_peoples_calls_are_no_copies(turns, values, reason):
    calls = map(with_surrogate, [turns] * 2, values, "ab")
    assert verdicts(clean(*calls)) == [None, reason and (reason, "a")]


def test_a_labelled_copy_is_preferred_and_every_labelling_stays():
    calls = [
        talk(*BILL, id="raw"),
        changed(BILL, ("话费", "花费"), id="misheard"),
        intent(talk(*BILL, id="first"), "query"),
        intent(talk(*BILL, id="other"), "complaint"),
        intent(talk(*BILL, id="same"), "complaint"),
    ]
    expected = [("duplicate", "first"), ("near_duplicate", "first"), None, None]
    assert verdicts(clean(*calls)) == [*expected, ("duplicate", "other")]


def test_an_excerpt_and_the_whole_dialogue_both_stay():
    excerpt = intent(talk(*BILL, id="part", notes=notes(excerpt="true")), "query")
    whole = talk(*BILL, "再见", id="whole")
    assert verdicts(clean(excerpt, whole)) == verdicts(clean(whole, excerpt)) == [None, None]


def test_a_chain_of_small_changes_does_not_join_its_ends():
    slips = [
        ("话费", "花费"),
        ("平时", "凭时"),
        ("业务", "业物"),
        ("麻烦", "马烦"),
        ("取消", "去消"),
    ]
    outcomes = clean(*(changed(BILL, *slips[:count], id=str(count)) for count in range(6)))
    kept = {each.dialogue.id for each in outcomes if each.verdict == "kept"}
    assert 1 < len(kept) < 6
    assert {each.detail for each in outcomes} - {""} <= kept


def test_different_customers_stay_unless_their_script_is_capped():
    rng = random.Random(0)
    script = (SCRIPT, "好的，你帮我办上吧，以后别再打电话来了", SCRIPT[::-1], "行，那就这样吧")
    scripted = [
        with_surrogate(script, f"139{rng.randrange(10**8):08}", str(n)) for n in range(2000)
    ]
    outcomes = clean(*scripted)
    assert not any(verdicts(outcomes))
    assert min(Counter(each.dialogue.split for each in outcomes).values()) > 100
    others = [talk(chatter(rng, 30), chatter(rng), id=f"other-{n}") for n in range(300)]
    capped = clean(*scripted, *others, max_script_share=0.25)
    assert Counter(each.reason for each in capped) == {"": 400, "script_share": 1900}
    assert not any(verdicts(capped[:100] + capped[2000:]))


def test_copies_are_found_among_many_calls_with_one_script():
    calls = distinct_calls(random.Random(0), 4500)
    copies = [changed(texts(each), (texts(each)[3][5], "错"), id="c") for each in calls[::45]]
    outcomes = clean(*calls, *copies)
    assert not any(verdicts(outcomes[:4500]))
    assert [each.detail for each in outcomes[4500:]] == [each.id for each in calls[::45]]


def test_repeated_ids_become_distinct():
    calls = [
        talk(*BILL, id="7"),
        talk("您好", "退宽带", id="7"),
        talk("您好", "查话费", id="7-2"),
        talk("您好", "退宽带", id="7"),
    ]
    outcomes = clean(*calls)
    assert [each.dialogue.id for each in outcomes] == ["7", "7-3", "7-2", "7-4"]
    assert verdicts(outcomes) == [None, None, None, ("duplicate", "7-3")]


def test_the_index_grows_one_dialogue_at_a_time():
    index = DuplicateIndex()
    assert index.find(talk(*BILL)) is None
    index.add(talk("您好", "查话费", id="short"))
    index.add(talk(*BILL, id="bill"))
    assert index.find(changed(BILL, ("话费", "花费"))) == "bill"
    assert content_keys(to_table([])) == []


VARIANT = st.tuples(st.sampled_from(["话费", "花费", "华费"]), st.sampled_from(["", "a", "b"]))


@given(st.lists(st.tuples(VARIANT, st.booleans()), min_size=1, max_size=7))
def test_each_copy_names_a_kept_one_that_has_its_labels(variants):
    calls = []
    for number, ((word, name), excerpt) in enumerate(variants):
        call = changed(BILL, ("话费", word), id=str(number))
        call = replace(call, notes=notes(excerpt="true" if excerpt else ""))
        calls.append(intent(call, name) if name else call)
    outcomes = clean(*calls)
    kept = {each.dialogue.id: each.dialogue for each in outcomes if each.verdict == "kept"}
    for each in outcomes:
        keeper = kept[each.detail or each.dialogue.id]
        assert set(each.dialogue.turns[1].labels) <= set(keeper.turns[1].labels)
    assert len({each.dialogue.split for each in outcomes}) == 1


def test_crosswoz_has_no_duplicates(public_data):
    calls = list(read_source(public_data / "crosswoz/val.json.zip"))
    assert sum(each.verdict == "rejected" for each in clean(*calls)) <= 0.005 * len(calls)


def test_no_crsa_label_is_lost(public_data):
    def labellings(dialogues: list[Dialogue]):
        return {
            tuple((x.layer, x.name, x.value) for turn in each.turns for x in turn.labels)
            for each in dialogues
        }

    names = ["RawDialoguesData.json", "AnnotationTrainData.json"]
    outcomes = clean(*(each for name in names for each in read_source(public_data / "crsa" / name)))
    kept = [each.dialogue for each in outcomes if each.verdict == "kept"]
    assert labellings(kept) == labellings([each.dialogue for each in outcomes])
    assert len(kept) > 0.98 * len(outcomes)
