"""The airline pack's acts on real calls, learnt from the pack's examples alone.

    python -m benchmarks.annotator_acts [--cases FILE]

`cases/crsa_acts.tsv` names 300 random system turns of CRSA's raw calls, by call and turn, with each
act that they do. They are model-labelled, with no sight of the annotator's output, and were drawn
after the pack's examples had been written. Draw new ones if you fit the examples to these.
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path

from benchmarks.data import public_data
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.parts import turn_parts
from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.domains.pack import load_pack

CASES = Path(__file__).parent / "cases" / "crsa_acts.tsv"


def cases(file: Path) -> list[tuple[str, set[str]]]:
    calls = json.loads((public_data() / "crsa/RawDialoguesData.json").read_bytes())
    rows = csv.DictReader(file.read_text().splitlines(), delimiter="\t")
    return [(calls[e["call"]][f"system_{e['turn']}"], set(e["acts"].split())) for e in rows]


def figures(judged: list[tuple[set[str], Turn]]) -> str:
    acts = [(each, gold) for gold, turn in judged for each in layer(turn, "act")]
    right = sum(each.name in gold for each, gold in acts)
    covered = sum(bool(layer(turn, "act")) for _, turn in judged)
    confidence = sum(each.confidence or 0 for each, _ in acts) / len(acts)
    return (
        f"{right} of {len(acts)} released acts right ({right / len(acts):.1%}, mean confidence "
        f"{confidence:.1%}); {covered} of {len(judged)} have one ({covered / len(judged):.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES)
    labelled = cases(parser.parse_args().cases)
    with tempfile.TemporaryDirectory() as folder:
        [part] = turn_parts([], [], load_pack("airline"))
        part.learn(TrainSettings(), Path(folder))
        bare = Dialogue("", tuple(Turn("system", text) for text, _ in labelled))
        [done] = annotate([bare], Path(folder))
    judged = [(gold, turn) for (_, gold), turn in zip(labelled, done.turns, strict=True)]
    print("turns:", figures(judged))
    print("distinct turns:", figures(list({each[1].text: each for each in judged}.values())))


if __name__ == "__main__":
    main()
