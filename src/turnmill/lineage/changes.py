"""What differs between two releases, and between the inputs that made them."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import yaml
from msgspec import Struct

from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.records import MADE, SPLITS, Dialogue
from turnmill.lineage.moved_labels import MOST_COMPARED, MovedLayer, moved_layers
from turnmill.lineage.versions import Version
from turnmill.quality.index import PARTS

INPUTS = ("domain.yaml", "prompts", "expectations")
# These lists can be personal data themselves.
HIDDEN = ("anonymize.deny", "anonymize.allow")
LABELLING = ("train", "simulate", "annotate", "topics")
"""The sections of the settings, and the stages, that bear on predicted labels."""
GONE = "no longer in the sources"
UNMADE = "no longer simulated or generated"


class Change(Struct, frozen=True):
    id: str
    file: str
    kind: str
    why: str = ""
    """For one that was removed, the stage and reason. For one that changed, the parts."""


class Example(Struct, frozen=True):
    id: str
    turns: list[tuple[str, str]]
    """The text before and after of each stretch that changed."""


class Changes(Struct, frozen=True):
    old: dict[str, Any]
    new: dict[str, Any]
    added: list[Change]
    removed: list[Change]
    changed: list[Change]
    unchanged: int
    sources: dict[str, tuple[int, int]]
    """Released dialogues before and after, for each file that has a change of any kind."""
    settings: dict[str, tuple[Any, Any]]
    files: dict[str, list[str]]
    """The lines that differ in the domain pack, the prompts and the suites."""
    reviews: int
    """Decisions that only the newer version has."""
    code: list[str]
    """The stages that ran with other code."""
    key_changed: bool
    examples: list[Example]
    layers: list[MovedLayer]
    compared: int
    """The dialogues in which `layers` were counted: their labels changed, and not their text."""


def _flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if path == "sources" and isinstance(value, list):
        value = dict(enumerate(value, 1))
    if isinstance(value, Mapping) and value:
        for key, each in value.items():
            yield from _flatten(each, f"{path}.{key}" if path else str(key))
    elif path:
        yield path, value


def _yaml(version: Version, path: str) -> dict[str, Any]:
    return dict(yaml.load(version.read(path) or b"", yaml.CSafeLoader) or {})


def _built_with(version: Version) -> tuple[dict[str, Any], dict[str, Any], set[str]]:
    """The settings, code and key of the last build, which `params.yaml` may have left behind."""
    settings: dict[str, Any] = {}
    code: dict[str, Any] = {}
    keys = set()
    for stage in _yaml(version, "dvc.lock").get("stages", {}).values():
        settings |= stage.get("params", {}).get("params.yaml", {})
        code |= stage.get("params", {}).get("code.yaml", {})
        keys |= {each["md5"] for each in stage.get("deps", []) if each["path"] == ".turnmill/key"}
    return dict(_flatten(settings or _yaml(version, "params.yaml"))), code, keys


def _settings(old: dict[str, Any], new: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    def shown(name: str, value: Any) -> Any:
        return f"{len(value or ())} entries" if name in HIDDEN else value

    return {
        name: (shown(name, old.get(name)), shown(name, new.get(name)))
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    }


def _files(old: Version, new: Version) -> dict[str, list[str]]:
    paths = {path for version in (old, new) for each in INPUTS for path in version.under(each)}
    found = {}
    for path in sorted(each for each in paths if not each.endswith((".py", ".pyc"))):
        a, b = ((v.read(path) or b"").decode(errors="replace").splitlines() for v in (old, new))
        lines = list(difflib.unified_diff(a, b, n=0))[2:]
        if lines:
            found[path] = [line for line in lines if not line.startswith("@@")]
    return found


def _reasons(version: Version, stages: Sequence[str], ids: pa.ChunkedArray) -> dict[str, str]:
    """Why a version lacks these dialogues, as far as its ledgers say."""
    found = {}
    for stage in stages if len(ids) else ():
        manifest = version.manifest(stage)
        lost = manifest and manifest.counts.received > manifest.counts.kept
        for path in version.under(f"data/{stage}/ledger") if lost else ():
            with version.open(path) as file:
                ledger = read_parquet(file, ["id", "event", "reason"])
            ledger = ledger.filter(pc.field("event").isin(["rejected", "pending"]))
            for row in ledger.filter(pc.is_in(ledger["id"], ids)).to_pylist():
                found[row["id"]] = f"{row['event']} in {stage}: {row['reason']}"
    return found


def _listed(index: pa.Table) -> list[dict[str, str]]:
    return list(index.select(["id", "file", "kind"]).sort_by("id").to_pylist())


def _changed(old: pa.Table, new: pa.Table) -> list[Change]:
    both = new.join(old, "id", join_type="inner", right_suffix="_old").sort_by("id")
    columns = [both[name].to_pylist() for name in ("id", "file", "kind")]
    flags = [pc.not_equal(both[part], both[f"{part}_old"]).to_pylist() for part in PARTS]
    return [
        Change(id, file, kind, ", ".join(part for part, x in zip(PARTS, differ, strict=True) if x))
        for id, file, kind, *differ in zip(*columns, *flags, strict=True)
        if any(differ)
    ]


def _examples(old: Version, new: Version, ids: Collection[str]) -> Iterator[Example]:
    def find(version: Version) -> dict[str, Dialogue]:
        return {each.id: each for split in SPLITS for each in version.dialogues(split, ids)}

    before, after = find(old), find(new)
    for id in ids:
        a, b = ([turn.text for turn in each[id].turns] for each in (before, after))
        stretches = difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
        yield Example(
            id,
            [
                (" / ".join(a[i:j]), " / ".join(b[k:m]))
                for x, i, j, k, m in stretches
                if x != "equal"
            ],
        )


def _causes(settings: Collection[str], files: Collection[str], code: Collection[str]) -> list[str]:
    """The changes that could move any predicted label."""
    names = [name for name in settings if name.partition(".")[0] in LABELLING]
    names += ["domain.yaml"] * ("domain.yaml" in files)
    names += ["Turnmill's code"] * any(stage in LABELLING for stage in code)
    return [f"{', '.join(names)} changed"] if names else []


def changes(old: Version, new: Version, stages: Sequence[str], examples: int = 3) -> Changes:
    before, after = old.index(), new.index()
    gone = before.filter(pc.invert(pc.is_in(before["id"], after["id"])))
    come = after.filter(pc.invert(pc.is_in(after["id"], before["id"])))
    now_lost, once_lost = _reasons(new, stages, gone["id"]), _reasons(old, stages, come["id"])
    removed = [
        Change(**row, why=now_lost.get(row["id"], UNMADE if row["file"] in MADE else GONE))
        for row in _listed(gone)
    ]
    added = [
        Change(**row, why=f"had been {once_lost[row['id']]}" if row["id"] in once_lost else "")
        for row in _listed(come)
    ]
    changed = _changed(before, after)
    sizes = [Counter(index["file"].to_pylist()) for index in (before, after)]
    touched = {each.file for each in (*added, *removed, *changed) if each.why != "labels"}
    (old_settings, old_code, old_key), (settings, code, key) = _built_with(old), _built_with(new)
    reworded = [each.id for each in changed if each.why.startswith("text")][:examples]
    relabelled = [each.id for each in changed if each.why.startswith("labels")][:MOST_COMPARED]
    differing, files = _settings(old_settings, settings), _files(old, new)
    recoded = [stage for stage in code if old_code.get(stage, code[stage]) != code[stage]]
    return Changes(
        {"revision": old.name, "version": old.corpus(), "dialogues": before.num_rows},
        {"revision": new.name, "version": new.corpus(), "dialogues": after.num_rows},
        added,
        removed,
        changed,
        after.num_rows - len(added) - len(changed),
        {file: (sizes[0][file], sizes[1][file]) for file in sorted(touched - set(MADE))},
        differing,
        files,
        sum(each.endswith(".json") for each in {*new.under("reviews")} - {*old.under("reviews")}),
        recoded,
        old_key != key,
        list(_examples(old, new, reworded)) if reworded else [],
        moved_layers(old, new, set(relabelled), _causes(differing, files, recoded)),
        len(relabelled),
    )
