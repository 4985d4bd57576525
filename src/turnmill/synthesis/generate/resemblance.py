"""How well a simple classifier tells generated dialogues from real ones."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy.sparse import csr_array

from turnmill.corpus.records import Dialogue, Speaker

FEWEST, MOST = 10, 100
MOST_TURNS = 12
FOLDS = 5
GRAMS = (1, 2, 3)
RIDGE = 1.0


def told_from_real(
    generated: Sequence[Dialogue], real: Sequence[Dialogue]
) -> dict[str, float] | None:
    """Accuracy on dialogues that the classifier has not seen: 0.5 is chance, and 1 is always.

    It is ridge regression on each turn's character n-grams. A dialogue is judged by the mean of
    its turns, so that its length alone gives nothing away.
    """
    count = min(len(generated), len(real), MOST)
    if count < FEWEST:
        return None
    dialogues = [*generated[:count], *real[:count]]
    result, totals = {}, np.zeros(2 * count)
    for speaker in get_args(Speaker):
        said = [[t.text for t in each.turns if t.speaker == speaker] for each in dialogues]
        owners = np.repeat(range(2 * count), [min(len(each), MOST_TURNS) for each in said])
        made = owners < count
        if min(made.sum(), (~made).sum()) < FEWEST:
            continue
        texts = [text for each in said for text in each[:MOST_TURNS]]
        scores = _held_out_scores(_similarities(texts), made, owners % count % FOLDS)
        result[speaker] = _accuracy(scores, made)
        totals += np.bincount(owners, scores, 2 * count)
    overall = _accuracy(totals, np.arange(2 * count) < count)
    return {"dialogues": overall, **result, "compared": count}


def _similarities(texts: Sequence[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    rows, columns = [], []
    for row, text in enumerate(f"\n{each}\n" for each in texts):
        grams = (text[at : at + n] for n in GRAMS for at in range(len(text) - n + 1))
        own = [numbers.setdefault(each, len(numbers)) for each in dict.fromkeys(grams)]
        rows += [row] * len(own)
        columns += own
    features = csr_array((np.bincount(rows)[rows] ** -0.5, (rows, columns)))
    return np.asarray((features @ features.T).toarray())


def _held_out_scores(kernel: np.ndarray, made: np.ndarray, folds: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(made))
    for fold in range(FOLDS):
        seen = folds != fold
        # Both kinds weigh the same, however many turns each has.
        share = made[seen].mean()
        penalty = np.diag(2 * RIDGE * np.where(made[seen], share, 1 - share))
        weights = np.linalg.solve(kernel[np.ix_(seen, seen)] + penalty, 2.0 * made[seen] - 1)
        scores[~seen] = kernel[np.ix_(~seen, seen)] @ weights
    return scores


def _accuracy(scores: np.ndarray, made: np.ndarray) -> float:
    return round(float((scores[made] > 0).mean() + (scores[~made] <= 0).mean()) / 2, 2)
