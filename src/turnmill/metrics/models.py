"""Metrics that need a model: embedding variance, parse-tree diversity and BLEURT."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from turnmill.batching import batched
from turnmill.errors import TurnmillError, missing_extra
from turnmill.ml import load_pretrained, pick_device

DEVICE = pick_device(mps=True)
BATCH = 32
LONGEST = 256


def _batches(tokenizer: Any, *columns: Sequence[str]) -> Iterator[Any]:
    for texts in zip(*(batched(column, BATCH) for column in columns), strict=True):
        yield tokenizer(
            *texts, padding=True, truncation=True, max_length=LONGEST, return_tensors="pt"
        ).to(DEVICE)


@torch.no_grad()
def embed(texts: Sequence[str], name: str) -> np.ndarray:
    """The mean of each text's token vectors, as Sentence-BERT pools them."""
    network, tokenizer = load_pretrained(AutoModel, name, dtype=torch.float32)
    network.to(DEVICE)
    vectors = []
    for batch in _batches(tokenizer, texts):
        mask = batch["attention_mask"].unsqueeze(-1)
        vectors.append((network(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return torch.cat(vectors).cpu().numpy()


def embedding_variance(vectors: Sequence[np.ndarray]) -> float:
    """The mean eigenvalue of the covariance matrix, which is the mean of its diagonal."""
    return float(np.var(vectors, axis=0, ddof=1).mean()) if len(vectors) > 1 else 0.0


def tree(parsed: Any) -> Hashable:
    """A spaCy parse without its words: the relation of each token, and where its head stands."""
    return tuple((token.dep_, token.head.i) for token in parsed)


def parse(texts: Sequence[str], name: str) -> list[Hashable]:
    try:
        import spacy

        pipeline = spacy.load(name)
    except ImportError:
        raise missing_extra("A parser", "baselines") from None
    except OSError:
        raise TurnmillError(f"No spaCy model '{name}': run `spacy download {name}`.") from None
    if not any("token.dep" in pipeline.get_pipe_meta(each).assigns for each in pipeline.pipe_names):
        raise TurnmillError(f"The spaCy model '{name}' has no dependency parser.")
    return [tree(parsed) for parsed in pipeline.pipe(texts)]


def tree_diversity(trees: Sequence[Hashable]) -> float:
    return len(set(trees)) / (len(trees) or 1)


@torch.no_grad()
def bleurt(hypotheses: Sequence[str], references: Sequence[str], name: str) -> list[float]:
    """The score of each pair by a BLEURT checkpoint: a regression model over two texts."""
    (network, loading), tokenizer = load_pretrained(
        AutoModelForSequenceClassification, name, dtype=torch.float32, output_loading_info=True
    )
    if loading["missing_keys"] or network.config.num_labels != 1:
        raise TurnmillError(f"'{name}' is no BLEURT model: it has no trained regression head.")
    network.to(DEVICE)
    scores = [
        network(**batch).logits[:, 0] for batch in _batches(tokenizer, references, hypotheses)
    ]
    return list(torch.cat(scores).tolist())
