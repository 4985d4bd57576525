"""What a build shows at its end, on the terminal and in Prefect."""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from turnmill.corpus.shards import Manifest
from turnmill.llm.spending import NOTHING, spent_by_stage, total
from turnmill.runner.stage import Stage
from turnmill.workspace import Workspace


def stage_row(manifest: Manifest, seconds: float | None) -> dict[str, Any]:
    counts = manifest.counts
    return {
        "stage": manifest.stage,
        "in": counts.received,
        "kept": counts.kept,
        "rejected": counts.rejected,
        "pending": counts.pending,
        "edits": sum(counts.reasons.get("edited", {}).values()),
        "time": "up to date" if seconds is None else f"{seconds:.1f} s",
        "skipped": manifest.skipped,
    }


def key_figures(workspace: Workspace, stages: Sequence[Stage]) -> list[dict[str, Any]]:
    return [
        {"stage": stage.name, "figure": name, "value": value}
        for stage in stages
        for name, value in workspace.manifest(stage.name).metrics.items()
        if isinstance(value, int | float)
    ]


def show_summary(workspace: Workspace, rows: Sequence[dict[str, Any]], start: datetime) -> None:
    table = Table("stage", box=box.SIMPLE_HEAD)
    counts = ("in", "kept", "rejected", "pending", "edits")
    for name in (*counts, "time"):
        table.add_column(name, justify="right")
    for row in rows:
        table.add_row(row["stage"], *(f"{row[name]:,}" for name in counts), row["time"])
    lines = [f"Skipped in {row['stage']}: {row['skipped']}" for row in rows if row["skipped"]]
    if pending := sum(row["pending"] for row in rows):
        lines.append(f"Waiting for a person: {pending:,} (turnmill review)")
    if (ever := total(workspace.root)).requests:
        now = sum(spent_by_stage(workspace.root, start).values(), NOTHING)
        lines.append(f"Paid for in this build: {now}. In all builds: {ever}")
    last = rows[-1]["stage"]
    places = {"Corpus": "data/release", "Report": "reports/index.html"}
    for title, path in (places if last == "publish" else {"Output": f"data/{last}"}).items():
        lines.append(f"{title}: {os.path.relpath(workspace.root / path)}")
    console = Console(markup=False, highlight=False)
    console.print(table)
    console.print("\n".join(lines), soft_wrap=True)
