"""Whether a retrained model is worse than the one that it would replace."""

from collections.abc import Iterator, Sequence
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from turnmill.annotator.evaluation import items
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings
from turnmill.corpus.records import Dialogue, Turn, is_labelled

SURE = 1.645
"""The standard errors by which a loss is more than chance, nineteen times in twenty."""


class Comparison(NamedTuple):
    fields: int
    """A field is one layer of one turn or dialogue."""
    earlier: int
    later: int
    """How many of them each model has right."""
    is_worse: bool


def _right(gold: Dialogue, predicted: Dialogue, layers: Sequence[str]) -> Iterator[bool]:
    pairs: list[tuple[Turn | Dialogue, Turn | Dialogue]] = [(gold, predicted)]
    for truth, guess in [*pairs, *zip(gold.turns, predicted.turns, strict=True)]:
        for name in layers:
            if is_labelled(truth, name):
                yield items(truth, name) == items(guess, name)


def compare(
    held: Sequence[Dialogue], earlier: Path, later: Path, layers: Sequence[str], device: str
) -> Comparison:
    """By their best guesses, and dialogue by dialogue, since one mistake leads to others."""
    bare = [Dialogue(d.id, tuple(Turn(t.speaker, t.text) for t in d.turns)) for d in held]
    settings = AnnotateSettings.model_validate({"device": device, "min_confidence": 0})
    before, after = (
        [list(_right(*pair, layers)) for pair in zip(held, predicted, strict=True)]
        for predicted in [annotate(bare, model, settings) for model in (earlier, later)]
    )
    losses = [sum(old) - sum(new) for old, new in zip(before, after, strict=True)]
    is_worse = sum(losses) > SURE * sqrt(sum(each * each for each in losses))
    return Comparison(sum(map(len, before)), sum(map(sum, before)), sum(map(sum, after)), is_worse)
