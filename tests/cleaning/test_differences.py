"""A difference that can carry meaning never makes a copy, and both calls share a split."""

import random

import pytest

from tests.cleaning.calls import BILL, clean, verdicts
from tests.workspaces import talk

THIRDS = {"validation_share": 0.33, "test_share": 0.33}
ZH = {
    "frame": (
        "您好，请问有什么可以帮您",
        "你好，{}，麻烦你了",
        "好的，已经为您办理，请留意短信",
        "好的谢谢",
    ),
    "request": "我{negation}想{verb}{day}{time}从{a}到{b}的{number}张票",
    "negation": ["", "不", "没"],
    "verb": ["预订", "退订", "改签", "取消", "保留", "买", "卖", "退", "改"],
    "day": ["今天", "明天", "后天", "周一", "周七", "本周", "下周"],
    "time": ["上午", "下午", "中午", "早上", "晚上", "7:30", "7:03", "十点", "四点"],
    "number": ["1", "2", "12", "21", "1.2", "两", "四", "十", "十四", "四十", "几"],
    "places": ["北京", "南京", "上海", "西安", "西宁", "南宁", "长沙", "长春"],
    "long": BILL[2:] * 2,
}
EN = {
    "frame": (
        "Hello, how can I help?",
        "Hi there, {}, please",
        "Certainly, that is done, and you will get a text message",
        "Great, thanks",
    ),
    "request": "I {negation} want to {verb} {number} seats from {a} to {b} {day} {time}",
    "negation": ["do", "don't", "never", "do not"],
    "verb": ["book", "cancel", "lock", "unlock", "upgrade", "downgrade", "buy", "sell", "swap"],
    "day": ["today", "tomorrow", "on Monday", "on Sunday", "next week", "last week"],
    "time": ["morning", "evening", "at 7 am", "at 7 pm", "at 7:30", "at noon"],
    "number": ["1", "2", "15", "50", "1.5", "four", "fourteen", "forty"],
    "places": ["Boston", "Denver", "Austin", "Dallas", "Iran", "Iraq"],
    "long": (
        "Is there anything else that I can look into for you while I have the booking open?",
        "Yes, I was also wondering whether the lounge is open early, and where I would find it",
        "It opens at dawn, and you will find it upstairs, just past the second security gate",
        "That is good to know, as we tend to get to the airport long before the plane leaves",
    ),
}
FLIPS = ("negation", "verb", "day", "time", "number", "order")


def flipped_pair(words, flip, rng, rest):
    values = {name: rng.choice(words[name]) for name in FLIPS[:-1]}
    values["a"], values["b"] = rng.sample(words["places"], 2)
    if flip == "order":
        other = values | {"a": values["b"], "b": values["a"]}
    else:
        other = values | {flip: rng.choice([x for x in words[flip] if x != values[flip]])}
    requests = (words["request"].format(**each) for each in (values, other))
    frames = ([turn.format(each) for turn in words["frame"]] for each in requests)
    return [talk(*turns, *rest, id=id) for turns, id in zip(frames, "ab", strict=True)]


@pytest.mark.parametrize("flip", FLIPS)
@pytest.mark.parametrize("length", ["short", "long"])
@pytest.mark.parametrize("words", [ZH, EN], ids=["zh", "en"])
def test_a_flip_never_makes_a_duplicate(words, length, flip):
    rng = random.Random(flip)
    for _ in range(15):
        pair = flipped_pair(words, flip, rng, words.get(length, ()))
        outcomes = clean(*pair, **THIRDS)
        assert verdicts(outcomes) == [None, None], [each.turns[1].text for each in pair]
        if length == "long" or flip == "negation":
            assert outcomes[0].dialogue.split == outcomes[1].dialogue.split


def test_short_calls_that_differ_in_one_word_all_stay():
    requests = [
        "你好，麻烦帮我把国际漫游开通一下",
        "你好，麻烦帮我把国际漫游关闭一下",
        "你好，我要订一张明天上午从上海飞北京的机票",
        "你好，我要订一张明天下午从上海飞北京的机票",
        "你好，我要订一张明天上午从北京飞上海的机票",
        "我的宽带下个月到期了，我想续费",
        "我的宽带下个月到期了，我不想续费",
    ]
    start, _, *end = ZH["frame"]
    assert not any(verdicts(clean(*(talk(start, x, *end, id=x) for x in requests))))


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        ("多扣了15元", "多扣了1.5元", False),
        ("余额是-5元", "余额是5元", False),
        ("不，要退掉", "不要退掉", False),
        ("我要这个", "我要那个", False),
        ("可以退。", "可以退？", False),
        ("我叫张伟", "我叫章伟", False),
        ("No, refund it", "No refund it", False),
        ("Give me the aisle", "Give me the window", False),
        ("多扣了三十八元", "多扣了38元", True),
        ("就在酒店旁边", "就在酒豉旁边", True),
        ("I can't log in", "um I CAN'T log in!", True),
    ],
)
@pytest.mark.parametrize("is_long", [False, True])
def test_what_counts_as_a_difference(one, other, is_copy, is_long):
    words = EN if one.isascii() else ZH
    start, _, *end = words["frame"]
    lead = "The thing is, " if one.isascii() else "是这样的，"
    rest = (*end, *words["long"] * is_long)
    outcomes = clean(talk(start, lead + one, *rest), talk(start, lead + other, *rest))
    assert (outcomes[1].verdict == "rejected") == is_copy
