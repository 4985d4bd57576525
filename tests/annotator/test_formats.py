"""Models that earlier releases stored."""

import json
import shutil
from pathlib import Path

from safetensors.torch import load_file, save_file

from turnmill.annotator.evaluation import score
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.train import predict

# What release 0.1.0 wrote for the calls in conftest.py: its card, and the shapes of its weights.
FORMAT_1 = json.loads(Path(__file__).with_name("format1.json").read_text("utf-8"))


def test_a_model_of_format_1_opens_and_labels(model, bookings, tmp_path):
    folder = shutil.copytree(model, tmp_path / "m")
    (folder / "annotator.json").write_text(json.dumps(FORMAT_1["card"]))
    trained = load_file(model / "model.safetensors")
    weights = {name: trained[name] for name in FORMAT_1["shapes"]}
    assert {name: list(each.shape) for name, each in weights.items()} == FORMAT_1["shapes"]
    save_file(weights, folder / "model.safetensors")
    scores = score(predict(list(map(bookings, range(300, 310))), folder, AnnotateSettings()))
    assert min(scores[name]["exact"] for name in ("state", "anomaly", "stage", "triple")) > 0.9
