from random import Random

import pytest

from tests.annotator.labels import dialogue, given, spanned, user
from turnmill.annotator.evaluation import score
from turnmill.annotator.model.calibration import calibrated, calibration_error, fit_scale

VAGUE = given("anomaly", "vague", "vague_time")


def test_only_labelled_turns_and_predicted_layers_count():
    gold = dialogue(user("a", VAGUE, given("intent", "ask"), to="x", time="y"), user("b"))
    predicted = dialogue(
        user("a", given("anomaly", "vague", "vague_to"), to="x"), user("b", to="z")
    )
    scores = score(
        [(gold, predicted), (gold, dialogue(user("a", VAGUE, to="x", time="y"), user("b")))]
    )
    assert scores == {
        "anomaly": {
            "turns": 2,
            "exact": 0.5,
            "coverage": 1,
            "has_anomaly": 1,
            "type": 1,
            "precision": 0.5,
        },
        "state": {
            "turns": 2,
            "exact": 0.5,
            "coverage": 1,
            "precision": 1,
            "recall": 0.75,
            "f1": 0.8571,
        },
        "revision": {"dialogues": 2, "revision_rate": 0.5, "fields_revised": 1},
    }


def test_extraction_is_scored_through_matched_entities():
    text = "Gold costs 5, Silver costs 3"

    def extracted(*groups):
        parts = [("entity", "plan", "Gold"), ("triple", "fee", "5")]
        parts += [("entity", "plan", "Silver"), ("triple", "fee", "3")]
        return dialogue(
            user(text, *(spanned(text, *p, g) for p, g in zip(parts, groups, strict=True)))
        )

    scores = score([(extracted(*"aabb"), extracted(*"1121"))])["extraction"]
    assert scores == {"dialogues": 1, "triple_f1": 0.5, "b_cubed": 1, "alignment": 0.5}


def test_calibration_mends_overconfidence():
    rng = Random(0)
    chances = [rng.uniform(0.5, 0.95) for _ in range(4000)]
    outcomes = [(p**3 / (p**3 + (1 - p) ** 3), rng.random() < p) for p in chances]
    scale = fit_scale(outcomes[:2000])
    mended = [(calibrated(confidence, scale), right) for confidence, right in outcomes[2000:]]
    assert scale[0] == pytest.approx(1 / 3, abs=0.05)
    assert calibration_error(mended) < 0.03 < 0.1 < calibration_error(outcomes[2000:])
