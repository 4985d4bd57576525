"""How many processes share the GPU. One cannot keep it busy: most of its time goes to Python."""

import subprocess
import sys
from pathlib import Path
from shutil import which

from turnmill.annotator.settings import AnnotateSettings
from turnmill.runner.cores import cores

MOST_WORKERS = 12
WORKING_MB = 3000
"""A process's CUDA context and its activations."""


def gpu_workers(model: Path, settings: AnnotateSettings) -> int:
    """As many as there are cores and GPU memory for, or 0 if the CPU does the work.

    CUDA stays unstarted here, since a process that has started it cannot fork.
    """
    if settings.device == "cpu" or not which("nvidia-smi"):
        return int(settings.device == "cuda")
    import torch

    if not torch.cuda.device_count():
        return int(settings.device == "cuda")
    if torch.cuda.is_initialized() or sys.platform != "linux":
        return 1
    query = ["nvidia-smi", "--query-gpu=memory.free", "--format=csv,noheader,nounits"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.split()
    free = min((int(each) for each in lines if each.isdigit()), default=0)
    weights = sum(each.stat().st_size for each in model.glob("*.safetensors")) >> 20
    return max(1, min(cores() - 1, MOST_WORKERS, free // (WORKING_MB + 2 * weights)))
