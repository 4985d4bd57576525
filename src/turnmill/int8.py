"""A network's matrix products in int8, on ONNX Runtime.

Each token is scaled by itself, and sums of integers are exact. So what a text gives does not
depend on the other texts of its batch, as it would with one scale for all, provided that none is
padded: the next layer's rounding magnifies even the last bit by which padding changes attention.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

INPUT_LEVELS = 127
WEIGHT_LEVELS = 63
"""Seven bits. With eight, pairs of products overflow on a processor without VNNI."""
FEWEST_WEIGHTS = 1 << 16
"""A smaller layer is quicker as it is."""
CACHED_ROWS = 512
"""As many tokens as stay in a processor's cache from one operation to the next."""
MASKED = -1e4

HEADER = '<ir_version: 10, opset_import: ["": 17, "com.microsoft": 1]>'
PRODUCT = """
    {name}_size = Abs({source})
    {name}_largest = ReduceMax<axes = [-1]>({name}_size)
    {name}_scale = Max({name}_largest, least)
    {name}_inverse = Reciprocal({name}_scale)
    {name}_scaled = Mul({source}, {name}_inverse)
    {name}_whole = QuantizeLinear({name}_scaled, step, zero)
    {name}_raw = com.microsoft.MatMulIntegerToFloat(
        {name}_whole, {name}_weights, step, {name}_steps, zero
    )
    {name} = Mul({name}_raw, {name}_scale)
"""
"""`name` is `source` times a layer's weights, as yet without its bias."""
NORM = """
    {name}_biased = Add({source}, {source}_bias)
    {name}_sum = Add({name}_biased, {skipped})
    {name} = LayerNormalization<epsilon = {epsilon:e}>({name}_sum, {name}_gain, {name}_shift)
"""
CONSTANTS: dict[str, np.ndarray] = {
    "least": np.array(1e-12, np.float32),
    "step": np.array(1 / INPUT_LEVELS, np.float32),
    "zero": np.array(128, np.uint8),
}

LINEAR = f"""
linear (float[rows, inputs] x) => (float[rows, outputs] y) {{
    {PRODUCT.format(name="all", source="x")}
    y = Add(all, all_bias)
}}
"""
BERT_LAYER = """
layer (float[texts, length, width] x, float[a, b, c, d] mask) => (float[texts, length, width] y) {{
    {qkv}
    query, key, value = Split<axis = -1>(qkv)
    heard = com.microsoft.MultiHeadAttention<num_heads = {heads}>(
        query, key, value, qkv_bias, "", mask
    )
    {mixed}
    {first}
    {wide}
    bent = com.microsoft.BiasGelu(wide, wide_bias)
    {narrow}
    {second}
}}
"""
"""A whole layer in one call takes a third less time than its products one by one."""
BERT_SOURCES = {"qkv": "x", "mixed": "heard", "wide": "middle", "narrow": "bent"}


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().contiguous().numpy()


def _quantized(name: str, *layers: nn.Linear) -> dict[str, np.ndarray]:
    """What `PRODUCT` needs, for layers that read the same input."""
    weights = torch.cat([each.weight.detach().float() for each in layers])
    biases = [torch.zeros(e.out_features) if e.bias is None else e.bias.float() for e in layers]
    steps = weights.abs().amax(1).clamp(min=1e-12) / WEIGHT_LEVELS
    return {
        f"{name}_weights": (weights / steps[:, None]).round().to(torch.int8).T.numpy(),
        f"{name}_steps": _array(steps),
        f"{name}_bias": _array(torch.cat(biases)),
    }


def _session(graph: str, arrays: dict[str, np.ndarray]) -> onnxruntime.InferenceSession:
    """It works in the thread that calls it."""
    model, every = onnx.parser.parse_model(HEADER + graph), arrays | CONSTANTS
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, every.values(), every))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # An arena for each layer would keep the memory of its largest batch.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    # The optimizer would join each sum and norm in a kernel that is five times slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    cpu = ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(model.SerializeToString(), options, cpu)


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.session = _session(LINEAR, _quantized("all", linear))

    def forward(self, inputs: Tensor) -> Tensor:
        pieces = inputs.reshape(-1, inputs.shape[-1]).split(CACHED_ROWS)
        rows = np.concatenate([self.session.run(None, {"x": _array(each)})[0] for each in pieces])
        return torch.from_numpy(rows).view(*inputs.shape[:-1], rows.shape[1]).to(inputs.dtype)


class Int8BertLayer(nn.Module):
    def __init__(
        self, layer: Any, qkv: Sequence[nn.Linear], mix: nn.Linear, first: nn.LayerNorm, heads: int
    ) -> None:
        """All but `layer` are the parts of its attention, which each architecture names apart."""
        super().__init__()
        arrays = {
            **_quantized("qkv", *qkv),
            **_quantized("mixed", mix),
            **_quantized("wide", layer.intermediate.dense),
            **_quantized("narrow", layer.output.dense),
        }
        for name, each in (("middle", first), ("y", layer.output.LayerNorm)):
            arrays |= {f"{name}_gain": _array(each.weight), f"{name}_shift": _array(each.bias)}
        products = {n: PRODUCT.format(name=n, source=each) for n, each in BERT_SOURCES.items()}
        norm = partial(NORM.format, epsilon=first.eps)
        graph = BERT_LAYER.format(
            **products,
            heads=heads,
            first=norm(name="middle", source="mixed", skipped="x"),
            second=norm(name="y", source="narrow", skipped="middle"),
        )
        self.session = _session(graph, arrays)

    def forward(
        self, states: Tensor, attention_mask: Tensor | None = None, *_: Any, **__: Any
    ) -> Tensor:
        length = states.shape[1]
        mask = torch.zeros(1, 1, length, length) if attention_mask is None else attention_mask
        if mask.dtype == torch.bool:
            mask = torch.where(mask, 0.0, MASKED)
        [outputs] = self.session.run(None, {"x": _array(states), "mask": _array(mask)})
        return torch.from_numpy(outputs).to(states.dtype)


class Int8MPNetLayer(nn.Module):
    """A BERT layer whose attention has a bias for the distance between two tokens."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        own, norm = layer.attention.attn, layer.attention.LayerNorm
        self.bert = Int8BertLayer(
            layer, (own.q, own.k, own.v), own.o, norm, own.num_attention_heads
        )

    def forward(self, states: Tensor, mask: Tensor | None, bias: Tensor, **_: Any) -> tuple[Tensor]:
        return (self.bert(states, bias if mask is None else bias + mask),)


def _whole_layer(module: Any) -> nn.Module | None:
    name = type(module).__name__
    if name not in ("BertLayer", "MPNetLayer"):
        return None
    if type(module.intermediate.intermediate_act_fn).__name__ != "GELUActivation":
        return None
    if name == "MPNetLayer":
        return Int8MPNetLayer(module)
    own, output = module.attention.self, module.attention.output
    if own.config.is_decoder:
        return None
    qkv = own.query, own.key, own.value
    return Int8BertLayer(module, qkv, output.dense, output.LayerNorm, own.num_attention_heads)


def to_int8(module: nn.Module) -> nn.Module:
    """A module on the CPU, for inference. Its parts are replaced in place."""
    if (whole := _whole_layer(module)) is not None:
        return whole
    if type(module) is nn.Linear and module.weight.numel() >= FEWEST_WEIGHTS:
        return Int8Linear(module)
    for name, child in module.named_children():
        setattr(module, name, to_int8(child))
    return module
