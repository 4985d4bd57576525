"""From the scores of one head to labels."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import softmax

from turnmill.annotator.decisions import Prediction
from turnmill.annotator.model.label_schema import Category, LabelSchema, Task
from turnmill.annotator.model.linear import Features, Linear
from turnmill.annotator.model.linear_ensemble import weigh_turns
from turnmill.annotator.model.network import EncodedBatch, Head
from turnmill.annotator.wording import word_edges
from turnmill.corpus.records import Label, Turn

EVEN = 0.5
"""The chance from which one of several possible categories is given."""


class Batch(NamedTuple):
    encoded: EncodedBatch
    turns: Sequence[Turn]
    schema: LabelSchema
    linear_models: Mapping[str, Linear]
    cues: Sequence[Features] = ()
    """Those of each user turn."""


def predictions(scores: np.ndarray) -> Iterator[Prediction]:
    chances = 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
    return map(Prediction, scores.argmax(1).tolist(), chances.tolist())


def _inner_tokens(encoded: EncodedBatch, turns: Sequence[int]) -> np.ndarray:
    """Which tokens of the turns go on with a word."""
    texts = (encoded.pieces[turn] for turn in turns)
    opening = (map(word_edges(each.text).__contains__, each.starts) for each in texts)
    return ~np.fromiter(chain.from_iterable(opening), bool)


def _span_labels(
    head: Head, task: Task, categories: Sequence[Category], batch: Batch, asked: list[int]
) -> Iterator[tuple[int, Label]]:
    scores, lengths = head(batch.encoded, asked), batch.encoded.lengths[asked]
    firsts = lengths.cumsum() - lengths
    clear = np.minimum.reduceat(scores.softmax(1).amax(1).cpu().numpy(), firsts).tolist()
    yield from (
        (turn, Category().label(task.layer, c)) for turn, c in zip(asked, clear, strict=True)
    )
    rows = np.arange(len(asked)).repeat(lengths)
    inner = _inner_tokens(batch.encoded, asked) if task.name in batch.schema.worded else None
    for first, last, number, confidence in head.crf.spans(scores, lengths, inner):
        turn, offset = asked[rows[first]], firsts[rows[first]]
        pieces, text = batch.encoded.pieces[turn], batch.turns[turn].text
        end = pieces.ends[last - offset]
        # Byte-level tokens include the space before a word.
        if value := text[pieces.starts[first - offset] : end].lstrip():
            label = categories[number].label(task.layer, confidence)
            yield turn, replace(label, value=value, start=end - len(value), end=end)


def _blanks(scores: np.ndarray, task: Task, categories: Sequence[Category]) -> Iterator[Label]:
    """Each turn's chance of having no category."""
    chances = softmax(scores, 1)[:, categories.index(Category())]
    return (Category().label(task.layer, each) for each in chances.tolist())


def _bare_names(scores: np.ndarray, task: Task, categories: Sequence[Category]) -> Iterator[Label]:
    """Each turn's likeliest name, whatever its value: an anomaly's type, without the reason."""
    names = sorted({each.name for each in categories})
    named = np.array([[each.name == name for name in names] for each in categories])
    sums = softmax(scores, 1) @ named
    for number, chance in predictions(np.log(sums + 1e-30)):
        yield Category(names[number]).label(task.layer, chance)


def head_labels(
    head: Head, task: Task, categories: Sequence[Category], batch: Batch
) -> Iterator[tuple[int, Label]]:
    asked = [index for index, turn in enumerate(batch.turns) if task.speaker in ("", turn.speaker)]
    if not asked:
        return
    if task.form == "spans":
        yield from _span_labels(head, task, categories, batch, asked)
    elif task.form == "one":
        scores = head(batch.encoded, asked).cpu().numpy()
        if task.name in batch.linear_models:
            scores = weigh_turns(scores, batch.linear_models[task.name], batch.cues, categories)
        for turn, (number, chance) in zip(asked, predictions(scores), strict=True):
            yield turn, categories[number].label(task.layer, chance)
        if any(each.value for each in categories):
            yield from zip(asked, _bare_names(scores, task, categories), strict=True)
        if Category() in categories:
            yield from zip(asked, _blanks(scores, task, categories), strict=True)
    else:
        odds = head(batch.encoded, asked).sigmoid().cpu().numpy()
        for turn, chance in zip(asked, np.maximum(odds, 1 - odds).min(1).tolist(), strict=True):
            yield turn, Category().label(task.layer, chance)
        least = (
            np.minimum(odds.max(1, keepdims=True), EVEN)
            if task.name in batch.schema.never_blank
            else EVEN
        )
        for row, number in zip(*np.nonzero(odds >= least), strict=True):
            yield asked[row], categories[number].label(task.layer, float(odds[row, number]))
