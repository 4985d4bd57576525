"""A network's matrix products in int8, on ONNX Runtime.

Each token is scaled by itself, and sums of integers are exact. So what a text gives does not
depend on the other texts of its batch, as it would with one scale for all, provided that none is
padded: the next layer's rounding magnifies even the last bit by which padding changes attention.
"""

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

GRAPH = """
<ir_version: 10, opset_import: ["": 17, "com.microsoft": 1]>
linear (float[rows, inputs] x) => (float[rows, outputs] y)
<float least = {1e-12}, uint8 zero = {128}>
{
    size = Abs(x)
    largest = ReduceMax<axes = [1]>(size)
    scale = Max(largest, least)
    inverse = Reciprocal(scale)
    scaled = Mul(x, inverse)
    whole = QuantizeLinear(scaled, step, zero)
    product = com.microsoft.MatMulIntegerToFloat(whole, weights, step, steps, zero)
    unbiased = Mul(product, scale)
    y = Add(unbiased, bias)
}
"""


class Int8Linear(nn.Module):
    """For inference. It works in the thread that calls it."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weights = linear.weight.detach().float()
        steps = weights.abs().amax(1).clamp(min=1e-12) / WEIGHT_LEVELS
        bias = torch.zeros(len(steps)) if linear.bias is None else linear.bias.detach().float()
        arrays = {
            "weights": (weights / steps[:, None]).round().to(torch.int8).T.numpy(),
            "steps": steps.numpy(),
            "step": np.array(1 / INPUT_LEVELS, np.float32),
            "bias": bias.numpy(),
        }
        model = onnx.parser.parse_model(GRAPH)
        model.graph.initializer.extend(map(onnx.numpy_helper.from_array, arrays.values(), arrays))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # An arena for each layer would keep the memory of its largest batch.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]).float().numpy()
        [outputs] = self.session.run(None, {"x": rows})
        return torch.from_numpy(outputs).view(*inputs.shape[:-1], outputs.shape[1]).to(inputs.dtype)


def to_int8(network: nn.Module) -> None:
    """Replace the large linear layers of a network on the CPU, in place."""
    onnxruntime.disable_telemetry_events()
    for name, child in network.named_children():
        if type(child) is nn.Linear and child.weight.numel() >= FEWEST_WEIGHTS:
            setattr(network, name, Int8Linear(child))
        else:
            to_int8(child)
