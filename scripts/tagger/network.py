"""The tagger's network, and its export: a table of int8 vectors, and graphs for ONNX Runtime."""

import json
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from scripts.tagger.markup import HARMLESS, TAGS
from scripts.tagger.vectors import WIDTH, Block
from turnmill.privacy.tagger.features import BUCKETS

HIDDEN = 128
DROPOUT = 0.2
# How often training hides each column of features, so that none is relied on alone.
HIDDEN_COLUMNS = torch.tensor([0.06, 0.15, 0.02, 0.2, 0.2, 0.15])


class Table(nn.Module):
    """A row is a projection of its distilled vector plus, for tokens and buckets, a learned one."""

    def __init__(self, blocks: list[Block]) -> None:
        super().__init__()
        self.blocks = blocks
        self.starts = np.cumsum([BUCKETS, *(len(each.entries) for each in blocks)]).tolist()
        self.projections = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in blocks)
        self.learned = nn.Embedding(self.starts[-2], WIDTH, padding_idx=0, sparse=True)
        nn.init.zeros_(self.learned.weight)
        nn.init.normal_(self.learned.weight[1 : self.starts[1]], std=0.1)

    def vectors(self, rows: Tensor) -> Tensor:
        """Of sorted rows."""
        cuts = torch.searchsorted(rows, torch.tensor(self.starts)).tolist()
        parts = [torch.zeros(cuts[0], WIDTH)]
        for at, (block, project) in enumerate(zip(self.blocks, self.projections, strict=True)):
            parts.append(project(block.vectors[rows[cuts[at] : cuts[at + 1]] - self.starts[at]]))
        learned = functional.pad(self.learned(rows[: cuts[-2]]), (0, 0, 0, len(rows) - cuts[-2]))
        return torch.cat(parts) + learned

    def forward(self, rows: Tensor) -> Tensor:
        if self.training:
            rows = rows * (torch.rand(rows.shape) > HIDDEN_COLUMNS)
        distinct, places = rows.unique(return_inverse=True)
        summed = functional.embedding_bag(places.flatten(0, 1), self.vectors(distinct), mode="sum")
        return summed.view(*rows.shape[:2], WIDTH)


class Encoder(nn.Module):
    """Each token with its two neighbours, then two bidirectional LSTM layers over the dialogue."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.window = nn.Linear(3 * WIDTH, WIDTH)
        self.lower = nn.LSTM(WIDTH, HIDDEN, bidirectional=True)
        self.upper = nn.LSTM(2 * HIDDEN, HIDDEN, bidirectional=True)
        self.head = nn.Linear(2 * HIDDEN + WIDTH, len(TAGS) + 1)
        self.drop = nn.Dropout(DROPOUT)

    def _recur(self, layer: nn.LSTM, states: Tensor, lengths: Tensor | None) -> Tensor:
        if lengths is None:
            return layer(states)[0]
        return pad_packed_sequence(layer(pack_padded_sequence(states, lengths))[0])[0]

    def forward(self, vectors: Tensor, lengths: Tensor | None = None) -> Tensor:
        """From (time, batch, width) to a logit for each tag, and one for the start of a value."""
        tokens = self.drop(self.norm(vectors))
        if lengths is not None:
            tokens = tokens * (torch.arange(vectors.shape[0])[:, None] < lengths)[..., None]
        edge = torch.zeros_like(tokens[:1])
        around = torch.cat(
            [torch.cat([edge, tokens[:-1]]), tokens, torch.cat([tokens[1:], edge])], 2
        )
        local = tokens + torch.relu(self.window(around))
        lower = self._recur(self.lower, local, lengths)
        upper = self._recur(self.upper, self.drop(lower), lengths)
        return self.head(self.drop(torch.cat([lower + upper, local], 2)))


class _Probabilities(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        logits = self.encoder(vectors, lengths)
        personal = logits[..., :-1].softmax(2)[..., len(HARMLESS) :]
        return torch.cat([personal, logits[..., -1:].sigmoid()], 2)


@torch.no_grad()
def export(table: Table, encoder: Encoder, folder: Path) -> None:
    vectors = table.eval().vectors(torch.arange(table.starts[-1]))
    scale = vectors.abs().flatten().kthvalue(int(0.99999 * vectors.numel())).values.item() / 127
    np.save(folder / "vectors.npy", (vectors / scale).round().clamp(-127, 127).char().numpy())
    vocabulary = [entry for block in table.blocks for entry in block.entries]
    card = {"tags": TAGS[len(HARMLESS) :], "scale": scale, "vocabulary": vocabulary}
    text = json.dumps(card, ensure_ascii=False, separators=(",", ":"))
    (folder / "tagger.json").write_text(text, "utf-8")
    torch.onnx.export(
        _Probabilities(encoder).eval(),
        (torch.zeros(5, 1, WIDTH), torch.tensor([5])),
        folder / "float.onnx",
        input_names=["vectors", "lengths"],
        output_names=["probabilities"],
        dynamic_axes={
            "vectors": {0: "time", 1: "batch"},
            "lengths": {0: "batch"},
            "probabilities": {0: "time", 1: "batch"},
        },
        dynamo=False,
    )
    # With 7 bits, sums cannot overflow on a processor without VNNI, so all give the same result.
    quantize_dynamic(
        folder / "float.onnx",
        folder / "int8.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
