"""DVC's objects: those in its cache and on its remotes, and the files that name them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dvc.fs import localfs
from dvc.repo import Repo

from turnmill.errors import PassingError, TurnmillError

DIR = ".dir"
Listing = dict[str, str]
"""The MD5 of each file of a folder."""

_HASH = re.compile(rb"\b[0-9a-f]{32}(?:\.dir)?")


def hashes_in(content: bytes) -> set[str]:
    """Those that a lock file, a listing or an entry of the run cache names."""
    return {each.decode() for each in _HASH.findall(content)}


def decode_listing(content: bytes) -> Listing:
    return {each["relpath"]: each["md5"] for each in json.loads(content)}


def encode_listing(files: Listing) -> bytes:
    entries = [{"md5": files[name], "relpath": name} for name in sorted(files)]
    return json.dumps(entries, sort_keys=True).encode()


class Shelf:
    """The cache, or one remote."""

    def __init__(self, name: str, odb: Any, runs: str, is_own: bool = False) -> None:
        self.name, self._odb, self._files, self._runs = name, odb, odb.fs, runs
        self.is_own = is_own
        """Whether no other project can have objects there."""
        self.held: set[str] = set(odb.all())

    def read(self, hash: str) -> bytes:
        return bytes(self._files.cat_file(self._odb.oid_to_path(hash)))

    def add(self, hash: str, file: Path) -> None:
        if hash not in self.held:
            self._odb.add(str(file), localfs, hash)
            self.held.add(hash)

    def delete(self, hashes: set[str]) -> int:
        """Listings go first, since DVC takes one as proof that its files are there."""
        for run in self._runs_naming(hashes):
            self._files.remove(run)
        doomed = sorted(hashes & self.held, key=lambda each: not each.endswith(DIR))
        for hash in doomed:
            self._files.remove(self._odb.oid_to_path(hash))
            self.held.remove(hash)
        return len(doomed)

    def _runs_naming(self, hashes: set[str]) -> Iterator[str]:
        for run in list(self._files.find(self._runs)) if self._files.exists(self._runs) else ():
            if hashes & hashes_in(self._files.cat_file(run)):
                yield run


def cache_of(repo: Repo) -> Shelf:
    cache = repo.cache.local
    is_own = Path(cache.path).resolve().is_relative_to(Path(repo.root_dir).resolve())
    return Shelf("DVC's cache", cache, repo.stage_cache.cache_dir, is_own)


def remote_of(repo: Repo, name: str) -> Shelf:
    advice = f"To erase without it, add `--leave {name}`."
    try:
        remote = repo.cloud.get_remote(name)
        if remote.fs.version_aware:
            raise TurnmillError(f"The DVC remote {name} keeps versions of its own. {advice}")
        return Shelf(f"the DVC remote {name}", remote.odb, remote.fs.join(remote.path, "runs"))
    except TurnmillError:
        raise
    # Each kind of remote has errors of its own.
    except Exception as error:
        raise PassingError(f"The DVC remote {name} cannot be listed: {error}. {advice}") from None
