"""Annotation on a GPU: dialogues a second, and how many fields are as on the CPU.

    python -m benchmarks.annotator_gpu MODEL [--copies N]

The input is CRSA's dialogues many times over, each time with other digits and another filler word
before each user turn, so that no cache sees a text twice that real calls would not repeat.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random

from benchmarks.data import whole_crsa
from turnmill.annotator.evaluation import items
from turnmill.annotator.model.card import read_card
from turnmill.annotator.predict import annotate, label_batch
from turnmill.annotator.settings import AnnotateSettings
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Turn, is_labelled
from turnmill.runner.annotation import GPU_BATCH, annotate_all
from turnmill.runner.gpu import gpu_workers

FILLERS = "嗯啊哦呃那噢诶哎喂唔额"


def copies(dialogues: Sequence[Dialogue], count: int) -> Iterator[Dialogue]:
    rng = Random(0)
    for _, filler in zip(range(count), product(FILLERS, repeat=3), strict=False):
        digits = str.maketrans("3456789", "".join(rng.sample("3456789", 7)))
        opening = {"user": "".join(filler) + "，", "system": ""}
        for each in dialogues:
            turns = (
                Turn(t.speaker, opening[t.speaker] + t.text.translate(digits)) for t in each.turns
            )
            yield Dialogue(each.id, tuple(turns))


def speed(dialogues: list[Dialogue], model: Path, settings: AnnotateSettings) -> None:
    batches = list(batched(dialogues, GPU_BATCH))
    workers, start = gpu_workers(model, settings), time.perf_counter()
    done = annotate_all(model, settings, None, (), 1, dialogues)
    ends = [time.perf_counter() - start for _ in done]
    warm = min(2 * workers * GPU_BATCH, len(ends) // 2)
    steady = (len(ends) - warm) / (ends[-1] - ends[warm])
    print(f"{len(ends):,} dialogues, {workers} processes: {len(ends) / ends[-1]:,.0f} a second")
    print(f"  the first after {ends[0]:.1f} s, and {steady:,.0f} a second once all have loaded")
    label_batch(batches[0], model, settings, None, ())
    start = time.perf_counter()
    count = sum(len(label_batch(each, model, settings, None, ())) for each in batches[1:5])
    print(f"one process, loaded: {count / (time.perf_counter() - start):,.0f} a second")


def agreement(dialogues: list[Dialogue], model: Path, settings: AnnotateSettings) -> None:
    """A field is one layer of one turn."""
    names, ours = read_card(model).schema.layers, annotate(dialogues, model, settings)
    for precision in ("auto", "fp32"):
        on_cpu = AnnotateSettings.model_validate({"device": "cpu", "precision": precision})
        pairs = zip(ours, annotate(dialogues, model, on_cpu), strict=True)
        same = [
            items(first, name) == items(second, name)
            for pair in pairs
            for first, second in zip(*(each.turns for each in pair), strict=True)
            for name in names
            if is_labelled(first, name)
        ]
        print(f"as on the CPU, precision {precision}: {sum(same) / len(same):.2%} of {len(same):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--copies", type=int, default=100)
    arguments = parser.parse_args()
    sets = whole_crsa()
    both = [each for dialogues in sets.values() for each in dialogues]
    settings = AnnotateSettings(device="cuda")
    speed(list(copies(both, arguments.copies)), arguments.model, settings)
    agreement(sets["RawDialoguesData"], arguments.model, settings)


if __name__ == "__main__":
    main()
