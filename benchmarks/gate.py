"""How often the distribution checks pass honest halves of CRSA, and fail faulty ones."""

from random import Random

from benchmarks.data import public_data
from devtools.halves import HALVES, passes, without_anomalies
from turnmill.corpus.records import Dialogue
from turnmill.formats.read import read_source

SEEDS = 20


def main() -> None:
    raw, annotated = (
        [each for each in read_source(public_data() / "crsa" / name) if isinstance(each, Dialogue)]
        for name in ("RawDialoguesData.json", "AnnotationTrainData.json")
    )
    print(f"Seeds of {SEEDS} that pass, by what was done to the synthetic half")
    for name, corpus, size in [
        ("both files", raw + annotated, (len(raw) + len(annotated)) // 2),
        ("annotated", annotated, len(annotated) // 2),
        ("annotated", annotated, 100),
        ("annotated", annotated, 30),
        ("raw, which has no labels", raw, len(raw) // 2),
    ]:
        draws = [Random(seed).sample(corpus, 2 * size) for seed in range(SEEDS)]
        counts = {
            fault: sum(passes(each[:size], list(map(change, each[size:]))) for each in draws)
            for fault, change in HALVES.items()
            if corpus is not raw or change is not without_anomalies
        }
        print(f"{name}, {size} a side: {counts}")


if __name__ == "__main__":
    main()
