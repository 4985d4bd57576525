"""Cases for the removal of redundant turns, and how they are judged."""

import re
from pathlib import Path
from typing import NamedTuple

from turnmill.cleaning.prune.removal import prune
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.records import Dialogue, Turn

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


class Score(NamedTuple):
    harmed: list[Dialogue]
    """What is left of the cases that lost a turn or a text which should have stayed."""
    missed: list[Dialogue]
    """The cases in which a redundant turn stayed."""
    redundant: int
    """How many cases have a redundant turn."""


def score(cases: list[Case]) -> Score:
    harmed, missed = [], []
    outcomes = prune([case.dialogue for case in cases], PruneSettings())
    for case, outcome in zip(cases, outcomes, strict=True):
        texts = [turn.text for turn in outcome.dialogue.turns]
        if len(texts) < case.turns_left or not all(x in "|".join(texts) for x in case.keep):
            harmed.append(outcome.dialogue)
        elif len(texts) > case.turns_left:
            missed.append(outcome.dialogue)
    return Score(harmed, missed, sum(x.turns_left < len(x.dialogue.turns) for x in cases))


def mentions(dialogue: Dialogue) -> set[tuple[str, str, str, str]]:
    """The entities and triples whose spans are right."""
    return {
        (each.layer, each.name, each.value, each.group)
        for turn in dialogue.turns
        for each in turn.labels
        if each.layer in ("entity", "triple")
        and (each.start is None or turn.text[each.start : each.end] == each.value)
    }
