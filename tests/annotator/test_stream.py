"""Annotating in several processes. Those that would share a GPU share the CPU here."""

import subprocess
import sys

import pytest
import torch
from msgspec import json

from turnmill.annotator.predict import label_batch
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.corpus.records import Dialogue
from turnmill.runner import gpu

# In a fresh interpreter, since pytest's has threads of its own, which a fork would lose.
SHARED = """
import os, sys
from pathlib import Path
from msgspec import json
from turnmill.runner import annotation, batches
model, sharing = Path(sys.argv[1]), int(sys.argv[2])
annotation.gpu_workers = lambda *_: sharing
annotation.GPU_BATCH = batches.BATCH_DIALOGUES = 2
batches.ALONE = 0
dialogues = json.decode(sys.stdin.buffer.read(), type=list[annotation.Dialogue])
settings = annotation.AnnotateSettings(device="cpu")
done = list(annotation.annotate_all(model, settings, None, (), 2, dialogues))
assert ("torch" in sys.modules) != bool(sharing)
assert os.times().children_user
sys.stdout.buffer.write(json.encode([each.dialogue for each in done]))
"""


@pytest.mark.parametrize("on_gpu", [0, 2])
def test_several_processes_give_what_one_gives(model, bookings, on_gpu):
    dialogues = [unlabelled(bookings(n)) for n in range(18)]
    alone = label_batch(dialogues, model, AnnotateSettings(device="cpu"), None, ())
    command = [sys.executable, "-c", SHARED, str(model), str(on_gpu)]
    output = subprocess.run(command, input=json.encode(dialogues), capture_output=True, check=True)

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
