"""The time of `validate`, `publish`, `trace` and `diff` on a large workspace.

    python -m benchmarks.lineage [DIALOGUES]

The earlier stages are not run. Each gets the same fully labelled, simulated dialogues, and a ledger
with an edit for every second dialogue; `clean` also rejects one in twenty.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec

from turnmill.corpus.arrow import to_table
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.shards import Manifest, ledger_table, pack_tables
from turnmill.flows.scaffold import create_workspace
from turnmill.runner.job import Job
from turnmill.simulation.scripted import simulate
from turnmill.workspace import Workspace

SHARD = 2000
STAGES = ("anonymize", "clean", "prune", "standardize", "screen", "annotate")


def name(row: int) -> str:
    return f"00000000-{row:012x}"


def lay_out(root: Path, size: int) -> None:
    create_workspace(root, [], "airline")
    (root / "params.yaml").write_text("run: {workers: 1}\n")
    workspace = Workspace(root)
    table = to_table([simulate(workspace.pack, seed, None) for seed in range(SHARD)])
    jobs = [Job(stage, workspace, "planted", root) for stage in STAGES]
    for first in range(0, size, SHARD):
        rows = [
            Dialogue(name(row), (), origin=Origin("calls.jsonl", row + 1, f"call-{row}"))
            for row in range(first, first + SHARD)
        ]
        named = to_table(rows)
        for column in ("id", "origin"):
            table = table.set_column(table.column_names.index(column), column, named[column])
        cut = SHARD * 19 // 20
        edit = Edit("edit", 0, "您好，请问需要什么？", "您好，请问需要什么帮助？")
        edits = [Outcome(each, edits=(edit,)) for each in rows[:cut:2]]
        copies = [Outcome(each, "rejected", "duplicate", name(first)) for each in rows[cut:]]
        kept = table.slice(0, cut)
        packed = [
            pack_tables(SHARD, table, ledger_table(edits)),
            pack_tables(SHARD, kept, ledger_table(edits + copies)),
            pack_tables(cut, kept, ledger_table(edits)),
        ]
        entries = [jobs[0].cache.put_files(f"{first}-{n}", each) for n, each in enumerate(packed)]
        for number, job in enumerate(jobs):
            job.adopt(f"00000000-{first // SHARD:05}", entries[min(number, 2)])
    for before, job in zip((None, *STAGES), jobs, strict=False):
        inputs = {before: ""} if before else {}
        manifest = Manifest(job.stage, "planted", "0", {}, inputs, job.counts, job.written)
        (job.folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))


def measure(root: Path, *arguments: str) -> None:
    start = time.monotonic()
    command = [Path(sys.executable).with_name("turnmill"), *arguments]
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"turnmill {' '.join(arguments)} failed")
    print(
        f"{' '.join(arguments):32}{time.monotonic() - start:7.2f} s, "
        f"{usage.ru_utime + usage.ru_stime:7.2f} CPU s, {usage.ru_maxrss / 1024:5.0f} MB",
        flush=True,
    )


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        # A command's peak memory starts at that of this process, so the large work is done apart.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(lay_out, root, size).result()
        print(f"{size:,} dialogues, one worker; the second validate finds its shards in the cache")
        for stage in ("validate", "validate", "publish"):
            measure(root, "run", stage)
        for query in (name(size - SHARD), name(size - 1), f"call-{size - SHARD}", "calls.jsonl"):
            measure(root, "trace", query)
        measure(root, "diff", ".")


if __name__ == "__main__":
    main()
