import numpy as np
import pytest
from hypothesis import given as given_any
from hypothesis import strategies as st

from tests.annotator.labels import dialogue, given, system, user
from turnmill.annotator.decisions import TurnSpan
from turnmill.annotator.model.linear import LinearCase, fit_linear
from turnmill.annotator.model.linear_ensemble import (
    fit_linear_models,
    user_rows,
    weigh_confusable,
    weigh_turns,
)
from turnmill.annotator.training.targets import prepare
from turnmill.corpus.records import notes

CITIES = ["兰州", "银川", "南昌", "福州", "桂林", "太原", "西宁", "贵阳", "海口"]


@given_any(st.lists(st.integers(1, 9), min_size=2, max_size=4))
def test_a_linear_model_finds_the_shares_of_its_classes(counts):
    cases = [LinearCase([["always"]], [number], count) for number, count in enumerate(counts)]
    [scores] = fit_linear(cases, len(counts), 1e-6).scores([["always", "never seen"]])
    shares = np.exp(scores) / np.exp(scores).sum()
    assert shares == pytest.approx(np.array(counts) / sum(counts), abs=0.01)


def test_rows_compete_and_any_right_one_will_do():
    cases = [
        LinearCase([["bad"], ["good"], ["fair"]], [1, 2]),
        LinearCase([["fair"], ["good"]], [1]),
    ] * 3
    bad, fair, good = fit_linear(cases, 1, 0.1).scores([["bad"], ["fair"], ["good"]])[:, 0]
    assert good > max(bad, fair)


def test_the_reply_tells_an_anomaly_and_is_not_needed():
    def call(text, reply, *anomaly):
        return dialogue(user(text, given("anomaly", *anomaly)), system(reply))

    calls = [call(f"去{city}", "好的，马上查") for city in CITIES]
    calls += [call(f"{city}下雨吗", "抱歉，帮不了您", "irrelevant") for city in CITIES]
    instances, schema = prepare(calls)
    [(task, categories)] = schema.tasks
    model = fit_linear_models(instances, schema)[task.name]

    def judged(*turns):
        rows = user_rows(turns, [[] for _ in turns], [[] for _ in turns])
        return categories[weigh_turns(np.zeros((1, 2)), model, rows, categories).argmax()].name

    assert judged(user("那个呢"), system("抱歉，帮不了您")) == "irrelevant"
    assert judged(user("那个呢"), system("好的，马上查")) == ""
    assert judged(user("拉萨下雨吗")) == "irrelevant"
    assert judged(user("去拉萨")) == ""


@pytest.mark.parametrize(("confidence", "expected"), [(0.6, "origin"), (0.9999, "to")])
def test_a_city_keeps_its_slot_unless_the_tagger_is_sure(confidence, expected):
    calls = [
        dialogue(*(user(text, **{slot: city}) for text in (cue + city, f"就{city}吧")))
        for city in CITIES
        for cue, slot in (("从", "origin"), ("到", "to"))
    ]
    instances, schema = prepare(calls)
    assert schema.confusable == [["origin", "to"]]
    tagged = [[TurnSpan(0, 1, 3, "origin", "拉萨")], [TurnSpan(1, 1, 3, "to", "拉萨", confidence)]]
    turns = [user("从拉萨"), user("就拉萨吧")]
    [mentions] = weigh_confusable(
        [turns], [tagged], schema.confusable, fit_linear_models(instances, schema)
    )
    assert [each.name for [each] in mentions] == ["origin", expected]


def test_a_value_that_comes_with_an_anomaly_is_swapped_for_no_other():
    def call(place, *anomaly):
        cues = (("从", "origin"), ("到", "to"))
        return [
            dialogue(user(c + place, given("anomaly", *anomaly), **{s: place})) for c, s in cues
        ]

    instances, _ = prepare(
        [*(each for city in CITIES for each in call(city)), *call("云南", "vague")]
    )
    assert instances[0].substitutes == {"兰州": CITIES}
    assert instances[-1].substitutes == {}


def test_one_anomaly_with_different_notes_is_one_category():
    calls = [
        dialogue(user("随便", given("anomaly", "default", "any_time", notes=notes(slot=slot))))
        for slot in ("time", "day", "day")
    ]
    [(_, [category])] = prepare(calls)[1].tasks
    assert category.notes == (("slot", "day"),)
