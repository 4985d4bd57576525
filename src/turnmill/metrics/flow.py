"""CRSA's measures of state tracking and of dialogue flow. `docs/metrics.md` gives our readings.

Most take one dialogue and return an outcome for each round that they can judge, so that the score
is the mean over a test set and its interval comes from resampling dialogues.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import exp
from typing import Any, NamedTuple

import numpy as np

from turnmill.domains.pack import Act, Pack
from turnmill.metrics.labels import joint_goal_accuracy

STAGE_WEIGHT = 0.6
DECAY = 0.1
PARTIAL_CREDIT = 0.5

State = Mapping[str, frozenset[str]]


class Round(NamedTuple):
    """A user turn and the system's reply, as labelled or as predicted. None is unknown."""

    anomaly: frozenset[str] | None = None
    """Anomaly types."""
    state: State | None = None
    stage: str | None = None
    acts: frozenset[str] | None = None
    lookup: bool | None = None
    """Whether the system searched for options."""
    end: bool | None = None


# A dialogue's rounds: the predicted one, then the labelled one.
Pairs = Sequence[tuple[Round, Round]]


def known(pairs: Pairs, part: str) -> Iterator[tuple[Any, Any]]:
    """One part of each round, where it was both predicted and labelled."""
    for predicted, gold in pairs:
        values = getattr(predicted, part), getattr(gold, part)
        if None not in values:
            yield values


def agreement(pairs: Pairs, part: str) -> list[bool]:
    """Whether the part is exactly right. For `stage` this is STA, and for `acts` act accuracy."""
    return [predicted == gold for predicted, gold in known(pairs, part)]


def states_right(pairs: Pairs) -> list[float]:
    states = known(pairs, "state")
    return [joint_goal_accuracy([(gold.items(), ours.items())]) for ours, gold in states]


def slots_right(pairs: Pairs) -> list[bool]:
    """State accuracy: an outcome for each slot that either state fills."""
    states = known(pairs, "state")
    return [ours.get(slot) == gold.get(slot) for ours, gold in states for slot in {*ours, *gold}]


def calls_right(pairs: Pairs) -> list[bool]:
    """API accuracy: the decision to search is right, and so is the state that it searches by."""
    return [
        ours.lookup == gold.lookup and (not gold.lookup or ours.state == gold.state)
        for ours, gold in pairs
        if None not in (ours.lookup, gold.lookup)
        and not (gold.lookup and None in (ours.state, gold.state))
    ]


def endings_right(pairs: Pairs, pack: Pack) -> list[bool]:
    """EDR, over the rounds where a dialogue ends, or is not known to be short of its last stage."""
    early = list(pack.stages)[:-1]
    return agreement([pair for pair in pairs if pair[1].end or pair[1].stage not in early], "end")


def task_completed(pairs: Pairs) -> list[bool]:
    """TCR: the system ends up with every value of the user's final state, if that has any."""
    return [
        all(values <= ours.get(slot, frozenset()) for slot, values in goal.items())
        for ours, goal in list(known(pairs, "state"))[-1:]
        if goal
    ]


def _asked_slots(act: Act | None, pack: Pack) -> list[str]:
    if act is None or act.act != "request":
        return []
    return [slot for slot in (act.target, *act.keys) if slot in pack.slots]


def questions_in_stage(pairs: Pairs, pack: Pack) -> list[bool]:
    """SCR: whether the slots that a system question asks for belong to the round's true stage."""
    return [
        all(pack.slots[slot].stage in ("", gold.stage) for slot in slots)
        for ours, gold in pairs
        if gold.stage in pack.stages
        and (slots := [s for a in ours.acts or () for s in _asked_slots(pack.acts.get(a), pack)])
    ]


def advances(pairs: Pairs, pack: Pack) -> list[bool]:
    """PAE: whether the system acts, and only in ways that the context allows."""
    return [
        bool(ours.acts) and all(_is_allowed(name, gold, pack) for name in ours.acts)
        for ours, gold in pairs
        if ours.acts is not None and gold.acts and gold.acts <= pack.acts.keys()
    ]


def _is_allowed(name: str, context: Round, pack: Pack) -> bool:
    act = pack.acts.get(name)
    if act is None or name in (context.acts or ()):
        return act is not None
    if context.anomaly or act.recovers:
        return act.recovers in (context.anomaly or ())
    asked = _asked_slots(act, pack)
    repeats = bool(asked) and all(slot in (context.state or {}) for slot in asked)
    return act.stage in ("", context.stage) and not repeats


def _slot_credit(ours: Round, gold: Round, pack: Pack) -> float | None:
    """The share that is filled of the slots that the true stage requires, if it has any."""
    required = [
        name
        for name, slot in pack.slots.items()
        if slot.required and not slot.personal and slot.stage == gold.stage
    ]
    if not required or ours.state is None or gold.state is None:
        return None
    filled = [slot for slot in required if slot in ours.state and slot in gold.state]
    credits = (1 if ours.state[slot] == gold.state[slot] else PARTIAL_CREDIT for slot in filled)
    return sum(credits) / len(required)


def adfc_counts(pairs: Pairs, pack: Pack) -> list[float]:
    """The sums behind ADFC: true and predicted transitions, then slot credit and its weight."""
    place = {stage: index for index, stage in enumerate(pack.stages)}
    # The last column is for predictions that are no stage.
    transitions = np.zeros((2, len(place), len(place) + 1))
    staged = [(ours, gold) for ours, gold in known(pairs, "stage") if gold in place]
    for (_, earlier), (ours, gold) in pairwise(staged):
        transitions[0, place[earlier], place[gold]] += 1
        transitions[1, place[earlier], place.get(ours, -1)] += 1
    credit = weight = 0.0
    for number, (ours, gold) in enumerate(pairs, 1):
        if (earned := _slot_credit(ours, gold, pack)) is not None:
            credit += exp(-DECAY * number) * earned
            weight += exp(-DECAY * number)
    return [*transitions.ravel(), credit, weight]


def adfc(counts: Sequence[float], pack: Pack) -> float:
    """ADFC from the sum of dialogues' counts. NaN without any transition or required slot."""
    *flat, credit, weight = counts
    if not (weight and any(flat)):
        return np.nan
    transitions = np.reshape(flat, (2, len(pack.stages), -1))
    ideal, observed = transitions / np.maximum(transitions.sum(axis=2, keepdims=True), 1)
    stage_score = 1 - np.abs(ideal - observed)[:, :-1].mean()
    return float(STAGE_WEIGHT * stage_score + (1 - STAGE_WEIGHT) * credit / weight)
