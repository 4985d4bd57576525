"""An exported tagger as a network again, so that it can learn from new calls in a few epochs."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch

from scripts.tagger.network import Encoder, Table
from scripts.tagger.vectors import WIDTH, Block
from turnmill.privacy.tagger.features import BUCKETS

# Where PyTorch's four gates stand in ONNX's order.
GATES = [0, 2, 3, 1]


@torch.no_grad()
def fixed_table(folder: Path) -> Table:
    """It does not learn, so the largest file stays as it is."""
    card = json.loads((folder / "tagger.json").read_bytes())
    vectors = torch.from_numpy(np.load(folder / "vectors.npy")) * card["scale"]
    table = Table([Block(card["vocabulary"], vectors[BUCKETS:]), Block([], vectors[:0])])
    table.learned.weight.zero_()[:BUCKETS] = vectors[:BUCKETS]
    table.projections[0].load_state_dict({"weight": torch.eye(WIDTH), "bias": torch.zeros(WIDTH)})
    return table.requires_grad_(False)


def trained_encoder(folder: Path) -> Encoder:
    graph = onnx.load(folder / "float.onnx").graph
    arrays = {e.name: torch.tensor(onnx.numpy_helper.to_array(e)) for e in graph.initializer}
    state = {name.removeprefix("encoder."): arrays[name] for name in arrays if "encoder." in name}
    products, layers = ([n for n in graph.node if n.op_type == op] for op in ("MatMul", "LSTM"))
    for name, node in zip(("window", "head"), products, strict=True):
        state[f"{name}.weight"] = arrays[node.input[1]].T
    for name, node in zip(("lower", "upper"), layers, strict=True):
        inputs, recurrent, biases = (arrays[each] for each in node.input[1:4])
        parts = inputs, recurrent, *biases.chunk(2, 1)
        for part, both in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            for way, each in zip(("", "_reverse"), both, strict=True):
                state[f"{name}.{part}_l0{way}"] = each.unflatten(0, (4, -1))[GATES].flatten(0, 1)
    encoder = Encoder()
    encoder.load_state_dict(state)
    return encoder


@torch.no_grad()
def average(encoder: Encoder, start: Encoder) -> None:
    """Halfway back to where it started, a network keeps most of its gain and forgets less."""
    for learnt, first in zip(encoder.parameters(), start.parameters(), strict=True):
        learnt.lerp_(first, 0.5)
