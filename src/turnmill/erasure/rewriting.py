"""One version of a workspace without the erased dialogues, with counts that still add up."""

import json
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import xxhash

from turnmill.corpus.arrow import SCHEMA, from_table, to_parquet
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.shards import ledger_table
from turnmill.erasure.blobs import Blob, Changes, Files, is_model, kept_in
from turnmill.erasure.cards import mended_card, mended_croissant
from turnmill.erasure.contents import read_table
from turnmill.erasure.scrubbing import is_named_after, own_rows, scrubbed
from turnmill.erasure.traces import Traces
from turnmill.identity.erased import ERASED
from turnmill.storage import encode_json

RELEASE, PUBLISH = "data/release/", "publish"
_MANIFEST = re.compile(r"data/([^/]+)/manifest\.json")
_SHARD = re.compile(r"data/([^/]+)/(dialogues|ledger|pending)/([^/]+)\.parquet")


class Rewriter:
    """Its results rest on the files and the traces alone, so a second try gives the same bytes."""

    def __init__(self, traces: Traces, folder: Path, entries: Collection[str]) -> None:
        """`folder` takes the new files, and `entries` are the stages in which dialogues begin."""
        self.traces, self.folder, self.entries = traces, folder, entries
        self._scrubbed: dict[tuple[str, str], Blob | None] = {}
        self._taken: dict[str, tuple[pa.Table, int]] = {}

    def keep(self, content: bytes) -> Blob:
        return kept_in(self.folder, content)

    def scrub(self, path: str, blob: Blob) -> Blob | None:
        if (path, blob.key) not in self._scrubbed:
            new: Blob | None = blob
            if is_named_after(path, self.traces):
                new = None
            elif not is_model(path):
                after = scrubbed(path, before := blob.read(), self.traces)
                new = blob if after == before else self.keep(after or b"")
            self._scrubbed[path, blob.key] = new
        return self._scrubbed[path, blob.key]

    def taken(self, blob: Blob) -> tuple[pa.Table, int]:
        """The rows that a table loses, and how many it keeps."""
        if blob.key not in self._taken:
            table = read_table(blob.read())
            rows = table.filter(own_rows(table, self.traces))
            self._taken[blob.key] = rows, len(table) - len(rows)
        return self._taken[blob.key]

    def changes(self, files: Files) -> Changes:
        changes: Changes = {}
        for path, blob in files.items():
            if (new := self.scrub(path, blob)) is None or new.key != blob.key:
                changes[path] = new
        if any(path.startswith("data/") for path in changes):
            _Recount(self, files, changes).run()
        return changes


class _Recount:
    """Adds to `changes` what follows from them in ledgers, manifests, metrics and the card."""

    def __init__(self, rewriter: Rewriter, files: Files, changes: Changes) -> None:
        self.rewriter, self.files, self.changes = rewriter, files, changes
        self.stages = {found[1] for path in files if (found := _MANIFEST.fullmatch(path))}
        self.lost: dict[str, int] = {}
        """How many kept dialogues each stage that is done has lost."""
        self.released: list[Dialogue] = []

    def run(self) -> None:
        self._release()
        for stage in sorted(self.stages):
            self._stage(stage)

    def _now(self, path: str) -> bytes:
        blob = self.changes.get(path, self.files.get(path))
        return blob.read() if blob else b""

    def _put(self, path: str, content: bytes) -> None:
        self.changes[path] = self.rewriter.keep(content)

    def _dialogues(self, path: str) -> list[Dialogue]:
        return from_table(self.rewriter.taken(self.files[path])[0].select(SCHEMA.names))

    def _release(self) -> None:
        parts = [x for x in self.changes if PurePosixPath(x).match(f"{RELEASE}*/*.parquet")]
        self.released = [each for path in parts for each in self._dialogues(path)]
        if self.released and (card := self._now(f"{RELEASE}README.md")):
            self._put(f"{RELEASE}README.md", mended_card(card, self.released))
        if parts and (metadata := self._now(f"{RELEASE}croissant.json")):
            new = {path.removeprefix(RELEASE): self._now(path) for path in parts}
            self._put(f"{RELEASE}croissant.json", mended_croissant(metadata, self.released, new))

    def _stage(self, stage: str) -> None:
        if stage in self.lost or stage not in self.stages:
            return
        self.lost[stage], path = 0, f"data/{stage}/manifest.json"
        manifest = json.loads(before := self._now(path))
        self._inputs(manifest)
        events = self._shards(stage, manifest)
        counts = manifest["counts"]
        if stage == PUBLISH:
            self.lost[stage] = len(self.released)
            _lower(manifest["metrics"], Counter(str(each.split) for each in self.released))
        elif counts["kept"] and not self.lost[stage] and not manifest["shards"]:
            # It only counts what it read.
            self.lost[stage] = sum(self.lost.get(each, 0) for each in manifest["inputs"])
        _recount(counts, self.lost[stage], events)
        if manifest != json.loads(before):
            self._put(path, encode_json(manifest))
            self._metrics(stage, manifest)

    def _inputs(self, manifest: dict[str, Any]) -> None:
        """`trace` tells a stale stage by these digests."""
        for name, digest in manifest["inputs"].items():
            self._stage(name)
            path = f"data/{name}/manifest.json"
            if path in self.changes and digest == xxhash.xxh3_128_hexdigest(
                self.files[path].read()
            ):
                manifest["inputs"][name] = xxhash.xxh3_128_hexdigest(self._now(path))

    def _shards(self, stage: str, manifest: dict[str, Any]) -> Counter[tuple[str, str]]:
        """Bring the list of shards up to date, and count the ledger's lost rows by their kind."""
        events, gone = Counter[tuple[str, str]](), dict[str, list[Dialogue]]()
        shards = {each["name"]: each for each in manifest["shards"]}
        for found in [
            x for x in map(_SHARD.fullmatch, sorted(self.changes)) if x and x[1] == stage
        ]:
            path, _, part, name = found[0], *found.groups()
            rows, left = self.rewriter.taken(self.files[path])
            if part == "ledger":
                events.update(
                    zip(rows["event"].to_pylist(), rows["reason"].to_pylist(), strict=True)
                )
                ended = (x for x in rows.to_pylist() if x["event"] in ("rejected", "pending"))
                own = [Dialogue(x["id"], (), origin=Origin(x["file"], x["row"])) for x in ended]
                gone.setdefault(name, []).extend(own)
            elif part == "dialogues" and name in shards:
                shards[name] |= {"rows": left, "digest": xxhash.xxh3_128_hexdigest(self._now(path))}
                self.lost[stage] += len(rows)
                gone.setdefault(name, []).extend(self._dialogues(path))
            if not left:
                self.changes[path] = None
        manifest["shards"] = [each for each in shards.values() if each["rows"]]
        for name, dialogues in gone.items() if stage in self.rewriter.entries else ():
            self._give_notice(f"data/{stage}/ledger/{name}.parquet", dialogues)
            events["rejected", ERASED] -= len(dialogues)
        return events

    def _give_notice(self, path: str, dialogues: list[Dialogue]) -> None:
        """No record disappears without a reason in the ledger."""
        if dialogues:
            notices = ledger_table(Outcome(each, "rejected", ERASED) for each in dialogues)
            earlier = [read_table(content)] if (content := self._now(path)) else []
            self._put(path, to_parquet(pa.concat_tables([*earlier, notices]).combine_chunks()))

    def _metrics(self, stage: str, manifest: dict[str, Any]) -> None:
        if content := self._now(path := f"metrics/{stage}.json"):
            old, counts = json.loads(content), manifest["counts"]
            new = {"in": counts["received"], **counts, **manifest["metrics"]}
            if (figures := {name: new.get(name, value) for name, value in old.items()}) != old:
                self._put(path, encode_json(figures))


def _lower(figures: dict[str, int], by: Counter[str]) -> None:
    for name in figures.keys() & by.keys():
        figures[name] -= by[name]


def _recount(counts: dict[str, Any], kept: int, events: Counter[tuple[str, str]]) -> None:
    counts["kept"] -= kept
    counts["received"] -= kept
    for (event, reason), count in events.items():
        reasons = Counter(counts["reasons"].pop(event, {}))
        reasons[reason] -= count
        counts["reasons"] |= {event: dict(sorted((+reasons).items()))} if +reasons else {}
        if event in ("rejected", "pending"):
            counts[event] -= count
            counts["received"] -= count
    counts["reasons"] = dict(sorted(counts["reasons"].items())) if events else counts["reasons"]
