"""Texts as unit vectors, from a sentence encoder."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from turnmill.batching import batched
from turnmill.language.lexicon import word_lists
from turnmill.language.text import language_of
from turnmill.ml import load_pretrained, pick_device

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 128
BATCH = 32
ONE_LANGUAGE = 0.95
"""The share of the texts that a language needs, to get an encoder that knows no other."""


def default_encoder(texts: Sequence[str]) -> str:
    languages = list(map(language_of, texts))
    commonest = max(sorted(set(languages)), key=languages.count)
    if languages.count(commonest) < ONE_LANGUAGE * len(texts):
        return MULTILINGUAL
    return word_lists("requests", commonest).get("encoder", [MULTILINGUAL])[0]


@lru_cache(maxsize=1)
def load_encoder(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel

    return load_pretrained(AutoModel, name, "the sentence encoder")


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def embed(texts: Sequence[str], encoder: str, device: str = "auto") -> np.ndarray:
    """The mean of each text's token states. In fp32, so that no label depends on its batch."""
    import torch

    network, tokenizer = load_encoder(encoder)
    network.to(pick_device(device), torch.float32)
    vectors: dict[str, np.ndarray] = {}
    for batch in batched(sorted(dict.fromkeys(texts), key=len), BATCH):
        tokens = tokenizer(
            batch, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        ).to(network.device)
        with torch.inference_mode():
            sums = (network(**tokens).last_hidden_state * tokens.attention_mask[..., None]).sum(1)
        vectors.update(zip(batch, sums.cpu().numpy(), strict=True))
    return unit(np.stack([vectors[text] for text in texts]))
