"""Running the installed commands as a user would."""

import os
import socket
import subprocess
import sysconfig
import time
from pathlib import Path

import psutil
import yaml

from turnmill.corpus.arrow import from_table, read_parquet

SCRIPTS = Path(sysconfig.get_path("scripts"))


def environment(**extra):
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("PREFECT_", "TURNMILL_P"))
    }
    identity = {
        f"GIT_{who}_{k}": "t@example.org"
        for who in ("AUTHOR", "COMMITTER")
        for k in ("NAME", "EMAIL")
    }
    return inherited | identity | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"} | extra


def run(folder, *command, check=True, **extra):
    """The finished process, with both streams in `stdout`."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=environment(**extra),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert done.returncode == 0 or not check, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done


def start(folder, *command, log, **extra):
    with log.open("ab") as file:
        return subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment(**extra), stdout=file, stderr=file
        )


def stop(process):
    if process.poll() is None:
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            each.kill()
    process.wait()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def configure(root, **sections):
    params = yaml.safe_load((root / "params.yaml").read_text())
    for name, values in sections.items():
        params[name] = params[name] | values if isinstance(values, dict) else values
    (root / "params.yaml").write_text(yaml.safe_dump(params, allow_unicode=True))


def rows(folder, pattern="*/*.parquet"):
    return [
        each for file in sorted(folder.glob(pattern)) for each in from_table(read_parquet(file))
    ]
