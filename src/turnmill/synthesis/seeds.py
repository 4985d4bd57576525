"""A model's labels for a few real dialogues, from which `train` can start in a new domain."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.layers import layers_with
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, exchanges
from turnmill.corpus.spans import with_span
from turnmill.domains.pack import Pack
from turnmill.llm.records import Reply, Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.transcript import numbered

TURNS = range(2, 61)
"""The lengths of the dialogues that are worth a request."""
TOKENS_PER_TURN = 25
UNKNOWN = "?"
PROMPTED = layers_with(prompted=True)


class SlotValue(Struct, frozen=True):
    slot: str
    value: str


class TurnLabels(Struct, frozen=True):
    turn: int
    stage: str = ""
    anomaly: str = ""
    slots: list[SlotValue] = []


class SeedReply(Struct, frozen=True):
    labels: list[TurnLabels]


SCHEMA = schema_of(SeedReply)


def needs_labels(dialogue: Dialogue) -> bool:
    layers = {each.layer for turn in dialogue.turns for each in turn.labels}
    return layers.isdisjoint(PROMPTED) and len(dialogue.turns) in TURNS


def seed_request(dialogue: Dialogue, context: ModelContext) -> Request:
    def read(text: str) -> list[TurnLabels]:
        found = {each.turn - 1: each for each in read_json(text, SeedReply).labels}
        return [
            _vetted(found[index], turn.text, context.pack)
            for index, turn in enumerate(dialogue.turns)
            if turn.speaker == "user" and index in found
        ]

    prompt = context.templates.prompt("label", turns=numbered(dialogue))
    length = TOKENS_PER_TURN * len(dialogue.turns)
    return Request(prompt, read, schema=SCHEMA, expected_tokens=length, temperature=0)


def _vetted(given: TurnLabels, text: str, pack: Pack) -> TurnLabels:
    """Only the pack's names and the turn's own words are kept, so no model text is stored."""
    return TurnLabels(
        turn=given.turn,
        stage=given.stage if given.stage in pack.stages else "",
        anomaly=given.anomaly if given.anomaly in ("", *pack.anomalies) else UNKNOWN,
        slots=[
            each
            for each in given.slots
            if each.slot in pack.slots and each.value and each.value in text
        ],
    )


def _slot_labels(
    slots: list[SlotValue], text: str, state: dict[str, list[str]], pack: Pack
) -> list[Label]:
    """A user turn's mentions and the state after it, to which `state` is brought too."""
    slots = list(dict.fromkeys(slots))
    mentions = [with_span(Label("slot", "llm", each.slot, each.value), text) for each in slots]
    for name in (each.slot for each in slots if not pack.slots[each.slot].personal):
        state[name] = [each.value for each in slots if each.slot == name]
    standing = [Label("state", "llm", name, value) for name in state for value in state[name]]
    return (mentions or [Label("slot", "llm")]) + (standing or [Label("state", "llm")])


def _labels(
    dialogue: Dialogue, replies: dict[int, TurnLabels], pack: Pack
) -> Iterator[tuple[int, Label]]:
    """Each with the index of its turn."""
    state: dict[str, list[str]] = {}
    for system, user in exchanges(dialogue):
        if user is None or user not in replies:
            continue
        given = replies[user]
        if given.stage:
            both = (index for index in (system, user) if index is not None)
            yield from ((index, Label("stage", "llm", given.stage)) for index in both)
        if given.anomaly != UNKNOWN:
            yield user, Label("anomaly", "llm", given.anomaly, given.anomaly)
        for label in _slot_labels(given.slots, dialogue.turns[user].text, state, pack):
            yield user, label


def with_seed_labels(outcome: Outcome, reply: Reply, pack: Pack) -> Outcome:
    replies = {each.turn - 1: each for each in msgspec.convert(reply.value or [], list[TurnLabels])}
    if not replies:
        detail = (
            f"{reply.fault}: {reply.detail}" if reply.fault else "the reply labels no user turn"
        )
        return replace(outcome, reason="not_labelled", detail=detail)
    turns = list(outcome.dialogue.turns)
    for index, label in _labels(outcome.dialogue, replies, pack):
        turns[index] = replace(turns[index], labels=(*turns[index].labels, label))
    dialogue = replace(outcome.dialogue, turns=tuple(turns))
    return replace(outcome, dialogue=dialogue, edits=(*outcome.edits, Edit("seed_labelled")))
