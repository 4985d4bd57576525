"""Platt scaling for each layer, so that a confidence of 0.8 is right four times in five."""

import math
from collections.abc import Sequence

import numpy as np

IDENTITY = (1.0, 0.0)
# The usual scales, which held-out labels then move. They are rounded from fits on CRSA, which has
# no labels for the layers that are not named. A state's confidence is that of its weakest step.
FROM_REAL = {
    "": (0.7, -0.5),
    "anomaly": (0.8, -0.2),
    "state": (0.45, 0.3),
    "option": (0.4, 0.4),
    "choice": (0.3, 0.8),
    "personal": (0.3, 1.0),
}
FROM_SIMULATED = {
    "": (0.35, -0.75),
    "stage": (0.45, 0.5),
    "question": (0.7, -0.4),
    "statement": (0.7, -0.4),
    "state": (0.2, 0.6),
    "option": (0.5, -1.2),
    "choice": (0.1, 0.8),
    "personal": (0.2, 1.0),
}
"""Simulated dialogues are far easier than real ones, so a network is far too sure of itself."""
PULL = 5.0
"""How strongly a fit on few labels stays near the usual one."""
EDGE = 1e-4
LEAST_SLOPE = 0.05
BINS = 10

Outcomes = Sequence[tuple[float, bool]]
"""The confidence of each predicted label, and whether it was right."""


def _log_odds(chance: float) -> float:
    chance = min(max(chance, EDGE), 1 - EDGE)
    return math.log(chance / (1 - chance))


def usual_scale(layer: str, has_real_labels: bool) -> tuple[float, float]:
    scales = FROM_REAL if has_real_labels else FROM_SIMULATED
    return scales.get(layer, scales[""])


def calibrated(confidence: float, scale: tuple[float, float]) -> float:
    return round(0.5 + 0.5 * math.tanh((scale[0] * _log_odds(confidence) + scale[1]) / 2), 3)


def fit_scale(outcomes: Outcomes, usual: tuple[float, float] = IDENTITY) -> tuple[float, float]:
    from scipy.optimize import minimize

    odds = np.array([_log_odds(confidence) for confidence, _ in outcomes])
    signs = np.array([1 if right else -1 for _, right in outcomes])

    def cost(scale: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (scale[0] * odds + scale[1])).sum()
        return float(misfit + PULL / 2 * ((scale - usual) ** 2).sum())

    # A positive slope keeps the order of confidences, which is what review goes by.
    slope, intercept = minimize(cost, usual, bounds=[(LEAST_SLOPE, None), (None, None)]).x
    return round(float(slope), 4), round(float(intercept), 4)


def calibration_error(outcomes: Outcomes) -> float:
    """The expected calibration error, over equal bins of confidence."""
    gaps = [0.0] * BINS
    for confidence, right in outcomes:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / len(outcomes)
