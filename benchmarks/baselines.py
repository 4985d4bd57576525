"""The results in docs/baselines.md: `python -m benchmarks.baselines [crsa|mobilecs]`.

Each experiment is one `turnmill baseline` command in a temporary workspace.
"""

import shlex
import shutil
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import public_data
from turnmill.cli.baseline import app
from turnmill.domains.pack import pack_file

# The public files are small, so a larger share than usual is held out.
PARAMS = "clean: {test_share: 0.25, validation_share: 0.0}\n"


def run(command: str) -> None:
    print(f"$ turnmill baseline {command}", flush=True)
    start = time.process_time()
    app(shlex.split(command), standalone_mode=False)
    print(f"{time.process_time() - start:.0f} s of CPU\n", flush=True)


def crsa() -> None:
    shutil.copy(public_data() / "crsa/train.json", "train.json")
    run("compare crsa train.json --without anomaly --model scratch --epochs 8")


def mobilecs() -> None:
    shutil.copy(public_data() / "crosswoz/val.json.zip", "val.json.zip")
    run("train mobilecs --data val.json.zip --domain generic --model scratch --epochs 4")
    run("eval mobilecs --data val.json.zip")


EXPERIMENTS = {"crsa": crsa, "mobilecs": mobilecs}

if __name__ == "__main__":
    for name in sys.argv[1:] or EXPERIMENTS:
        with TemporaryDirectory() as workspace, chdir(workspace):
            Path("params.yaml").write_text(PARAMS)
            shutil.copy(pack_file("airline"), "domain.yaml")
            EXPERIMENTS[name]()
