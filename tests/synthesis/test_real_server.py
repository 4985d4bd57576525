"""An English pack through `generate`, on `transformers serve` with a small model."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download
from msgspec.structs import replace

from tests.workspaces import make_workspace, plant
from turnmill.errors import TurnmillError
from turnmill.llm.spending import total
from turnmill.simulation.scripted import simulate
from turnmill.tasks.runner import run_stage

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def endpoint(tmp_path):
    try:
        model = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    except OSError:
        pytest.skip(f"{MODEL} cannot be downloaded")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    command = [Path(sys.executable).with_name("transformers"), "serve", model, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", address[0], "--port", str(address[1])]
    log = tmp_path / "serve.log"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
    try:
        while True:
            assert process.poll() is None, log.read_text()
            with socket.socket() as client:
                if client.connect_ex(address) == 0:
                    break
            time.sleep(0.5)
        yield {"base_url": f"http://{address[0]}:{address[1]}/v1", "model": model}
    finally:
        process.terminate()
        process.wait()


def test_a_weak_model_is_paid_counted_and_never_trusted(endpoint, tmp_path):
    generate = {"dialogues": 1, "attempts": 1, "exemplars": 1}
    params = {"llm": endpoint | {"max_tokens": 20}, "generate": generate}
    workspace = make_workspace(tmp_path / "w", params, "docs/examples/hotel.yaml")
    plant(workspace, "standardize", [replace(simulate(workspace.pack, 1), kind="llm")])
    plant(workspace, "simulate", [])

    # Twenty tokens hold no whole dialogue, and this server ignores the schema.
    with pytest.raises(TurnmillError, match=r"0 of 1 dialogues.*(truncated|unreadable)_reply"):
        run_stage(workspace, "generate")
    spent = total(workspace.root)
    assert (spent.usage.requests, spent.unproven) == (1, 0)
    assert spent.usage.prompt_tokens > 300
    assert 0 < spent.usage.completion_tokens <= 20
