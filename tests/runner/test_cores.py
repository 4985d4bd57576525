import os

import pytest

from turnmill.runner import cores

OLD = "cpu,cpuacct/cpu.cfs_"


@pytest.mark.parametrize(
    ("groups", "files", "allowed"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, [2]),
        ("0::/", {"cpu.max": "50000 100000"}, [1]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, [3]),
        ("4:cpu,cpuacct:/docker/1", {f"{OLD}quota_us": "200", f"{OLD}period_us": "100"}, [2]),
        ("4:cpu,cpuacct:/", {f"{OLD}quota_us": "-1", f"{OLD}period_us": "100"}, []),
        (None, {}, []),
    ],
)
def test_the_quota_of_a_control_group(tmp_path, groups, files, allowed):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert list(cores.quotas(tmp_path)) == allowed


def test_a_quota_limits_workers_and_threads_on_a_large_host(monkeypatch):
    monkeypatch.setattr(cores, "_visible", lambda: 96)
    monkeypatch.setattr(cores, "quotas", lambda: [2])
    monkeypatch.setattr(os, "environ", {})
    cores.limit_threads()
    assert (cores.cores(), os.environ) == (2, {"OMP_NUM_THREADS": "2"})
