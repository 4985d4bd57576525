"""Tracking and annotating a stream of dialogues, in several processes if it is long."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from turnmill.annotator.predict import label_batch
from turnmill.annotator.settings import AnnotateSettings
from turnmill.batching import batched
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.runner.batches import in_batches, shared_out
from turnmill.runner.gpu import gpu_workers

GPU_BATCH = 1000
FEWEST_SHARED = 8
"""With fewer batches, starting more processes on a GPU takes longer than they save."""


def _labelled(
    model: Path,
    settings: AnnotateSettings,
    pack: Pack | None,
    files: tuple[str, ...],
    batch: list[Dialogue],
) -> Iterator[Outcome]:
    return map(Outcome, label_batch(batch, model, settings, pack, files))


def annotate_all(
    model: Path,
    settings: AnnotateSettings,
    pack: Pack | None,
    files: tuple[str, ...],
    workers: int,
    dialogues: Iterable[Dialogue],
) -> Iterator[Outcome]:
    """`workers` share the CPU. A GPU gets as many as it has room for."""
    work = partial(_labelled, model, settings, pack, files)
    if sharing := gpu_workers(model, settings):
        # This process must do no batch first: once it has started CUDA, it cannot fork.
        return shared_out(work, sharing, batched(dialogues, GPU_BATCH), FEWEST_SHARED)
    return in_batches(work, workers, dialogues)
