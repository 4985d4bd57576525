"""The files of a release: the dialogues of each split, and an index that tells versions apart."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xxhash

from turnmill.corpus.arrow import SCHEMA, from_table, read_parquet, to_parquet
from turnmill.corpus.records import FORMAT_VERSION, SPLITS
from turnmill.corpus.shards import Shard
from turnmill.runner.cache import Entry

INDEX_FILE = "index.feather"
INDEX = pa.schema(
    {
        **dict.fromkeys(["id", "file", "kind", "split"], pa.string()),
        **dict.fromkeys(["text", "labels", "metadata"], pa.uint64()),
    },
    metadata={"turnmill_format": str(FORMAT_VERSION)},
)
ROWS_PER_FILE = 50_000


def without_surrogates(table: pa.Table) -> pa.Table:
    """Marks on the replaced values would show a reader which values were *not* replaced."""

    def strip(lists: pa.ListArray) -> pa.ListArray:
        labels = lists.flatten()
        keep = pc.not_equal(labels.field("layer"), "surrogate")
        kept = pa.concat_arrays([pa.array([0], pa.int32()), keep.cast(pa.int32())])
        offsets = pc.cumulative_sum(kept).take(pc.subtract(lists.offsets, lists.offsets[0]))
        return pa.ListArray.from_arrays(offsets, labels.filter(keep))

    columns = {name: table[name].combine_chunks() for name in table.column_names}
    turns, offsets = columns["turns"].flatten(), columns["turns"].offsets
    parts = [turns.field("speaker"), turns.field("text"), strip(turns.field("labels"))]
    turns = pa.StructArray.from_arrays(parts, fields=list(turns.type))
    columns["turns"] = pa.ListArray.from_arrays(pc.subtract(offsets, offsets[0]), turns)
    columns["labels"] = strip(columns["labels"])
    return pa.Table.from_pydict(columns, schema=SCHEMA)


def _digest(value: Any) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(value))


def prepare(shard: Shard) -> dict[str, bytes]:
    """A shard's dialogues as they are released, and their rows of the index."""
    table = without_surrogates(shard.table())
    rows = [
        (
            *(each.id, each.origin.file, each.kind, each.split),
            _digest([(turn.speaker, turn.text) for turn in each.turns]),
            _digest([each.labels, [turn.labels for turn in each.turns if turn.labels]]),
            _digest([each.kind, each.date, each.notes]),
        )
        for each in from_table(table)
    ]
    index = pa.table(list(map(list, zip(*rows, strict=True))), schema=INDEX)
    return {"dialogues": to_parquet(table), "index": to_parquet(index)}


class _SplitFiles:
    """A split's folder, where a new file starts when one is full. An empty split has one too."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder, self.files, self.rows = folder, 0, 0
        self.writer = self._open()

    def _open(self) -> pq.ParquetWriter:
        path = self.folder / f"part-{self.files:05}.parquet"
        self.files, self.rows = self.files + 1, 0
        return pq.ParquetWriter(path, SCHEMA, compression="zstd", write_statistics=False)

    def write(self, table: pa.Table) -> None:
        if not table.num_rows:
            return
        if self.rows >= ROWS_PER_FILE:
            self.close()
            self.writer = self._open()
        self.writer.write_table(table)
        self.rows += table.num_rows

    def close(self) -> None:
        self.writer.close()


def write_release(prepared: Iterable[Entry], folder: Path) -> dict[str, int]:
    """Write the results of `prepare`, one at a time; return the size of each split."""
    sizes: dict[str, int] = dict.fromkeys(SPLITS, 0)
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with ExitStack() as stack:
        index = stack.enter_context(pa.ipc.new_file(folder / INDEX_FILE, INDEX, options=options))
        splits = {split: _SplitFiles(folder / split) for split in SPLITS}
        for files in splits.values():
            stack.callback(files.close)
        for entry in prepared:
            index.write_table(read_parquet(entry.folder / "index"))
            table = read_parquet(entry.folder / "dialogues").cast(SCHEMA)
            for split, files in splits.items():
                part = table.filter(pc.equal(table["split"], split))
                files.write(part)
                sizes[split] += part.num_rows
    return sizes
