"""Clusters of unit vectors, in a number that the vectors themselves suggest."""

import numpy as np

from turnmill.annotator.dialogue.embedding import unit

NEIGHBOURS = 15
ROUNDS = 3
MOST_CLUSTERS = 120
FEWEST_MEMBERS = 4
"""On average. With fewer, there are no clusters to be told from chance."""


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
    members = np.eye(clusters.max() + 1, dtype=vectors.dtype)[clusters]
    sizes, own = members.sum(0), (np.arange(len(clusters)), clusters)
    totals = sizes - vectors @ (members.T @ vectors).T
    within = totals[own] / np.maximum(sizes[clusters] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(1)
    widths = (between - within) / np.maximum(np.maximum(within, between), 1e-6)
    return float((widths * (sizes[clusters] > 1)).mean())


def cluster(vectors: np.ndarray) -> np.ndarray:
    """Each vector's cluster, from 0: the cut of Ward's tree that has the best silhouette."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    together = np.zeros(len(vectors), int)
    most = min(MOST_CLUSTERS, len(vectors) // FEWEST_MEMBERS)
    if most < 2:
        return together
    smooth = _smoothed(vectors)
    distances = np.sqrt(np.maximum(2 - 2 * smooth @ smooth.T, 0))
    tree = linkage(squareform(distances, checks=False), "ward")
    cuts = [fcluster(tree, count, "maxclust") - 1 for count in range(2, most + 1)]
    parted = (each for each in cuts if each.max())
    return max(parted, key=lambda each: _silhouette(smooth, each), default=together)
