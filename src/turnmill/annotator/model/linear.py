"""Log-linear models over named features: a second opinion beside the network's.

With a thousand labels the network learns its cases by heart, and the weight of a plain feature
stays untrained. Fitted apart, such weights make other mistakes, so the sum of both is better.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

FEWEST_USES = 2
"""A feature gets a weight only if it recurs."""

Features = Sequence[str]


class LinearCase(NamedTuple):
    """One row to classify, or several rows to choose from. Any of the `right` answers will do."""

    rows: Sequence[Features]
    right: Sequence[int]
    weight: float = 1.0


def _hashes(rows: Sequence[Features]) -> tuple[np.ndarray, np.ndarray]:
    """All features' hashes, and where each row's begin and end."""
    hashes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(rows))), np.int64)
    return hashes, np.cumsum([0, *map(len, rows)])


def _matrix(keys: np.ndarray, hashes: np.ndarray, bounds: np.ndarray) -> csr_array:
    places = np.searchsorted(keys, hashes) % len(keys)
    known = (keys[places] == hashes).astype(np.float32)
    return csr_array((known, places, bounds), (len(bounds) - 1, len(keys)))


class Linear(NamedTuple):
    keys: np.ndarray
    """The sorted hashes of the features, so that the model holds no text."""
    weights: np.ndarray

    def scores(self, rows: Sequence[Features]) -> np.ndarray:
        return np.asarray(_matrix(self.keys, *_hashes(rows)) @ self.weights)


def fit_linear(cases: Sequence[LinearCase], classes: int, penalty: float) -> Linear:
    """Maximum likelihood with an L2 penalty. With one class, the rows of a case compete."""
    from scipy.optimize import minimize

    hashes, bounds = _hashes([row for case in cases for row in case.rows])
    keys, counts = np.unique(hashes, return_counts=True)
    keys = keys[counts >= min(FEWEST_USES, counts.max())]
    matrix = _matrix(keys, hashes, bounds)
    sizes = np.array([len(case.rows) * classes for case in cases])
    firsts = sizes.cumsum() - sizes
    right = np.zeros(sizes.sum())
    right[
        [first + each for first, case in zip(firsts, cases, strict=True) for each in case.right]
    ] = 1
    weights = np.array([case.weight for case in cases])

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (matrix @ flat.reshape(-1, classes)).ravel()
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes)) + 1e-30
        every, good = (np.add.reduceat(each, firsts) for each in (odds, odds * right))
        errors = odds * ((weights / every).repeat(sizes) - right * (weights / good).repeat(sizes))
        slope = (matrix.T @ errors.reshape(-1, classes)).ravel()
        return weights @ np.log(every / good) + penalty / 2 * flat @ flat, slope + penalty * flat

    start = np.zeros(len(keys) * classes)
    best = minimize(
        cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6}
    )
    return Linear(keys, best.x.reshape(-1, classes).astype(np.float32))
