"""A plan as statements for the reviewer to confirm, and the labels that each one stands for."""

from collections.abc import Container, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Note, exchanges, layer, notes
from turnmill.corpus.spans import with_span
from turnmill.synthesis.generate.plans import DialoguePlan


class Claim(NamedTuple):
    statement: dict[str, Any]
    labels: list[tuple[int, Label]]
    """Each with the index of its turn."""
    notes: tuple[Note, ...] = ()


def claims_of(dialogue: Dialogue, plan: DialoguePlan) -> list[Claim]:
    """The plan says what should happen, and the writer's tags say in which turns it did."""
    return [
        *_stages(dialogue),
        *_anomalies(dialogue, plan),
        *_goal(dialogue, plan),
        *_controls(dialogue, plan),
        *_subtask(plan),
    ]


def untagged(dialogue: Dialogue) -> Dialogue:
    turns = (
        replace(turn, labels=tuple(each for each in turn.labels if each.origin != "llm"))
        for turn in dialogue.turns
    )
    return replace(dialogue, turns=tuple(turns))


def labelled(dialogue: Dialogue, claims: list[Claim], confirmed: Container[int]) -> Dialogue:
    """Add the labels of the confirmed claims, which are numbered from 1."""
    turns = list(dialogue.turns)
    true = [claim for number, claim in enumerate(claims, 1) if number in confirmed]
    for claim in true:
        for index, label in claim.labels:
            turns[index] = replace(turns[index], labels=(*turns[index].labels, label))
    return replace(dialogue, turns=tuple(turns), notes=tuple(n for c in true for n in c.notes))


def _stages(dialogue: Dialogue) -> Iterator[Claim]:
    pairs = [[index for index in pair if index is not None] for pair in exchanges(dialogue)]

    def tag(pair: list[int]) -> list[Label]:
        return layer(dialogue.turns[pair[0]], "stage")

    for labels, run in groupby(pairs, tag):
        indexes = [index for pair in run for index in pair]
        for label in labels:
            statement = {"turns": [index + 1 for index in indexes], "stage": label.name}
            yield Claim(statement, [(index, label) for index in indexes])


def _anomalies(dialogue: Dialogue, plan: DialoguePlan) -> Iterator[Claim]:
    planned, plain, tagged = list(plan.deviations), [], False
    for index, turn in enumerate(dialogue.turns):
        tags = layer(turn, "anomaly")
        if turn.speaker == "user" and not tags:
            plain.append(index)
        match = next((each for each in planned for tag in tags if each.anomaly == tag.name), None)
        if match:
            planned.remove(match)
            tagged = True
            about = {"slot": match.slot} if match.slot else {}
            label = Label("anomaly", "llm", match.anomaly, match.anomaly, notes=notes(**about))
            yield Claim({"turn": index + 1, "anomaly": match.anomaly, **about}, [(index, label)])
    if tagged and plain:
        blanks = [(index, Label("anomaly", "llm")) for index in plain]
        yield Claim({"turns_without_anomaly": [index + 1 for index in plain]}, blanks)


def _goal(dialogue: Dialogue, plan: DialoguePlan) -> Iterator[Claim]:
    for slot, value in plan.goal.items():
        label = Label("slot", "llm", slot, value)
        mentions = [
            (index, with_span(label, turn.text))
            for index, turn in enumerate(dialogue.turns)
            if value and turn.speaker == "user" and value in turn.text
        ]
        if mentions:
            yield Claim({"slot": slot, "value": value}, mentions)


def _subtask(plan: DialoguePlan) -> Iterator[Claim]:
    if plan.subtask:
        yield Claim({"side_question": plan.subtask}, [], notes(subtask=plan.subtask))


def _controls(dialogue: Dialogue, plan: DialoguePlan) -> Iterator[Claim]:
    for name, setting in plan.controls.items():
        tag, label = Label("control", "llm", name), Label("control", "llm", name, setting)
        if shown := [index for index, turn in enumerate(dialogue.turns) if tag in turn.labels]:
            statement = {"turns": [index + 1 for index in shown], "manner": {name: setting}}
            yield Claim(statement, [(index, label) for index in shown])
