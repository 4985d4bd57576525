"""The training loop."""

import time
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from scripts.tagger.expand import Corpus
from scripts.tagger.markup import HARMLESS, LOOSE, PERSONAL, TAGS, Call
from scripts.tagger.network import Encoder, Table
from turnmill.privacy.tagger.features import Featurizer
from turnmill.privacy.view import fold

BATCH_TOKENS = 1500
RATE, TABLE_RATE, WARM_UP = 3e-3, 6e-3, 0.02
# Whether a token is personal matters more than its kind.
KIND_WEIGHT, START_WEIGHT = 0.4, 0.3
MARKS = [*LOOSE, *TAGS]
ALLOWED = torch.tensor([[tag in LOOSE.get(mark, [mark]) for tag in TAGS] for mark in MARKS])
IS_PERSONAL = torch.tensor([mark in (*PERSONAL, "personal") for mark in MARKS])
UNKNOWN = MARKS.index("unknown")


def encode(call: Call, featurizer: Featurizer) -> Tensor:
    """A row for each token: its features, its mark, and whether a marked value starts with it."""
    parts = []
    for line in call:
        rows, spans = featurizer.read(fold(line.text), line.speaker)
        starts = np.cumsum([0, *(len(each.text) for each in line.segments)])
        segment = np.searchsorted(starts, spans[:, 0], "right")
        segment[0] = 0
        marks = np.array([0, *(MARKS.index(each.tag) for each in line.segments)])[segment]
        parts.append(np.column_stack([rows, marks, np.diff(segment, prepend=0) > 0]))
    return torch.from_numpy(np.concatenate(parts))


def _batches(examples: list[Tensor], rng: Random) -> Iterator[Tensor]:
    """Calls of about one length, padded with empty tokens of which nothing is known."""
    groups: list[list[Tensor]] = [[]]
    for each in sorted(examples, key=lambda each: len(each) + rng.random()):
        if len(each) * len(groups[-1]) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(each)
    rng.shuffle(groups)
    for group in groups:
        batch = pad_sequence(group)
        batch[..., -2][batch[..., 2] == 0] = UNKNOWN
        yield batch


def _loss(logits: Tensor, marks: Tensor, starts: Tensor) -> Tensor:
    known, personal = marks != UNKNOWN, IS_PERSONAL[marks]
    chances = logits[..., :-1].log_softmax(-1)
    kind = -chances.masked_fill(~ALLOWED[marks], -1e4).logsumexp(-1)
    harmless, secret = (each.logsumexp(-1) for each in chances.tensor_split([len(HARMLESS)], -1))
    side = -torch.where(personal, secret, harmless) * known
    start = functional.binary_cross_entropy_with_logits(
        logits[..., -1], starts.float(), reduction="none"
    )
    return (side + KIND_WEIGHT * kind + START_WEIGHT * start * personal).sum() / BATCH_TOKENS


def train(
    table: Table,
    encoder: Encoder,
    corpus: Corpus,
    epochs: int,
    pace: float,
    after_epoch: Callable[[], None],
) -> None:
    """`pace` scales the learning rates."""
    featurizer = Featurizer([entry for block in table.blocks for entry in block.entries])
    dense = [*encoder.parameters(), *table.projections.parameters()]
    optimizers = (
        (torch.optim.AdamW(dense, weight_decay=0.05, fused=True), RATE),
        (torch.optim.SparseAdam(table.learned.parameters(), eps=1e-5), TABLE_RATE),
    )
    for epoch in range(epochs):
        began, losses = time.process_time(), []
        batches = list(_batches([encode(each, featurizer) for each in corpus.epoch()], corpus.rng))
        table.train(), encoder.train()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / epochs
            loss = _loss(encoder(table(batch[..., :-2])), batch[..., -2], batch[..., -1])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(dense, 0.5)
            for optimizer, rate in optimizers:
                optimizer.param_groups[0]["lr"] = pace * rate * min(done / WARM_UP, 1.01 - done)
                optimizer.step()
                optimizer.zero_grad()
            losses.append(loss.item())
        seconds = time.process_time() - began
        print(
            f"Epoch {epoch + 1}: {len(losses)} steps, loss {np.mean(losses):.4f}, {seconds:.0f} s"
        )
        after_epoch()
