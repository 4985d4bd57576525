"""How much the order of the review queue teaches, on Banking77.

python -m benchmarks.review_order

The classifier starts from three examples of each intent. A reviewer then labels the top of the
queue, and it is trained again, round after round. Its accuracy is taken on requests never queued.
"""

from collections.abc import Callable

import numpy as np

from benchmarks.dialogue_labels import requests
from turnmill.annotator.dialogue.embedding import embed
from turnmill.annotator.dialogue.ridge import fit_ridge, predict_chances
from turnmill.review.queue import by_use

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SIZE, TESTED, FIRST, ROUND, ROUNDS, SEEDS = 5000, 1500, 3, 100, 3, 5

Order = Callable[[np.ndarray], np.ndarray]
ORDERS: dict[str, Order] = {
    "at random": lambda chances: np.arange(len(chances)),
    "least sure first": lambda chances: np.argsort(chances.max(1)),
    "the queue": lambda chances: by_use(1 - chances.max(1), chances.argmax(1)),
}


def accuracies(vectors: np.ndarray, gold: np.ndarray, order: Order, seed: int) -> list[float]:
    tested, pool = np.split(np.random.default_rng(seed).permutation(len(gold)), [TESTED])
    taught = np.concatenate([pool[gold[pool] == each][:FIRST] for each in np.unique(gold)])
    targets, found = np.eye(gold.max() + 1)[gold], []
    for _ in range(ROUNDS + 1):
        ridge, _ = fit_ridge(vectors[taught], targets[taught], len(taught), many=False)
        chances = predict_chances(ridge, vectors, many=False)
        found.append(float((chances.argmax(1) == gold)[tested].mean()))
        pool = pool[~np.isin(pool, taught)]
        taught = np.concatenate([taught, pool[order(chances[pool])[:ROUND]]])
    return found


if __name__ == "__main__":
    dialogues = requests("banking77")
    drawn = [dialogues[n] for n in np.random.default_rng(0).permutation(len(dialogues))[:SIZE]]
    vectors = embed([each.turns[0].text for each in drawn], ENCODER, "cpu")
    _, gold = np.unique([each.labels[0].name for each in drawn], return_inverse=True)
    print(f"{'dialogues reviewed':<20}", *(f"{n * ROUND:>6}" for n in range(ROUNDS + 1)))
    for title, order in ORDERS.items():
        mean = np.mean([accuracies(vectors, gold, order, seed) for seed in range(SEEDS)], 0)
        print(f"{title:<20}", *(f"{each:>6.1%}" for each in mean), flush=True)
