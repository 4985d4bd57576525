"""Kernel ridge regression, as a classifier of sentence vectors.

It has a closed form, and so has what it would say of each example had that one been left out. So
every example serves to train, to calibrate and to score, and none is held out.
"""

from typing import NamedTuple

import numpy as np

from turnmill.annotator.dialogue.embedding import unit

PENALTY = 0.05
USUAL_SCALE = (10.0, -5.0)
PULL = 0.02
"""How strongly a calibration on few examples stays near the usual one."""
LEAST_SLOPE = 1.0
"""At 0, which a handful of examples can suggest, all names would tie and the first would win."""


class Ridge(NamedTuple):
    vectors: np.ndarray
    weights: np.ndarray
    scale: np.ndarray
    """The slope and intercept that turn scores into log-odds."""


def _kernel(vectors: np.ndarray, examples: np.ndarray) -> np.ndarray:
    center = examples.mean(0)
    return np.asarray(np.exp(unit(vectors - center) @ unit(examples - center).T - 1))


def _chances(scores: np.ndarray, scale: np.ndarray, many: bool) -> np.ndarray:
    from scipy.special import expit, softmax

    odds = scale[0] * scores + scale[1]
    return np.asarray(expit(odds) if many else softmax(odds, axis=1))


def log_loss(chances: np.ndarray, targets: np.ndarray, many: bool) -> float:
    right = np.where(targets > 0, chances, 1 - chances) if many else (chances * targets).sum(1)
    return float(-np.log(right + 1e-12).sum())


def fit_ridge(
    vectors: np.ndarray, targets: np.ndarray, judged: int, many: bool
) -> tuple[Ridge, np.ndarray]:
    """A model, and its leave-one-out chances for the first `judged` rows, which calibrate it."""
    from scipy.optimize import minimize

    inverse = np.linalg.inv(_kernel(vectors, vectors) + PENALTY * np.eye(len(vectors)))
    weights = inverse @ targets
    left_out = (targets - weights / inverse.diagonal()[:, None])[:judged]

    def cost(scale: np.ndarray) -> float:
        misfit = log_loss(_chances(left_out, scale, many), targets[:judged], many)
        return misfit + PULL / 2 * float(((scale - USUAL_SCALE) ** 2).sum())

    scale = minimize(cost, USUAL_SCALE, bounds=[(LEAST_SLOPE, None), (None, None)]).x
    return Ridge(vectors, weights.astype(np.float32), scale), _chances(left_out, scale, many)


def predict_chances(ridge: Ridge, vectors: np.ndarray, many: bool) -> np.ndarray:
    return _chances(_kernel(vectors, ridge.vectors) @ ridge.weights, ridge.scale, many)
