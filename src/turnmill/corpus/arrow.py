"""The Arrow schemas of a dialogue and a ledger, and conversion between records and tables."""

import sys
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from turnmill.corpus.records import FORMAT_VERSION, Dialogue, Label, Note, Origin, Turn
from turnmill.storage import check_format

NOTE = pa.struct({"name": pa.string(), "value": pa.string()})
LABEL = pa.struct(
    {
        "layer": pa.string(),
        "origin": pa.string(),
        "name": pa.string(),
        "value": pa.string(),
        "start": pa.int32(),
        "end": pa.int32(),
        "group": pa.string(),
        "confidence": pa.float64(),
        "notes": pa.list_(NOTE),
    }
)
TURN = pa.struct({"speaker": pa.string(), "text": pa.string(), "labels": pa.list_(LABEL)})
ORIGIN = pa.struct({"file": pa.string(), "row": pa.int64(), "id": pa.string()})
DIALOGUE = pa.struct(
    {
        "id": pa.string(),
        "turns": pa.list_(TURN),
        "kind": pa.string(),
        "origin": ORIGIN,
        "split": pa.string(),
        "date": pa.string(),
        "labels": pa.list_(LABEL),
        "notes": pa.list_(NOTE),
    }
)
SCHEMA = pa.schema(DIALOGUE, metadata={"turnmill_format": str(FORMAT_VERSION)})
LEDGER_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "file": pa.string(),
        "row": pa.int64(),
        "event": pa.string(),
        "reason": pa.string(),
        "detail": pa.string(),
        "turn": pa.int32(),
        "before": pa.string(),
        "after": pa.string(),
    },
    metadata={"turnmill_format": str(FORMAT_VERSION)},
)

_RECORDS: dict[pa.DataType, Callable[..., Any]] = {
    NOTE: Note,
    LABEL: Label,
    TURN: Turn,
    ORIGIN: Origin,
    DIALOGUE: Dialogue,
}


def spare_pandas() -> None:
    """Keep pyarrow from importing pandas just to ask whether a list is a Series.

    That costs each process a third of a second. pyarrow asks once, and still imports pandas when
    it has to make a DataFrame.
    """

    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)

    finder = SimpleNamespace(find_spec=find_spec)
    sys.meta_path.insert(0, finder)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)


# Both directions work a column at a time, which is several times faster than a dict per record.
def _to_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if pa.types.is_struct(kind):
        columns = [_to_array(list(map(attrgetter(f.name), values)), f.type) for f in kind]
        return pa.StructArray.from_arrays(columns, fields=list(kind))
    if pa.types.is_list(kind):
        offsets = pa.array(list(accumulate(map(len, values), initial=0)), pa.int32())
        items = _to_array(list(chain.from_iterable(values)), kind.value_type)
        return pa.ListArray.from_arrays(offsets, items)
    return pa.array(values, kind)


def _from_array(array: pa.Array, kind: pa.DataType) -> list[Any]:
    if pa.types.is_struct(kind):
        columns = [_from_array(array.field(f.name), f.type) for f in kind]
        return list(map(_RECORDS[kind], *columns))
    if pa.types.is_list(kind):
        items = tuple(_from_array(array.flatten(), kind.value_type))
        if not items:
            return [()] * len(array)
        offsets = array.offsets.to_numpy()
        return [items[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]
    if pa.types.is_string(kind):
        return list(array.to_numpy(zero_copy_only=False))
    return list(array.to_pylist())


def to_table(dialogues: Sequence[Dialogue]) -> pa.Table:
    return pa.Table.from_arrays(_to_array(dialogues, DIALOGUE).flatten(), schema=SCHEMA)


def from_table(table: pa.Table) -> list[Dialogue]:
    batches = (_from_array(batch.to_struct_array(), DIALOGUE) for batch in table.to_batches())
    return list(chain.from_iterable(batches))


def to_parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_statistics=False)
    return bytes(sink.getvalue())


def read_parquet(source: Any, columns: Sequence[str] | None = None) -> pa.Table:
    """Read a Parquet file, given as a path or an open file, unless a newer Turnmill wrote it."""
    with pq.ParquetFile(source) as file:
        version = int((file.schema_arrow.metadata or {}).get(b"turnmill_format", FORMAT_VERSION))
        check_format(version, FORMAT_VERSION, "This corpus")
        return file.read(columns, use_threads=False)
