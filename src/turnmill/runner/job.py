"""What a stage's function is given: its settings, its inputs, and the means to do cached work."""

import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
import xxhash
from pydantic import BaseModel

from turnmill.console import progress
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.shards import Counts, Shard, ShardEntry, pack_outcomes
from turnmill.runner.cache import Cache, Entry, digest_files, write_files
from turnmill.runner.cluster import SharedFolder, dask_pool, upload
from turnmill.runner.cores import cores
from turnmill.runner.pools import InlineExecutor, process_pool
from turnmill.workspace import Workspace

Files = dict[str, bytes]
Step = Callable[..., Iterable[Outcome]]


def _identify(value: Any) -> Any:
    """What stands for a value in a cache key."""
    if isinstance(value, Shard | SharedFolder):
        return value.digest
    if isinstance(value, BaseModel):
        return value.model_dump_json()
    if isinstance(value, bytes):
        return xxhash.xxh3_128_hexdigest(value)
    if isinstance(value, list | tuple):
        return [_identify(each) for each in value]
    if callable(value):
        return f"{value.__module__}.{value.__qualname__}"
    return value


def digest_of(value: Any) -> str:
    return xxhash.xxh3_128_hexdigest(
        msgspec.msgpack.encode(_identify(value), order="deterministic")
    )


def _run_step(step: Step, shard: Shard, *arguments: Any) -> Files:
    dialogues = shard.dialogues()
    return pack_outcomes(list(step(dialogues, *arguments)), len(dialogues))


def shard_of(entry: Entry, name: str, file: str = "dialogues") -> Shard:
    """One Parquet file of a cache entry, as the input of further work."""
    return Shard(name, str(entry.folder / file), entry.digests[file])


class Job:
    """One run of one stage. It writes to a draft, which the runner moves into place when whole."""

    def __init__(
        self, stage: str, workspace: Workspace, code: str, draft: Path, after: Sequence[str] = ()
    ) -> None:
        self.stage, self.workspace, self.code, self.draft = stage, workspace, code, draft
        self.after = tuple(after)
        """The stages whose output it reads."""
        self.params, self.pack = workspace.params, workspace.pack
        self.cache = Cache(workspace.private / "cache")
        self.counts = Counts()
        self.written: list[ShardEntry] = []
        self.metrics: dict[str, Any] = {}
        """Figures for the manifest and `dvc metrics`. Equal work must give equal figures."""
        self.skipped = ""
        """Why the stage, or its model step, did not run."""
        self.folder = self.output(f"data/{stage}")

    def inputs(self) -> list[Shard]:
        """The dialogues that the stages before this one kept, in the order of the stage table."""
        return [shard for stage in self.after for shard in self.workspace.shards(stage)]

    def output(self, path: str) -> Path:
        """The draft of one of the stage's output folders."""
        (self.draft / path).mkdir(parents=True, exist_ok=True)
        return self.draft / path

    def map(self, step: Step, shards: Sequence[Shard], *arguments: Any, **where: Any) -> None:
        """Call `step(dialogues, *arguments)` on each shard, and store the outcomes."""
        calls = [(step, shard, *arguments) for shard in shards]
        for shard, entry in zip(shards, self.compute(_run_step, calls, **where), strict=True):
            self.adopt(shard.name, entry)

    def compute(
        self,
        work: Callable[..., Files],
        calls: Iterable[tuple[Any, ...]],
        *,
        most: int | None = None,
        gpu: bool = False,
    ) -> Iterator[Entry]:
        """Yield the cached files of `work(*call)` for each call, in order, working in parallel.

        `work` is a module-level function whose result depends on its arguments alone: shards,
        shared folders, settings, packs, bytes, records and plain values. Calls are drawn only as
        workers come free. `most` limits the local processes, where 1 is this one, and `gpu`
        prefers the Dask workers that have one.
        """
        total = len(calls) if isinstance(calls, Sized) else None
        remaining = iter(calls)
        first = list(islice(remaining, 2))
        flight: deque[tuple[str, Entry | Future[Files]]] = deque()
        executor, width = None, 1

        with ExitStack() as stack:
            advance = stack.enter_context(progress(self.stage, total))

            def land() -> Entry:
                key, result = flight.popleft()
                if not isinstance(result, Entry):
                    result = self.cache.put_files(key, result.result())
                advance(1)
                return result

            for call in chain(first, remaining):
                key = digest_of([self.code, work, call])
                if entry := self.cache.get(key):
                    flight.append((key, entry))
                else:
                    if executor is None:
                        executor, width = self._open(stack, 1 if len(first) == 1 else most, gpu)
                    flight.append((key, executor.submit(work, *map(self._hand_over, call))))
                while len(flight) >= width:
                    yield land()
            while flight:
                yield land()

    def memo(self, parts: Any, fill: Callable[[Path], object]) -> Entry:
        """A folder that `fill` writes in this process, unless it already has for these `parts`."""
        key = digest_of([self.code, self.stage, parts])
        return self.cache.get(key) or self.cache.put(key, fill)

    def share(self, folder: Path) -> SharedFolder:
        return SharedFolder(str(folder), digest_of(digest_files(folder)))

    def adopt(self, name: str, entry: Entry) -> None:
        """Make a result of `pack_outcomes` or `pack_tables` a shard of this stage."""
        counts = msgspec.json.decode(entry.read("counts"), type=Counts)
        self.counts.add(counts)
        if counts.kept:
            self._keep(replace(shard_of(entry, name), rows=counts.kept))
        for part in {"ledger", "pending"} & entry.digests.keys():
            shutil.copyfile(entry.folder / part, self._place(part, name))

    def write(self, name: str, outcomes: Sequence[Outcome]) -> None:
        """Store outcomes that this process made, as one shard."""
        self.adopt(name, self.store(pack_outcomes(outcomes)))

    def store(self, files: Files) -> Entry:
        return self.memo(list(files.items()), partial(write_files, files))

    def carry(self, shards: Iterable[Shard]) -> None:
        """Keep shards as they are."""
        for shard in shards:
            self.counts.add(Counts(shard.rows, shard.rows))
            self._keep(shard)

    def _keep(self, shard: Shard) -> None:
        shutil.copyfile(shard.location, self._place("dialogues", shard.name))
        self.written.append(ShardEntry(shard.name, shard.digest, shard.rows))

    def _place(self, part: str, name: str) -> Path:
        path = self.output(f"data/{self.stage}/{part}") / f"{name}.parquet"
        if path.exists():
            raise ValueError(f"two shards are named {name}")
        return path

    def _open(self, stack: ExitStack, most: int | None, gpu: bool) -> tuple[Executor, int]:
        """An executor, and how many calls to have under way so that it never waits."""
        run = self.params.run
        if run.dask_scheduler:
            executor, threads = stack.enter_context(dask_pool(run.dask_scheduler, gpu))
            return executor, 3 * threads
        workers = min(run.workers or cores(), most or sys.maxsize)
        if workers == 1:
            return InlineExecutor(), 1
        return stack.enter_context(process_pool(workers)), 3 * workers

    def _hand_over(self, value: Any) -> Any:
        run = self.params.run
        if run.dask_scheduler and run.dask_store:
            if isinstance(value, Shard | SharedFolder):
                return replace(value, location=upload(value.location, value.digest, run.dask_store))
            if isinstance(value, list):
                return [self._hand_over(each) for each in value]
        return value
