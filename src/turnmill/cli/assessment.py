"""What `turnmill score` measures: a model, a file of predictions, or a workspace's reviews."""

import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import json

from turnmill.annotator.evaluation import Scores, score
from turnmill.annotator.predict import load_model
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import for_scoring, merge_excerpts
from turnmill.annotator.training.train import SCORES, predict
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.raw_files import read_dialogues, read_labelled
from turnmill.review.decisions import load_decisions
from turnmill.workspace import Workspace


def _gold(files: Sequence[str]) -> list[Dialogue]:
    if gold := list(for_scoring(read_labelled(files))):
        return gold
    raise TurnmillError("Only real dialogues with given or reviewed labels can be scored against.")


def score_model(files: Sequence[str], model: Path, settings: AnnotateSettings) -> Scores:
    gold = merge_excerpts(_gold(files))
    load_model(model, settings)
    start = time.perf_counter()
    pairs = predict(gold, model, settings)
    seconds = (time.perf_counter() - start) / len(gold)
    if not (scores := score(pairs)):
        raise TurnmillError("The model predicts none of the layers that these files have.")
    scores["revision"]["seconds_per_dialogue"] = round(seconds, 4)
    return scores


def score_file(files: Sequence[str], predictions: str) -> Scores:
    gold, predicted = read_dialogues(files), read_dialogues([predictions])
    if [len(each.turns) for each in gold] != [len(each.turns) for each in predicted]:
        raise TurnmillError(
            "The predictions must have the gold dialogues and turns, in their order."
        )
    pairs = [(g, p) for each, p in zip(gold, predicted, strict=True) for g in for_scoring([each])]
    if not (scores := score(pairs)):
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
