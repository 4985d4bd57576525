"""Tracking and annotating a stream of dialogues, in several processes where there is a GPU."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from msgspec import msgpack

from turnmill.annotator.predict import label_batch
from turnmill.annotator.settings import AnnotateSettings
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.runner.gpu import gpu_workers
from turnmill.runner.pools import in_order

FEWEST_SHARED = 8
"""With fewer batches, starting more processes takes longer than they save."""

Batch = list[Dialogue]


def _packed(work: Callable[[Batch], Batch], batch: bytes) -> bytes:
    """Pickling the labels would take about as long as finding them."""
    return msgpack.encode(work(msgpack.decode(batch, type=Batch)))


def annotate_all(
    batches: Iterable[Batch],
    model: Path,
    settings: AnnotateSettings,
    pack: Pack | None,
    files: tuple[str, ...],
) -> Iterator[Dialogue]:
    work = partial(label_batch, model=model, settings=settings, pack=pack, files=files)
    workers, remaining = gpu_workers(model, settings), iter(batches)
    first = list(islice(remaining, FEWEST_SHARED if workers > 1 else 0))
    if len(first) < FEWEST_SHARED:
        yield from chain.from_iterable(map(work, chain(first, remaining)))
        return
    packed = map(msgpack.encode, chain(first, remaining))
    for result in in_order(partial(_packed, work), packed, workers):
        yield from msgpack.decode(result, type=Batch)
