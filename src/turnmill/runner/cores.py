"""How many cores this process may use. A container often sees all of its host's."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

# The files that hold the time allowed and its period, in versions 2 and 1 of control groups.
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def cores() -> int:
    return min([_visible(), *quotas()])


def limit_threads() -> None:
    """Tell PyTorch, NumPy and Arrow of a quota, which they do not look for."""
    if (allowed := cores()) < _visible():
        os.environ.setdefault("OMP_NUM_THREADS", str(allowed))


def _visible() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def quotas(root: Path = Path("/")) -> Iterator[int]:
    """The cores allowed by this process's control group and by each group above it."""
    for folder in _groups(root):
        for names in QUOTA_FILES:
            # No limit is written as "max", or as -1.
            with suppress(OSError, ValueError):
                time, period = (
                    int(n) for name in names for n in (folder / name).read_text().split()
                )
                if time > 0:
                    yield math.ceil(time / period)


def _groups(root: Path) -> Iterator[Path]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = PurePosixPath(path.lstrip("/"))
                for each in (group, *group.parents):
                    yield root / "sys/fs/cgroup" / controllers / each
