"""A stored classifier of turns, with a head for each layer and speaker, and labelling with it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from safetensors import SafetensorError
from safetensors.numpy import load_file

from turnmill.annotator.abstention import likely
from turnmill.annotator.dialogue.ridge import Ridge, predict_chances
from turnmill.annotator.model.label_schema import Category
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.turns.features import Weighting, read_texts, vectors
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, is_blank, is_labelled
from turnmill.errors import TurnmillError
from turnmill.language.text import sentences
from turnmill.storage import decode_versioned

TURNS_FORMAT = 1
TURNS = "turns.json"
TURN_HEADS = "turns.safetensors"
TURN_ENCODER = "turn-encoder"
"""The folder for a copy of an encoder that has no name on the Hub."""
BATCH = 2000
UNKNOWN_LEAD = 0.15
"""How far above the mean score a name must be, to be likelier than one that has no example."""


class TurnHead(msgspec.Struct, frozen=True):
    layer: str
    speaker: Speaker
    categories: list[Category]
    many: bool
    """Whether each category is judged apart. Otherwise they compete."""
    open: bool
    """Whether a text may well be of no category, though no example shows one."""
    by_sentence: bool
    encoder_layers: int
    wording: float

    @property
    def name(self) -> str:
        return f"{self.layer}.{self.speaker}"

    def texts(self, turn: Turn) -> list[str]:
        return (self.by_sentence and sentences(turn.text)) or [turn.text]


class TurnsCard(msgspec.Struct, frozen=True):
    encoder: str
    heads: list[TurnHead]
    format: int = TURNS_FORMAT


def has_turn_classifier(model: Path) -> bool:
    return (model / TURNS).is_file()


def _load(model: Path) -> tuple[str, list[tuple[TurnHead, Weighting, Ridge]]]:
    content, what = (model / TURNS).read_bytes(), f"The model in {model}"
    try:
        card = decode_versioned(content, TurnsCard, TURNS_FORMAT, what)
        arrays = load_file(model / TURN_HEADS)
        heads = [
            (
                head,
                Weighting(*(arrays[f"{head.name}.{part}"] for part in Weighting._fields)),
                Ridge(*(arrays[f"{head.name}.{part}"] for part in Ridge._fields)),
            )
            for head in card.heads
        ]
    except (msgspec.DecodeError, SafetensorError, OSError, KeyError):
        raise TurnmillError(f"{what} is damaged: train it again.") from None
    return str(model / TURN_ENCODER) if card.encoder == TURN_ENCODER else card.encoder, heads


def guesses(head: TurnHead, ridge: Ridge, chances: np.ndarray) -> Iterator[list[Label]]:
    """For each row of chances, the likeliest labels, however unlikely."""
    if head.open:
        mean = np.log(chances + 1e-30).mean(1, keepdims=True)
        chances = chances / (1 + np.exp(mean + ridge.scale[0] * UNKNOWN_LEAD))
    for row in chances:
        chosen = np.flatnonzero(row >= 0.5).tolist() if head.many else []
        best = [(head.categories[n], row[n]) for n in chosen or [row.argmax()]]
        if head.many and not chosen and (empty := np.prod(1 - row)) > row.max():
            best = [(Category(), empty)]
        yield [each.label(head.layer, round(float(chance), 3)) for each, chance in best]


def _of_turn(found: Iterable[Label]) -> list[Label]:
    """Of what a turn's sentences gave, each name once, and a blank only if there is no name."""
    surest = {each.name: each for each in sorted(found, key=lambda each: each.confidence or 0)}
    return [each for _, each in sorted(surest.items()) if len(surest) == 1 or not is_blank(each)]


def classify_turns(
    dialogues: Sequence[Dialogue], model: Path, settings: AnnotateSettings
) -> list[Dialogue]:
    """The dialogues with each of the classifier's layers on each turn that lacks it."""
    encoder, heads = _load(model)
    turns = [turn for each in dialogues for turn in each.turns]
    added: list[list[Label]] = [[] for _ in turns]
    for head, weighting, ridge in heads:
        asked = {
            number: head.texts(turn)
            for number, turn in enumerate(turns)
            if turn.speaker == head.speaker and not is_labelled(turn, head.layer)
        }
        found: dict[str, list[Label]] = {}
        for texts in batched(dict.fromkeys(t for own in asked.values() for t in own), BATCH):
            parts = read_texts(texts, encoder, head.encoder_layers, settings.device)
            chances = predict_chances(ridge, vectors(parts, weighting, head.wording), head.many)
            found.update(zip(texts, guesses(head, ridge, chances), strict=True))
        for number, own in asked.items():
            labels = _of_turn(each for text in own for each in found[text])
            added[number] += likely(labels, settings.min_confidence)
    done = (Turn(t.speaker, t.text, (*t.labels, *a)) for t, a in zip(turns, added, strict=True))
    return [replace(each, turns=tuple(next(done) for _ in each.turns)) for each in dialogues]
