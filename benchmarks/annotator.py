"""The annotator's accuracy: train on part of a public data set, and score on the rest.

python -m benchmarks.annotator [NAME]... [--models DIR] [--params FILE] [--fifth N]

A quarter of the dialogues is the test. `crsa-records` instead tests on a fifth of the records, so
that other excerpts of a tested dialogue can be in training.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.data import public_data
from turnmill.annotator.evaluation import Pairs, items, score
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import hold_out, merge_excerpts
from turnmill.annotator.training.train import predict
from turnmill.cli.score import print_scores
from turnmill.cli.train import train
from turnmill.corpus.records import Dialogue, has_any
from turnmill.formats.corpora.plain import to_line
from turnmill.metrics.labels import exact_match, micro_f1
from turnmill.raw_files import read_labelled

FILES = {
    "crsa": "crsa/AnnotationTrainData.json",
    "crsa-records": "crsa/AnnotationTrainData.json",
    "crosswoz": "crosswoz/val.json.zip",
    "sgd": "sgd/dialogues_001.json",
    "mobilecs": "mobilecs/example.json",
}
TEST_SHARE = 0.25


def split(name: str, fifth: int = 0) -> tuple[list[Dialogue], list[Dialogue]]:
    dialogues = read_labelled([str(public_data() / FILES[name])])
    if name == "sgd":
        dialogues = [each for each in dialogues if "Flights" in repr(each)]
    if name == "crsa-records":
        Random(0).shuffle(dialogues)
        start, end = (each * (len(dialogues) // 5) for each in (fifth, fifth + 1))
        return dialogues[:start] + dialogues[end:], dialogues[start:end]
    return hold_out(dialogues, TEST_SHARE)


def last_exchange(pairs: Pairs) -> dict[str, float]:
    """CRSA's own measures, which are of each record's last exchange. A withheld label is none."""

    def sets(name: str, turn: int = -1) -> list[tuple[set, set]]:
        return [(items(g.turns[turn], name), items(p.turns[turn], name)) for g, p in pairs]

    return {
        "records": len(pairs),
        "stage": exact_match(sets("stage")),
        "question": exact_match(sets("question", -2)),
        "has_anomaly": exact_match(
            tuple(bool(has_any(each.turns[-1], "anomaly")) for each in pair) for pair in pairs
        ),
        "reason": exact_match(sets("anomaly")),
        "slot_f1": micro_f1(sets("state")).f1,
        "all_slots": exact_match(sets("state")),
    }


def measure(name: str, folder: Path, params: Path | None, fifth: int) -> None:
    examples, test = split(name, fifth)
    model = folder / (f"{name}-{fifth}" if name == "crsa-records" else name)
    source = model.with_suffix(".jsonl")
    print(f"== {name}: {len(examples)} records to train on, {len(test)} to test on")
    if not model.exists():
        source.write_bytes(b"".join(to_line(each).rstrip() + b"\n" for each in examples))
        start = time.process_time()
        # A test by dialogue has taken the very dialogues that training would hold out.
        share = 0.1 if name == "crsa-records" else 0
        domain = "airline" if name.startswith("crsa") else None
        train([str(source)], model, domain, hold_out=share, params=params)
        print(f"training took {time.process_time() - start:.0f} CPU seconds")
    print("-- test")
    print_scores(score(predict(merge_excerpts(test), model, AnnotateSettings())))
    if name.startswith("crsa"):
        for least in (0, AnnotateSettings().min_confidence):
            pairs = predict(test, model, AnnotateSettings(min_confidence=least))
            print(f"min_confidence {least}:", json.dumps(last_exchange(pairs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FILES))
    parser.add_argument("--models", type=Path, help="keep the models here, and reuse them")
    parser.add_argument("--params", type=Path, help="a params.yaml with a train section")
    parser.add_argument("--fifth", type=int, choices=range(5), default=0, help="of crsa-records")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.models or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name in arguments.names:
            measure(name, folder, arguments.params, arguments.fifth)


if __name__ == "__main__":
    main()
