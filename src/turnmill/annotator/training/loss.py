"""CRSA's joint loss, and its sum over the tasks that a batch has labels for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from turnmill.annotator.model.label_schema import Category
from turnmill.annotator.model.network import MASKED, EncodedBatch, Head, Network
from turnmill.annotator.settings import LossSettings
from turnmill.annotator.training.targets import Instance, Target

FOCUS = 2
SMOOTHING = 0.05
EMPHASIS = {"anomaly": 4, "choose": 2, "relate": 2, "stage": 0.5, "drop": 0.5, "clause": 0.3}
"""Tasks with few and hard labels would otherwise have little say in the shared weights."""


def joint_loss(scores: Tensor, right: Tensor, weights: LossSettings) -> Tensor:
    """Summed over rows of scores. `right` marks each row's right answers, of which any will do."""
    logs = scores.log_softmax(-1)
    entropy = -logs.masked_fill(~right, MASKED).logsumexp(-1)
    lead = scores.masked_fill(~right, MASKED).amax(-1) - scores.masked_fill(right, MASKED).amax(-1)
    hinge = (1 - lead).relu()
    focal = (-torch.expm1(-entropy)) ** FOCUS * entropy
    present = scores > MASKED
    target = (1 - SMOOTHING) * scores.detach().masked_fill(~right, MASKED).softmax(-1)
    target = target + SMOOTHING * present / present.sum(-1, keepdim=True)
    divergence = (torch.xlogy(target, target) - target * logs).sum(-1)
    margin = hinge + weights.focal * focal
    return (
        weights.cross_entropy * entropy + weights.margin * margin + weights.divergence * divergence
    ).sum()


def _allowed_tags(
    encoded: EncodedBatch, turn: int, targets: Sequence[Target], numbers: Mapping[Category, int]
) -> np.ndarray:
    """Each token's right BIO tags. Of overlapping spans the longer counts; of equal ones, any."""
    allowed = np.zeros((encoded.lengths[turn], 2 * len(numbers) + 1), bool)
    placed = set()
    for category, start, end in sorted(targets, key=lambda target: target.start - target.end):
        inside = encoded.token_range(turn, start, end)
        if inside and (inside in placed or not allowed[inside].any()):
            placed.add(inside)
            allowed[inside.start, 2 * numbers[category] + 1] = True
            allowed[inside.start + 1 : inside.stop, 2 * numbers[category] + 2] = True
    allowed[:, 0] = ~allowed.any(1)
    return allowed


def _head_loss(
    head: Head,
    categories: Sequence[Category],
    encoded: EncodedBatch,
    targets: Mapping[int, Sequence[Target]],
    weights: LossSettings,
) -> Tensor:
    numbers = {category: number for number, category in enumerate(categories)}
    scores = head(encoded, list(targets))
    if head.form == "spans":
        tags = np.concatenate([_allowed_tags(encoded, *each, numbers) for each in targets.items()])
        allowed = torch.from_numpy(tags).to(scores.device)
        # The tokens' own loss makes each score a probability, which gives a span its confidence.
        own = -scores.log_softmax(1).masked_fill(~allowed, MASKED).logsumexp(1).sum()
        chain = head.crf.loss(scores, allowed, encoded.lengths[list(targets)])
        return weights.cross_entropy * (own + chain) / 2
    marked = np.zeros(scores.shape, bool)
    for row, found in enumerate(targets.values()):
        marked[row, [numbers[each.category] for each in found if each.category in numbers]] = True
    right = torch.from_numpy(marked).to(scores.device)
    if head.form == "many":
        scores = torch.stack([torch.zeros_like(scores), scores], -1)
        right = torch.stack([~right, right], -1)
    return joint_loss(scores, right, weights)


def batch_loss(network: Network, instances: Sequence[Instance], weights: LossSettings) -> Tensor:
    """A head learns only from the turns that are labelled for it."""
    encoded = network.read([instance.turns for instance in instances])
    total = 0 * encoded.turns.sum()
    for task, categories, head in network.tasks():
        targets = {
            first + turn: found
            for first, instance in zip(encoded.first_turns, instances, strict=True)
            for turn, found in instance.targets.get(task, {}).items()
        }
        if targets:
            total = total + EMPHASIS.get(task.layer, 1) * _head_loss(
                head, categories, encoded, targets, weights
            )

    answered = defaultdict(list)
    for index, instance in enumerate(instances):
        for each in instance.answered:
            answered[each.decision.task].append((index, each))
    for name, cases in answered.items():
        scores = network.judges[name](encoded, [(index, each.decision) for index, each in cases])
        right = np.zeros(scores.shape, bool)
        for row, (_, each) in enumerate(cases):
            right[row, each.right] = True
        total = total + EMPHASIS.get(name, 1) * joint_loss(
            scores, torch.from_numpy(right).to(scores.device), weights
        )
    return total
