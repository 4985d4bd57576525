"""`data/generate/trace/`: how each generated dialogue came about, rejected ones included."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from turnmill.corpus.arrow import read_parquet, to_parquet
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import FORMAT_VERSION
from turnmill.synthesis.screen.reviewer import Judgement
from turnmill.workspace import Workspace

TEXT_COLUMNS = (
    "id",
    "model",
    "prompt",
    "plan",
    "verdict",
    "reason",
    "detail",
    "reviewer",
    "scores",
)
SCHEMA = pa.schema(
    {
        **dict.fromkeys(TEXT_COLUMNS, pa.string()),
        "exemplars": pa.list_(pa.string()),
        "prompt_tokens": pa.int64(),
        "completion_tokens": pa.int64(),
    },
    metadata={"turnmill_format": str(FORMAT_VERSION)},
)

Result = tuple[Outcome, dict[str, Any]]
"""What became of one attempt, and its row here."""


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode() if value else ""


def write_trace(folder: Path, shard: str, rows: Sequence[dict[str, Any]]) -> None:
    (folder / "trace").mkdir(exist_ok=True)
    table = pa.Table.from_pylist(rows, SCHEMA)
    (folder / "trace" / f"{shard}.parquet").write_bytes(to_parquet(table))


def judgements(workspace: Workspace, shard: str) -> dict[str, Judgement]:
    """The reviewer's judgements of the dialogues that one shard kept."""
    path = workspace.folder("generate") / "trace" / f"{shard}.parquet"
    columns = ["id", "verdict", "reason", "detail"]
    rows = read_parquet(path, columns).to_pylist() if path.is_file() else []
    return {row.pop("id"): Judgement(**row) for row in rows if row["verdict"] != "reject"}


def find_trace(workspace: Workspace, dialogue_id: str) -> dict[str, Any] | None:
    for path in sorted((workspace.folder("generate") / "trace").glob("*.parquet")):
        ids = read_parquet(path, ["id"])["id"].to_pylist()
        if dialogue_id in ids:
            return dict(read_parquet(path).slice(ids.index(dialogue_id), 1).to_pylist()[0])
    return None
