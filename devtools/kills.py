"""Killing a build that was started for the purpose."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from devtools.commands import start


def kill_build(
    root: Path, options: list[str], due: Callable[[], bool], whole: bool = False
) -> list:
    """Send SIGKILL to a build, or to all its processes, when it is due. Return its children."""
    build = start(root, "turnmill", "build", *options, log=root.parent / "killed.log")
    while not due() and build.poll() is None:
        time.sleep(0.01)
    children = psutil.Process(build.pid).children(recursive=True) if build.poll() is None else []
    build.kill()
    for child in survivors(children) if whole else ():
        subprocess.run(["kill", "-9", str(child.pid)], capture_output=True)
    build.wait()
    return children


def survivors(processes: list[psutil.Process]) -> list[psutil.Process]:
    def is_alive(process: psutil.Process) -> bool:
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))
