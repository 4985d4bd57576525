"""The data that a version's lock files name: read from DVC, and stored there again once changed."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from dvc.utils.serialize import dumps_yaml, parse_yaml_for_update

from turnmill.erasure.blobs import Blob, Changes, Files, kept_in, md5
from turnmill.erasure.contents import file_holds
from turnmill.erasure.disk import Spared
from turnmill.erasure.rewriting import Rewriter
from turnmill.erasure.traces import Traces
from turnmill.flows.objects import DIR, Listing, Shelf, decode_listing, encode_listing

OWN_FOLDERS = {
    *("manifest.json", "index.feather", "index.html", "topics.json"),
    *("register.parquet", "splits.parquet", "labels.json", "plans.json"),
}
"""A listing with one of these files may be of a folder that Turnmill wrote."""


class Swap(NamedTuple):
    """A new object, for every place that has one of the `old`."""

    old: frozenset[str]
    new: str


def is_lock(path: str) -> bool:
    return posixpath.basename(path) == "dvc.lock" or path.endswith(".dvc")


def _outs(lock: Any) -> Iterator[dict[str, Any]]:
    stages = (lock.get("stages") or {"": lock}).values() if isinstance(lock, dict) else ()
    return (out for stage in stages for out in stage.get("outs") or () if "md5" in out)


class Data:
    """The objects of DVC's cache, which is the first shelf, and of its remotes."""

    def __init__(self, shelves: list[Shelf], downloads: Path, spared: Spared) -> None:
        self.shelves, self._downloads, self._spared = shelves, downloads, spared
        self.named: set[str] = set()
        """The objects that the versions so far need."""
        self.missing: set[str] = set()
        self.swaps: set[Swap] = set()
        self.doomed: set[str] = set()
        self._listings: dict[str, Listing] = {}
        self._locks: dict[str, list[tuple[str, str]]] = {}

    def _read(self, hash: str) -> bytes:
        shelf = next(each for each in self.shelves if hash in each.held)
        if shelf is self.shelves[0]:
            return shelf.read(hash)
        if not (file := self._downloads / hash.removesuffix(DIR)).exists():
            return kept_in(self._downloads, shelf.read(hash)).read()
        return file.read_bytes()

    def _blob(self, hash: str) -> Blob | None:
        return (
            Blob(hash, partial(self._read, hash))
            if any(hash in x.held for x in self.shelves)
            else None
        )

    def _listing(self, hash: str) -> Listing:
        if hash not in self._listings:
            self._listings[hash] = {}
            # Another project's may be of a kind that has no MD5.
            with suppress(KeyError, ValueError):
                if blob := self._blob(hash):
                    self._listings[hash] = decode_listing(blob.read())
        return self._listings[hash]

    def _outputs(self, lock: str, blob: Blob) -> Iterator[tuple[str, str]]:
        if blob.key not in self._locks:
            try:
                outs = _outs(yaml.load(blob.read(), yaml.CSafeLoader))
            except yaml.YAMLError:
                outs = iter(())
            self._locks[blob.key] = [(str(each["path"]), str(each["md5"])) for each in outs]
        return ((posixpath.join(posixpath.dirname(lock), x), y) for x, y in self._locks[blob.key])

    def _contents(self, out: str, hash: str) -> Listing:
        if not hash.endswith(DIR):
            return {out: hash}
        return {f"{out}/{name}": each for name, each in self._listing(hash).items()}

    def with_data(self, files: Files) -> Files:
        """The version as `dvc pull` would leave it, less the sources."""
        whole = dict(files)
        for lock in filter(is_lock, files):
            for out, hash in self._outputs(lock, files[lock]):
                contents = self._contents(out, hash)
                self.named.update([hash], contents.values())
                if hash.endswith(DIR) and not self._blob(hash):
                    self.missing.add(hash)
                for path, each in contents.items():
                    if blob := self._blob(each):
                        whole[path] = blob if hash.endswith(DIR) else files.get(path, blob)
                    elif hash.endswith(DIR):
                        self.missing.add(each)
        return {path: blob for path, blob in whole.items() if path not in self._spared}

    def changes(self, files: Files, rewriter: Rewriter) -> Changes:
        """What changes of these files, lock files included. `swaps` gets the new data.

        A stage's dependencies keep their old hashes, so the next build runs it again.
        """
        whole = self.with_data(files)
        changes = rewriter.changes(whole)
        for lock in [each for each in files if is_lock(each) and each in whole and changes]:
            outs = {
                hash: new
                for out, hash in self._outputs(lock, files[lock])
                if (new := self._output(out, hash, whole, changes, rewriter))
            }
            if outs and (blob := changes.get(lock, files[lock])):
                changes[lock] = rewriter.keep(_relocked(blob.read(), outs))
        return {path: blob for path, blob in changes.items() if path in files}

    def _output(
        self, out: str, hash: str, whole: Files, changes: Changes, rewriter: Rewriter
    ) -> tuple[str, int, int] | None:
        """Its new hash, and by how many bytes and files it has grown."""
        before = self._contents(out, hash)
        own = {x: y for x, y in changes.items() if x in before or x.startswith(f"{out}/")}
        own = {path: blob for path, blob in own.items() if path in before or path not in whole}
        if not own or (
            not hash.endswith(DIR) and not (own[out] and md5(whole[out].read()) == hash)
        ):
            return None
        after = before | {path: blob.key for path, blob in own.items() if blob}
        after = {path: each for path, each in after.items() if own.get(path, True)}
        growth = sum(len(blob.read()) for blob in own.values() if blob)
        for path, blob in own.items():
            self.swaps |= (
                {Swap(frozenset([hash, before.get(path, hash)]), blob.key)} if blob else set()
            )
            growth -= len(whole[path].read()) if path in before else 0
            # A manifest that only has other counts may be another workspace's too.
            if path in before and rewriter.scrub(path, whole[path]) != whole[path]:
                self.doomed.update([hash, before[path]])
        if not hash.endswith(DIR):
            return after[out], growth, 0
        listing = encode_listing({x.removeprefix(f"{out}/"): y for x, y in after.items()})
        self.swaps.add(Swap(frozenset([hash]), new := rewriter.keep(listing).key + DIR))
        return new, growth, len(after) - len(before)

    def store(self, folder: Path) -> None:
        """Listings come last, since DVC takes one as proof that its files are there."""
        for shelf in self.shelves:
            wanted = {each.new for each in self.swaps if each.old & shelf.held}
            for hash in sorted(wanted, key=lambda each: each.endswith(DIR)):
                shelf.add(hash, folder / hash.removesuffix(DIR))

    def _stray_listings(self, shelf: Shelf) -> dict[str, Listing]:
        """Of a shelf that others may use, only those that look like Turnmill's folders."""
        listings = {x: self._listing(x) for x in shelf.held - self.named if x.endswith(DIR)}
        return {x: y for x, y in listings.items() if shelf.is_own or OWN_FOLDERS & y.keys()}

    def strays(self, shelf: Shelf) -> Iterator[tuple[str, Blob]]:
        """The files there that no version names, such as those of a build with no commit."""
        unnamed = shelf.held - self.named
        paths = {each: each for each in unnamed if shelf.is_own and not each.endswith(DIR)}
        for listing in self._stray_listings(shelf).values():
            paths |= {hash: f"{hash}/{name}" for name, hash in listing.items() if hash in unnamed}
        return ((paths[hash], Blob(hash, partial(self._read, hash))) for hash in sorted(paths))

    def strays_naming(self, keyed: Traces) -> list[tuple[str, Blob]]:
        """Those of the shared shelves that are this workspace's, as they have one of its ids."""
        strays = (x for shelf in self.shelves if not shelf.is_own for x in self.strays(shelf))
        return [each for each in strays if file_holds(each[1].read(), keyed.names)]

    def judge_strays(self, traces: Traces, keyed: Traces) -> set[str]:
        """Doom those that are this workspace's and hold traces. Return the others that do.

        Outside the workspace, only an id that was made with its key shows whose a file is.
        """
        others = set[str]()
        for shelf in self.shelves:
            for blob in (each for _, each in self.strays(shelf) if each.key not in self.doomed):
                if file_holds(content := blob.read(), traces.found_in):
                    is_own = shelf.is_own or file_holds(content, keyed.names)
                    (self.doomed if is_own else others).add(blob.key)
        for shelf in self.shelves:
            listings = self._stray_listings(shelf).items()
            self.doomed |= {x for x, files in listings if self.doomed.intersection(files.values())}
        return others - self.doomed


def _relocked(lock: bytes, outs: dict[str, tuple[str, int, int]]) -> bytes:
    document = parse_yaml_for_update(lock.decode(), "dvc.lock")
    for out in (each for each in _outs(document) if each["md5"] in outs):
        out["md5"], *growth = outs[out["md5"]]
        out.update(
            {x: out[x] + by for x, by in zip(("size", "nfiles"), growth, strict=True) if x in out}
        )
    return str(dumps_yaml(document)).encode()
