"""Sharing a GPU among processes. Here they share the CPU."""

import subprocess
import sys

import pytest
import torch
from msgspec import json

from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.corpus.records import Dialogue
from turnmill.runner import gpu
from turnmill.runner.annotation import annotate_all

# In a fresh interpreter, since one in which PyTorch has run on several threads cannot fork.
SHARED = """
import sys
from pathlib import Path
from msgspec import json
from turnmill.runner import annotation
annotation.gpu_workers = lambda *_: 2
batches = json.decode(sys.stdin.buffer.read(), type=list[annotation.Batch])
settings = annotation.AnnotateSettings(precision="fp32", device="cpu")
done = list(annotation.annotate_all(batches, Path(sys.argv[1]), settings, None, ()))
assert "torch" not in sys.modules
sys.stdout.buffer.write(json.encode(done))
"""


def test_several_processes_give_what_one_gives(model, bookings):
    batches = [[unlabelled(bookings(2 * n + k)) for k in range(2)] for n in range(9)]
    alone = list(
        annotate_all(batches, model, AnnotateSettings(precision="fp32", device="cpu"), None, ())
    )
    command = [sys.executable, "-c", SHARED, str(model)]
    output = subprocess.run(command, input=json.encode(batches), capture_output=True, check=True)

    def bare(dialogues):
        return [[(e.layer, e.name, e.value) for t in d.turns for e in t.labels] for d in dialogues]

    assert bare(json.decode(output.stdout, type=list[Dialogue])) == bare(alone)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(
    ("device", "cards", "free", "cores", "expected"),
    [
        ("auto", 1, "80000", 16, 12),
        ("auto", 1, "80000", 4, 3),
        ("auto", 2, "80000 7000", 16, 2),
        ("auto", 1, "500", 16, 1),
        ("auto", 1, "[N/A]", 16, 1),
        ("auto", 0, "80000", 16, 0),
        ("cpu", 1, "80000", 16, 0),
    ],
)
def test_the_processes_fit_the_cores_and_the_memory(
    model, tmp_path, monkeypatch, device, cards, free, cores, expected
):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{free}'")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: False)
    monkeypatch.setattr(gpu, "cores", lambda: cores)
    assert gpu.gpu_workers(model, AnnotateSettings(device=device)) == expected
