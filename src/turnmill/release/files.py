"""The files of a release: the dialogues of each split."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from turnmill.corpus.arrow import SCHEMA
from turnmill.corpus.kept_columns import ColumnTypes, kept_columns, with_columns
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import SPLITS
from turnmill.corpus.shards import Shard

ROWS_PER_FILE = 50_000


def as_released(table: pa.Table) -> pa.Table:
    """Without the layers that must not be released, such as the marks on surrogates."""

    def strip(lists: pa.ListArray) -> pa.ListArray:
        labels = lists.flatten()
        keep = pc.invert(pc.is_in(labels.field("layer"), pa.array(layers_with(released=False))))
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


class _SplitFiles:
    """A split's folder, where a new file starts when one is full. An empty split has one too."""

    def __init__(self, folder: Path, schema: pa.Schema) -> None:
        folder.mkdir()
        self.folder, self.schema, self.files, self.rows = folder, schema, 0, 0
        self.writer = self._open()

    def _open(self) -> pq.ParquetWriter:
        path = self.folder / f"part-{self.files:05}.parquet"
        self.files, self.rows = self.files + 1, 0
        return pq.ParquetWriter(path, self.schema, compression="zstd", write_statistics=False)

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


def write_release(shards: Iterable[Shard], columns: ColumnTypes, folder: Path) -> dict[str, int]:
    """Write the dialogues, a shard at a time; return the size of each split.

    The columns kept from the sources follow the record's own, so that pandas and SQL can use them.
    """

    def widened(table: pa.Table) -> pa.Table:
        return with_columns(table, kept_columns(table, columns, SCHEMA.names))

    schema = widened(SCHEMA.empty_table()).schema
    sizes: dict[str, int] = dict.fromkeys(SPLITS, 0)
    with ExitStack() as stack:
        splits = {split: _SplitFiles(folder / split, schema) for split in SPLITS}
        for files in splits.values():
            stack.callback(files.close)
        for shard in shards:
            table = widened(as_released(shard.table()))
            for split, files in splits.items():
                rows = table.filter(pc.equal(table["split"], split))
                files.write(rows)
                sizes[split] += rows.num_rows
    return sizes
