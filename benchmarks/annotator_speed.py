"""The whole `annotate` stage, against the 12-layer encoder alone in ONNX Runtime int8.

    OMP_NUM_THREADS=1 python -m benchmarks.annotator_speed WORKSPACE [--peer FILE]

The workspace must be built as far as `train`, and is left as it is. Times are CPU seconds of one
process. The encoder reads a sample of the same dialogues, before the stage and again after it.
"""

import argparse
import gc
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from turnmill.annotator.dialogue.embedding import default_encoder, embed
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.predict import label_batch
from turnmill.annotator.training.train import default_backbone
from turnmill.corpus.records import Dialogue, exchanges
from turnmill.corpus.shards import stream
from turnmill.tasks.pipeline import fingerprints
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

BATCH = 16
SAMPLE = 60


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def exchange_batches(dialogues: Sequence[Dialogue], tokenizer: Any) -> Iterator[Any]:
    """Sorted by length, so that the peer pads little."""
    pairs = [
        [dialogue.turns[index].text if index is not None else "" for index in pair]
        for dialogue in dialogues
        for pair in exchanges(dialogue)
    ]
    pairs.sort(key=lambda pair: len("".join(pair)))
    for start in range(0, len(pairs), BATCH):
        first, second = zip(*pairs[start : start + BATCH], strict=True)
        batch = tokenizer(list(first), list(second), padding=True, return_tensors="np")
        yield {name: batch[name] for name in ("input_ids", "attention_mask")}


def export_int8(backbone: str, file: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = AutoModel.from_pretrained(backbone)

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state

    names, example = ["input_ids", "attention_mask"], torch.tensor([[1, 1, 0], [1, 1, 1]])
    named = {"input_names": names, "dynamic_axes": {n: {0: "batch", 1: "length"} for n in names}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(States().eval(), (example, example + 0), exact, dynamo=False, **named)
        quantize_dynamic(exact, file)


def peer(backbone: str, file: Path, dialogues: Sequence[Dialogue]) -> Callable[[], object]:
    import onnxruntime
    from transformers import AutoTokenizer

    onnxruntime.disable_telemetry_events()
    if not file.exists():
        export_int8(backbone, file)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    tokenizer = AutoTokenizer.from_pretrained(backbone)
    return lambda: [session.run(None, each) for each in exchange_batches(dialogues, tokenizer)]


def copied(source: Path, root: Path) -> Workspace:
    """What the stage reads, with no cache, set to run in this process."""
    for stage in ("screen", "train"):
        shutil.copytree(source / "data" / stage, root / "data" / stage)
    (root / ".turnmill").mkdir()
    for name in ("domain.yaml", ".turnmill/key"):
        shutil.copy(source / name, root / name)
    params = yaml.safe_load((source / "params.yaml").read_bytes()) | {"run": {"workers": 1}}
    (root / "params.yaml").write_text(yaml.safe_dump(params))
    return Workspace(root)


def load(workspace: Workspace, dialogues: list[Dialogue]) -> None:
    """What a process does once, however many dialogues follow."""
    model, settings = workspace.folder("train") / "model", workspace.params.annotate
    label_batch(dialogues[:2], model, settings, workspace.pack, ())
    encoder = default_encoder(list(map(request_of, dialogues)))
    embed(["."], encoder, settings.device)
    fingerprints(workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--peer", type=Path, help="keep the exported encoder here, and reuse it")
    arguments = parser.parse_args()
    gc.set_threshold(200_000, 20, 20)  # As the command line does.
    with tempfile.TemporaryDirectory() as folder:
        workspace = copied(arguments.workspace, Path(folder))
        dialogues, pack = list(stream(workspace.shards("screen"))), workspace.pack
        loading = timed(lambda: load(workspace, dialogues[:SAMPLE]))
        sample = dialogues[:: max(len(dialogues) // SAMPLE, 1)]
        file = arguments.peer or Path(folder) / "peer.onnx"
        encode = peer(default_backbone(pack.language), file, sample)
        times = [timed(encode), timed(lambda: run_stage(workspace, "annotate")), timed(encode)]

    def size(dialogues: Sequence[Dialogue]) -> int:
        return sum(len(turn.text) for each in dialogues for turn in each.turns)

    ours = len(dialogues) / times[1]
    theirs = len(dialogues) * size(sample) / size(dialogues) / min(times[0], times[2])
    print(f"annotate: {ours:.1f} dialogues a CPU second, after {loading:.1f} s to load")
    print(f"the encoder alone: {theirs:.1f}. Ratio: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
