"""Every dialogue of the last build, kept or not, indexed in memory for search and filters."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import from_table, read_parquet, to_table
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.shards import Shard
from turnmill.review.refusals import Unknown
from turnmill.review.summaries import COLUMNS, summarize
from turnmill.runner.cache import digest_file
from turnmill.runner.stage import Stage
from turnmill.workspace import Workspace

SCREEN, ANNOTATE = "screen", "annotate"
"""The stage that applies decisions, and the one that adds the labels to judge."""
FATE = pa.schema(
    dict.fromkeys(("state", "stage", "reason", "detail", "file"), pa.string()) | {"at": pa.int64()}
)
"""What became of a dialogue, and the file and row that hold its text, if any does."""
OPEN_FILES = 6

Part = tuple[pa.Table, pa.Table]
"""Dialogues, and their fates."""


class Facet(NamedTuple):
    name: str
    value: str


def stamp(workspace: Workspace) -> tuple[int, ...]:
    """It changes with every build that the catalog depends on."""
    manifests = sorted((workspace.root / "data").glob("*/manifest.json"))
    return tuple(each.stat().st_mtime_ns for each in manifests)


def _is_current(workspace: Workspace, stage: str, after: str) -> bool:
    if not workspace.is_built(stage):
        return False
    digest = digest_file(workspace.folder(after) / "manifest.json")
    return workspace.manifest(stage).inputs.get(after, digest) == digest


def _inputs(workspace: Workspace, stage: Stage) -> list[Shard]:
    built = filter(workspace.is_built, () if stage.is_entry else stage.after)
    return [shard for name in built for shard in workspace.shards(name)]


def _kept(workspace: Workspace) -> Iterator[Part]:
    stage = ANNOTATE if _is_current(workspace, ANNOTATE, SCREEN) else SCREEN
    for shard in (each for each in workspace.shards(stage) if each.rows):
        same = [pa.repeat(each, shard.rows) for each in ("kept", stage, "", "", shard.location)]
        yield shard.table(COLUMNS), pa.table([*same, np.arange(shard.rows)], FATE)


def _lost(workspace: Workspace, stage: Stage) -> Iterator[Part]:
    """Those that a stage rejected or holds back, with the text that it was given."""
    ends: dict[tuple[str, int], list[dict[str, Any]]] = {}
    for path in workspace.ledgers(stage.name):
        ledger = read_parquet(path, ["id", "file", "row", "event", "reason", "detail"])
        for row in ledger.filter(pc.field("event").isin(["rejected", "pending"])).to_pylist():
            ends.setdefault((row["id"], row["row"]), []).append(row)

    def fate(row: dict[str, Any], file: str = "", at: int = 0) -> dict[str, Any]:
        return row | {"state": row["event"], "stage": stage.name, "file": file, "at": at}

    for shard in _inputs(workspace, stage):
        names = shard.table(["id", "origin.row"]).flatten()
        keys = zip(*(column.to_pylist() for column in names.columns), strict=True)
        found = [
            fate(ends[x].pop(), shard.location, at) for at, x in enumerate(keys) if ends.get(x)
        ]
        if found:
            fates = pa.Table.from_pylist(found, FATE)
            yield shard.table(COLUMNS).take(fates["at"]), fates
    if unread := [row for rows in ends.values() for row in rows]:
        bare = [Dialogue(x["id"], (), origin=Origin(x["file"], x["row"])) for x in unread]
        yield to_table(bare), pa.Table.from_pylist(list(map(fate, unread)), FATE)


def _parts(workspace: Workspace, stages: Sequence[Stage]) -> Iterator[Part]:
    workspace.manifest(SCREEN)
    yield from _kept(workspace)
    for stage in reversed(stages):
        counts = workspace.manifest(stage.name).counts if workspace.is_built(stage.name) else None
        if counts and (counts.rejected or counts.pending):
            yield from _lost(workspace, stage)


def _addresses(ids: list[str]) -> dict[str, int]:
    """A record that was rejected may have no id, or that of another."""
    numbers: dict[str, int] = {}
    for number, id in enumerate(ids):
        numbers[f"{id}~{number}" if not id or id in numbers else id] = number
    return numbers


class Catalog:
    """Dialogues are numbered, the kept ones first. An address is an id, made distinct."""

    def __init__(
        self, workspace: Workspace, stages: Sequence[Stage], layers: Collection[str]
    ) -> None:
        self.stamp = stamp(workspace)
        settings = layers, workspace.params.review.confidence
        summaries = [summarize(to_table([]), FATE.empty_table(), 0, *settings)]
        self.dialogue_layers: set[str] = set()
        size = 0
        for table, fates in _parts(workspace, stages):
            summaries.append(summarize(table, fates, size, *settings))
            own = table["labels"].combine_chunks().flatten().field("layer")
            self.dialogue_layers.update(own.unique().to_pylist())
            size += len(table)
        rows, self._facets = map(pa.concat_tables, zip(*summaries, strict=True))
        self._texts, self.rows = rows["text"], rows.drop_columns("text").combine_chunks()
        self.numbers = _addresses(self.rows["id"].to_pylist())
        self.addresses = list(self.numbers)
        self.has_topics = self.rows["topic"].null_count < len(self.rows)
        [screen] = (each for each in stages if each.name == SCREEN)
        self._screened = [(x.location, x.table(["id"])["id"]) for x in _inputs(workspace, screen)]
        self._table = lru_cache(OPEN_FILES)(read_parquet)
        self.with_phrase = lru_cache(1)(self._with_phrase)

    def __len__(self) -> int:
        return len(self.addresses)

    def number(self, address: str) -> int:
        if address not in self.numbers:
            raise Unknown("The last build has no dialogue with this id.")
        return self.numbers[address]

    def row(self, number: int) -> dict[str, Any]:
        return dict(self.rows.slice(number, 1).to_pylist()[0])

    def where(self, column: str, *values: str) -> np.ndarray:
        return np.asarray(pc.is_in(self.rows[column], pa.array(values)).to_numpy())

    def _with_phrase(self, phrase: str) -> np.ndarray:
        """Which dialogues have it in an id or in a turn, whatever its case."""
        return np.asarray(pc.match_substring(self._texts, phrase, ignore_case=True).to_numpy())

    def excerpt(self, number: int, phrase: str) -> str:
        """The phrase where a turn has it, with so little before it that a narrow list shows it."""
        turns = self._texts[number].as_py().split("\n", 2)[-1]
        found = re.search(f"[a-z]{{0,12}}.{{0,6}}{re.escape(phrase)}.{{0,60}}", turns, re.I)
        if not found:
            return ""
        return "…" * (turns[: found.start()][-1:] not in ("", "\n")) + found[0]

    def with_facet(self, facet: Facet) -> np.ndarray:
        wanted = (pc.field("facet") == facet.name) & (pc.field("value") == facet.value)
        found = np.zeros(len(self), bool)
        found[pc.list_flatten(self._facets.filter(wanted)["rows"]).to_numpy()] = True
        return found

    def facet_names(self) -> list[str]:
        return sorted(self._facets["facet"].unique().to_pylist())

    def facet_values(self, name: str, most: int) -> dict[str, int]:
        """How many dialogues have each of the commonest values."""
        own = self._facets.filter(pc.field("facet") == name)
        sizes = pa.table({"value": own["value"], "size": pc.list_value_length(own["rows"])})
        totals = sizes.group_by("value").aggregate([("size", "sum")])
        top = totals.sort_by([("size_sum", "descending"), ("value", "ascending")]).slice(0, most)
        return dict(zip(top["value"].to_pylist(), top["size_sum"].to_pylist(), strict=True))

    def _record(self, file: str, at: int) -> Dialogue:
        return from_table(self._table(Path(file)).take([at]))[0]

    def built(self, number: int) -> Dialogue:
        """As the last stage that stored it has it. It has no turns if none did."""
        row = self.row(number)
        if not row["file"]:
            return Dialogue(row["id"], (), origin=Origin(row["source"]))
        return self._record(row["file"], row["at"])

    def judged(self, number: int) -> Dialogue | None:
        """As it reaches `screen`, before any decision. None if it does not get so far."""
        row = self.row(number)
        if row["state"] != "kept":
            return self.built(number) if row["stage"] == SCREEN and row["file"] else None
        places = ((file, pc.index(ids, row["id"]).as_py()) for file, ids in self._screened)
        return next((self._record(file, at) for file, at in places if at >= 0), None)
