"""Dialogue labels from ten examples a class, and topics from none, on public data."""

import csv
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace
from scipy.optimize import linear_sum_assignment

from benchmarks.data import public_data
from turnmill import api
from turnmill.annotator.abstention import likely
from turnmill.annotator.dialogue.scoring import dialogue_scores
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.cli.training import train_files
from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
from turnmill.formats.corpora.plain import to_line

EXAMPLES = 10


def requests(name: str) -> list[Dialogue]:
    with (public_data() / f"intents/{name}.csv").open(encoding="utf-8") as file:
        return [
            Dialogue(str(n), (Turn("user", text),), labels=(Label("reason", "given", intent),))
            for n, (text, intent) in enumerate(list(csv.reader(file))[1:])
        ]


def banking77(most: int | None, seed: int) -> None:
    dialogues, seen = requests("banking77"), Counter[str]()
    Random(seed).shuffle(dialogues)
    taught, rest = list[Dialogue](), list[Dialogue]()
    for each in dialogues:
        seen[each.labels[0].name] += 1
        (taught if seen[each.labels[0].name] <= EXAMPLES else rest).append(each)
    with TemporaryDirectory() as folder:
        file, model, start = Path(folder, "a.jsonl"), Path(folder, "model"), time.process_time()
        file.write_bytes(b"\n".join(to_line(each).rstrip() for each in taught))
        report = train_files([str(file)], model, None, TrainSettings(), None, 0, 0)
        print(f"{time.process_time() - start:.0f} CPU s to train: {report['scores']}", flush=True)
        bare, start = [replace(d, labels=()) for d in rest[:most]], time.process_time()
        done = [each.labels for each in api.apply("annotate", bare, model=model)]
    print(f"{len(done) / (time.process_time() - start):.0f} requests a CPU second")
    for title, least in (("apply", 0.0), ("a release", AnnotateSettings().min_confidence)):
        kept = [likely(each, least) for each in done]
        print(title, dialogue_scores([(g.labels, p) for g, p in zip(rest, kept, strict=False)]))


def score_topics(dialogues: list[Dialogue], truth: list[str]) -> None:
    found = ["".join(e.name for e in layer(d, "topic")) for d in dialogues]
    rows, columns = (np.unique(each, return_inverse=True)[1] for each in (found, truth))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    matched = table[linear_sum_assignment(-table)].sum() / len(truth)
    print(f"{len(table)} topics for {table.shape[1]} classes: {matched:.3f} matched,", end="")
    print(f" purity {table.max(1).sum() / len(truth):.3f}\n{Counter(found).most_common(10)}")


def uneven(dialogues: list[Dialogue], seed: int) -> list[Dialogue]:
    """A few dozen of the intents, in uneven numbers."""
    random, names = Random(seed), sorted({each.labels[0].name for each in dialogues})
    drawn = []
    for name in random.sample(names, random.randint(15, 40)):
        own = [each for each in dialogues if each.labels[0].name == name]
        drawn += random.sample(own, min(len(own), max(8, int(25 * random.lognormvariate(0, 0.6)))))
    return drawn


def first_domain(dialogue: Dialogue) -> str:
    acts = (act for turn in dialogue.turns for act in layer(turn, "act") if note(act, "slot"))
    return note(next(acts), "domain")


def main(name: str, most: str = "", seed: str = "1") -> None:
    if name == "banking77":
        banking77(int(most) if most else None, int(seed))
    elif name == "banking77-topics":
        for drawn in (uneven(requests("banking77"), number) for number in range(4)):
            score_topics(list(api.apply("topics", drawn)), [each.labels[0].name for each in drawn])
    elif name == "crosswoz":
        dialogues = list(api.apply("read", public_data() / "crosswoz/val.json.zip"))
        score_topics(list(api.apply("topics", dialogues)), list(map(first_domain, dialogues)))
    else:
        dialogues = requests(name)
        score_topics(
            list(api.apply("topics", dialogues)), [each.labels[0].name for each in dialogues]
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
