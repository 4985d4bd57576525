"""A causal language model that reads and writes fields."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar

import torch
from torch.utils.hooks import RemovableHandle
from transformers import AutoModelForCausalLM, TopPLogitsWarper

from turnmill.baselines.fields import Field, FieldRequest, Steps
from turnmill.batching import batched
from turnmill.console import progress
from turnmill.errors import TurnmillError
from turnmill.ml import has_bf16, load_pretrained, lockstep, pick_device

T = TypeVar("T")

DEVICE = pick_device(mps=True)
GENERATION_TOKENS = 16384
SIDE_BY_SIDE = 512
NUCLEUS = TopPLogitsWarper(0.9)
# A BERT vocabulary decodes "好的 ok, seat_1" as "好 的 ok , seat _ 1".
ADDED_SPACE = re.compile(r"(?<![a-zA-Z0-9]) | (?![a-zA-Z0-9])")


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=has_bf16(DEVICE))


def load_network(name: str, half: bool = False) -> tuple[Any, Any]:
    """A network and its tokenizer. `half` saves GPU memory where the weights are not trained."""
    dtype = torch.bfloat16 if half and DEVICE.type == "cuda" and has_bf16(DEVICE) else torch.float32
    return load_pretrained(AutoModelForCausalLM, name, dtype=dtype)


def batches(lengths: Sequence[int], order: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Runs of `order` that hold up to `tokens` tokens with their padding."""
    batch: list[int] = []
    longest = 0
    for index in order:
        longest = max(longest, lengths[index])
        if batch and longest * (len(batch) + 1) > tokens:
            yield batch
            batch, longest = [], lengths[index]
        batch.append(index)
    if batch:
        yield batch


class LanguageModel:
    """A field is its name, a colon, its text and the end token, so no vocabulary has to grow."""

    def __init__(self, network: Any, tokenizer: Any, window: int, limits: dict[str, int]) -> None:
        self.network, self.tokenizer = network.to(DEVICE).eval(), tokenizer
        self.window = window
        self.limits = limits
        """The fields that it was trained on, and how many tokens it may write for each."""
        self.end = tokenizer.sep_token_id if tokenizer.eos_token is None else tokenizer.eos_token_id
        if self.end is None:
            raise TurnmillError("This model's tokenizer has no end token: choose another model.")
        self.tokens = lru_cache(maxsize=2**16)(self._tokens)

    def _tokens(self, text: str) -> list[int]:
        encoded = self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)
        return list(encoded["input_ids"])

    def encode(self, field: Field) -> tuple[list[int], list[int]]:
        """The tokens that open the field, and those that the model would write."""
        return self.tokens(f"{field.name}:"), [*self.tokens(field.text), self.end]

    @cached_property
    def _adds_spaces(self) -> bool:
        return " " in self.tokenizer.decode(self.tokens("好_的")).strip()

    def decode(self, tokens: list[int]) -> str:
        text = str(self.tokenizer.decode(tokens, skip_special_tokens=True)).strip()
        return ADDED_SPACE.sub("", text) if self._adds_spaces else text

    def run(self, dialogues: Sequence[Steps[T]], sample: bool = False) -> list[T]:
        """Run the steps of many dialogues side by side, and return what each one returns."""

        def answer(requests: dict[int, FieldRequest]) -> list[str | None]:
            return self.answer(list(requests.values()), sample)

        torch.manual_seed(0)
        with progress("evaluate", len(dialogues)) as advance:
            groups = batched(dialogues, SIDE_BY_SIDE)
            return [each for g in groups for each in lockstep(g, answer, lambda: advance(1))]

    def answer(self, requests: Sequence[FieldRequest], sample: bool = False) -> list[str | None]:
        by_name = defaultdict(list)
        for index, request in enumerate(requests):
            if self.limits.get(request.name):
                by_name[request.name].append(index)
        texts: list[str | None] = [None] * len(requests)
        for name, indexes in by_name.items():
            prompts = [self._prompt(requests[index]) for index in indexes]
            lengths = [len(prompt) + self.limits[name] for prompt in prompts]
            order = sorted(range(len(prompts)), key=lengths.__getitem__)
            for batch in batches(lengths, order, GENERATION_TOKENS):
                written = self._generate([prompts[i] for i in batch], self.limits[name], sample)
                for place, tokens in zip(batch, written, strict=True):
                    texts[indexes[place]] = self.decode(tokens)
        return texts

    def _prompt(self, request: FieldRequest) -> list[int]:
        """The newest part of the context that leaves room for the answer, less unknown fields."""
        known = (self.encode(field) for field in request.context if field.name in self.limits)
        context = chain.from_iterable(chain.from_iterable(known))
        room = self.window - self.limits[request.name]
        return [*context, *self.tokens(f"{request.name}:")][-room:]

    @torch.no_grad()
    def _generate(self, prompts: list[list[int]], limit: int, sample: bool) -> list[list[int]]:
        """Unlike `generate`, this drops finished rows, so that one long reply holds up no batch."""
        width = max(map(len, prompts))
        tokens = torch.tensor([[self.end] * (width - len(p)) + p for p in prompts], device=DEVICE)
        mask = torch.tensor([[0] * (width - len(p)) + [1] * len(p) for p in prompts], device=DEVICE)
        written: list[list[int]] = [[] for _ in prompts]
        rows, cache = torch.arange(len(prompts), device=DEVICE), None
        with mixed_precision(), self.logits_at((slice(None), slice(-1, None))):
            for _ in range(limit):
                output = self.network(
                    input_ids=tokens,
                    attention_mask=mask,
                    position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :],
                    cache=cache,
                    use_cache=True,
                )
                logits, cache = output.logits[:, -1].float(), output.cache
                chosen = (
                    NUCLEUS(tokens, logits).softmax(1).multinomial(1)[:, 0]
                    if sample
                    else logits.argmax(1)
                )
                going = (chosen != self.end).nonzero()[:, 0]
                if not len(going):
                    break
                if len(going) < len(rows):
                    cache.reorder_cache(going)
                rows, tokens = rows[going], chosen[going, None]
                mask = torch.cat([mask[going], torch.ones_like(tokens)], dim=1)
                for row, token in zip(rows.tolist(), tokens[:, 0].tolist(), strict=True):
                    written[row].append(token)
        return written

    def logits_at(self, places: Any) -> RemovableHandle:
        """A context in which the network computes logits only at this index of its hidden states.

        Logits take much of a small model's time, and most of a large one's memory.
        """
        head = self.network.get_output_embeddings()
        return head.register_forward_pre_hook(lambda _, hidden: hidden[0][places])
