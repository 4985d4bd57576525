"""Wall time, CPU time and peak memory of a command, with all the processes that it starts."""

import os
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from devtools.commands import environment


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.cpu:7.1f} CPU s {self.megabytes:6.0f} MB"


def total(*costs: Cost) -> Cost:
    seconds, cpu, megabytes = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu), max(megabytes))


def measure(folder: Path, *command: object, **extra: str) -> Cost:
    """Memory is the largest sum of proportional set sizes, so that shared pages count once."""
    peak, done = 0, threading.Event()

    def watch(pid: int) -> None:
        nonlocal peak
        while not done.wait(0.25):
            with suppress(psutil.Error):
                family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))

    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=environment(**extra),
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        threading.Thread(target=watch, args=(process.pid,), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        done.set()
        if status:
            errors.seek(0)
            raise SystemExit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6)
