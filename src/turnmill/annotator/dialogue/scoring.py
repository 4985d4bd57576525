"""Predicted dialogue labels against gold ones."""

from collections.abc import Sequence

from turnmill.annotator.model.calibration import calibration_error
from turnmill.corpus.records import Label, note


def dialogue_scores(pairs: Sequence[tuple[Sequence[Label], Sequence[Label]]]) -> dict[str, float]:
    """For each dialogue's gold and predicted labels of one layer. To abstain is to be wrong."""
    guessed, answered, judged = [], [], []
    for gold, predicted in pairs:
        truth, given = ({each.name for each in side} - {""} for side in (gold, predicted))
        guesses = {note(each, "guess") for each in predicted} - {""}
        guessed.append((given or guesses) == truth)
        if predicted and not guesses:
            answered.append(given == truth)
        judged += [
            (each.confidence, each.name in (truth or {""}))
            for each in predicted
            if each.confidence is not None
        ]
    scores = {
        "dialogues": len(pairs),
        "exact": sum(answered) / len(pairs),
        "best_guess": sum(guessed) / len(pairs),
        "coverage": len(answered) / len(pairs),
    }
    if answered:
        scores["precision"] = sum(answered) / len(answered)
    if judged:
        scores["calibration_error"] = calibration_error(judged)
    return {name: round(value, 4) for name, value in scores.items()}
