"""A layer of the user's own on turns, learnt by `turnmill train` from a few examples.

    python -m benchmarks.annotator_own [category] [span]

`category` is Banking77's intents, from ten questions each. `span` is the slot values of SGD's
flight dialogues, from ten dialogues.
"""

import csv
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from msgspec.structs import replace

from benchmarks.annotator import split
from benchmarks.data import public_data
from turnmill.annotator.evaluation import score
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.train import predict
from turnmill.cli.score import print_scores
from turnmill.cli.train import train
from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.formats.corpora.plain import to_line

FEW = 10
MOST_TESTED = 2000


def category() -> tuple[list[Dialogue], list[Dialogue]]:
    with (public_data() / "intents/banking77.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    Random(0).shuffle(rows)
    seen, examples, test = Counter[str](), [], []
    for number, (text, name) in enumerate(rows):
        seen[name] += 1
        turn = Turn("user", text, (Label("need", "given", name),))
        (examples if seen[name] <= FEW else test).append(Dialogue(str(number), (turn,)))
    return examples, Random(0).sample(test, MOST_TESTED)


def span() -> tuple[list[Dialogue], list[Dialogue]]:
    def marked(turn: Turn) -> Turn:
        spans = [replace(each, layer="detail", notes=()) for each in layer(turn, "slot")]
        return replace(turn, labels=tuple(spans or [Label("detail", "given")]))

    examples, test = (
        [replace(each, turns=tuple(map(marked, each.turns))) for each in part]
        for part in split("sgd")
    )
    return Random(0).sample(examples, FEW), test


def main() -> None:
    for name in sys.argv[1:] or ("category", "span"):
        examples, test = {"category": category, "span": span}[name]()
        with tempfile.TemporaryDirectory() as folder:
            source, model = Path(folder) / "examples.jsonl", Path(folder) / "model"
            source.write_bytes(b"".join(to_line(each).rstrip() + b"\n" for each in examples))
            start = time.process_time()
            train([str(source)], model, hold_out=0)
            print(f"== {name}: training took {time.process_time() - start:.0f} CPU seconds")
            print_scores(score(predict(test, model, AnnotateSettings())))


if __name__ == "__main__":
    main()
