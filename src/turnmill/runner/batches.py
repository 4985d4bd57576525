"""A step of `apply` on a stream of dialogues, on several cores if the stream is long."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, tee

from msgspec import msgpack

from turnmill.batching import batched
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.runner.pools import in_order

BATCH_DIALOGUES = 500
# Workers start once the step has taken so many seconds. By then it has loaded all that it needs,
# and on Linux they inherit that.
ALONE = 1.0

Work = Callable[[list[Dialogue]], Iterable[Outcome]]


def _changes(work: Work, packed: bytes) -> bytes:
    """Runs on a worker. Pickling would take about as long as the quicker steps do."""
    batch = msgpack.decode(packed, type=list[Dialogue])
    pairs = zip(work(batch), batch, strict=True)
    return msgpack.encode([None if new == Outcome(old) else new for new, old in pairs])


def shared_out(
    work: Work, workers: int, batches: Iterator[list[Dialogue]], fewest: int = 2
) -> Iterator[Outcome]:
    """In other processes, unless there are so few batches that starting them would not pay."""
    ahead = list(islice(batches, fewest if workers > 1 else 0))
    if len(ahead) < fewest:
        yield from chain.from_iterable(map(work, chain(ahead, batches)))
        return
    sent, held = tee(chain(ahead, batches))
    for result in in_order(partial(_changes, work), map(msgpack.encode, sent), workers):
        changed = msgpack.decode(result, type=list[Outcome | None])
        yield from (new or Outcome(old) for new, old in zip(changed, next(held), strict=True))


def in_batches(work: Work, workers: int, dialogues: Iterable[Dialogue]) -> Iterator[Outcome]:
    """`work` gives an outcome for each dialogue of a batch, whatever else is in the batch."""
    batches, spent = batched(dialogues, BATCH_DIALOGUES), 0.0
    for batch in batches:
        start = time.monotonic()
        outcomes = list(work(batch))
        spent += time.monotonic() - start
        yield from outcomes
        if workers > 1 and spent >= ALONE:
            break
    yield from shared_out(work, workers, batches)
