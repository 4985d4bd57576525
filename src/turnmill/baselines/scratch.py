"""A small GPT-2 with random weights, and a vocabulary made from the training text."""

import re
from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from turnmill.errors import TurnmillError

END = "<|end|>"
HEADS = 4
SCALE = 0.12
VOCABULARY = 8000
# Only words and label names merge: " seat", "departure_time", "user:". Chinese characters, digits
# and the capitals of a plate stay single, so that the model can copy them one by one.
PIECE = r" ?[A-Z]?[a-z_]+:?|[\s\S]"

# Some dimensions of the hidden state, and the weights that read or write them.
Link = tuple[slice, torch.Tensor]


def build_tokenizer(texts: Iterable[str]) -> Any:
    tokenizer = Tokenizer(models.BPE(byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(PIECE), "isolated")
    tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    # A character that training never saw is spelled in bytes.
    reserved = [END, *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, min_frequency=3, special_tokens=reserved, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    # The trainer made the bytes special tokens, which decoding would skip.
    plain = Tokenizer(tokenizer.model)
    plain.pre_tokenizer, plain.decoder = tokenizer.pre_tokenizer, tokenizer.decoder
    return PreTrainedTokenizerFast(tokenizer_object=plain, eos_token=END)


def build_network(name: str, tokenizer: Any, window: int) -> Any:
    """`scratch`, or `scratch-4x256` for 4 layers of width 256."""
    size = re.fullmatch(r"scratch(?:-([2-9]|[1-9]\d)x([1-9]\d{1,3}))?", name)
    if not size or int(size[2] or 0) % 32:
        raise TurnmillError(
            f"No model '{name}': write scratch, or scratch-4x256 for 4 layers of width 256. "
            "It needs 2 layers or more, and a width that is a multiple of 32."
        )
    width = int(size[2] or 128)
    config = GPT2Config(
        vocab_size=len(tokenizer),
        n_positions=window,
        n_layer=int(size[1] or 3),
        n_embd=width,
        n_head=HEADS,
        activation_function="gelu",
        attn_pdrop=0.0,
        resid_pdrop=0.0,
        embd_pdrop=0.1,
        bos_token_id=tokenizer.eos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    network = GPT2LMHeadModel(config)
    _prepare_for_copying(network.transformer)
    return network


def fix_token_vectors(network: Any) -> None:
    """Keep them as they were drawn. Once they are trained, the model cannot copy a rare token."""
    network.get_input_embeddings().requires_grad_(False)


@torch.no_grad()
def _prepare_for_copying(gpt: Any) -> None:
    """Start with an induction circuit, which training is free to change.

    Tracking a value is mostly copying, and from random weights a model of this size is very slow
    to discover it. A quarter of the width holds the position, a quarter the previous token, and
    half the token. The first layer fetches the previous token, and the last finds the place after
    an earlier use of the current token, and passes on what stands there.
    """
    window, width = gpt.wpe.weight.shape
    size = width // HEADS
    position, previous, token, _ = (slice(i * size, (i + 1) * size) for i in range(HEADS))
    rates = 2 * window ** -torch.linspace(0, 1, size // 2)
    angles = torch.outer(torch.arange(window), rates)
    gpt.wpe.weight.zero_()[:, position] = 1.5 * SCALE * torch.cat([angles.cos(), angles.sin()], 1)
    gpt.wte.weight.normal_(std=SCALE)[:, : token.start] = 0

    def wire(block: Any, head: int, query: Link, key: Link, value: slice, out: Link) -> None:
        own = slice(head * size, (head + 1) * size)
        inputs = block.attn.c_attn.weight.view(width, 3, width)[:, :, own].zero_()
        for part, (source, weights) in enumerate([query, key, (value, same)]):
            inputs[source, part] = weights
        block.attn.c_proj.weight[own].zero_()[:, out[0]] = out[1]

    same = torch.eye(size)
    cos, sin = rates.cos().diag(), rates.sin().diag()
    one_back = torch.cat([torch.cat([cos, -sin], 1), torch.cat([sin, cos], 1)])
    first, last = gpt.h[0], gpt.h[-1]
    wire(first, 0, (position, 2 * one_back), (position, 2 * same), token, (previous, SCALE * same))
    for head in (2, 3):
        part = slice(head * size, (head + 1) * size)
        wire(last, head, (token, same), (previous, same), part, (part, 2 * SCALE * same))
