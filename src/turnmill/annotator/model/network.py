"""The network: the shared encoder, the dialogue's context, and an adapter and a head per task."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate
from typing import cast
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from turnmill.annotator.decisions import CLASSES, DecisionPoint, TurnSpan
from turnmill.annotator.model.crf import Crf
from turnmill.annotator.model.encoder import Encoder, Tokenized
from turnmill.annotator.model.label_schema import Category, Form, LabelSchema, Task
from turnmill.annotator.model.linear import Linear
from turnmill.corpus.records import Turn
from turnmill.int8 import CACHED_ROWS, to_int8

SPEAKERS = ("system", "user")
WIDTH = 256
BOTTLENECK = 64
FEATURES = 2048
DROPOUT = 0.1
WORD_DROPOUT = 0.05
VECTOR_WEIGHT = 0.8
"""The weight, in use, of what a decision's vectors say beside its features."""
MASKED = -1e4
FEATURE_SCALE = 12
"""The weight of a feature has few chances to learn, so it moves this much further in each."""


@dataclass(frozen=True)
class EncodedBatch:
    """A batch of dialogues as vectors. Turns, and tokens, are numbered through the whole batch."""

    tokens: Tensor
    turns: Tensor
    pieces: list[Tokenized]
    first_turns: list[int]
    first_tokens: np.ndarray
    lengths: np.ndarray

    def token_range(self, turn: int, start: int, end: int) -> range:
        """The turn's tokens that overlap the characters, counted from the turn's first."""
        pieces = self.pieces[turn]
        return range(bisect_right(pieces.ends, start), bisect_left(pieces.starts, end))

    def index(self, places: Sequence[int] | np.ndarray) -> Tensor:
        return torch.as_tensor(places, dtype=torch.long, device=self.turns.device)

    def tokens_of(self, turns: Sequence[int]) -> tuple[Tensor, np.ndarray]:
        lengths = self.lengths[turns]
        places = _ranges(self.first_tokens[turns], lengths)
        return self.tokens.index_select(0, self.index(places)), lengths

    def vectors(self, spans: Sequence[tuple[int, TurnSpan]]) -> Tensor:
        """The mean token of each span of a dialogue, or its turn's vector where it has none."""
        bounds = []
        for dialogue, span in spans:
            turn = self.first_turns[dialogue] + max(span.turn, 0)
            inside = self.token_range(turn, span.start, span.end) if span.end else range(0)
            bounds.append((turn, inside.start, len(inside)))
        turns, starts, lengths = np.array(bounds).T
        places = self.index(_ranges(self.first_tokens[turns] + starts, lengths))
        means = functional.embedding_bag(
            places, self.tokens, self.index(lengths.cumsum() - lengths)
        )
        whole = self.turns.index_select(0, self.index(turns))
        return torch.where(self.index(lengths)[:, None] > 0, means, whole)


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())


def _pool(values: Tensor, lengths: np.ndarray, mode: str) -> Tensor:
    offsets = torch.from_numpy(lengths.cumsum() - lengths).to(values.device)
    places = torch.arange(len(values), device=values.device)
    return functional.embedding_bag(places, values, offsets, mode=mode)


def _pieces(rows: Tensor) -> Sequence[Tensor]:
    return rows.split(CACHED_ROWS) if rows.is_cpu and not torch.is_grad_enabled() else [rows]


class Mixer(nn.Module):
    """Adds to a vector what a small network makes of it and its surroundings."""

    def __init__(self, surroundings: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(
            nn.Linear((1 + surroundings) * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH)
        )
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, own: Tensor, *others: Tensor) -> Tensor:
        return self.norm(own + self.mix(torch.cat([own, *others], 1))).float()


class TokenMixer(Mixer):
    """The same for tokens, whose surroundings are their neighbours and their turn's vectors."""

    def __init__(self) -> None:
        super().__init__(4)
        self.near: nn.Module | None = None

    def _weights(self) -> Sequence[Tensor]:
        """The first layer's for a token and its neighbours, those for its turn, and its bias."""
        first = cast(nn.Linear, self.mix[0])
        return [*first.weight.split(3 * WIDTH, 1), first.bias]

    def quantize(self) -> None:
        """Take the products that every token needs in int8."""
        near = nn.Linear(3 * WIDTH, WIDTH, bias=False)
        near.weight.data = self._weights()[0]
        self.near, self.mix[-1] = to_int8(near), to_int8(self.mix[-1])

    def of_tokens(
        self, tokens: Tensor, lengths: np.ndarray, places: Tensor, turns: Tensor, owners: Tensor
    ) -> Tensor:
        """`places` and `owners` give each result its token and turn. Each is weighed once."""
        near, far, bias = self._weights()
        pick = functional.embedding
        # Row 0 stands for the neighbour that the first and last token of a turn lack.
        rows, ends = np.arange(len(tokens))[:, None] + [1, 0, 2], lengths.cumsum()
        rows[ends - lengths, 1] = rows[ends - 1, 2] = 0
        padded = functional.pad(tokens, (0, 0, 1, 0))
        weigh = self.near or partial(functional.linear, weight=near)
        around = torch.from_numpy(rows).to(tokens.device)
        local = torch.cat([weigh(pick(each, padded).flatten(1)) for each in _pieces(around)])
        wider = functional.linear(turns, far, bias)
        mixed = (
            self.norm(pick(own, tokens) + self.mix[1:](pick(own, local) + pick(turn, wider)))
            for own, turn in zip(_pieces(places), _pieces(owners), strict=True)
        )
        return torch.cat(list(mixed)).float()


class Projection(nn.Module):
    """From the encoder's states for one speaker to vectors of tokens and of turns."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.token = nn.Sequential(nn.Linear(width, WIDTH), nn.LayerNorm(WIDTH))
        self.turn = nn.Sequential(nn.Linear(width + WIDTH, WIDTH), nn.LayerNorm(WIDTH))

    def forward(self, states: Tensor, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
        tokens = self.token(states).float()
        pooled = [_pool(states.float(), lengths, "mean"), _pool(tokens, lengths, "max")]
        return tokens, self.turn(torch.cat(pooled, 1)).float()


class ContextLayers(nn.Module):
    """Relates each turn to those before it, and never to later ones, at a linear cost."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.speakers = nn.ModuleDict({each: Projection(width) for each in SPEAKERS})
        self.history = nn.GRU(WIDTH, WIDTH)
        self.turn_mixer, self.token_mixer = Mixer(2), TokenMixer()
        self.dropout = nn.Dropout(DROPOUT)

    def forward(
        self,
        tokens: Tensor,
        turns: Tensor,
        pieces: list[Tokenized],
        texts: np.ndarray,
        sizes: list[int],
    ) -> EncodedBatch:
        """The first three are of the distinct texts, and `texts` says which each turn has."""
        device, distinct = turns.device, np.array([len(each.ids) for each in pieces])
        turns = self.dropout(turns.index_select(0, torch.from_numpy(texts).to(device)))
        first_turns = [0, *accumulate(sizes)][:-1]
        with torch.autocast(device.type, enabled=False):
            history, _ = self.history(pack_sequence(turns.split(sizes), enforce_sorted=False))
        past = torch.cat(unpack_sequence(history))
        prompts = turns.roll(1, 0).index_fill(0, torch.tensor(first_turns, device=device), 0)
        turns = self.turn_mixer(turns, prompts, self.dropout(past))

        lengths = distinct[texts]
        firsts = lengths.cumsum() - lengths
        places = _ranges((distinct.cumsum() - distinct)[texts], lengths)
        owners = torch.from_numpy(np.arange(len(texts)).repeat(lengths)).to(device)
        tokens = self.token_mixer.of_tokens(
            self.dropout(tokens),
            distinct,
            torch.from_numpy(places).to(device),
            torch.cat([turns, prompts], 1),
            owners,
        )
        return EncodedBatch(tokens, turns, [pieces[i] for i in texts], first_turns, firsts, lengths)


class Adapter(nn.Module):
    """CRSA's residual adapter: h + W_up ReLU(W_down h)."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.Linear(WIDTH, BOTTLENECK, bias=False)
        self.up = nn.Linear(BOTTLENECK, WIDTH, bias=False)

    def forward(self, shared: Tensor) -> Tensor:
        return shared + self.up(self.down(shared).relu())


class Head(nn.Module):
    """Scores the categories of a task, each as the sum of the scores of its parts."""

    parts: Tensor

    def __init__(self, form: Form, categories: Sequence[Category]) -> None:
        super().__init__()
        self.form = form
        rows = [each.parts() for each in categories]
        if form == "spans":
            rows = [["outside"], *([*row, side, side + row[0]] for row in rows for side in "BI")]
            self.crf = Crf(len(categories))
        if form == "many":
            self.words = [word for each in categories for word in each.words()]
            self.naming = nn.Parameter(torch.tensor([0.3, 0.15]))
        names = list(dict.fromkeys(part for row in rows for part in row))
        parts = torch.tensor([[float(name in row) for name in names] for row in map(set, rows)])
        self.register_buffer("parts", parts / parts.sum(1, keepdim=True).sqrt(), persistent=False)
        self.adapter, self.score = Adapter(), nn.Linear(WIDTH, len(names), bias=False)
        nn.init.normal_(self.score.weight, std=0.01)
        # Most tokens are outside any span, and most categories are absent from a turn.
        prior = torch.full((len(rows),), 0.0 if form == "one" else -4.0)
        self.prior = nn.Parameter(
            prior.index_fill(0, torch.tensor(0), 2) if form == "spans" else prior
        )

    def forward(self, encoded: EncodedBatch, turns: Sequence[int]) -> Tensor:
        """Scores for each of the turns or, for spans, for each of their tokens."""
        weight = self.parts @ self.score.weight
        if self.form == "one":
            own = encoded.turns.index_select(0, encoded.index(turns))
            return functional.linear(self.adapter(own), weight, self.prior)
        tokens, lengths = encoded.tokens_of(turns)
        scores = functional.linear(self.adapter(tokens), weight, self.prior)
        if self.form == "spans":
            return scores
        return _pool(scores, lengths, "max") + self._named(encoded, turns)

    def _named(self, encoded: EncodedBatch, turns: Sequence[int]) -> Tensor:
        """A lift for the categories that a turn names, which a rare one can hardly learn alone."""
        texts = (encoded.pieces[turn].text.casefold() for turn in turns)
        said = np.array([[len(word) > 1 and word in text for word in self.words] for text in texts])
        return torch.from_numpy(said).to(self.naming).view(len(turns), -1, 2) @ (
            FEATURE_SCALE * self.naming
        )


@lru_cache(maxsize=1 << 14)
def _hashed(feature: str) -> int:
    return crc32(feature.encode()) % FEATURES


class DecisionHead(nn.Module):
    """Scores the answers to one kind of decision."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.adapter = Adapter()
        self.read = nn.Linear(4 * WIDTH, BOTTLENECK)
        self.features = nn.EmbeddingBag(FEATURES, 2 * BOTTLENECK + classes, mode="sum")
        nn.init.zeros_(self.features.weight)
        self.score = nn.Sequential(nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(BOTTLENECK, classes))

    def forward(self, encoded: EncodedBatch, asked: Sequence[tuple[int, DecisionPoint]]) -> Tensor:
        """A row of scores for each decision of a dialogue, padded with `MASKED`."""
        spans: dict[tuple[int, TurnSpan], int] = {}
        places, features, offsets = list[int](), list[int](), list[int]()
        for dialogue, decision in asked:
            for row in decision.rows:
                trio = (row.subject, row.other, TurnSpan(decision.turn))
                places += [spans.setdefault((dialogue, each), len(spans)) for each in trio]
                offsets.append(len(features))
                features += map(_hashed, row.features)
        vectors = self.adapter(encoded.vectors(list(spans))).index_select(0, encoded.index(places))
        subject, other, now = vectors.view(-1, 3, WIDTH).unbind(1)
        hidden = self.read(torch.cat([subject, other, now, subject * other], 1))
        learnt = FEATURE_SCALE * self.features(encoded.index(features), encoded.index(offsets))
        gate, shift, direct = learnt.tensor_split([BOTTLENECK, 2 * BOTTLENECK], 1)
        # With few cases the vectors would learn each by heart, and leave the features nothing to
        # learn. So half of the training cases go by their features alone.
        counts = encoded.index([len(decision.rows) for _, decision in asked])
        heard = torch.rand(len(asked), 1, device=counts.device).round() if self.training else None
        read = self.score(hidden * 2 * gate.sigmoid() + shift)
        scores = direct + read * (
            VECTOR_WEIGHT if heard is None else heard.repeat_interleave(counts, 0)
        )
        if asked[0][1].task in CLASSES:
            return scores
        present = torch.arange(int(counts.max()), device=counts.device) < counts[:, None]
        return scores.new_full(present.shape, MASKED).masked_scatter(present, scores)


class Network(nn.Module):
    def __init__(self, encoder: Encoder, schema: LabelSchema, system_layers: int) -> None:
        super().__init__()
        self.encoder, self.schema, self.system_layers = encoder, schema, system_layers
        self.context = ContextLayers(encoder.width)
        self.heads = nn.ModuleList(Head(task.form, each) for task, each in schema.tasks)
        # The names of these attributes are those of the stored weights.
        self.judges = nn.ModuleDict({n: DecisionHead(CLASSES.get(n, 1)) for n in schema.decisions})
        self.linear_models: dict[str, Linear] = {}
        self.bf16 = False

    def tasks(self) -> Iterator[tuple[Task, list[Category], Head]]:
        for (task, categories), head in zip(self.schema.tasks, self.heads, strict=True):
            yield task, categories, cast(Head, head)

    def read(self, dialogues: Sequence[Sequence[Turn]]) -> EncodedBatch:
        """Read dialogues of one turn or more. A text that recurs among them is encoded once."""
        device = next(self.context.parameters()).device
        turns = [turn for dialogue in dialogues for turn in dialogue]
        numbers: dict[tuple[str, str], int] = {}
        pieces: list[Tokenized] = []
        vectors = []
        for speaker, layers in zip(SPEAKERS, (self.system_layers, 0), strict=True):
            if said := list(dict.fromkeys(turn.text for turn in turns if turn.speaker == speaker)):
                numbers |= {
                    (speaker, text): number for number, text in enumerate(said, len(pieces))
                }
                pieces += (own := self.encoder.tokenize(said))
                ids = [self._word_dropout(each.ids) if self.training else each.ids for each in own]
                states = self.encoder(ids, device, layers)
                with torch.autocast(device.type, torch.bfloat16, enabled=self.bf16):
                    vectors.append(
                        self.context.speakers[speaker](states, np.array(list(map(len, ids))))
                    )
        texts = np.array([numbers[turn.speaker, turn.text] for turn in turns])
        tokens, wholes = map(torch.cat, zip(*vectors, strict=True))
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bf16):
            return self.context(tokens, wholes, pieces, texts, list(map(len, dialogues)))

    def _word_dropout(self, ids: list[int]) -> list[int]:
        """Hide a few tokens, so that a value is known by its surroundings and not by heart."""
        hidden = (torch.rand(len(ids)) < WORD_DROPOUT).tolist()
        return [self.encoder.mask_id if hide else id for id, hide in zip(ids, hidden, strict=True)]
