"""Models and rating sheets of release 0.1.0 give the answers that they gave then."""

import json

import pytest
from msgspec.structs import replace

from tests.baselines.corpora import baseline
from turnmill import api
from turnmill.annotator.layers import CATEGORY_LAYERS
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.baselines.corpora import read_release, unseen
from turnmill.baselines.sheet import read_sheet
from turnmill.baselines.store import load
from turnmill.corpus.records import is_blank


def labels(dialogues):
    return [
        (dialogue.id, index, label)
        for dialogue in dialogues
        for index, turn in enumerate(dialogue.turns)
        for label in turn.labels
    ]


def bare(found):
    return [(id, index, replace(label, confidence=None)) for id, index, label in found]


def as_calibrated_then(found):
    """The confidences, less those of a blank among categories, which 0.1.0 marked down twice."""
    for *_, label in found:
        if not (label.layer in CATEGORY_LAYERS and is_blank(label)):
            yield label.confidence or 0


def values(figures):
    return {(name, of): each["value"] for name, row in figures.items() for of, each in row.items()}


def test_the_annotator_predicts_the_same_labels(stored):
    dialogues = list(api.apply("read", "annotated.jsonl"))
    exact = AnnotateSettings(device="cpu", precision="fp32", min_confidence=0)
    then = labels(dialogues)
    now = labels(annotate(list(map(unlabelled, dialogues)), stored / "annotator", exact))
    assert len(then) > 1000
    assert bare(now) == bare(then)
    # Another CPU can round the last of a confidence's three places the other way.
    confidences = [list(as_calibrated_then(each)) for each in (now, then)]
    assert confidences[0] == pytest.approx(confidences[1], abs=0.0011)


@pytest.mark.parametrize("bf16", [False, True])
def test_the_baseline_scores_the_same_and_says_the_same(stored, monkeypatch, bf16):
    monkeypatch.setattr("turnmill.baselines.model.has_bf16", lambda _: bf16)
    options = ["--data", "bookings", "--json", "--sheet", "now.xlsx", "--sheet-rows", 60]
    now = json.loads(baseline("eval", "baseline", *options).stdout)
    assert values(now) == values(json.loads((stored / "baseline-scores.json").read_bytes()))
    sheets = [read_sheet(stored / name).rows for name in ("now.xlsx", "sheets/blank.xlsx")]
    assert len(sheets[0]) == 60
    assert sorted(sheets[0]) == sorted(sheets[1])


def test_the_baseline_knows_its_training_dialogues_by_their_words(stored):
    corpus, seen = read_release(stored / "bookings"), load(stored / "baseline").seen
    renamed = [replace(each, id=f"new-{each.id}") for each in corpus.dialogues]
    assert {each.split for each in unseen(renamed, seen)} == {"validation", "test"}


def test_rating_sheets_give_the_same_scores(stored):
    sheets = [f"sheets/{name}.xlsx" for name in ("first", "second", "third")]
    now = json.loads(baseline("ratings", *sheets, "--json").stdout)
    then = json.loads((stored / "ratings.json").read_bytes())
    assert (now["raters"], now["scores"]) == (then["raters"], then["scores"])
    assert now["alpha"] == pytest.approx(then["alpha"])
