from itertools import pairwise, product

import numpy as np
import pytest
import torch

from turnmill.annotator.model.crf import Crf

LENGTHS = np.array([3, 1, 4])


def random_case(seed):
    torch.manual_seed(seed)
    crf = Crf(2)
    crf.transitions.data.normal_()
    return crf, 2 * torch.randn(LENGTHS.sum(), 5)


def path_scores(crf, scores):
    """Every path of one turn, by enumeration."""
    moves, rows = (crf.transitions + crf.barred).tolist(), scores.tolist()
    return {
        path: sum(rows[n][b] + moves[a][b] for n, (a, b) in enumerate(pairwise((0, *path))))
        for path in product(range(5), repeat=len(scores))
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_loss_is_the_exact_negative_log_likelihood(seed):
    crf, scores = random_case(seed)
    tags, expected = [(1, 2, 0), (3,), (0, 3, 4, 1)], 0
    for gold, turn in zip(tags, scores.split(LENGTHS.tolist()), strict=True):
        paths = path_scores(crf, turn)
        expected += np.logaddexp.reduce(list(paths.values())) - paths[gold]
    loss = crf.loss(scores, torch.eye(5, dtype=torch.bool)[list(sum(tags, ()))], LENGTHS)
    assert loss.item() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_spans_lie_on_the_best_path(seed):
    crf, scores = random_case(seed)
    best = []
    for turn in scores.split(LENGTHS.tolist()):
        paths = path_scores(crf, turn)
        best += max(paths, key=paths.get)
    tags = [0] * len(best)
    for first, last, category, _ in crf.spans(scores, LENGTHS):
        tags[first : last + 1] = [2 * category + 1] + [2 * category + 2] * (last - first)
    assert tags == best


@pytest.mark.parametrize("seed", range(10))
def test_no_span_begins_or_ends_inside_a_word(seed):
    crf, scores = random_case(seed)
    inner = np.array([0, 1, 0, 0, 0, 0, 1, 1, 0], bool)
    free, bound = (list(crf.spans(scores, LENGTHS, each)) for each in (None, inner[:-1]))
    assert not any(inner[first] or inner[last + 1] for first, last, *_ in bound)
    assert bound == free or any(inner[first] or inner[last + 1] for first, last, *_ in free)
