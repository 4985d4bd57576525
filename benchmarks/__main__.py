"""The speed of each stage and interface: `python -m benchmarks [PART]...`, or `make benchmark`.

The parts are `small`, `peer`, `stages` and `interfaces`; by default, all. They need no data but
what `benchmarks/corpus.py` writes. `peer` installs datatrove, and `small` and `stages` download the
annotator's encoder.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import write_corpus
from benchmarks.processes import Cost, measure, total
from devtools.commands import configure, run
from turnmill.tasks.table import NAMES

DATATROVE = ["datatrove==0.10.1", "orjson", "regex", "xxhash<4", "tokenizers"]
RECIPE = Path(__file__).with_name("datatrove_recipe.py")
API = """import sys, turnmill.api as t
for _ in t.apply(*sys.argv[1:3], params=sys.argv[3], on_reject=id, workers=0): pass"""
SETTINGS = {False: "statistical_names: false", True: "defaults"}
# A later week brings this share of new dialogues.
WEEK = 0.05

Options = argparse.Namespace


def show(title: str, cost: Cost) -> Cost:
    print(f"{title:62}{cost}", flush=True)
    return cost


def calls(home: Path, options: Options) -> Path:
    """A copy of the corpus, to which a part may add."""
    if options.corpus:
        return shutil.copytree(options.corpus, home / "calls")
    return write_corpus(home / "calls", options.dialogues, options.language, options.seed)


def workspace(home: Path, *sources: Path) -> Path:
    options = [word for source in sources for word in ("--source", source)]
    run(home, "turnmill", "init", "corpus", "--domain", "airline", *options)
    return home / "corpus"


def afresh(root: Path, tagger: bool) -> None:
    for each in (".turnmill/cache", ".dvc/cache", "data"):
        shutil.rmtree(root / each, ignore_errors=True)
    configure(root, anonymize={"statistical_names": tagger})


def small(home: Path, _options: Options) -> None:
    (home / "one.txt").write_text("客服：请问您贵姓\n客户：我叫周海燕，电话13722689041\n")
    root = workspace(home)
    for title, command in {
        "turnmill --help": ["turnmill", "--help"],
        "apply anonymize, one dialogue": ["turnmill", "apply", "anonymize", "one.txt"],
    }.items():
        show(title, sorted(measure(home, *command) for _ in range(3))[1])
    show("build, the sample", measure(root, "turnmill", "build"))
    show("build, nothing stale", measure(root, "turnmill", "build"))
    show("dvc repro, nothing stale", measure(root, "dvc", "repro"))
    configure(root, publish={"name": "renamed"})
    show("dvc repro, one stage stale", measure(root, "dvc", "repro"))


def _with_datatrove(home: Path) -> Path:
    python = home / "peer/bin/python"
    subprocess.run([sys.executable, "-m", "venv", home / "peer"], check=True)
    if subprocess.run([python, "-m", "pip", "install", "--quiet", *DATATROVE]).returncode:
        raise SystemExit(f"Install {' '.join(DATATROVE)} somewhere, and give --datatrove PYTHON.")
    return python


def peer(home: Path, options: Options) -> None:
    python, source = options.datatrove or _with_datatrove(home), calls(home, options)
    command = python, RECIPE, source, home / "out", options.language
    theirs = show("datatrove", measure(home, *command, HF_HUB_OFFLINE="1"))
    root = workspace(home, source)
    for tagger, title in SETTINGS.items():
        afresh(root, tagger)
        apply = "turnmill", "apply", "anonymize,clean", source, "--params", "params.yaml"
        for name, cost in {
            "apply": measure(root, *apply),
            "stages": total(*(measure(root, "turnmill", "run", each) for each in NAMES[:2])),
        }.items():
            show(f"{name}, {title} ({theirs.cpu / cost.cpu:.2f} times as fast)", cost)


def stages(home: Path, options: Options) -> None:
    root = workspace(home, source := calls(home, options))
    for name in NAMES:
        show(name, measure(root, "turnmill", "run", name))
    write_corpus(source, int(WEEK * options.dialogues), options.language, options.seed + 1)
    for name in NAMES:
        show(f"{name}, with {WEEK:.0%} more", measure(root, "turnmill", "run", name))


def interfaces(home: Path, options: Options) -> None:
    """The same steps each way. With no tagger, the cost of the interface itself shows best."""
    root, steps = workspace(home, source := calls(home, options)), ",".join(NAMES[:3])
    for title, command in {
        "turnmill build --until prune": ["turnmill", "build", "--until", "prune"],
        "dvc repro prune": ["dvc", "repro", "--force", "prune"],
        f"turnmill apply {steps}": ["turnmill", "apply", steps, source, "--params", "params.yaml"],
        "The Python API, the same": [sys.executable, "-c", API, steps, source, "params.yaml"],
    }.items():
        afresh(root, tagger=False)
        show(title, measure(root, *command))


PARTS = {each.__name__: each for each in (small, peer, stages, interfaces)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART")
parser.add_argument("--dialogues", type=int, default=20_000)
parser.add_argument("--language", choices=["zh", "en"], default="zh")
parser.add_argument("--seed", type=int, default=41)
parser.add_argument("--corpus", type=Path, help="a folder of JSON Lines to use instead")
parser.add_argument("--datatrove", type=Path, help="a Python that has it; else it is installed")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - PARTS.keys():
    parser.error(f"no part '{unknown.pop()}'")
for part in arguments.parts or PARTS:
    print(f"\n{part}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[part](Path(scratch), arguments)
