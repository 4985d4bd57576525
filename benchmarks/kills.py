"""Kill a build at random moments, and check that the next one ends as an undisturbed one does."""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from devtools.backbones import quick_settings
from devtools.commands import configure, rows, run, wait_for
from devtools.kills import kill_build, survivors


def main(kills: int = 20, seed: int = 0) -> None:
    home, rng = Path(tempfile.mkdtemp()), Random(seed)
    run(home, "turnmill", "init", "fresh")
    small = {"sources": ["sources/sample/written.csv"], "simulate": {"dialogues": 10}}
    configure(home / "fresh", **small, train=quick_settings(home), run={"workers": 2})
    root = shutil.copytree(home / "fresh", home / "undisturbed")
    began = time.monotonic()
    run(root, "turnmill", "build")
    seconds, expected = time.monotonic() - began, rows(root / "data/release")
    number = 0
    while number < kills:
        root = shutil.copytree(home / "fresh", home / "killed")
        moment, began = seconds * (number + rng.random()) / kills, time.monotonic()
        children = kill_build(
            root, [], lambda due=began + moment: time.monotonic() > due, bool(number % 2)
        )
        if time.monotonic() < began + moment:  # it ended first, so builds have become quicker
            seconds = time.monotonic() - began
        else:
            wait_for(lambda children=children: not survivors(children), 10)
            assert rows(root / "data/release") in ([], expected), "half a release"
            done = len(list(root.glob("metrics/*.json")))
            run(root, "turnmill", "build")
            assert rows(root / "data/release") == expected
            print(f"killed at {moment:.1f} s, after {done} stages: the same rows", flush=True)
            number += 1
        shutil.rmtree(root)
    shutil.rmtree(home)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
