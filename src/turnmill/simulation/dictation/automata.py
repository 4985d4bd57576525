"""The transition tables of the two automata: reading them, drawing from them, estimating them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from turnmill.corpus.records import Dialogue, layer, note
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import table
from turnmill.personal.values import KINDS
from turnmill.section import read_yaml

FORMAT = 1

Row = dict[str, float]
Automata = dict[str, dict[str, Row]]
"""For `user` and `system`, the row of answers to each of the other side's actions."""


def _actions(side: str) -> set[str]:
    """Everything that one side can do: the other side has a row for each."""
    other = "user" if side == "system" else "system"
    actions = set(table("simulation/dictation/transitions")["all"][other])
    # Nothing answers the system's goodbye.
    return actions | {"bye"} if side == "system" else actions


def _read(file: str) -> dict[str, Automata]:
    data = read_yaml(Path(file))
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise TurnmillError(f"{file} is not a file of transition tables in format {FORMAT}.")
    try:
        tables = msgspec.convert(data, dict[str, Automata])
    except msgspec.ValidationError as error:
        raise TurnmillError(f"{file} is not a file of transition tables: {error}.") from None
    for kind, sides in tables.items():
        unknown = ({kind} - {"all", *KINDS}) | (set(sides) - {"user", "system"})
        for side, rows in sides.items():
            unknown |= set(rows) - set(
                table("simulation/dictation/transitions")["all"].get(side, ())
            )
            unknown |= {action for row in rows.values() for action in row} - _actions(side)
        if unknown:
            raise TurnmillError(f"{file} has an unknown kind, side or action: {min(unknown)}.")
    return tables


@cache
def automata(kind: str, file: str | None) -> Automata:
    """The bundled rows for a kind of value, replaced by any that the file has."""
    sources = [table("simulation/dictation/transitions"), _read(file) if file else {}]
    layers = [source.get(key, {}) for source in sources for key in ("all", kind)]
    return {
        side: {action: row for each in layers for action, row in each.get(side, {}).items()}
        for side in ("user", "system")
    }


def draw(row: Row, allowed: Container[str], otherwise: str, rng: Random) -> str:
    """An action from a row, among those that make sense now."""
    chosen, total = otherwise, 0.0
    for action, weight in row.items():
        if action in allowed:
            total += weight
            if rng.random() * total < weight:
                chosen = action
    return chosen


def estimate(dialogues: Iterable[Dialogue]) -> dict[str, Any]:
    """Transition tables from `action` labels. Pairs with an unknown action are not counted."""
    counts: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    known = {side: _actions(side) for side in ("user", "system")}
    for dialogue in dialogues:
        for before, after in pairwise(dialogue.turns):
            for cause, answer in zip(layer(before, "action"), layer(after, "action"), strict=False):
                first, second = (each.name.replace(" ", "_") for each in (cause, answer))
                is_known = (
                    first in known[before.speaker] - {"bye"} and second in known[after.speaker]
                )
                if before.speaker != after.speaker and is_known:
                    kind = note(answer, "kind")
                    counts[kind if kind in KINDS else "all", after.speaker, first][second] += 1
    if not counts:
        raise TurnmillError("No two turns in a row have `action` labels with sub-slot actions.")
    tables: dict[str, Any] = {"format": FORMAT}
    for (kind, side, action), row in sorted(counts.items()):
        shares = {answer: round(count / row.total(), 4) for answer, count in row.most_common()}
        tables.setdefault(kind, {}).setdefault(side, {})[action] = shares
    return tables
