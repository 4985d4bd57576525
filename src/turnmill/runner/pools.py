"""Where shards are worked on: this process, a pool of local ones, or a Dask cluster."""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from turnmill.errors import PassingError
from turnmill.runner.cores import cores
from turnmill.runner.orphans import exit_with

A = TypeVar("A")
B = TypeVar("B")


class InlineExecutor(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def _start_worker(parent: int, threads: int) -> None:
    exit_with(parent)
    os.environ["OMP_NUM_THREADS"] = str(threads)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads)


@contextmanager
def process_pool(workers: int, threads: int = 0) -> Iterator[Executor]:
    # A forked worker starts at once, with the libraries that its parent has loaded.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    start = (os.getpid(), threads or max(1, cores() // workers))
    pool = ProcessPoolExecutor(workers, context, _start_worker, start)
    try:
        yield pool
    except BrokenProcessPool:
        raise PassingError(
            "A worker process died, perhaps out of memory. Build again to resume, "
            "with a lower run.workers if it recurs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(work: Callable[[A], B], items: Iterable[A], workers: int) -> Iterator[B]:
    """`work` on each item, in a pool of processes that draws items only as it comes free."""
    # The caller may have used OpenMP, whose threads hang in a fork.
    with process_pool(workers, threads=1) as pool:
        flight: deque[Future[B]] = deque()
        for item in items:
            flight.append(pool.submit(work, item))
            if len(flight) >= 2 * workers:
                yield flight.popleft().result()
        while flight:
            yield flight.popleft().result()
