"""Distils pretrained encoders into one fixed vector for each entry of the tagger's vocabulary."""

import re
from importlib.resources import files
from typing import NamedTuple

import torch
from transformers import AutoModel, AutoTokenizer

from turnmill.language.text import is_han
from turnmill.language.zh.script import to_simplified
from turnmill.privacy.tagger.features import UNKNOWN, digit_class

ENGLISH, CHINESE = "google-bert/bert-base-uncased", "google-bert/bert-base-chinese"
WORDS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHINESE_WORDS = 45_000
WIDTH = 192


class Block(NamedTuple):
    """Entries whose vectors lie in one space."""

    entries: list[str]
    vectors: torch.Tensor


def dictionary() -> list[tuple[str, int, str]]:
    """jieba's words with their counts and parts of speech, commonest first."""
    rows = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    return sorted(((word, int(count), part) for word, count, part in rows), key=lambda r: -r[1])


def _reduced(vectors: torch.Tensor) -> torch.Tensor:
    """Principal components, half whitened so that a few directions do not drown the rest."""
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.25
    return reduced / reduced.std()


def _embeddings(model: str, pattern: str) -> Block:
    vocabulary = AutoTokenizer.from_pretrained(model).get_vocab()
    entries = sorted(e for e in vocabulary if re.fullmatch(pattern, e) and e not in to_simplified())
    table = AutoModel.from_pretrained(model).get_input_embeddings().weight
    return Block(entries, _reduced(table[[vocabulary[each] for each in entries]]))


def _words() -> Block:
    """Each word is encoded as a sentence of its own."""
    common = [word for word, _, _ in dictionary() if len(word) > 1 and is_han(word)]
    entries = sorted(dict.fromkeys(common[:CHINESE_WORDS]), key=len)
    tokenizer, model = AutoTokenizer.from_pretrained(WORDS), AutoModel.from_pretrained(WORDS)
    means = []
    for first in range(0, len(entries), 256):
        batch = tokenizer(entries[first : first + 256], padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        means.append((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return Block(entries, _reduced(torch.cat(means)))


@torch.no_grad()
def distil() -> list[Block]:
    """Blocks of tokens first, which also get a learned vector each, and Chinese words last."""
    samples = [f"{first}{'0' * n}{last}" for first in range(10) for n in range(19) for last in "01"]
    numbers = [*map(str, range(2040)), *(f"0{n}" for n in range(10)), *samples]
    classes = [UNKNOWN, *sorted(set(map(digit_class, numbers)))]
    return [
        Block(classes, torch.zeros(len(classes), WIDTH)),
        _embeddings(ENGLISH, "[a-z]+"),
        _embeddings(ENGLISH, "##[a-z]+"),
        _embeddings(CHINESE, "[^0-9a-zA-Z]"),
        _words(),
    ]
