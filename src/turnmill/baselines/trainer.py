"""The one trainer: it teaches a causal language model to write the learned fields of sequences."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count, islice
from math import ceil
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AttentionInterface, AttentionMaskInterface, get_linear_schedule_with_warmup

from turnmill.baselines.fields import Field
from turnmill.baselines.model import DEVICE, LanguageModel, batches, load_network, mixed_precision
from turnmill.baselines.scratch import build_network, build_tokenizer
from turnmill.baselines.settings import Training
from turnmill.console import progress
from turnmill.errors import TurnmillError
from turnmill.ml import with_lora

WARM_UP = 0.05
MOST_UNKNOWN = 0.05
HEADROOM = 1.25
"""A field may run to this many times its longest example, and to two more tokens."""

# Tokens, and whether each is learned.
Window = tuple[torch.Tensor, torch.Tensor]


def start_model(sequences: Sequence[Sequence[Field]], settings: Training) -> LanguageModel:
    """The model before any training on these sequences."""
    torch.manual_seed(settings.seed)
    fields = list(chain.from_iterable(sequences))
    if settings.from_scratch:
        if settings.lora:
            raise TurnmillError("LoRA adapts a pretrained model: leave out --lora, or name one.")
        tokenizer = build_tokenizer(text for f in fields for text in (f"{f.name}:", f.text))
        network = build_network(settings.model, tokenizer, settings.window)
    else:
        network, tokenizer = load_network(settings.model, half=settings.lora > 0)
    positions = getattr(network.config, "max_position_embeddings", None) or settings.window
    model = LanguageModel(network, tokenizer, min(settings.window, positions), {})

    total = unknown = 0
    for field in dict.fromkeys(fields):
        tokens = model.tokens(field.text)
        total, unknown = total + len(tokens), unknown + tokens.count(tokenizer.unk_token_id)
        limit = min(int(HEADROOM * len(tokens)) + 2, model.window // 2) if field.learned else 0
        model.limits[field.name] = max(limit, model.limits.get(field.name, 0))
    if unknown > MOST_UNKNOWN * total:
        raise TurnmillError(
            f"The vocabulary of '{settings.model}' lacks {unknown / total:.0%} of this corpus's "
            "tokens: choose a model for its language."
        )
    return model


def windows(model: LanguageModel, sequence: Sequence[Field]) -> Iterator[Window]:
    """Cut a sequence so that each learned token is learned once, after half a window or more."""
    tokens: list[int] = []
    marks: list[bool] = []
    for field in sequence:
        opening, text = model.encode(field)
        tokens += opening + text
        marks += [False] * len(opening) + [field.learned] * len(text)
    waiting = np.flatnonzero(marks)
    while waiting.size:
        end = int(waiting[-1]) + 1
        start = max(0, end - model.window)
        first = start + model.window // 2 if start else 0
        learned = torch.zeros(end - start, dtype=torch.bool)
        learned[waiting[waiting >= first] - start] = True
        yield torch.tensor(tokens[start:end], dtype=torch.int32), learned
        waiting = waiting[waiting < first]


def train(model: LanguageModel, sequences: Sequence[Sequence[Field]], settings: Training) -> int:
    """Train in place, and return the number of steps."""
    examples = [each for sequence in sequences for each in windows(model, sequence)]
    lengths = [len(tokens) for tokens, _ in examples]
    per_epoch = len(_epoch(lengths, settings, 0))
    steps = ceil(per_epoch * settings.passes)
    schedule = chain.from_iterable(_epoch(lengths, settings, number) for number in count())

    adapted = with_lora(model.network, settings.lora) if settings.lora else None
    weights = [each for each in model.network.train().parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(weights, settings.peak_rate, betas=(0.9, 0.98), fused=True)
    rate = get_linear_schedule_with_warmup(optimizer, ceil(steps * WARM_UP), steps + 1)
    with progress("train", steps) as advance, _fast_attention(model.network):
        for batch in islice(schedule, steps):
            try:
                _losses(model, [examples[index] for index in batch]).mean().backward()
                norm = torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.step()
            except torch.OutOfMemoryError:
                raise TurnmillError(
                    "The GPU ran out of memory: add --lora 16, or lower --batch-tokens."
                ) from None
            if not norm.isfinite():
                raise TurnmillError("Training diverged: lower --learning-rate.")
            rate.step()
            optimizer.zero_grad()
            advance(1)
    model.network = (adapted.merge_and_unload() if adapted else model.network).eval()
    return steps


@torch.no_grad()
def loss(model: LanguageModel, sequences: Sequence[Sequence[Field]], tokens: int) -> float:
    """The mean cross-entropy of a learned token."""
    examples = [each for sequence in sequences for each in windows(model, sequence)]
    lengths = [len(each) for each, _ in examples]
    runs = batches(lengths, np.argsort(lengths).tolist(), tokens)
    return float(torch.cat([_losses(model, [examples[i] for i in run]) for run in runs]).mean())


def _epoch(lengths: list[int], settings: Training, number: int) -> list[list[int]]:
    """Shuffled batches of windows of about one length, which need little padding."""
    random = Random(f"{settings.seed} {number}")
    order = sorted(range(len(lengths)), key=lambda i: lengths[i] * random.uniform(1, 1.1))
    runs = list(batches(lengths, order, settings.batch_tokens))
    random.shuffle(runs)
    return runs


def _losses(model: LanguageModel, batch: list[Window]) -> torch.Tensor:
    # Padding is on the right, where causal attention never looks, so it needs no mask.
    tokens, learned = (
        pad_sequence(list(column), batch_first=True).to(DEVICE)
        for column in zip(*batch, strict=True)
    )
    tokens, learned = tokens.long(), learned[:, 1:]
    with mixed_precision(), model.logits_at((None, learned)):
        logits = model.network(input_ids=tokens[:, :-1], use_cache=False).logits[0]
    return cross_entropy(logits.float(), tokens[:, 1:][learned], reduction="none")


@contextmanager
def _fast_attention(network: Any) -> Iterator[None]:
    """On a CPU, attention trains twice as fast in float32, though all else gains by bfloat16."""
    if DEVICE.type != "cpu" or network.config._attn_implementation != "sdpa":
        yield
        return

    def attend(module: Any, *tensors: Any, **options: Any) -> Any:
        query, key, value, *rest = tensors
        with torch.autocast("cpu", enabled=False):
            sdpa = AttentionInterface()["sdpa"]
            return sdpa(module, query.float(), key.float(), value.float(), *rest, **options)

    AttentionInterface.register("float32", attend)
    AttentionMaskInterface.register("float32", AttentionMaskInterface()["sdpa"])
    network.set_attn_implementation("float32")
    yield
    network.set_attn_implementation("sdpa")
