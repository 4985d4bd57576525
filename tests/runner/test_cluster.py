import json
import shutil
import time
from random import Random

import pytest

from devtools.backbones import quick_settings
from devtools.commands import free_port, start, stop, wait_for
from tests.workspaces import make_workspace
from turnmill.corpus.shards import stream
from turnmill.errors import PassingError
from turnmill.runner import cluster
from turnmill.tasks import intake
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import stages_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ALONE = ["--nthreads", 1, "--no-nanny"]


def write_calls(folder, files=12, calls=15):
    rng = Random(0)
    folder.mkdir()
    for number in range(files):
        lines = []
        for call in range(calls):
            words = "".join(rng.sample("我想订票查航班改签退款行李座位明天后日早晚北南东西", 14))
            texts = ["您好，请讲", f"{words}，电话139{rng.randrange(10**8):08}", "好的，请稍等"]
            turns = [{"speaker": ("system", "user")[i % 2], "text": t} for i, t in enumerate(texts)]
            lines.append(json.dumps({"id": call, "turns": turns}))
        (folder / f"{number}.jsonl").write_text("\n".join(lines))


def test_a_cluster_that_loses_a_worker_gives_the_rows_of_a_local_build(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "SHARD_BYTES", 1)
    write_calls(tmp_path / "raw")
    (tmp_path / "mine.py").write_text("def step(d):\n    return '退款' not in d.turns[1].text\n")
    params = {
        "sources": ["../raw"],
        "steps": ["../mine.py:step"],
        "simulate": {"dialogues": 10},
        "train": quick_settings(tmp_path),
    }
    local = make_workspace(tmp_path / "local", params | {"run": {"workers": 1}})
    for stage in stages_until("annotate"):
        run_stage(local, stage.name)

    port, log = free_port(), tmp_path / "dask.log"
    address = f"tcp://127.0.0.1:{port}"
    worker = ["worker", address, *LOOPBACK, *ALONE]
    commands = [["scheduler", "--port", port, *LOOPBACK], [*worker, "--resources", "GPU=1"], worker]
    processes = [start(tmp_path, "dask", *c, log=log, TMPDIR=str(tmp_path)) for c in commands]
    try:
        wait_for(lambda: log.read_text().count("Registered to") == 2)
        run = {"dask_scheduler": address, "dask_store": (tmp_path / "store").as_uri()}
        remote = make_workspace(tmp_path / "remote", params | {"run": run})
        real = intake.Intake.bundles

        def lose_a_worker_half_way(self):
            for number, bundle in enumerate(real(self)):
                if number == 8:
                    processes[2].kill()
                yield bundle

        monkeypatch.setattr(intake.Intake, "bundles", lose_a_worker_half_way)
        for stage in stages_until("annotate"):
            if stage.name == "train":
                shutil.copytree(local.folder("train"), remote.folder("train"))
            else:
                run_stage(remote, stage.name)
        assert processes[2].poll() is not None
    finally:
        for process in processes:
            stop(process)
    rows = list(stream(remote.shards("annotate")))
    assert len(rows) > 180 and rows == list(stream(local.shards("annotate")))


def test_a_scheduler_that_does_not_answer_is_a_passing_fault(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    pool = cluster.dask_pool(f"tcp://127.0.0.1:{free_port()}", gpu=False)
    with pytest.raises(PassingError, match="No Dask scheduler"), pool:
        pass


@pytest.mark.parametrize(("lost", "cause"), [(0, "scheduler was lost"), (1, "No Dask worker")])
def test_losing_the_scheduler_or_the_last_worker_is_a_passing_fault(
    tmp_path, monkeypatch, lost, cause
):
    port, log = free_port(), tmp_path / "dask.log"
    address = f"tcp://127.0.0.1:{port}"
    commands = [["scheduler", "--port", port, *LOOPBACK], ["worker", address, *LOOPBACK, *ALONE]]
    processes = [start(tmp_path, "dask", *c, log=log, TMPDIR=str(tmp_path)) for c in commands]
    try:
        wait_for(lambda: "Registered to" in log.read_text())
        with pytest.raises(PassingError, match=cause), cluster.dask_pool(address, False) as pool:
            assert pool[0].submit(abs, -1).result() == 1
            task = pool[0].submit(time.sleep, 600)
            monkeypatch.setattr(cluster, "RETURN_SECONDS", 1)
            processes[lost].kill()
            task.result()
    finally:
        for process in processes:
            stop(process)
