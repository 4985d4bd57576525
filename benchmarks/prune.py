"""How well redundant turns are removed: on invented cases, and on the MobileCS calls."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import public_data
from turnmill.cleaning.prune.removal import prune
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.records import Dialogue, Turn
from turnmill.formats.read import read_source

CASES = Path(__file__).parent / "cases"


class Case(NamedTuple):
    dialogue: Dialogue
    turns_left: int
    keep: list[str]


def read_cases(name: str) -> list[Case]:
    cases = []
    for line in (CASES / f"prune-{name}.txt").read_text(encoding="utf-8").splitlines():
        if line[:1].isdigit():
            removed, talk = line.split(" ", 1)
            texts = re.sub("[{}]", "", talk).split("|")
            turns = tuple(Turn("user" if i % 2 else "system", t) for i, t in enumerate(texts))
            keep = re.findall(r"\{(.*?)\}", talk)
            cases.append(Case(Dialogue(line, turns), len(turns) - int(removed), keep))
    return cases


def failures(cases: list[Case]) -> list[Dialogue]:
    outcomes = prune([case.dialogue for case in cases], PruneSettings())
    return [
        outcome.dialogue
        for case, outcome in zip(cases, outcomes, strict=True)
        if len(outcome.dialogue.turns) != case.turns_left
        or not all(any(text in turn.text for turn in outcome.dialogue.turns) for text in case.keep)
    ]


def mentions(dialogue: Dialogue) -> set[tuple[str, str, str, str]]:
    """The entities and triples whose spans are right."""
    return {
        (each.layer, each.name, each.value, each.group)
        for turn in dialogue.turns
        for each in turn.labels
        if each.layer in ("entity", "triple")
        and (each.start is None or turn.text[each.start : each.end] == each.value)
    }


def main() -> None:
    for file in sorted(CASES.glob("prune-*.txt")):
        cases = read_cases(file.stem.removeprefix("prune-"))
        wrong = failures(cases)
        print(f"{file.stem}: {len(cases) - len(wrong)} of {len(cases)} right")
        for dialogue in wrong:
            print(f"  {dialogue.id}\n    -> {'|'.join(turn.text for turn in dialogue.turns)}")

    for name in ("mobilecs/example.json", "crosswoz/val.json.zip", "sgd/dialogues_001.json"):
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
