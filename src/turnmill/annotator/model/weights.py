"""Storing a network, and loading it in the precision that suits the device."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from turnmill.annotator.model.card import ModelCard
from turnmill.annotator.model.encoder import Encoder, blank_backbone
from turnmill.annotator.model.linear import Linear
from turnmill.annotator.model.network import Network
from turnmill.annotator.settings import AnnotateSettings
from turnmill.errors import TurnmillError
from turnmill.int8 import to_int8
from turnmill.ml import has_bf16, pick_device

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
LINEAR = "linear."
BATCH_TOKENS = {"cpu": 192, "cuda": 65_536}


def save_network(network: Network, config: Any, folder: Path) -> None:
    tensors = {
        name: each.to(
            "cpu", torch.bfloat16 if _is_matrix(name, each) else None, copy=True
        ).contiguous()
        for name, each in network.state_dict().items()
    }
    for name, model in network.linear_models.items():
        arrays = model._asdict().items()
        tensors |= {f"{LINEAR}{name}.{part}": torch.from_numpy(each) for part, each in arrays}
    save_file(tensors, folder / WEIGHTS)
    # safetensors makes its file private, whatever the umask.
    config.to_json_file(folder / "config.json")
    (folder / WEIGHTS).chmod((folder / "config.json").stat().st_mode)
    network.encoder.tokenizer.save(str(folder / TOKENIZER))


def _is_matrix(name: str, tensor: torch.Tensor) -> bool:
    return name.startswith("encoder.") and tensor.is_floating_point() and tensor.dim() > 1


def _precision(wanted: str, device: torch.device) -> str:
    if wanted == "int8" and device.type != "cpu":
        raise TurnmillError("The precision int8 is for a CPU: use bf16 on a GPU.")
    if wanted != "auto":
        return wanted
    return "int8" if device.type == "cpu" else "bf16" if has_bf16(device) else "fp32"


def load_network(folder: Path, card: ModelCard, settings: AnnotateSettings) -> Network:
    device = pick_device(settings.device)
    precision = _precision(settings.precision, device)
    for name in (WEIGHTS, TOKENIZER):
        if not (folder / name).is_file():
            raise TurnmillError(f"The model in {folder} lacks {name}.")
    encoder = Encoder(blank_backbone(str(folder)), Tokenizer.from_file(str(folder / TOKENIZER)))
    encoder.batch_tokens = settings.batch_tokens or BATCH_TOKENS[device.type]
    network = Network(encoder, card.schema, card.system_layers)
    network.bf16 = precision == "bf16"
    try:
        tensors = load_file(folder / WEIGHTS)
        for name in card.linear:
            arrays = (tensors.pop(f"{LINEAR}{name}.{part}").numpy() for part in Linear._fields)
            network.linear_models[name] = Linear(*arrays)
        network.load_state_dict(tensors, assign=True)
    except (SafetensorError, RuntimeError, KeyError):
        raise TurnmillError(f"{folder / WEIGHTS} is damaged, or from another model.") from None
    # Buffers, such as a decoder's rotary frequencies, keep their full precision.
    for each in encoder.parameters():
        each.data = each.data.to(torch.bfloat16 if precision == "bf16" else torch.float32)
    if precision == "int8":
        to_int8(encoder)
        network.context.token_mixer.quantize()
        for speaker in network.context.speakers.values():
            to_int8(speaker.get_submodule("token"))
    return network.to(device).eval()
