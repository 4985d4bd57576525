"""One dialogue's story, and what became of a source file, read from the stages' outputs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct, convert
from msgspec.structs import asdict

from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.ledger import Edit
from turnmill.corpus.records import Dialogue, Origin
from turnmill.errors import TurnmillError
from turnmill.lineage.versions import Version
from turnmill.quality.checks import read_results
from turnmill.quality.gate.failures import read_failures
from turnmill.quality.manifests import annotator_version, training
from turnmill.review.decisions import load_decisions
from turnmill.runner.cache import digest_file
from turnmill.runner.stage import Stage
from turnmill.workspace import Workspace

CHOICES = 10
UNSTORED = ("rejected", "skipped")
LOST = (*UNSTORED, "pending")

Renames = dict[tuple[str, int], str]
"""A new id, by the first one and the row."""


class Place(Struct, frozen=True):
    """Where a dialogue enters the pipeline."""

    id: str
    first_id: str
    """It differs where a source gave two dialogues one id, and `clean` renamed the second."""
    origin: Origin
    stage: str
    shard: str


class Step(Struct, frozen=True):
    stage: str
    verdict: str
    reason: str
    detail: str
    edits: list[Edit]
    skipped: str
    stale: bool
    """An earlier stage has been built again since."""


class Story(Struct, frozen=True):
    id: str
    origin: Origin
    steps: list[Step]
    duplicates: list[dict[str, Any]]
    generation: dict[str, Any] | None
    reviews: list[dict[str, Any]]
    annotator: dict[str, str] | None
    checks: list[str]
    """The checks that name it among their failing rows."""
    release: dict[str, str] | None
    dialogue: Dialogue | None
    """As the last stage that stored it has it."""


class Fate(Struct, frozen=True):
    """What became of a source file: records = released + unreleased + those in `lost`."""

    file: str
    records: int
    released: dict[str, int]
    unreleased: int
    """Kept by every stage that has run, but not in the release yet."""
    lost: list[dict[str, Any]]


def _where(table: pa.Table, column: pa.ChunkedArray, value: str) -> pa.Table:
    # `pc.equal` would make an Arrow scalar of the value, and so spend 0.4 s importing pandas.
    return table.filter(pc.match_like(column, re.sub(r"([\\%_])", r"\\\1", value)))


def _files(workspace: Workspace, stage: str, *parts: str) -> list[Path]:
    return [path for part in parts for path in sorted((workspace.folder(stage) / part).glob("*"))]


def _has_events(workspace: Workspace, stage: str, events: Sequence[str]) -> bool:
    return not workspace.manifest(stage).counts.reasons.keys().isdisjoint(events)


def _entries(workspace: Workspace, stage: str) -> Iterator[tuple[str, pa.Table]]:
    """The id, file, row and source id of all that a stage took in, by shard."""
    for path in _files(workspace, stage, "dialogues", "pending"):
        table = read_parquet(path, ["id", "origin"]).flatten()
        yield path.stem, table.rename_columns(["id", "file", "row", "source_id"])
    if workspace.is_built(stage) and _has_events(workspace, stage, UNSTORED):
        for path in workspace.ledgers(stage):
            ledger = read_parquet(path, ["id", "file", "row", "event"])
            yield from ((path.stem, _where(ledger, ledger["event"], x)) for x in UNSTORED)


def _renames(workspace: Workspace) -> Renames:
    edits = workspace.manifest("clean").counts.reasons if workspace.is_built("clean") else {}
    renames = {}
    for path in workspace.ledgers("clean") if "repeated_id" in edits.get("edited", {}) else ():
        ledger = read_parquet(path, ["id", "row", "reason", "detail"])
        for each in _where(ledger, ledger["reason"], "repeated_id").to_pylist():
            renames[each["detail"], each["row"]] = each["id"]
    return renames


def find(
    workspace: Workspace, stages: Sequence[Stage], query: str
) -> tuple[list[Place], list[str]]:
    """The dialogues that have this id, source id or `file:row`, and the files that it names."""
    name, _, row = query.rpartition(":")
    places: list[Place] = []
    files: set[str] = set()
    renames = _renames(workspace)
    first_id = next((old for (old, _), new in renames.items() if new == query), query)
    for stage in (each.name for each in stages if each.is_entry):
        for shard, table in _entries(workspace, stage):
            for hit in _where(table, table["id"], first_id).to_pylist():
                if (place := _place(hit, stage, shard, renames)).id == query:
                    return [place], []
            hits = []
            if "source_id" in table.column_names:
                hits += _where(table, table["source_id"], query).to_pylist()
            if stage == "anonymize":
                here = pc.unique(table["file"]).to_pylist()
                files.update(file for file in here if _names(query, file))
                for file in (file for file in here if row.isdecimal() and _names(name, file)):
                    rows = _where(table, table["file"], file)
                    hits += _where(rows, rows["row"].cast(pa.string()), row).to_pylist()
            places += [_place(hit, stage, shard, renames) for hit in hits]
    return places, [query] if query in files else sorted(files)


def _names(query: str, file: str) -> bool:
    """A file goes by its name in the source, the end of that, or a path that ends in it."""
    return f"/{file}".endswith(f"/{query}") or query.endswith(f"/{file}")


def _place(row: dict[str, Any], stage: str, shard: str, renames: Renames) -> Place:
    origin = Origin(row["file"], row["row"], row.get("source_id", ""))
    return Place(renames.get((row["id"], row["row"]), row["id"]), row["id"], origin, stage, shard)


def _rows(path: Path, place: Place, columns: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """The dialogue's rows in a shard, which has `origin`, or in a ledger, which has `row`."""
    table = read_parquet(path, columns)
    return [
        row
        for id in {place.id, place.first_id}
        for row in _where(table, table["id"], id).to_pylist()
        if row.get("origin", row)["row"] == place.origin.row
    ]


def _visit(workspace: Workspace, stage: str, place: Place) -> tuple[Step, Path | None] | None:
    """What a stage did with the dialogue, and the file in which it stored it.

    Shards keep their names from stage to stage, so those of that name are tried first.
    """
    parts = _files(workspace, stage, "dialogues", "pending"), workspace.ledgers(stage)
    for namesake in (True, False):
        likely = ([x for x in paths if (x.stem == place.shard) == namesake] for paths in parts)
        stored, ledger = (
            next((x for x in each if _rows(x, place, ["id", "row", "origin"])), None)
            for each in likely
        )
        if stored or ledger:
            return _step(workspace, stage, _rows(ledger, place) if ledger else []), stored
    return None


def _step(workspace: Workspace, stage: str, rows: list[dict[str, Any]]) -> Step:
    manifest = workspace.manifest(stage)
    edits = [
        Edit(row["reason"], row["turn"], row["before"], row["after"], row["detail"])
        for row in rows
        if row["event"] == "edited"
    ]
    ends = [
        (row["event"], row["reason"], row["detail"]) for row in rows if row["event"] != "edited"
    ]
    stale = any(
        workspace.is_built(name) and digest_file(workspace.folder(name) / "manifest.json") != digest
        for name, digest in manifest.inputs.items()
    )
    verdict, reason, detail = ends[-1] if ends else ("kept", "", "")
    return Step(stage, verdict, reason, detail, edits, manifest.skipped, stale)


def _follow(
    workspace: Workspace, stages: Sequence[Stage], place: Place
) -> tuple[list[Step], Dialogue | None]:
    steps: list[Step] = []
    last = None
    is_entry = {each.name: each.is_entry for each in stages}
    for stage in filter(workspace.is_built, dropwhile(lambda name: name != place.stage, is_entry)):
        manifest = workspace.manifest(stage)
        onward = steps and not is_entry[stage] and steps[-1].stage in manifest.inputs
        if steps and not onward:
            continue
        if visited := _visit(workspace, stage, place):
            step, stored = visited
            steps.append(step)
            last = stored or last
            if step.verdict != "kept":
                break
    return steps, convert(_rows(last, place)[0], Dialogue) if last else None


def _duplicates(workspace: Workspace, id: str) -> Iterator[dict[str, Any]]:
    for stage in filter(workspace.is_built, ("anonymize", "clean", "generate", "screen")):
        for path in workspace.ledgers(stage) if workspace.manifest(stage).counts.rejected else ():
            details = read_parquet(path, ["detail"])
            if _where(details, details["detail"], id).num_rows:
                ledger = read_parquet(path, ["id", "file", "row", "event", "reason", "detail"])
                for row in _where(ledger, ledger["detail"], id).to_pylist():
                    if row["event"] == "rejected":
                        yield {key: row[key] for key in ("id", "file", "row", "reason")}


def _generation(workspace: Workspace, place: Place) -> dict[str, Any] | None:
    if place.stage != "generate":
        return None
    from turnmill.synthesis.generate.trace import find_trace

    return find_trace(workspace, place.id)


def _annotator(workspace: Workspace, steps: Sequence[Step]) -> dict[str, str] | None:
    trained = training(workspace)
    if not trained or all(step.stage != "annotate" for step in steps):
        return None
    return {"version": annotator_version(workspace), "backbone": trained["backbone"]}


def _checks(workspace: Workspace, id: str) -> list[str]:
    if not workspace.is_built("validate"):
        return []
    folder = workspace.folder("validate")
    failures = read_failures(folder, read_results(folder), id)
    return [f"{x.check.title}: {id}" + (f", turn {x.turn}" if x.turn else "") for x in failures]


def _released(workspace: Workspace, column: str, value: str) -> tuple[str, list[str]]:
    """The release's version, and the split of each of its dialogues that has this value."""
    release = Version("workspace", workspace.root)
    if not release.has_release():
        return "", []
    index = release.index()
    return release.corpus(), _where(index, index[column], value)["split"].to_pylist()


def story(workspace: Workspace, stages: Sequence[Stage], place: Place) -> Story:
    steps, dialogue = _follow(workspace, stages, place)
    version, splits = _released(workspace, "id", place.id)
    reviews = load_decisions(workspace.root / "reviews").history(place.id)
    return Story(
        place.id,
        place.origin,
        steps,
        list(_duplicates(workspace, place.id)),
        _generation(workspace, place),
        [{k: v for k, v in asdict(each).items() if k != "turns"} for each in reviews],
        _annotator(workspace, steps),
        _checks(workspace, place.id),
        {"version": version, "split": splits[0]} if splits else None,
        dialogue,
    )


def fate(workspace: Workspace, stages: Sequence[Stage], file: str) -> Fate:
    records = sum(_where(t, t["file"], file).num_rows for _, t in _entries(workspace, "anonymize"))
    lost = []
    for stage in filter(workspace.is_built, (each.name for each in stages)):
        for path in workspace.ledgers(stage) if _has_events(workspace, stage, LOST) else ():
            ledger = read_parquet(path, ["id", "file", "row", "event", "reason", "detail"])
            ledger = _where(ledger, ledger["file"], file).drop_columns("file")
            for event in LOST:
                rows = _where(ledger, ledger["event"], event).to_pylist()
                lost += [{"stage": stage} | row for row in rows]
    released = Counter(_released(workspace, "file", file)[1])
    unreleased = max(0, records - len(lost) - released.total())
    return Fate(file, records, dict(released), unreleased, sorted(lost, key=lambda row: row["row"]))


def trace(workspace: Workspace, stages: Sequence[Stage], query: str) -> Story | Fate:
    workspace.manifest("anonymize")
    places, files = find(workspace, stages, query)
    if not places and not files:
        # An id or a file's name that held personal data is stored under its surrogate.
        from turnmill.privacy.anonymizer import anonymizer_of

        stored = anonymizer_of(workspace).name(query)
        places, files = find(workspace, stages, stored) if stored != query else ([], [])
    choices = [
        f"{each.id}  ({each.origin.file or each.stage}:{each.origin.row})" for each in places
    ] + files
    if not choices:
        raise TurnmillError("No dialogue has that id, and no source file has that name.")
    if len(choices) > 1:
        listed = "".join(f"\n  {each}" for each in choices[:CHOICES])
        raise TurnmillError(f"That names {len(choices):,} things. Give one of them:{listed}")
    return story(workspace, stages, places[0]) if places else fate(workspace, stages, files[0])
