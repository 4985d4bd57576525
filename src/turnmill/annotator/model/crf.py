"""A linear-chain CRF over BIO tags: 0 is outside, 2k + 1 begins category k and 2k + 2 goes on."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

FORBIDDEN = -30.0
BEAM = 5


def _by_position(lengths: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """The tokens' indexes, position by position with the longest turn first, and the counts."""
    order = np.argsort(-lengths, kind="stable")
    firsts = (np.cumsum(lengths) - lengths)[order]
    counts = np.searchsorted(-lengths[order], -np.arange(lengths.max()))
    return np.concatenate([firsts[:n] + step for step, n in enumerate(counts)]), counts.tolist()


class Crf(nn.Module):
    """Its methods take the tokens of all turns in one flat array, with the turns' lengths."""

    barred: Tensor

    def __init__(self, categories: int) -> None:
        super().__init__()
        tags = torch.arange(2 * categories + 1)
        inside = (tags > 0) & (tags % 2 == 0)
        same = (tags[:, None] + 1) // 2 == (tags + 1) // 2
        self.register_buffer("barred", FORBIDDEN * (inside & ~same), persistent=False)
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))

    def loss(self, scores: Tensor, allowed: Tensor, lengths: np.ndarray) -> Tensor:
        """The negative log-likelihood of the paths through the allowed tags, summed over turns."""
        chances = scores.softmax(1) + 1e-12
        order, counts = _by_position(lengths)
        steps = torch.stack([chances, chances * allowed], 1)
        steps = steps.index_select(0, torch.from_numpy(order).to(scores.device))
        odds = (self.transitions + self.barred).exp()
        # A turn starts as if after an outside tag.
        prior, totals = odds[None, :1], []
        for step in steps.split(counts):
            reached = prior[: len(step)] * step
            totals.append(reached.sum(2, keepdim=True))
            prior = (reached / totals[-1]) @ odds
        every, right = torch.cat(totals).log().sum(0)
        return (every - right).squeeze()

    def spans(
        self, scores: Tensor, lengths: np.ndarray, inner: np.ndarray | None = None
    ) -> Iterator[tuple[int, int, int, float]]:
        """The first token, last token, category and confidence of each span on the best paths.

        No span begins or ends just before a token that `inner` marks.
        """
        scores = scores.log_softmax(1)
        # Outside, which is always allowed, and the few likeliest other tags of each token.
        likely = scores[:, 1:].topk(min(BEAM, scores.shape[1] - 1)).indices + 1
        beam = torch.cat([torch.zeros_like(likely[:, :1]), likely], 1)
        tags, logs = beam.cpu().numpy(), scores.gather(1, beam).cpu().numpy()
        best = self._viterbi(tags, logs, lengths, inner)
        rows = np.arange(len(best))
        path, sure = tags[rows, best], np.exp(logs[rows, best])
        for first in np.flatnonzero(path % 2).tolist():
            last = first
            while last + 1 < len(path) and path[last + 1] == path[first] + 1:
                last += 1
            yield first, last, int(path[first]) // 2, float(sure[first : last + 1].min())

    def _viterbi(
        self, tags: np.ndarray, logs: np.ndarray, lengths: np.ndarray, inner: np.ndarray | None
    ) -> np.ndarray:
        barred = np.where(self.barred.cpu().numpy() < 0, -np.inf, 0).astype(np.float32)
        moves = self.transitions.detach().cpu().numpy() + barred
        order, counts = _by_position(lengths)
        steps = np.split(order, np.cumsum(counts)[:-1])
        total, back = logs.copy(), np.zeros_like(tags)
        total[steps[0]] += moves[0, tags[steps[0]]]
        for step in steps[1:]:
            before, after = tags[step - 1, :, None], tags[step, None, :]
            ways = total[step - 1, :, None] + moves[before, after]
            if inner is not None:
                ways[inner[step, None, None] & (after != before + before % 2)] = -np.inf
            back[step] = ways.argmax(1)
            total[step] += ways.max(1)
        best = total.argmax(1)
        for step in reversed(steps[1:]):
            best[step - 1] = back[step, best[step]]
        return best
