"""Sharing out labelled data among a model's parts, each of which is trained on its own.

The network learns what needs context or spans. The classifiers learn mere names, from few examples.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from turnmill.annotator.dialogue.classifier import CLASSIFIER, HEADS
from turnmill.annotator.dialogue.learning import train_classifier
from turnmill.annotator.dialogue.slot_tagger import (
    SLOT,
    SLOT_HEAD,
    SLOTS,
    slot_lessons,
    train_slots,
)
from turnmill.annotator.layers import LEARNT
from turnmill.annotator.model.card import CARD
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.examples import for_scoring, labelled, with_layers
from turnmill.annotator.training.report import Report
from turnmill.annotator.training.train import train
from turnmill.annotator.turns.classifier import TURN_HEADS, TURNS
from turnmill.annotator.turns.learning import Lesson, train_turns, turn_lessons
from turnmill.corpus.records import SYNTHETIC, Dialogue, layer
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack

MODEL_FILES = (CARD, TURNS, TURN_HEADS, CLASSIFIER, HEADS, SLOTS, SLOT_HEAD)
"""Those that would make an earlier model's part seem to be a later one's."""


class Part(NamedTuple):
    name: str
    real: list[Dialogue]
    """The real dialogues that it learns from, with the labels that it learns."""
    held: list[Dialogue]
    """Those that it is calibrated on, if not on the same."""
    synthetic: list[Dialogue]
    learn: Callable[[TrainSettings, Path], Report]


def _by_kind(dialogues: Sequence[Dialogue]) -> tuple[list[Dialogue], list[Dialogue]]:
    real = [each for each in dialogues if each.kind not in SYNTHETIC]
    return real, [each for each in dialogues if each.kind in SYNTHETIC]


def _learn_turns(
    lessons: list[Lesson], real: int, pack: Pack, settings: TrainSettings, folder: Path
) -> Report:
    return replace(train_turns(lessons, pack, settings, folder), dialogues={"real": real})


def turn_parts(
    examples: Sequence[Dialogue], held: Sequence[Dialogue], pack: Pack, catch_up: bool = False
) -> list[Part]:
    """`catch_up` lets the parts learn from the held dialogues too, once they are scored."""
    parts = []
    offered = [*examples, *held] if catch_up else examples
    lessons, spans = turn_lessons(offered, pack), pack.turn_layers("span")
    light = {each.layer for each in lessons}
    rest = {*LEARNT, *spans} - light
    marked = with_layers(pack_examples(pack), spans)
    deep = [*with_layers(examples, rest), *labelled(marked)]
    with_slots, _ = _by_kind(list(with_layers(examples, [SLOT])))
    values = slot_lessons(with_slots, pack)
    untaught = rest - {SLOT} if values else rest
    if any(layer(turn, name) for each in deep for turn in each.turns for name in untaught):
        judged = list(for_scoring(with_layers(held, rest)))
        real, synthetic = _by_kind(deep)
        learn = partial(train, deep, judged, pack, catch_up=catch_up)
        parts.append(Part("network", real, judged, synthetic, learn))
    if lessons:
        real, _ = _by_kind(list(with_layers(offered, light)))
        parts.append(Part("turns", real, [], [], partial(_learn_turns, lessons, len(real), pack)))
    if values:
        parts.append(Part("slots", with_slots, [], [], partial(train_slots, values)))
    return parts


def _learn_dialogues(
    taught: dict[str, list[Dialogue]], pack: Pack, settings: TrainSettings, folder: Path
) -> Report:
    learnt = train_classifier(taught, pack, settings, folder)
    real, synthetic = _by_kind(max(taught.values(), key=len))
    return Report(
        sentence_encoder=learnt["encoder"],
        dialogues={"real": len(real), "synthetic": len(synthetic)},
        dialogue_layers=list(taught),
        scores=learnt["scores"],
    )


def dialogue_parts(taught: dict[str, list[Dialogue]], pack: Pack) -> list[Part]:
    """`taught` has the examples of each layer of dialogue labels."""
    real, synthetic = _by_kind([each for examples in taught.values() for each in examples])
    learn = partial(_learn_dialogues, taught, pack)
    return [Part("dialogues", real, [], synthetic, learn)] if taught else []
