"""A release's index: digests of each dialogue, by which two versions are told apart."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import xxhash

from turnmill.corpus.records import FORMAT_VERSION, Dialogue, Label
from turnmill.quality.profile import UNRELEASED

INDEX_FILE = "index.feather"
PARTS = ("text", "labels", "split", "metadata")
"""What can change in a dialogue."""
INDEX = pa.schema(
    {
        **dict.fromkeys(["id", "file", "kind", "split"], pa.string()),
        **dict.fromkeys(["text", "labels", "metadata"], pa.uint64()),
    },
    metadata={"turnmill_format": str(FORMAT_VERSION)},
)


def _digest(value: Any) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(value))


def _released(labels: Sequence[Label]) -> list[Label]:
    return [each for each in labels if each.layer not in UNRELEASED]


def _row(dialogue: Dialogue) -> tuple[object, ...]:
    of_turns = [labels for turn in dialogue.turns if (labels := _released(turn.labels))]
    return (
        *(dialogue.id, dialogue.origin.file, dialogue.kind, dialogue.split),
        _digest([(turn.speaker, turn.text) for turn in dialogue.turns]),
        _digest([_released(dialogue.labels), of_turns]),
        _digest([dialogue.kind, dialogue.date, dialogue.notes]),
    )


def index_of(dialogues: Sequence[Dialogue]) -> pa.Table:
    columns = list(map(list, zip(*map(_row, dialogues), strict=True)))
    return pa.table(columns, schema=INDEX) if columns else INDEX.empty_table()


def write_index(index: pa.Table, folder: Path) -> None:
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(folder / INDEX_FILE, INDEX, options=options) as file:
        file.write_table(index)
