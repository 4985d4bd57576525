"""Capping the share of a corpus that calls with one script may take."""

from collections.abc import Sequence

import numpy as np

from turnmill.cleaning.columns import places
from turnmill.cleaning.duplicates.search import TWOS, changed_pairs
from turnmill.cleaning.duplicates.signatures import SYSTEM, Signatures

# The share of the system's pairs of tokens that may differ between two calls with one script.
SCRIPT_VARIATION = 0.3


def scripts(shards: Sequence[Signatures]) -> np.ndarray:
    """For each dialogue, the first in which the system says much the same."""
    sizes = np.concatenate([shard["facts"]["sizes"][:, SYSTEM] for shard in shards])
    minima = np.concatenate([shard["minima"][:, SYSTEM].copy() for shard in shards]).view("<u4")
    sketches = np.concatenate([shard["sketches"][:, SYSTEM].copy() for shard in shards])
    first = np.arange(len(sizes))
    for band in range(TWOS):
        _, index, inverse = np.unique(minima[:, band], return_index=True, return_inverse=True)
        earliest = index[inverse]
        allowed = SCRIPT_VARIATION * (sizes + sizes[earliest])
        is_alike = changed_pairs(sketches ^ sketches[earliest]) <= allowed
        first = np.where(is_alike, np.minimum(first, earliest), first)
    while (first != first[first]).any():
        first = first[first]
    return first


def over_the_cap(script: np.ndarray, rows: np.ndarray, share: float) -> np.ndarray:
    """Those of the rows that must go, given in the order in which they are to be kept.

    The share is of the corpus that is left, in which each script has one call at least.
    """
    order = np.argsort(script[rows], kind="stable")
    sizes = np.unique(script[rows], return_counts=True)[1]
    cap = len(rows)
    while cap > (lower := max(1, int(share * np.minimum(sizes, cap).sum()))):
        cap = lower
    return rows[order][places(np.append(0, np.cumsum(sizes))) >= cap]
