"""Annotation end to end, against the 12-layer encoder alone over the same exchanges.

    python -m benchmarks.annotator_speed MODEL [--records N]

The ONNX Runtime row needs `pip install onnx onnxruntime`. Loading a model is timed for no one.
"""

import argparse
import os
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.data import whole_crsa
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.train import default_backbone
from turnmill.corpus.records import Dialogue, exchanges

BATCH = 16


def timed(work: Callable[[], object]) -> tuple[float, float]:
    start = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - start[0], time.perf_counter() - start[1]


def exchange_batches(dialogues: Sequence[Dialogue], tokenizer: Any, form: str) -> Iterator[Any]:
    """Sorted by length, so that the peers pad little."""
    pairs = [
        [dialogue.turns[index].text if index is not None else "" for index in pair]
        for dialogue in dialogues
        for pair in exchanges(dialogue)
    ]
    pairs.sort(key=lambda pair: len("".join(pair)))
    for start in range(0, len(pairs), BATCH):
        first, second = zip(*pairs[start : start + BATCH], strict=True)
        batch = tokenizer(list(first), list(second), padding=True, return_tensors=form)
        yield {name: batch[name] for name in ("input_ids", "attention_mask")}


def onnx_session(model: Any, example: dict[str, Any], folder: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic

    onnxruntime.disable_telemetry_events()

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state

    with warnings.catch_warnings(action="ignore"):
        axes = {name: {0: "batch", 1: "length"} for name in example}
        named = {"input_names": list(example), "dynamic_axes": axes}
        inputs = tuple(example.values())
        torch.onnx.export(States().eval(), inputs, folder / "a.onnx", dynamo=False, **named)
    quantize_dynamic(folder / "a.onnx", folder / "int8.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return onnxruntime.InferenceSession(folder / "int8.onnx", options)


def peers(folder: Path) -> Iterator[tuple[str, Callable[[Sequence[Dialogue]], object]]]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(default_backbone("zh"))
    model = AutoModel.from_pretrained(default_backbone("zh")).eval()
    forward = torch.inference_mode()(model.__call__)
    yield (
        "transformers fp32",
        lambda d: [forward(**b) for b in exchange_batches(d, tokenizer, "pt")],
    )
    if find_spec("onnxruntime"):
        example = tokenizer(
            ["好", "好的"], padding=True, return_token_type_ids=False, return_tensors="pt"
        )
        run = onnx_session(model, dict(example), folder).run
        yield (
            "ONNX Runtime int8",
            lambda d: [run(None, b) for b in exchange_batches(d, tokenizer, "np")],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--records", type=int, default=120)
    arguments = parser.parse_args()
    sets = {
        name: whole[:: max(len(whole) // arguments.records, 1)]
        for name, whole in whole_crsa().items()
    }

    def report(tool: str, work: Callable[[Sequence[Dialogue]], object]) -> None:
        for name, dialogues in sets.items():
            work(dialogues[-2:])
            cpu, wall = (len(dialogues) / each for each in timed(lambda d=dialogues: work(d)))
            print(
                f"{tool:<20}{name:<22}{cpu:7.1f} dialogues a CPU second,{wall:7.1f} a second",
                flush=True,
            )

    for precision in ("int8", "bf16"):
        settings = AnnotateSettings.model_validate({"precision": precision})
        report(f"turnmill {precision}", lambda d, s=settings: annotate(d, arguments.model, s))
    with tempfile.TemporaryDirectory() as folder:
        for tool, work in peers(Path(folder)):
            report(tool, work)


if __name__ == "__main__":
    main()
