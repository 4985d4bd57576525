"""The training loop."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from math import ceil
from random import Random
from typing import Any

import torch

from turnmill.annotator.model.encoder import Encoder, halving, layer_stack, pretrained
from turnmill.annotator.model.label_schema import LabelSchema
from turnmill.annotator.model.network import Network
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.loss import batch_loss
from turnmill.annotator.training.targets import Instance
from turnmill.annotator.training.thinning import can_thin, thin
from turnmill.console import progress, say
from turnmill.int8 import to_int8
from turnmill.ml import has_bf16, pick_device, with_lora

HEAD_LEARNING_RATE = 1.5e-3
WARM_UP = 0.08
LOWEST_RATE = 0.2
"""Lower layers know more of the language and less of the task, so they move more slowly."""
SYNTHETIC_SHARE = 0.3
"""Of the real text in an epoch, how much synthetic text goes with it."""
LEAST_SYNTHETIC = 15_000
AUGMENTED = 0.6
"""The share of instances that get other values in their slots."""
SHORT_DIALOGUE = 10
"""A batch has no more dialogues than would fill it at this many characters each."""
FEWEST_STEPS = 150
SMALLEST_BATCH = 60
"""A few examples are read in small batches, so as to give enough steps."""
TIMED_STEPS = 6
"""The time that training will take is told from these first steps, but for the very first."""
LATE_PASSES = 4
LATE_RATE = 0.3
LATE_SHARE = 1 / 8
"""Of `max_characters`, the most that the late run reads."""


def _size(instances: Sequence[Instance]) -> int:
    return sum(map(len, {turn.text for instance in instances for turn in instance.turns}))


def _epochs(instances: Sequence[Instance], count: int, rng: Random) -> Iterator[Instance]:
    """Each epoch has all real instances, and takes its turn at the synthetic ones.

    Those grow fewer, so that where the two disagree the real ones have the last word.
    """
    real = [each for each in instances if not each.synthetic]
    synthetic = [each for each in instances if each.synthetic]
    allowed = max(SYNTHETIC_SHARE * _size(real), LEAST_SYNTHETIC)
    share = allowed / max(_size(synthetic), 1)
    rng.shuffle(synthetic)
    for number in range(count):
        waning = 2 - (2 * number + 1) / count if real else 1
        taken = max(1, round(len(synthetic) * min(1, share * waning)))
        epoch = real + synthetic[:taken]
        synthetic = synthetic[taken:] + synthetic[:taken]
        rng.shuffle(epoch)
        yield from (each.augmented(rng) if rng.random() < AUGMENTED else each for each in epoch)


def plan(instances: Sequence[Instance], settings: TrainSettings) -> list[list[Instance]]:
    """The batches of a whole run. Its length is set by text, not time, so that it repeats."""
    batches: list[list[Instance]] = [[]]
    thinnest = settings.epochs * _size(instances) // FEWEST_STEPS
    full = min(settings.batch_characters, max(thinnest, SMALLEST_BATCH))
    texts: set[str] = set()
    size = total = 0
    for instance in _epochs(instances, settings.epochs, Random(settings.seed)):
        if total >= settings.max_characters:
            break
        if max(size, SHORT_DIALOGUE * len(batches[-1])) >= full:
            batches.append([])
            texts, size = set(), 0
        fresh = {turn.text for turn in instance.turns} - texts
        texts |= fresh
        size += sum(map(len, fresh))
        total += sum(map(len, fresh))
        batches[-1].append(instance)
    return batches


def _long_enough(instances: Sequence[Instance], settings: TrainSettings) -> list[list[Instance]]:
    """A handful of dialogues gives few steps however small the batches, so it gets more epochs."""
    epochs = max(settings.epochs, ceil(FEWEST_STEPS / len(instances)))
    return plan(instances, settings.model_copy(update={"epochs": epochs}))


def _depth(name: str) -> int:
    """The number of the backbone's layer that a weight is in."""
    return next((int(each) for each in name.split(".") if each.isdigit()), 0)


class Optimizer:
    """AdamW on fp32 copies of the backbone's weights, which themselves can then be bf16."""

    def __init__(self, network: Network, rate: float, steps: int, scale: float) -> None:
        tuned = [(name, each) for name, each in network.named_parameters() if each.requires_grad]
        self.shared = [each for name, each in tuned if name.startswith("encoder.")]
        self.own = [each for name, each in tuned if not name.startswith("encoder.")]
        self.exact = [each.detach().float() for each in self.shared]
        depths = [_depth(name) for name, _ in tuned if name.startswith("encoder.")]
        groups: list[dict[str, Any]] = [
            {
                "params": [each for d, each in zip(depths, self.exact, strict=True) if d == depth],
                "lr": rate * LOWEST_RATE ** (1 - (depth + 1) / (max(depths) + 1)),
            }
            for depth in sorted(set(depths))
        ]
        groups.append({"params": self.own})
        self.optimizer = torch.optim.AdamW(groups, HEAD_LEARNING_RATE, (0.9, 0.98), fused=True)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(
            self.optimizer,
            lambda step: scale * min((step + 1) / (WARM_UP * steps + 1), 1 - step / steps),
        )

    @torch.no_grad()
    def step(self) -> None:
        for weight, exact in zip(self.shared, self.exact, strict=True):
            exact.grad = None if weight.grad is None else weight.grad.float()
        torch.nn.utils.clip_grad_norm_([*self.exact, *self.own], 1.0)
        self.optimizer.step()
        self.schedule.step()
        for weight, exact in zip(self.shared, self.exact, strict=True):
            if weight.dtype != exact.dtype:
                weight.copy_(exact)
        for weight in (*self.shared, *self.own):
            weight.grad = None


def _freeze(backbone: Any, tuned: int) -> None:
    """Let only the top layers learn."""
    stack = layer_stack(backbone)
    if 0 < tuned < len(stack):
        backbone.requires_grad_(False)
        stack[-tuned:].requires_grad_(True)
    # Words that training never sees stay comparable with those that it does.
    backbone.get_input_embeddings().requires_grad_(False)


@contextmanager
def _frozen_in_int8(backbone: Any) -> Iterator[None]:
    """On a CPU, frozen layers read as they will in use, at a fifteenth of a tuned one's cost."""
    stack = layer_stack(backbone)
    frozen = {
        number: layer
        for number, layer in enumerate(stack)
        if all(each.is_cpu and not each.requires_grad for each in layer.parameters())
    }
    for number, layer in frozen.items():
        stack[number] = to_int8(deepcopy(layer).eval())
    yield
    for number, layer in frozen.items():
        stack[number] = layer


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "a minute" if seconds > 45 else f"{max(5, 5 * round(seconds / 5))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _optimize(
    network: Network, batches: Sequence[Sequence[Instance]], settings: TrainSettings, late: bool
) -> None:
    optimizer = Optimizer(network, settings.learning_rate, len(batches), LATE_RATE if late else 1)
    network.train()
    times = []
    with _frozen_in_int8(network.encoder.backbone), progress("train", len(batches)) as advance:
        for batch in batches:
            halving(lambda part: batch_loss(network, part, settings.loss).backward(), batch)
            optimizer.step()
            advance(1)
            times.append(time.monotonic())
            if len(times) == TIMED_STEPS and not late:
                seconds = (times[-1] - times[0]) / (TIMED_STEPS - 1) * len(batches)
                say(f"Training the annotator will take about {_duration(seconds)}.")


def fit(
    instances: Sequence[Instance], schema: LabelSchema, settings: TrainSettings
) -> tuple[Network, Any]:
    """The trained network, with any LoRA weights merged in, and its backbone's configuration."""
    device = pick_device(settings.device)
    bf16 = has_bf16(device)
    torch.manual_seed(settings.seed)
    backbone, config, tokenizer = pretrained(
        settings.backbone, settings.layers, torch.bfloat16 if bf16 else torch.float32
    )
    if can_thin(config, settings.units):
        turns = (turn for each in instances for turn in each.turns)
        thin(Encoder(backbone, tokenizer), turns, settings.units)
        config.intermediate_size = settings.units
    _freeze(backbone, settings.tuned_layers)
    if settings.lora_rank:
        backbone = with_lora(backbone, settings.lora_rank)
    network = Network(Encoder(backbone, tokenizer), schema, settings.system_layers)
    network.to(device)
    network.bf16 = bf16
    _optimize(network, _long_enough(instances, settings), settings, late=False)
    if settings.lora_rank:
        network.encoder.backbone = backbone.merge_and_unload()
    return network, config


def fit_late(
    network: Network, learnt: Sequence[Instance], late: Sequence[Instance], settings: TrainSettings
) -> None:
    """A short, gentle run on further instances, among earlier ones lest those be forgotten."""
    rng = Random(settings.seed)
    earlier = rng.sample(learnt, min(2 * LATE_PASSES * len(late), len(learnt)))
    brief = settings.model_copy(
        update={"epochs": 1, "max_characters": int(LATE_SHARE * settings.max_characters)}
    )
    _optimize(network, plan([*earlier, *[*late] * LATE_PASSES], brief), settings, late=True)
