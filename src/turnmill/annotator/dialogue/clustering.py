"""Clusters of unit vectors, in a number that the vectors themselves suggest."""

import numpy as np

from turnmill.annotator.dialogue.embedding import unit

NEIGHBOURS = 15
ROUNDS = 3
MOST_CLUSTERS = 120
FEWEST_MEMBERS = 4
"""On average. With fewer, there are no clusters to be told from chance."""
DIMENSIONS = 64
ALIKE = 0.7


def _smoothed(vectors: np.ndarray) -> np.ndarray:
    """Each moves to the mean of its neighbours, which washes out the wording of a request."""
    vectors = unit(vectors - vectors.mean(0))
    count = min(NEIGHBOURS, round(len(vectors) ** 0.5 * 0.75))
    nearest = np.argpartition(-(vectors @ vectors.T), count, axis=1)[:, :count]
    for _ in range(ROUNDS):
        vectors = unit(sum((vectors[column] for column in nearest.T), np.zeros_like(vectors)))
    return vectors


def _silhouette(vectors: np.ndarray, clusters: np.ndarray) -> float:
    """By cosine distance, whose mean over a cluster needs only the cluster's sum."""
    belongs = np.eye(clusters.max() + 1, dtype=vectors.dtype)[clusters]
    sizes, own = belongs.sum(0), (np.arange(len(clusters)), clusters)
    totals = sizes - vectors @ (belongs.T @ vectors).T
    within = totals[own] / np.maximum(sizes[clusters] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(1)
    widths = (between - within) / np.maximum(np.maximum(within, between), 1e-6)
    return float((widths * (sizes[clusters] > 1)).mean())


def _tree(vectors: np.ndarray, method: str) -> np.ndarray:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    distances = np.maximum(1 - vectors @ vectors.T, 0)
    distances = np.sqrt(distances) if method == "ward" else distances
    return np.asarray(linkage(squareform(distances, checks=False), method))


def _cut(tree: np.ndarray, limit: float, criterion: str = "maxclust") -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster

    return np.asarray(fcluster(tree, limit, criterion) - 1)


def _means(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    belongs = np.eye(clusters.max() + 1, dtype=vectors.dtype)[clusters]
    return np.asarray(belongs.T @ vectors / belongs.sum(0)[:, None])


def _sharpened(vectors: np.ndarray) -> np.ndarray:
    """The main dimensions, with less weight on those that vary within small clusters.

    Tone, politeness and details vary among requests for the same thing, and so come to count less.
    """
    centred = vectors - vectors.mean(0)
    main = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    small = _cut(_tree(_smoothed(vectors), "ward"), int(len(vectors) ** 0.5))
    rest = main - _means(main, small)[small]
    spread, axes = np.linalg.eigh(rest.T @ rest)
    return unit(main @ axes / np.sqrt(np.abs(spread) + spread.mean() + 1e-9))


def cluster(vectors: np.ndarray, fewest: int = 2, most: int = MOST_CLUSTERS) -> np.ndarray:
    """Each vector's cluster, from 0: the cut of Ward's tree that has the best silhouette."""
    together = np.zeros(len(vectors), int)
    most = min(most, len(vectors) // FEWEST_MEMBERS)
    if most < 2:
        return together
    sharp = _sharpened(vectors)
    tree = _tree(_smoothed(sharp), "ward")
    cuts = (_cut(tree, count) for count in range(min(fewest, most), most + 1))
    parted = (each for each in cuts if each.max())
    return max(parted, key=lambda each: _silhouette(sharp, each), default=together)


def merge_alike(clusters: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Join the clusters that these other vectors of the same things hardly tell apart."""
    if not clusters.max():
        return clusters
    centres = unit(_means(vectors - vectors.mean(0), clusters))
    return np.asarray(_cut(_tree(centres, "average"), 1 - ALIKE, "distance")[clusters])


def members(clusters: np.ndarray) -> list[np.ndarray]:
    """The places of each cluster's members, the largest cluster first."""
    groups = [np.flatnonzero(clusters == each) for each in np.unique(clusters)]
    return sorted(groups, key=len, reverse=True)
