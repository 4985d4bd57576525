"""Texts, and stretches of them, as unit vectors from a sentence encoder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from turnmill.batching import batched
from turnmill.language.lexicon import word_lists
from turnmill.language.text import Span, language_of
from turnmill.ml import load_pretrained, pick_device

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 128
BATCH = 32
ONE_LANGUAGE = 0.95
"""The share of the texts that a language needs, to get an encoder that knows no other."""


def default_encoder(texts: Sequence[str], small: bool = False) -> str:
    languages = list(map(language_of, texts))
    commonest = max(sorted(set(languages)), key=languages.count)
    if languages.count(commonest) < ONE_LANGUAGE * len(texts):
        return MULTILINGUAL
    size = "small_encoder" if small else "encoder"
    return word_lists("requests", commonest).get(size, [MULTILINGUAL])[0]


def load_encoder(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel

    return load_pretrained(AutoModel, name, "the sentence encoder")


def encoder_name(encoder: str) -> str:
    """For a report, which holds no path."""
    return Path(encoder).name if Path(encoder).is_dir() else encoder


def keep_encoder(encoder: str, model: Path, copy: str) -> str:
    """What a model calls its encoder: the name on the Hub, or else `copy`, a folder within it."""
    model.mkdir(parents=True, exist_ok=True)
    if not Path(encoder).is_dir():
        return encoder
    for part in load_encoder(encoder):
        part.save_pretrained(model / copy)
    return copy


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


@lru_cache(maxsize=2)
def _running(encoder: str, device: str, layers: int) -> tuple[Any, Any]:
    from turnmill.annotator.model.encoder import layer_stack
    from turnmill.int8 import to_int8

    network, tokenizer = load_encoder(encoder)
    if layers:
        del layer_stack(network)[layers:]
    network.float().to(pick_device(device))
    if network.device.type == "cpu":
        to_int8(network)
    return network, tokenizer


def _states(
    texts: Iterable[str], encoder: str, device: str, layers: int = 0
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each distinct text, with its tokens' states and offsets.

    Texts of one length are read together. With no padding, no label depends on its batch.
    """
    import torch

    network, tokenizer = _running(encoder, device, layers)
    by_length = defaultdict[int, list[Any]](list)
    for text in dict.fromkeys(texts):
        read = tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_offsets_mapping=True)
        by_length[len(read.input_ids)].append((text, read.input_ids, read.offset_mapping))
    for batch in (each for alike in by_length.values() for each in batched(alike, BATCH)):
        ids = torch.tensor([each for _, each, _ in batch], device=network.device)
        with torch.inference_mode():
            states = network(input_ids=ids).last_hidden_state.cpu().numpy()
        for (text, _, offsets), own in zip(batch, states, strict=True):
            yield text, own, np.array(offsets)


def embed(texts: Sequence[str], encoder: str, device: str = "auto", layers: int = 0) -> np.ndarray:
    """The mean of each text's token states, after the first `layers`, or all for 0."""
    vectors = {text: states.sum(0) for text, states, _ in _states(texts, encoder, device, layers)}
    return unit(np.stack([vectors[text] for text in texts]))


def embed_spans(
    spans: Mapping[str, Sequence[Span]], encoder: str, device: str = "auto"
) -> Iterator[tuple[str, np.ndarray]]:
    """Each text, with a vector for each of its spans: zero for one beyond the encoder's reach."""
    for text, states, offsets in _states(spans, encoder, device):
        starts, ends = np.array(spans[text]).reshape(-1, 2).T
        covers = (offsets[:, 0] < ends[:, None]) & (offsets[:, 1] > starts[:, None])
        yield text, unit(covers.astype(states.dtype) @ states)
