"""The shared encoder: any Hugging Face backbone, read one turn at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from turnmill.annotator.wording import FINAL_MARKS
from turnmill.errors import TurnmillError
from turnmill.ml import loading

WINDOW = 128
OVERLAP = 16
PACKABLE = ("bert", "electra", "ernie")
"""Architectures known to take their positions and a mask for each pair of tokens as given."""

T = TypeVar("T")


class Tokenized(NamedTuple):
    ids: list[int]
    starts: list[int]
    ends: list[int]
    text: str


class Window(NamedTuple):
    """Token ids, of which `ids[skip : skip + keep]` give the states from `place` on."""

    ids: list[int]
    skip: int
    keep: int
    place: int


PackedRow = list[Window]


def _packed(windows: Sequence[Window]) -> list[PackedRow]:
    """Rows of several windows each. A training batch is too small to split by length."""
    room = max(len(windows[0].ids), WINDOW // 2)
    rows: list[PackedRow] = []
    free: list[int] = []
    for window in windows:
        fitting = next((n for n, left in enumerate(free) if left >= len(window.ids)), len(rows))
        if fitting == len(rows):
            rows.append([])
            free.append(room)
        rows[fitting].append(window)
        free[fitting] -= len(window.ids)
    return rows


def halving(work: Callable[[Sequence[Any]], T], batch: Sequence[Any]) -> list[T]:
    """`work` on the batch or, if the GPU runs out of memory, on its halves."""
    try:
        return [work(batch)]
    except torch.OutOfMemoryError:
        if len(batch) == 1:
            raise TurnmillError(
                "The GPU has too little memory for one dialogue: use a smaller backbone or the CPU."
            ) from None
    # Outside the handler, the traceback no longer holds the failed attempt's tensors.
    torch.cuda.empty_cache()
    middle = len(batch) // 2
    return halving(work, batch[:middle]) + halving(work, batch[middle:])


def _side_by_side(work: Callable[[Any], Tensor], batches: Sequence[Any]) -> list[Tensor]:
    """Give each of PyTorch's threads whole batches, which are too small to share out well."""
    threads = torch.get_num_threads()
    if not 1 < threads <= len(batches):
        return list(map(work, batches))
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(torch.inference_mode()(work), batches))
    finally:
        torch.set_num_threads(threads)


def _body(model: Any) -> Any:
    if model.config.is_encoder_decoder:
        return model.get_encoder()
    model.config.use_cache = False
    if hasattr(model, "pooler"):
        model.pooler = None
    return model


def pretrained(name: str, layers: int, dtype: torch.dtype) -> tuple[Any, Any, Tokenizer]:
    """The first layers of a backbone, their configuration, and the tokenizer."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    with loading(name, "the backbone"):
        config = AutoConfig.from_pretrained(name)
        if 0 < layers < config.num_hidden_layers:
            config.num_hidden_layers = layers
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        # On a CPU, drawing this dropout's masks takes a tenth of the training time.
        if hasattr(config, "attention_probs_dropout_prob"):
            config.attention_probs_dropout_prob = 0.0
        model = AutoModel.from_pretrained(
            name, config=config, dtype=dtype, attn_implementation="eager"
        )
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return _body(model), config, tokenizer


def blank_backbone(folder: str) -> Any:
    """A backbone of the stored shape, whose weights are yet to be loaded."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    with loading(folder, "the backbone"), no_init_weights():
        return _body(AutoModel.from_config(AutoConfig.from_pretrained(folder)))


def layer_stack(backbone: Any) -> nn.ModuleList:
    """The backbone's layers, from the first."""
    depth = backbone.config.num_hidden_layers
    lists = (each for each in backbone.modules() if isinstance(each, nn.ModuleList))
    return next((each for each in lists if len(each) == depth), nn.ModuleList())


def _shallow(module: Any, depth: int, layers: int) -> Any:
    """A view of the module, with the same weights, whose stack of `depth` layers ends early."""
    if isinstance(module, nn.ModuleList) and len(module) == depth:
        return module[:layers]
    view = copy(module)
    view._modules = module._modules | {
        name: _shallow(each, depth, layers) for name, each in module.named_children()
    }
    return view if view._modules else module


class Encoder(nn.Module):
    def __init__(self, backbone: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.backbone, self.tokenizer = backbone, tokenizer
        self.width: int = backbone.config.hidden_size
        self.batch_tokens = 4096
        # A caller who types "[SEP]" has typed five characters.
        tokenizer.encode_special_tokens = True
        probe = tokenizer.encode(".")
        special = probe.special_tokens_mask
        first, last = special.index(0), len(special) - special[::-1].index(0)
        self.opening, self.closing, self.pad_id = (
            probe.ids[:first],
            probe.ids[last:],
            probe.ids[first],
        )
        masks = (tokenizer.token_to_id(each) for each in ("[MASK]", "<mask>"))
        self.mask_id = next((each for each in masks if each is not None), self.pad_id)

    def tokenize(self, texts: Sequence[str]) -> list[Tokenized]:
        """At least one token for each text."""
        bare = [text.rstrip(FINAL_MARKS) for text in texts]
        encodings = self.tokenizer.encode_batch(bare, add_special_tokens=False)
        return [
            Tokenized(each.ids or [self.pad_id], list(starts), list(ends), text)
            for text, each in zip(bare, encodings, strict=True)
            for starts, ends in [zip(*each.offsets or [(0, 0)], strict=True)]
        ]

    def _windows(self, sequences: Sequence[list[int]]) -> Iterator[Window]:
        place = 0
        for ids in sequences:
            step = len(ids) if len(ids) <= WINDOW else WINDOW - 2 * OVERLAP
            for start in range(0, len(ids), step):
                low, keep = max(start - OVERLAP, 0), min(step, len(ids) - start)
                framed = self.opening + ids[low : start + keep + OVERLAP] + self.closing
                yield Window(framed, len(self.opening) + start - low, keep, place + start)
            place += len(ids)

    def _by_length(self, windows: Sequence[Window], waste: float) -> Iterator[list[PackedRow]]:
        batch: list[PackedRow] = []
        padding = 0
        for window in windows:
            if batch:
                length = len(batch[0][0].ids)
                padding += length - len(window.ids)
                if padding > waste or length * (len(batch) + 1) > self.batch_tokens:
                    yield batch
                    batch, padding = [], 0
            batch.append([window])
        yield batch

    def _states(self, backbone: Any, rows: Sequence[PackedRow], device: torch.device) -> Tensor:
        shape = len(rows), max(sum(len(each.ids) for each in row) for row in rows)
        ids = np.full(shape, self.pad_id)
        owners, positions, kept = np.zeros((3, *shape), np.int64)
        for number, row in enumerate(rows):
            start = 0
            for owner, (window, skip, keep, _) in enumerate(row, 1):
                place = number, slice(start, start + len(window))
                ids[place], owners[place], positions[place] = window, owner, range(len(window))
                kept[number, start + skip : start + skip + keep] = 1
                start += len(window)
        inputs = {"input_ids": torch.from_numpy(ids)}
        if not owners.all():
            inputs["attention_mask"] = torch.from_numpy(owners > 0)
        if owners.max() > 1:
            apart = torch.from_numpy(owners[:, None, :, None] != owners[:, None, None, :])
            inputs["attention_mask"] = apart.to(self.backbone.dtype) * -1e4
            inputs["position_ids"] = torch.from_numpy(positions)
        output = backbone(**{name: each.to(device) for name, each in inputs.items()})
        places = torch.from_numpy(np.flatnonzero(kept)).to(device)
        return output.last_hidden_state.flatten(0, 1).index_select(0, places)

    def forward(
        self, sequences: Sequence[list[int]], device: torch.device, layers: int = 0
    ) -> Tensor:
        """The states of all tokens, in order. A long sequence is read in overlapping windows."""
        windows = sorted(self._windows(sequences), key=lambda each: -len(each.ids))
        if self.training and self.backbone.config.model_type in PACKABLE:
            batches = [_packed(windows)]
        else:
            # On a CPU no turn is padded, so it reads the same to the last bit in any batch.
            exact = device.type == "cpu" and not self.training
            waste = 0 if exact else self.batch_tokens / 4
            batches = list(self._by_length(windows, waste))
        depth = self.backbone.config.num_hidden_layers
        backbone = _shallow(self.backbone, depth, layers) if 0 < layers < depth else self.backbone
        read = partial(self._states, backbone, device=device)
        spread = device.type == "cpu" and torch.is_inference_mode_enabled()
        states = torch.cat(_side_by_side(read, batches) if spread else list(map(read, batches)))
        in_order = (window for batch in batches for row in batch for window in row)
        places = np.concatenate([np.arange(w.place, w.place + w.keep) for w in in_order])
        return states.index_select(0, torch.from_numpy(places.argsort()).to(device))
