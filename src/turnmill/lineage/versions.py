"""One version of a workspace's files: those on disk, or those of a git revision."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem

from turnmill.corpus.arrow import from_table
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Manifest
from turnmill.errors import TurnmillError
from turnmill.quality.gate.drift import PROFILE_FILE, decode_snapshot
from turnmill.quality.index import INDEX_FILE

RELEASE = "data/release"
ADVICE = "Where it was built, run `dvc push --all-tags`; then here, `dvc fetch --all-tags`."


@dataclass(frozen=True)
class Version:
    name: str
    root: PurePath
    files: Any = field(default_factory=LocalFileSystem)
    """An fsspec file system."""

    def _path(self, path: str) -> str:
        return (self.root / path).as_posix()

    @contextmanager
    def _fetching(self) -> Iterator[None]:
        """Each kind of remote has errors of its own."""
        try:
            yield
        except FileNotFoundError:
            raise
        except Exception as error:
            raise TurnmillError(f"Cannot read the data of {self.name}: {error}. {ADVICE}") from None

    def _open(self, path: str) -> IO[bytes]:
        with self._fetching():
            file: IO[bytes] = self.files.open(self._path(path), "rb")
        return file

    def open(self, path: str) -> IO[bytes]:
        try:
            return self._open(path)
        except FileNotFoundError:
            raise TurnmillError(f"{self.name} lacks {path}. {ADVICE}") from None

    def read(self, path: str) -> bytes | None:
        try:
            with self._open(path) as file:
                return file.read()
        except FileNotFoundError:
            return None

    def under(self, folder: str) -> list[str]:
        """The files in a folder and below it; none if it is absent."""
        try:
            with self._fetching():
                found = self.files.find(self._path(folder))
        except FileNotFoundError:
            return []
        return sorted(PurePath(each).relative_to(self.root).as_posix() for each in found)

    def manifest(self, stage: str) -> Manifest | None:
        data = self.read(f"data/{stage}/manifest.json")
        return msgspec.json.decode(data, type=Manifest) if data else None

    def has_release(self) -> bool:
        return bool(self.files.exists(self._path(f"{RELEASE}/{INDEX_FILE}")))

    def corpus(self) -> str:
        """The release's version, such as c-1f0a2b3c4d5e."""
        with self.open(f"{RELEASE}/{PROFILE_FILE}") as file:
            return decode_snapshot(file.read()).version

    def index(self) -> pa.Table:
        with self.open(f"{RELEASE}/{INDEX_FILE}") as file:
            return pa.ipc.open_file(file.read()).read_all()

    def dialogues(self, split: str, ids: Collection[str] | None = None) -> Iterator[Dialogue]:
        """The released dialogues of a split: all, or those with these ids."""
        for path in self.under(f"{RELEASE}/{split}"):
            with self.open(path) as file, pq.ParquetFile(file) as parquet:
                for group in range(parquet.num_row_groups):
                    here = parquet.read_row_group(group, ["id"])["id"].to_pylist()
                    if wanted := [n for n, id in enumerate(here) if ids is None or id in ids]:
                        yield from from_table(parquet.read_row_group(group).take(wanted))
