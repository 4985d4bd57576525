from math import log

import pytest
import torch

from turnmill.annotator.model.network import MASKED
from turnmill.annotator.settings import LossSettings
from turnmill.annotator.training.loss import joint_loss

SCORES = torch.tensor([[0.5, 0.25, 0.25]]).log()
OFF = {"cross_entropy": 0, "margin": 0, "focal": 0, "divergence": 0}
TARGET = 0.95 + 0.05 / 3, 0.05 / 3


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ({"cross_entropy": 2}, 2 * log(2)),
        ({"margin": 1}, 1 - log(2)),
        ({"margin": 2, "focal": 3}, 2 * (1 - log(2) + 3 * 0.25 * log(2))),
        ({"divergence": 1}, TARGET[0] * log(TARGET[0] * 2) + 2 * TARGET[1] * log(TARGET[1] * 4)),
    ],
)
def test_each_term_has_its_weight(weights, expected):
    right = torch.tensor([[True, False, False]])
    assert joint_loss(SCORES, right, LossSettings(**OFF | weights)) == pytest.approx(expected, 1e-4)


def test_any_right_answer_will_do():
    right = torch.tensor([[True, True, False]])
    loss = joint_loss(SCORES, right, LossSettings(**OFF | {"cross_entropy": 1}))
    assert loss == pytest.approx(-log(0.75))


def test_padding_changes_nothing():
    right = torch.tensor([[False, True, False, False]])
    padded = torch.cat([SCORES, torch.tensor([[MASKED]])], 1)
    plain = joint_loss(SCORES, right[:, :3], LossSettings())
    assert joint_loss(padded, right, LossSettings()) == pytest.approx(plain)
