"""Invented, model-written dialogues with their personal data marked, and their scoring.

A line is a dialogue, whose turns alternate from the agent and are parted by ` | `. What stands in
«» must go, what stands in ‹› may, and all else must stay. A last field such as `=1,3,5:6` says that
the digits of turns 1, 3 and 5 must still equal those of turn 6. A line with `#` names a kind.
"""

import re
from pathlib import Path
from typing import NamedTuple

from turnmill.corpus.records import Dialogue, Turn
from turnmill.language.spoken import fold

MARKED = re.compile("«[^»]*»|‹[^›]*›")
KNOWN_FAULTS = "known faults"


class Case(NamedTuple):
    kind: str
    marked: list[str]
    same: list[list[int]]

    @property
    def dialogue(self) -> Dialogue:
        texts = (re.sub("[«»‹›]", "", each) for each in self.marked)
        turns = (Turn("user" if n % 2 else "system", text) for n, text in enumerate(texts))
        return Dialogue("case", tuple(turns))


def parse(line: str, kind: str = "") -> Case:
    marked = line.split(" | ")
    sides = marked.pop()[1:].split(":") if marked[-1].startswith("=") else []
    return Case(kind, marked, [[int(n) for n in side.split(",")] for side in sides])


def load(name: str) -> list[Case]:
    cases, kind = [], ""
    for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            kind = line[1:].strip()
        elif line:
            cases.append(parse(line, kind))
    return cases


def survives(secret: str, text: str) -> bool:
    """Whether the secret, or four of its digits in a row, can still be read."""
    digits, left = fold(secret), fold(text)
    if len(digits) > 3 and any(digits[at : at + 4] in left for at in range(len(digits) - 3)):
        return True
    return secret.lower() in text.lower()


def faults(case: Case, texts: list[str]) -> set[str]:
    found = set()
    for marked, text in zip(case.marked, texts, strict=True):
        kept = re.fullmatch("(.+?)".join(map(re.escape, MARKED.split(marked))), text)
        found |= set() if kept else {"damaged"}
        for number, secret in enumerate(MARKED.findall(marked), 1):
            if secret[0] == "«" and survives(secret[1:-1], kept[number] if kept else text):
                found.add("leak")
    if len({"".join(fold(texts[index]) for index in side) for side in case.same}) > 1:
        found.add("inconsistent")
    return found
