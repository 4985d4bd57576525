"""A stored classifier of dialogues, with a head for each layer, and labelling with it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from safetensors import SafetensorError
from safetensors.numpy import load_file

from turnmill.annotator.dialogue.embedding import embed
from turnmill.annotator.dialogue.passages import PASSAGES
from turnmill.annotator.dialogue.ridge import Ridge, predict_chances
from turnmill.annotator.model.calibration import IDENTITY, calibrated
from turnmill.annotator.settings import AnnotateSettings
from turnmill.corpus.records import Dialogue, Label, is_labelled, notes
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned

CLASSIFIER_FORMAT = 1
CLASSIFIER = "classifier.json"
HEADS = "classifier.safetensors"
ENCODER = "encoder"
"""The folder for a copy of an encoder that has no name on the Hub."""
FAR_FETCHED = 0.2


class Head(msgspec.Struct, frozen=True):
    names: list[str]
    many: bool
    passages: list[str]
    calibration: tuple[float, float] = IDENTITY
    """Of the best guess's chance. One scale for all names leaves low chances too low."""


class ClassifierCard(msgspec.Struct, frozen=True):
    encoder: str
    layers: dict[str, Head]
    second_encoder: str = ""
    format: int = CLASSIFIER_FORMAT


def has_classifier(model: Path) -> bool:
    return (model / CLASSIFIER).is_file()


def _load(model: Path) -> tuple[ClassifierCard, dict[str, Ridge]]:
    content, what = (model / CLASSIFIER).read_bytes(), f"The model in {model}"
    try:
        card = decode_versioned(content, ClassifierCard, CLASSIFIER_FORMAT, what)
        arrays = load_file(model / HEADS)
        return card, {
            name: Ridge(*(arrays[f"{name}.{part}"] for part in Ridge._fields))
            for name in card.layers
        }
    except (msgspec.DecodeError, SafetensorError, OSError, KeyError):
        raise TurnmillError(f"{what} is damaged: train it again.") from None


def decide(name: str, head: Head, chances: np.ndarray, least: float) -> list[Label]:
    """The labels that are likely enough, or else a blank that notes the best guess."""
    order = np.argsort(-chances, kind="stable")
    if head.calibration != IDENTITY:
        chances = chances.copy()
        chances[order[0]] = calibrated(chances[order[0]], head.calibration)
    sure = [n for n in order[: None if head.many else 1] if chances[n] >= least]
    if head.many:
        sure = [n for n in sure if n == order[0] or chances[n] >= 1 - chances[n]]
    if sure:
        return [
            Label(name, "model", head.names[n], confidence=round(float(chances[n]), 3))
            for n in sure
        ]
    guess = notes(guess=head.names[order[0]], chance=f"{chances[order[0]]:.3f}")
    return [Label(name, "model", notes=guess)]


def least_confidence(settings: AnnotateSettings) -> float:
    """Where nothing is released, a doubtful label is of more use with its confidence than not."""
    return settings.min_confidence if "min_confidence" in settings.model_fields_set else FAR_FETCHED


def for_release(settings: AnnotateSettings) -> AnnotateSettings:
    """The settings with `min_confidence` as if it were given, so that it holds for every label."""
    return settings.model_copy(update={"min_confidence": settings.min_confidence})


def embed_with(texts: Sequence[str], encoders: Sequence[str], device: str) -> np.ndarray:
    return np.hstack([embed(texts, each, device) for each in encoders if each])


def classify(
    dialogues: Sequence[Dialogue], model: Path, settings: AnnotateSettings
) -> list[Dialogue]:
    """The dialogues with each of the classifier's layers that they lack."""
    card, ridges = _load(model)
    encoder = str(model / ENCODER) if card.encoder == ENCODER else card.encoder
    done, vectors = list(dialogues), dict[str, np.ndarray]()
    for name, head in card.layers.items():
        places = [n for n, each in enumerate(done) if each.turns and not is_labelled(each, name)]
        texts = [[PASSAGES[part](done[n]) for part in head.passages] for n in places]
        if new := [text for row in texts for text in row if text not in vectors]:
            read = embed_with(new, (encoder, card.second_encoder), settings.device)
            vectors.update(zip(new, read, strict=True))
        if not places:
            continue
        rows = np.stack([np.concatenate([vectors[text] for text in row]) for row in texts])
        for n, chances in zip(places, predict_chances(ridges[name], rows, head.many), strict=True):
            added = decide(name, head, chances, least_confidence(settings))
            done[n] = replace(done[n], labels=(*done[n].labels, *added))
    return done
