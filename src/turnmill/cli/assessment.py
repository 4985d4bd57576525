"""What `turnmill score` measures: a model, a file of predictions, or a workspace's reviews."""

import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from turnmill.annotator.dialogue.classifier import classify, has_classifier
from turnmill.annotator.dialogue.scoring import dialogue_scores
from turnmill.annotator.evaluation import Scores, score, with_best_guess
from turnmill.annotator.model.card import CARD
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import (
    PEOPLE,
    for_scoring,
    labelled,
    labelled_whole,
    merge_excerpts,
)
from turnmill.annotator.training.report import SCORES
from turnmill.annotator.training.train import predict
from turnmill.annotator.turns.classifier import has_turn_classifier
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.raw_files import NO_LABELS, read_dialogues
from turnmill.review.decisions import load_decisions
from turnmill.workspace import Workspace


def _score_whole(pairs: Sequence[tuple[Dialogue, Dialogue]]) -> Scores:
    """The layers of dialogue labels that both sides have."""
    pairs = [(g, p) for each, p in pairs for g in labelled_whole([each], PEOPLE)]
    scores = {}
    for name in sorted({label.layer for _, each in pairs for label in each.labels}):
        sides = [[[e for e in each.labels if e.layer == name] for each in pair] for pair in pairs]
        if judged := [(gold, predicted) for gold, predicted in sides if gold]:
            scores[f"{name} (dialogue)"] = dialogue_scores(judged)
    return scores


def score_model(files: Sequence[str], model: Path, settings: AnnotateSettings) -> Scores:
    read = read_dialogues(files)
    gold, whole = merge_excerpts(for_scoring(read)), list(labelled_whole(read, PEOPLE))
    if not gold and not whole:
        raise TurnmillError(
            "Only real dialogues with given or reviewed labels can be scored against."
            if any(labelled(read))
            else NO_LABELS
        )
    scores: Scores = {}
    if gold and (
        (model / CARD).is_file() or has_turn_classifier(model) or not has_classifier(model)
    ):
        scores |= _score_turns(gold, model, settings)
    if whole and has_classifier(model):
        predicted = classify([replace(each, labels=()) for each in whole], model, settings)
        scores |= _score_whole(list(zip(whole, predicted, strict=True)))
    if not scores:
        raise TurnmillError("The model predicts none of the layers that these files have.")
    return scores


def _score_turns(gold: Sequence[Dialogue], model: Path, settings: AnnotateSettings) -> Scores:
    predict(gold[:1], model, settings)
    start = time.perf_counter()
    pairs = predict(gold, model, settings)
    seconds = (time.perf_counter() - start) / len(gold)
    if scores := score(pairs):
        scores["revision"]["seconds_per_dialogue"] = round(seconds, 4)
    unwithheld = predict(gold, model, settings.model_copy(update={"min_confidence": 0}))
    return with_best_guess(scores, unwithheld)


def score_file(files: Sequence[str], predictions: str) -> Scores:
    gold, predicted = read_dialogues(files), read_dialogues([predictions])
    if [len(each.turns) for each in gold] != [len(each.turns) for each in predicted]:
        raise TurnmillError(
            "The predictions must have the gold dialogues and turns, in their order."
        )
    pairs = [(g, p) for each, p in zip(gold, predicted, strict=True) for g in for_scoring([each])]
    if not (scores := score(pairs) | _score_whole(list(zip(gold, predicted, strict=True)))):
        raise TurnmillError("The gold dialogues and the predictions have no label layer in common.")
    return scores


def score_workspace(workspace: Workspace) -> Scores:
    """The scores of the `train` stage, and what reviewers changed in the model's labels."""
    scores: Scores = {}
    if not workspace.manifest("train").skipped:
        scores |= json.decode((workspace.folder("train") / SCORES).read_bytes())["scores"]
    decisions = load_decisions(workspace.root / "reviews").latest()
    if seen := [each for each in decisions if each.fields and each.verdict == "accept"]:
        scores["reviews"] = {
            "dialogues": len(seen),
            "revision_rate": round(sum(each.revised > 0 for each in seen) / len(seen), 4),
            "fields_revised": round(sum(each.revised for each in seen) / len(seen), 4),
            "seconds_per_dialogue": round(sum(each.seconds for each in seen) / len(seen), 1),
        }
    return scores
