"""Making a BERT's feed-forward blocks narrower, before it is tuned.

They are two thirds of its work, and one business's talk stirs few of their units. The busiest units
stay, and their output weights are fitted to give what all gave. So more layers fit the same time.
"""

from collections.abc import Iterable
from functools import partial
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from turnmill.annotator.model.encoder import PACKABLE, WINDOW, Encoder
from turnmill.corpus.records import Turn

TOKENS = 8000
"""The size of the sample that units are judged on."""
OWN_SHARE = 0.85
"""The most that the training text has of it. Random words are the rest, and stand for new ones."""
SYSTEM_SHARE = 0.15
"""Of the system turns, which are long and read by few layers, the share that can be in it."""
RANDOM_LENGTH = 20
RIDGE = 0.1
"""How strongly the weights stay as they were, as a share of a unit's mean variance."""


def _sample(encoder: Encoder, turns: Iterable[Turn]) -> list[list[int]]:
    rng, said = Random(0), sorted({(turn.speaker, turn.text) for turn in turns})
    texts = [text for speaker, text in said if speaker == "user" or rng.random() < SYSTEM_SHARE]
    sample, size = [], 0
    for each in encoder.tokenize(rng.sample(texts, min(len(texts), TOKENS))):
        if size < OWN_SHARE * TOKENS:
            sample.append(each.ids[:WINDOW])
            size += len(sample[-1])
    words = range(encoder.tokenizer.get_vocab_size())
    lacking = range(size, TOKENS, RANDOM_LENGTH)
    return sample + [rng.choices(words, k=RANDOM_LENGTH) for _ in lacking]


def _set(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.out_features, linear.in_features = weight.shape
    linear.weight, linear.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)


def _narrow(layer: Any, units: int, block: Any, inputs: tuple[Tensor]) -> None:
    """Runs just before the block does, so each layer is fitted to what the thin ones below give."""
    wide, out = block.dense, layer.output.dense
    active = block.forward(inputs[0]).flatten(0, 1)
    mean = active.mean(0)
    active -= mean
    worth = active.square().mean(0) * out.weight.square().sum(0)
    kept, gone = worth.argsort(descending=True, stable=True).tensor_split([units])
    own, lost = active[:, kept], active[:, gone] @ out.weight[:, gone].T
    products = own.T @ own
    products.diagonal().add_(RIDGE * products.diagonal().mean())
    weight = out.weight[:, kept] + torch.linalg.solve(products, own.T @ lost).T
    _set(out, weight, out(mean) - weight @ mean[kept])
    _set(wide, wide.weight[kept], wide.bias[kept])


def can_thin(config: Any, units: int) -> bool:
    return config.model_type in PACKABLE and 0 < units < config.intermediate_size


@torch.no_grad()
def thin(encoder: Encoder, turns: Iterable[Turn], units: int) -> None:
    """Keep so many units in each layer."""
    backbone = encoder.backbone
    hooks = [
        layer.intermediate.register_forward_pre_hook(partial(_narrow, layer, units))
        for layer in backbone.encoder.layer
    ]
    # In training, the encoder reads all in one batch. The backbone's dropout stays off.
    dtype, encoder.training = backbone.dtype, True
    backbone.float().eval()
    encoder(_sample(encoder, turns), backbone.device)
    for hook in hooks:
        hook.remove()
    backbone.to(dtype)
