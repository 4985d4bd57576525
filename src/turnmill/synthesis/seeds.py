"""A model's labels for a few real dialogues, from which `train` can start in a new domain."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, exchanges
from turnmill.domains.pack import Pack
from turnmill.llm.records import Reply, Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.transcript import numbered

LAYERS = ("stage", "anomaly", "slot", "state")
LONGEST = 60
UNKNOWN = "?"


class Mention(Struct, frozen=True):
    slot: str
    value: str


class Reading(Struct, frozen=True):
    turn: int
    stage: str = ""
    anomaly: str = ""
    slots: list[Mention] = []


class Readings(Struct, frozen=True):
    labels: list[Reading]


SCHEMA = schema_of(Readings)


def needs_labels(dialogue: Dialogue) -> bool:
    layers = {each.layer for turn in dialogue.turns for each in turn.labels}
    return layers.isdisjoint(LAYERS) and 2 <= len(dialogue.turns) <= LONGEST


def seed_request(dialogue: Dialogue, context: ModelContext) -> Request:
    def read(text: str) -> list[Reading]:
        found = {each.turn - 1: each for each in read_json(text, Readings).labels}
        return [
            _vetted(found[index], turn.text, context.pack)
            for index, turn in enumerate(dialogue.turns)
            if turn.speaker == "user" and index in found
        ]

    prompt = context.templates.prompt("label", turns=numbered(dialogue))
    return Request(prompt, read, SCHEMA, 25 * len(dialogue.turns), temperature=0)


def _vetted(reading: Reading, text: str, pack: Pack) -> Reading:
    """Only the pack's names and the turn's own words are kept, so no model text is stored."""
    return Reading(
        reading.turn,
        reading.stage if reading.stage in pack.stages else "",
        reading.anomaly if reading.anomaly in ("", *pack.anomalies) else UNKNOWN,
        [
            each
            for each in reading.slots
            if each.slot in pack.slots and each.value and each.value in text
        ],
    )


def with_seed_labels(outcome: Outcome, reply: Reply, pack: Pack) -> Outcome:
    readings = {each.turn - 1: each for each in msgspec.convert(reply.value or [], list[Reading])}
    if not readings:
        detail = (
            f"{reply.fault}: {reply.detail}" if reply.fault else "the reply labels no user turn"
        )
        return replace(outcome, reason="not_labelled", detail=detail)
    turns = list(outcome.dialogue.turns)
    state: dict[str, list[str]] = {}

    def add(index: int | None, *labels: Label) -> None:
        if index is not None:
            turns[index] = replace(turns[index], labels=turns[index].labels + labels)

    for system, user in exchanges(outcome.dialogue):
        if user is None or user not in readings:
            continue
        reading, mentions = readings[user], []
        if reading.stage:
            add(system, Label("stage", "llm", reading.stage))
            add(user, Label("stage", "llm", reading.stage))
        if reading.anomaly != UNKNOWN:
            add(user, Label("anomaly", "llm", reading.anomaly, reading.anomaly))
        for each in dict.fromkeys(reading.slots):
            start = turns[user].text.index(each.value)
            mentions.append(
                Label("slot", "llm", each.slot, each.value, start, start + len(each.value))
            )
        slots = [each.name for each in mentions if not pack.slots[each.name].personal]
        state |= {slot: [each.value for each in mentions if each.name == slot] for slot in slots}
        standing = [Label("state", "llm", slot, value) for slot in state for value in state[slot]]
        add(user, *(mentions or [Label("slot", "llm")]), *(standing or [Label("state", "llm")]))
    dialogue = replace(outcome.dialogue, turns=tuple(turns))
    return replace(outcome, dialogue=dialogue, edits=(*outcome.edits, Edit("seed_labelled")))
