"""How well redundant turns are removed: on invented cases, and on the MobileCS calls."""

from collections import Counter

from benchmarks.data import public_data
from devtools.prune import CASES, mentions, read_cases, score
from turnmill.cleaning.prune.removal import prune
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.records import Dialogue
from turnmill.formats.read import read_source

CORPORA = (
    "mobilecs/example.json",
    "crsa/RawDialoguesData.json",
    "crosswoz/val.json.zip",
    "sgd/dialogues_001.json",
)


def main() -> None:
    for file in sorted(CASES.glob("prune-*.txt")):
        cases = read_cases(file.stem.removeprefix("prune-"))
        harmed, missed, redundant = score(cases)
        print(f"{file.stem}: {len(harmed)} of {len(cases)} cases lose what should stay;", end=" ")
        print(f"{redundant - len(missed)} of {redundant} lose their redundant turns")
        for dialogue in harmed:
            print(f"  {dialogue.id}\n    -> {'|'.join(turn.text for turn in dialogue.turns)}")

    for name in CORPORA:
        calls = [each for each in read_source(public_data() / name) if isinstance(each, Dialogue)]
        outcomes = list(prune(calls, PruneSettings()))
        before = sum(len(each.turns) for each in calls)
        removed = before - sum(len(each.dialogue.turns) for each in outcomes)
        reasons = Counter(edit.reason for each in outcomes for edit in each.edits)
        pairs = zip(calls, outcomes, strict=True)
        lost = sum(len(mentions(call) - mentions(each.dialogue)) for call, each in pairs)
        print(f"{name}: {removed} of {before} turns removed ({removed / before:.1%})", end=" ")
        print(f"{dict(reasons)}, {lost} entities and triples lost")


if __name__ == "__main__":
    main()
