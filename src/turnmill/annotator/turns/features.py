"""A text as one vector: what it means, by a sentence encoder, beside the words that it uses."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from turnmill.annotator.dialogue.embedding import embed, unit
from turnmill.annotator.wording import FINAL_MARKS, ngrams

BUCKETS = 2048


class Parts(NamedTuple):
    """A row for each text."""

    meanings: np.ndarray
    words: np.ndarray


class Weighting(NamedTuple):
    """What is fitted to a layer's examples before their classes are."""

    center: np.ndarray
    rarity: np.ndarray
    """Each word's inverse document frequency; 0 for one that no example has."""


def read_texts(texts: Sequence[str], encoder: str, layers: int, device: str) -> Parts:
    """With the encoder's first `layers`, or all for 0."""
    bare = [text.rstrip(FINAL_MARKS) for text in texts]
    words = np.zeros((len(texts), BUCKETS), np.float32)
    for row, text in zip(words, texts, strict=True):
        row[[crc32(each.encode()) % BUCKETS for each in ngrams(text)]] = 1
    return Parts(embed(bare, encoder, device, layers), words)


def fit_weighting(parts: Parts) -> Weighting:
    uses = parts.words.sum(0)
    rarity = np.where(uses > 0, 1 + np.log((1 + len(parts.words)) / (1 + uses)), 0)
    return Weighting(parts.meanings.mean(0), rarity.astype(np.float32))


def vectors(parts: Parts, weighting: Weighting, wording: float) -> np.ndarray:
    """Unit vectors, in whose products the words have the share `wording`."""
    meanings, words = parts.meanings - weighting.center, parts.words * weighting.rarity
    return np.hstack([unit(meanings) * (1 - wording) ** 0.5, unit(words) * wording**0.5])
