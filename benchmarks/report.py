"""The CPU time and memory of `validate` and `publish`, on a corpus of four kinds that grows.

    python -m benchmarks.report FOLDER [DIALOGUES]...

The earlier stages are not run: the dialogues are simulated, and dressed as those of a help desk.
Each size is released in turn, and the last report is checked on screen and in print.
"""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import pyarrow as pa
from msgspec.structs import asdict, replace
from playwright.sync_api import sync_playwright

from benchmarks.lineage import SHARD, STAGES, measure, name
from devtools.pages import PAPER, layout_faults, lost_in_print
from turnmill.annotator.dialogue.topics import FILE, FOLDER, Catalogue, Topic
from turnmill.corpus.arrow import to_table
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SPLITS, Dialogue, Kind, Label, Origin, Turn, notes
from turnmill.corpus.shards import Manifest, ledger_table, pack_tables
from turnmill.flows.scaffold import create_workspace
from turnmill.llm.records import Usage
from turnmill.llm.spending import Journal, Spending
from turnmill.runner.job import Job
from turnmill.simulation.scripted import simulate
from turnmill.storage import write_json
from turnmill.workspace import Workspace

KEPT = SHARD * 19 // 20
KINDS: dict[Kind, int] = {"real": 70, "crowd": 10, "llm": 12, "simulated": 8}
MADE = {"llm": "generate", "simulated": ""}
REQUESTS = {
    "book flight, tomorrow": "I need a flight to Chengdu tomorrow morning",
    "change flight, later": "Can I move my flight to a later one?",
    "refund, fee": "How much do I get back if I cancel?",
    "baggage, overweight": "What do you charge for an overweight bag?",
    "delay, compensation": "My flight was four hours late, and I missed my connection",
    "发票, 报销": "我想开一张发票，公司报销用",
    "pet, cabin": "Can my cat travel with me in the cabin?",
}
TOPICS = list(REQUESTS)
OUTCOMES = ("resolved", "escalated", "call_back", "abandoned")
EDIT = Edit("echo", 0, "您好，您好，请问需要什么帮助？", "您好，请问需要什么帮助？")


def dressed(row: int) -> Dialogue:
    """All of a dialogue but its turns."""
    rng = Random(row)
    [kind] = rng.choices(list(KINDS), list(KINDS.values()))
    if kind in MADE:
        return Dialogue(name(row), (), kind, Origin(MADE[kind]), "train")
    [topic] = rng.choices(range(len(TOPICS)), [1 / (n + 1) for n in range(len(TOPICS))])
    [outcome] = rng.choices(OUTCOMES, [12, 1 + topic % 5 * 2, 2, 1])
    unsure = Label("outcome", "model", notes=notes(guess=outcome, chance=0.4))
    labels = (
        Label("topic", "model", rng.choices([TOPICS[topic], ""], [12, 1])[0]),
        rng.choices([Label("outcome", "model", outcome, confidence=0.9), unsure], [8, 1])[0],
    )
    columns = notes(
        CSAT=rng.choice([None, 3, 4, 5, 5] if outcome == OUTCOMES[0] else [None, 1, 2, 3]),
        Channel=rng.choice(["phone", "phone", "phone", "web chat", "WeChat"]),
        Minutes=round(rng.lognormvariate(1.5, 0.5), 2),
    )
    origin = Origin(f"{kind}/2026-{row % 12 + 1:02}.csv", row + 1, f"call-{row}")
    [split] = rng.choices(SPLITS, [8, 1, 1])
    return Dialogue(name(row), (), kind, origin, split, None, labels, columns)


def shard(spoken: list[Dialogue], rows: list[Dialogue], number: int) -> pa.Table:
    """A last turn of its own keeps a dialogue from being a copy of any other."""
    ends = (
        Turn("system" if each.turns[-1].speaker == "user" else "user", f"第{number}组 {at:x}x")
        for at, each in enumerate(spoken)
    )
    whole = [
        replace(row, turns=(*each.turns, end))
        for row, each, end in zip(rows, spoken, ends, strict=True)
    ]
    return to_table(whole)


def spend(root: Path, size: int) -> dict[str, object]:
    """Record an invented bill, and give it as a stage's metrics do."""
    usage, cost = Usage(size // 4, 1500 * size, 200 * size), size / 150
    journal = Journal(root, "screen", "a-model")
    journal.add(Spending(usage, cost))
    journal.close()
    return {"model": "a-model", **asdict(usage), "cost": cost}


def look(reports: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((reports / "index.html").resolve().as_uri())
        print("Cut off or overprinted:", layout_faults(page) or "nothing")
        for paper in PAPER:
            lost = lost_in_print(page, paper, reports.with_name(f"{paper}.pdf"))
            print(f"Figures lost in {paper} print:", lost or "none")


def lay_out(root: Path, size: int) -> None:
    if not root.exists():
        create_workspace(root, [], "airline")
        (root / "params.yaml").write_text("run: {workers: 1}\n")
        (root / FOLDER).mkdir(parents=True)
        topics = [Topic(x, REQUESTS[x], 1, 0, [n]) for n, x in enumerate(TOPICS)]
        write_json(root / FOLDER / FILE, Catalogue(topics=topics))
    workspace = Workspace(root)
    for stage in STAGES:
        shutil.rmtree(workspace.folder(stage), ignore_errors=True)
    spoken = [simulate(workspace.pack, seed, None) for seed in range(KEPT)]
    jobs = [Job(stage, workspace, "planted", root) for stage in STAGES]
    for number in range(-(-size // KEPT)):
        rows = list(map(dressed, range(number * SHARD, (number + 1) * SHARD)))
        kept = rows[: min(KEPT, size - number * KEPT)]
        copies = [Outcome(each, "rejected", "duplicate") for each in rows[KEPT:]]
        edits = ledger_table(Outcome(each, edits=(EDIT,)) for each in kept[::2])
        bare, none, read = to_table(kept), ledger_table([]), len(kept) + len(copies)
        packed = {
            "anonymize": pack_tables(read, to_table(kept + rows[KEPT:]), none),
            "clean": pack_tables(read, bare, ledger_table(copies)),
            "prune": pack_tables(len(kept), bare, edits),
            "annotate": pack_tables(len(kept), shard(spoken[: len(kept)], kept, number), none),
        }
        for job in jobs:
            files = packed.get(job.stage) or pack_tables(len(kept), bare, none)
            job.adopt(f"00000000-{number:05}", job.store(files))
    for before, job in zip((None, *STAGES), jobs, strict=False):
        inputs = {before: ""} if before else {}
        manifest = Manifest(job.stage, "planted", "0", {}, inputs, job.counts, job.written)
        manifest.metrics = {"llm": spend(root, size)} if job.stage == "screen" else {}
        write_json(job.folder / "manifest.json", manifest)
    shutil.rmtree(workspace.private / "cache")


def main() -> None:
    root = Path(sys.argv[1])
    for size in map(int, sys.argv[2:] or (20_000, 200_000)):
        # A command's peak memory starts at that of this process, so the large work is done apart.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(lay_out, root, size).result()
        print(f"{size:,} dialogues, one worker")
        measure(root, "run", "validate")
        measure(root, "run", "publish")
    look(root / "reports")


if __name__ == "__main__":
    main()
