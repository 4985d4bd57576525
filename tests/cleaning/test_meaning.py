"""Cleaning and pruning never change what was meant."""

import json
import random
from pathlib import Path

import pytest

from tests.cleaning.calls import clean, texts
from tests.workspaces import talk
from turnmill.cleaning.prune.removal import prune
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.records import Dialogue, Turn

CASES = Path(__file__).parent / "cases"


def read(name):
    cases = [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]
    calls = [Dialogue(x["id"], tuple(Turn(**turn) for turn in x["turns"])) for x in cases]
    return cases, calls


def pruned(calls):
    return [texts(each.dialogue) for each in prune(calls, PruneSettings())]


def test_every_meaning_case_is_kept_with_its_meaning():
    cases, calls = read("meaning.jsonl")
    outcomes = clean(*calls)
    assert [each.reason for each in outcomes if each.verdict != "kept"] == []
    for case, said in zip(cases, pruned(each.dialogue for each in outcomes), strict=True):
        assert all(each in "|".join(said) for each in case["keep"]), case["id"]
        assert not any(each in "|".join(said) for each in case["absent"]), case["id"]


def test_the_prune_cases_lose_their_redundant_turns_and_no_others():
    cases, calls = read("prune.jsonl")
    for case, said in zip(cases, pruned(calls), strict=True):
        assert len(said) == case["turns_left"], case["id"]
        assert all(each in "|".join(said) for each in case["keep"]), case["id"]


# A statement has a place for each thing that can be flipped.
LANGUAGES = {
    "zh": {
        "statements": [
            "{time}{verb}送{n}箱从{a}到{b}",
            "{time}{verb}在{a}订{n}桌再到{b}",
            "{a}的{n}台{time}{verb}换给{b}",
        ],
        "verb": [
            ("", "不"),
            ("", "别"),
            ("要", "不要"),
            ("能", "不能"),
            ("有", "没有"),
            ("", "未"),
        ],
        "time": ["上午", "下午", "晚上", "凌晨", "中午", "明天", "后天", "今晚", "明早", "周二"],
        "n": ["两", "三", "十", "十四", "四十", "二十五", "7", "17", "1.7", "七八"],
        "places": ["南海", "海南", "东门", "西门", "苏州", "宿州", "总店", "仓库"],
        "tails": ["", "，走陆运", "，发票随货"],
        "requests": ["请再说一遍", "不好意思没听清", "啊？", "您说什么"],
        "openings": ["", "我说", "嗯，"],
        "echoes": ["{}是吗", "{}对吧", "好的，{}", "您是说{}，对吗？"],
        "yes": ["对", "嗯", "是的"],
        "around": ("您好", "好的，记下了"),
    },
    "en": {
        "statements": [
            "{verb} send {n} boxes from {a} to {b} {time}",
            "{time} {a} {verb} lend {n} vans to {b}",
        ],
        "verb": [("do", "don't"), ("can", "cannot"), ("will", "won't"), ("", "never"), ("", "not")],
        "time": ["at 7 am", "at 7 pm", "at noon", "at midnight", "today", "tomorrow", "tonight"],
        "n": ["two", "three", "fifteen", "fifty", "twenty five", "7", "17", "1.7"],
        "places": ["Austin", "Boston", "York", "Cork", "depot A", "depot B"],
        "tails": ["", " by road", ", gift wrapped"],
        "requests": ["Sorry, could you repeat that?", "Pardon?", "What?"],
        "openings": ["", "I said ", "Um, "],
        "echoes": ["{}, right?", "{}?", "Okay, {}", "So {}, is that correct?"],
        "yes": ["Yes", "Uh-huh", "That's right"],
        "around": ("Hello", "Noted"),
    },
}


def statement_and_flip(rng, words, flipped):
    verbs = rng.sample(rng.choice(words["verb"]), 2)
    times, numbers, (a, b) = (rng.sample(words[name], 2) for name in ("time", "n", "places"))
    said = {"verb": verbs[0], "time": times[0], "n": numbers[0], "a": a, "b": b}
    flips = {
        "negation": {"verb": verbs[1]},
        "number": {"n": numbers[1]},
        "time": {"time": times[1]},
        "order": {"a": b, "b": a},
        "nothing": {},
    }
    form = rng.choice(words["statements"])
    return [" ".join(form.format(**x).split()) for x in (said, said | flips[flipped])]


def calls_with(kind, language, flipped):
    rng, words = random.Random(f"{kind} {language} {flipped}"), LANGUAGES[language]
    greeting, closing = words["around"]
    for _ in range(150):
        first, second = statement_and_flip(rng, words, flipped)
        tail = rng.choice(words["tails"])
        if kind == "echo":
            rest = (
                first + tail,
                rng.choice(words["echoes"]).format(second),
                rng.choice(words["yes"]),
            )
        else:
            one, other = rng.choice([(first + tail, second), (first, second + tail)])
            rest = one, rng.choice(words["requests"]), rng.choice(words["openings"]) + other
        yield talk(greeting, *rest, closing), first, second


@pytest.mark.parametrize("flipped", ["negation", "number", "time", "order"])
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ["repetition", "echo"])
def test_a_flip_in_a_repeated_or_echoed_turn_keeps_it(kind, language, flipped):
    calls, firsts, seconds = zip(*calls_with(kind, language, flipped), strict=True)
    for call, first, second, said in zip(calls, firsts, seconds, pruned(calls), strict=True):
        assert first in said[1] and second in "|".join(said)
        # Two wordings in another order may be joined. Any other flip leaves every turn as it is.
        assert said == texts(call) or (kind, flipped) == ("repetition", "order")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ["repetition", "echo"])
def test_the_same_turns_with_no_flip_are_redundant(kind, language):
    calls = [call for call, *_ in calls_with(kind, language, "nothing")]
    assert sum(len(said) == 3 for said in pruned(calls)) >= 0.9 * len(calls)
