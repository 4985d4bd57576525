"""The ids and splits of a workspace that release 0.1.0 built, which kept no register.

Its ids were hashes of a file's name and a record's id there, and its splits were hashes of the
anonymized text. Neither can be worked out again for sure, so both are read from its stages' output
before that is built anew, and kept in `data/ids/former.parquet`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import from_table, read_parquet
from turnmill.corpus.records import FORMAT_VERSION, layer
from turnmill.identity import stored
from turnmill.identity.marks import FLAG_BITS, TELLING, Marker, Numbering, is_telling, tag

FILE_DIGITS, RECORD_DIGITS = 8, 12
FORMER_ID = re.compile(rf"[0-9a-f]{{{FILE_DIGITS}}}-[0-9a-f]{{{RECORD_DIGITS}}}")
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "split": pa.string(),
        "kept": pa.bool_(),
        "copy_of": pa.string(),
        "row": pa.int64(),
        "turns": pa.list_(pa.field("element", pa.uint32())),
    },
    metadata={"turnmill_format": str(FORMAT_VERSION)},
)
"""`turns` has the marks of the telling turns that the anonymizer left as they were."""


def former_id(key: bytes, file: str, record: str) -> str:
    start = tag(key, file, FILE_DIGITS)
    return f"{start}-{tag(key, start + record, RECORD_DIGITS)}"


def _files(root: Path, stage: str, part: str) -> list[Path]:
    return sorted((root / "data" / stage / part).glob("*.parquet"))


def _rows(paths: list[Path], *columns: str) -> Iterator[dict[str, Any]]:
    for path in paths:
        yield from (x for x in read_parquet(path, columns).to_pylist() if FORMER_ID.match(x["id"]))


def _plain_turns(root: Path, marker: Marker) -> dict[tuple[str, int], list[int]]:
    found = {}
    for path in _files(root, "anonymize", "dialogues"):
        for each in from_table(read_parquet(path)):
            plain = (marker.turn(turn) for turn in each.turns if not layer(turn, "surrogate"))
            found[each.id, each.origin.row] = [turn for turn in plain if turn & TELLING]
    return found


def _is_key(key: bytes, row: dict[str, Any]) -> bool:
    """Whether this key made an id, as far as its concealed file name and source id can tell."""
    start, end = row["id"].split("-")[:2]
    file, record = row["origin"]["file"], row["origin"]["id"]
    return tag(key, file, FILE_DIGITS) == start or tag(key, start + record, RECORD_DIGITS) == end


def former_corpus(root: Path, key: bytes) -> pa.Table:
    """Rows of `SCHEMA` for all that release 0.1.0 read in this workspace, if it did."""
    if (root / stored.IDS / stored.SEAL).is_file():
        file = root / stored.IDS / stored.FORMER
        return read_parquet(file) if file.is_file() else SCHEMA.empty_table()
    # DVC deletes a stage's output before it runs it, and the next stage has the same splits.
    stages = [x for x in ("clean", "prune") if (root / "data" / x / "manifest.json").is_file()]
    if not stages and {"data/clean", stored.IDS} & stored.locked(root).keys() == {"data/clean"}:
        raise stored.missing("data/clean")
    kept = list(_rows(_files(root, [*stages, "clean"][0], "dialogues"), "id", "split", "origin"))
    if kept and not stored.check_key(root, key) and not any(_is_key(key, row) for row in kept):
        raise stored.other_key()
    splits = {row["id"]: row["split"] for row in kept}
    rows = [(row["id"], row["split"], True, None, row["origin"]["row"]) for row in kept]
    for row in _rows(_files(root, "clean", "ledger"), "id", "row", "event", "detail"):
        if row["event"] == "rejected":
            original = row["detail"] if row["detail"] in splits else None
            rows.append((row["id"], splits.get(original), False, original, row["row"]))
    turns = _plain_turns(root, Marker(key)) if rows else {}
    size = FILE_DIGITS + 1 + RECORD_DIGITS
    whole = [(*row, turns.get((row[0][:size], row[-1]), [])) for row in rows]
    return pa.Table.from_pylist([dict(zip(SCHEMA.names, x, strict=True)) for x in whole], SCHEMA)


class _Record(NamedTuple):
    """A record of this build, or a dialogue of the former corpus."""

    id: str
    row: int
    turns: list[int]
    is_counted: bool = False

    @property
    def texts(self) -> set[int]:
        return {each >> FLAG_BITS for each in self.turns}

    @property
    def said(self) -> list[int]:
        return [each >> FLAG_BITS for each in self.turns if is_telling(each)]


def _numbered(ids: list[str]) -> list[str]:
    """As release 0.1.0 told apart the records of one file that had one id."""
    seen, numbered = Counter[str](), []
    for id in ids:
        seen[id] += 1
        numbered.append(id if seen[id] == 1 else f"{id}-{seen[id]}")
    return numbered


def _by_text(records: dict[int, _Record], waiting: dict[str, _Record]) -> Iterator[tuple[int, str]]:
    """Records whose file has been renamed, or whose row has moved, since the last old build."""
    index: dict[tuple[int, ...], list[_Record]] = defaultdict(list)
    for old in waiting.values():
        for text in old.said[-1:]:
            index[text, old.row].append(old)
            index[text,].append(old)
    for in_place in (True, False):
        for at, new in list(records.items()):
            texts = new.texts
            groups = (index.get((x, new.row) if in_place else (x,), []) for x in sorted(texts))
            # Calls that differ in their surrogates alone cannot be told apart by text.
            fitting = [
                x[0] for x in groups if len(x) == 1 and x[0].id in waiting and x[0].texts <= texts
            ]
            if fitting:
                yield at, max(fitting, key=lambda old: len(old.turns)).id


def claims(
    former: pa.Table, register: pa.Table, marks: pa.Table, new: np.ndarray
) -> dict[int, str]:
    """The former ids of the rows `new` of the marks, which have the columns `former` and `row`."""
    former = former.filter(pc.invert(pc.is_in(former["id"], register["id"])))
    if not len(former) or not len(new):
        return {}
    waiting = {x["id"]: _Record(x["id"], x["row"], x["turns"]) for x in former.to_pylist()}
    ids = _numbered(marks["former"].to_pylist())
    fresh = marks.select(["row", "turns", "numbering"]).take(new).to_pylist()
    records = {
        at: _Record(ids[at], x["row"], x["turns"], x["numbering"] != Numbering.LASTING)
        for at, x in zip(new.tolist(), fresh, strict=True)
    }

    def by_id(is_sure: bool) -> Iterator[tuple[int, str]]:
        """A row's number names another call once its file is written anew."""
        for at, record in list(records.items()):
            if old := waiting.get(record.id):
                shared = old.texts & record.texts
                is_whole = shared == old.texts
                if is_whole or not record.is_counted or (shared and not is_sure):
                    yield at, old.id

    claimed = {}
    for find in (lambda: by_id(True), lambda: _by_text(records, waiting), lambda: by_id(False)):
        for at, id in find():
            claimed[at] = id
            del records[at], waiting[id]
    return claimed
