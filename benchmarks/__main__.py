"""Speed of each stage and interface, beside datatrove: `python -m benchmarks [PART]...`.

The parts are `small`, `peer`, `stages` and `large`; by default, all. They need the public data, and
beside it the folder `bench` with the corpus generator and datatrove's recipe.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.data import public_data
from benchmarks.processes import Cost, measure, total
from devtools.commands import configure, run
from turnmill.tasks.table import NAMES

DATATROVE = ["datatrove==0.10.1", "orjson", "regex", "xxhash<4", "tokenizers"]
API = "import sys, turnmill.api as t; sum(1 for _ in t.apply(*sys.argv[1:], on_reject=id))"
DIALOGUES = 50_000
REPEATS = 3


def show(title: str, cost: Cost) -> Cost:
    print(f"{title:58}{cost}", flush=True)
    return cost


def corpus(folder: Path, count: int, seed: int) -> Path:
    generator = public_data().parent / "bench" / "make_corpus.py"
    subprocess.run([sys.executable, generator, str(count), folder, str(seed)], check=True)
    return folder


def workspace(home: Path, name: str, *sources: Path) -> Path:
    options = [word for source in sources for word in ("--source", source)]
    run(home, "turnmill", "init", name, "--domain", "airline", *options)
    configure(home / name, run={"workers": 2})
    return home / name


def stages(root: Path, names: list[str]) -> dict[str, Cost]:
    return {name: measure(root, "turnmill", "run", name) for name in names}


def median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def small(home: Path, _options: argparse.Namespace) -> None:
    (home / "one.txt").write_text("客服：请问您贵姓\n客户：我叫周海燕，电话13722689041\n")
    for title, command in {
        "turnmill --help": ["turnmill", "--help"],
        "apply anonymize, one dialogue": ["turnmill", "apply", "anonymize", "one.txt"],
        "Python API, the same": [sys.executable, "-c", API, "anonymize", "one.txt"],
    }.items():
        show(title, median([measure(home, *command) for _ in range(REPEATS)]))
    root = workspace(home, "sample")
    show("build, the sample", measure(root, "turnmill", "build"))
    show("build, nothing stale", measure(root, "turnmill", "build"))
    show("dvc repro, nothing stale", measure(root, "dvc", "repro"))
    configure(root, publish={"name": "renamed"})
    show("dvc repro, one stage stale", measure(root, "dvc", "repro"))


def peer(home: Path, options: argparse.Namespace) -> None:
    python = options.datatrove or home / "peer/bin/python"
    if not options.datatrove:
        subprocess.run([sys.executable, "-m", "venv", home / "peer"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *DATATROVE], check=True)
    source = corpus(home / "peer-calls", DIALOGUES, options.seed)
    root, recipe = (
        workspace(home, "beside", source),
        public_data().parent / "bench/datatrove_baseline.py",
    )
    costs: dict[str, list[Cost]] = {}
    for _ in range(REPEATS):
        shutil.rmtree(home / "out", ignore_errors=True)
        cost = measure(home, python, recipe, source, home / "out", HF_HUB_OFFLINE="1")
        costs.setdefault("datatrove", []).append(cost)
        for names, title in ((False, "name recognizer off"), (True, "defaults")):
            shutil.rmtree(root / ".turnmill/cache", ignore_errors=True)
            configure(root, anonymize={"statistical_names": names})
            cost = total(*stages(root, ["anonymize", "clean"]).values())
            costs.setdefault(f"anonymize + clean, {title}", []).append(cost)
    for title, runs in costs.items():
        ratio = median(costs["datatrove"]).seconds / median(runs).seconds
        show(f"{title} ({ratio:.2f}x)", median(runs))
    show("apply anonymize,clean", measure(home, "turnmill", "apply", "anonymize,clean", source))
    show(
        "Python API, the same", measure(home, sys.executable, "-c", API, "anonymize,clean", source)
    )


def every_stage(home: Path, options: argparse.Namespace) -> None:
    source = corpus(home / "weeks", options.dialogues, options.seed)
    root = workspace(home, "weekly", public_data() / "crsa/AnnotationTrainData.json", source)
    # Brief training gives a model of the default size, and is left out of the comparison.
    configure(root, train={"max_characters": 20_000})
    full = stages(root, NAMES)
    week = corpus(home / "new-week", options.dialogues // 20, options.seed + 1)
    (source / "part-2.jsonl").write_bytes(b"".join(f.read_bytes() for f in sorted(week.iterdir())))
    added = stages(root, NAMES)
    for name in NAMES:
        print(f"{name:14}{full[name]}   with 5% more:{added[name]}")
    upto = [name for name in NAMES[: NAMES.index("annotate") + 1] if name != "train"]
    before, after = (total(*(costs[name] for name in upto)).seconds for costs in (full, added))
    share = (after + added["train"].seconds) / before
    print(f"5% more dialogues cost {share:.0%} of anonymize to annotate, training left out")


def large(home: Path, options: argparse.Namespace) -> None:
    costs = []
    for count in (DIALOGUES, 10 * DIALOGUES):
        root = workspace(home, f"w{count}", corpus(home / f"calls{count}", count, options.seed))
        each = stages(root, NAMES[:3])
        for name, cost in each.items():
            show(f"{name}, {count:,} dialogues", cost)
        costs.append(total(*each.values()))
    print(f"Ten times the dialogues take {costs[1].seconds / costs[0].seconds:.1f} times as long")


PARTS = {"small": small, "peer": peer, "stages": every_stage, "large": large}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART")
parser.add_argument("--datatrove", type=Path, help="a Python that has it; else it is installed")
parser.add_argument("--dialogues", type=int, default=10_000, help="for the part `stages`")
parser.add_argument("--seed", type=int, default=41)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    for part in arguments.parts or PARTS:
        PARTS[part](Path(scratch), arguments)
