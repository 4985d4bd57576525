"""Working on a Dask cluster, and handing files to workers that cannot see the workspace."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from turnmill import __version__
from turnmill.errors import PassingError, TurnmillError, missing_extra
from turnmill.runner.cache import Cache

CONNECT_SECONDS = 30
# How long a cluster may be without workers, as while Dask restarts one.
RETURN_SECONDS = 60
POLL_SECONDS = 2
LOST = "The Dask scheduler was lost. Build again to resume."


@dataclass(frozen=True)
class SharedFolder:
    """A folder, such as a model, that any worker can open. The digest stands for its content."""

    location: str
    digest: str

    def local(self) -> Path:
        if "://" not in self.location:
            return Path(self.location)
        import fsspec

        files, path = fsspec.url_to_fs(self.location)
        cache = Cache(Path(tempfile.gettempdir()) / "turnmill-shared")
        entry = cache.get(self.digest) or cache.put(
            self.digest, lambda folder: files.get(f"{path}/", f"{folder}/", recursive=True)
        )
        return entry.folder


def upload(location: str, digest: str, store: str) -> str:
    """Copy a file or folder into the store, unless it is there already, and return its URL."""
    import fsspec

    url = f"{store.rstrip('/')}/{digest}"
    files, path = (
        fsspec.url_to_fs(url, auto_mkdir=True) if url.startswith("file:") else fsspec.url_to_fs(url)
    )
    # The mark is written last, so an interrupted copy is made again.
    if not files.exists(f"{path}.done"):
        slash = "/" if Path(location).is_dir() else ""
        files.put(location + slash, path + slash, recursive=bool(slash))
        files.pipe_file(f"{path}.done", b"")
    return url


def _installed_version() -> str:
    import turnmill

    return turnmill.__version__


@contextmanager
def dask_pool(address: str, gpu: bool) -> Iterator[tuple[Executor, int]]:
    """An executor on the cluster, and how many tasks the cluster works on at once."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise missing_extra("run.dask_scheduler", "dask") from None

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except OSError:
        raise PassingError(f"No Dask scheduler with a worker answers at {address}.") from None
    try:
        with client:
            if set(client.run(_installed_version).values()) != {__version__}:
                raise TurnmillError(f"Every Dask worker needs Turnmill {__version__}.")
            workers = client.scheduler_info(n_workers=-1)["workers"].values()
            gpu = gpu and any("GPU" in each["resources"] for each in workers)
            yield _Cluster(client, gpu), sum(each["nthreads"] for each in workers)
    except KilledWorker:
        raise PassingError(
            "One shard killed several Dask workers: give them more memory."
        ) from None
    except CommClosedError:
        raise PassingError(LOST) from None


class _Cluster(Executor):
    """Dask's own executor waits for ever once no worker is left."""

    def __init__(self, client: Any, gpu: bool) -> None:
        self.client, self.resources = client, {"GPU": 1} if gpu else {}

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self._require_scheduler()
        needs = self.resources or None
        return _Task(self, self.client.submit(fn, *args, **kwargs, pure=False, resources=needs))

    def wait_for(self, task: Any) -> Any:
        deadline = time.monotonic() + RETURN_SECONDS
        while True:
            try:
                return task.result(timeout=POLL_SECONDS)
            except CancelledError:
                raise PassingError(LOST) from None
            except TimeoutError:
                if task.status == "error":
                    raise
            if self._has_worker():
                deadline = time.monotonic() + RETURN_SECONDS
            elif time.monotonic() > deadline:
                raise PassingError("No Dask worker is left. Start one, and build again to resume.")

    def _has_worker(self) -> bool:
        self._require_scheduler()
        ask = self.client.scheduler.identity
        try:
            workers = self.client.sync(ask, n_workers=-1, callback_timeout=CONNECT_SECONDS)
        except OSError:
            raise PassingError(LOST) from None
        declared = (each["resources"].keys() for each in workers["workers"].values())
        return any(self.resources.keys() <= each for each in declared)

    def _require_scheduler(self) -> None:
        if self.client.status != "running":
            raise PassingError(LOST)


class _Task(Future[Any]):
    def __init__(self, cluster: _Cluster, task: Any) -> None:
        super().__init__()
        self.cluster, self.task = cluster, task

    def result(self, timeout: float | None = None) -> Any:
        return self.cluster.wait_for(self.task)
