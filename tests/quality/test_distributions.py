from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from devtools.halves import HALVES, passes
from tests.quality.corpora import ACTS, STAGES, calls
from turnmill.corpus.records import notes
from turnmill.domains.pack import load_pack
from turnmill.formats.read import read_source
from turnmill.quality.gate.distributions import against_real, compare, distance
from turnmill.quality.profile import Tally, is_finished, merge, profile_of
from turnmill.quality.settings import GateSettings
from turnmill.quality.survey import Survey

PACK = load_pack("airline")
SETTINGS = GateSettings()


def statuses(real, generated):
    corpus = [*real, *(replace(each, kind="llm") for each in generated)]
    finished = [each for each in corpus if is_finished(each, PACK)]
    survey = Survey(profile_of(corpus, PACK), profile_of(finished, PACK))
    return {each.measure: each.status for each in against_real(survey, SETTINGS)}


def differing(real, generated):
    return {name for name, status in statuses(real, generated).items() if status == "differs"}


def relabelled(dialogues, change):
    return [
        replace(d, turns=tuple(replace(t, labels=tuple(map(change, t.labels))) for t in d.turns))
        for d in dialogues
    ]


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({}, set()),
        ({"anomalies": 0.35}, set()),
        ({"anomalies": 0}, {"anomalies"}),
        ({"stretch": 2}, {"turns", "length"}),
        ({"words": 8}, {"characters"}),
        ({"acts": ACTS[:1] * 3}, {"acts"}),
        ({"stages": STAGES[::-1]}, {"transitions"}),
        ({"slot": "price"}, {"slots"}),
    ],
)
def test_each_measure_finds_its_fault(shape, expected):
    assert differing(calls(100), calls(100, seed=1, **shape)) == expected


def test_anomalies_of_other_types_differ():
    def retype(label):
        return replace(label, name="error") if label.layer == "anomaly" and label.name else label

    assert differing(calls(60), relabelled(calls(60, seed=1), retype)) == {"anomaly_types"}


def test_a_small_sample_is_too_little_to_judge():
    assert set(statuses(calls(100), calls(29, stretch=4)).values()) == {"too_little"}


def test_chance_excuses_a_rare_event_that_a_small_sample_lacks():
    real = calls(400, anomalies=0.01)
    assert differing(real, calls(30, seed=1, anomalies=0)) == set()


@pytest.mark.parametrize(("anomalies", "expected"), [(0.12, set()), (0, {"anomalies"})])
def test_labels_of_different_labellers_get_more_room(anomalies, expected):
    predicted = relabelled(calls(200), lambda label: replace(label, origin="model"))
    assert differing(predicted, calls(200, seed=1, anomalies=anomalies)) == expected


def test_whole_calls_are_compared_with_whole_calls():
    fragments = [replace(each, turns=each.turns[:2]) for each in calls(200, seed=2)]
    excerpts = [replace(each, notes=notes(excerpt=True)) for each in fragments]
    for rest in (fragments, excerpts):
        assert differing(calls(50) + rest, calls(50, seed=1)) == set()
        assert "turns" in differing(calls(50) + rest, calls(50, seed=1, stretch=2))


@given(st.integers(0, 20))
def test_profiles_add_up_however_the_corpus_is_cut(cut):
    corpus = calls(10) + calls(10, "llm")
    parts = profile_of(corpus[:cut], PACK), profile_of(corpus[cut:], PACK)
    assert merge(*parts) == profile_of(corpus, PACK)


COUNTS = st.dictionaries(st.sampled_from("abc"), st.integers(0, 9))
OBSERVATIONS = st.lists(st.tuples(st.integers(1, 9), COUNTS), min_size=2, max_size=9)


@given(OBSERVATIONS, OBSERVATIONS)
def test_distance_is_symmetric_and_between_0_and_1(first, second):
    a, b = Tally(), Tally()
    for tally, observations in ((a, first), (b, second)):
        for base, counts in observations:
            tally.observe(base, counts, 0)
    assert distance(a, a) == pytest.approx(0)
    assert 0 <= distance(a, b) == pytest.approx(distance(b, a))
    assert distance(a, b) <= 1
    same = compare(("llm", "real"), {"acts": a}, {"acts": a}, GateSettings(min_dialogues=2))
    assert all(each.status != "differs" for each in same)


def test_halves_of_crsa(public_data):
    names = ("RawDialoguesData.json", "AnnotationTrainData.json")
    corpus = [each for name in names for each in read_source(public_data / "crsa" / name)]
    Random(0).shuffle(corpus)
    real, other = corpus[::2], corpus[1::2]

    assert [passes(real, list(map(each, other))) for each in HALVES.values()] == [
        True,
        False,
        False,
    ]
