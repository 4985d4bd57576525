"""Following the slots through a dialogue.

At each user turn, new mentions and the fields of a newly chosen option are accepted or not. An
accepted one replaces, joins or stands beside each old piece of its slot.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turnmill.annotator.decisions import Procedure, Span, Verdict
from turnmill.annotator.state.options import Offer, Option, choose
from turnmill.annotator.state.slot_decisions import accept, drop, relate
from turnmill.annotator.state.values import (
    REPLACE,
    Piece,
    Slots,
    cut,
    holds,
    place,
    possible,
    unchosen,
)
from turnmill.corpus.records import Turn
from turnmill.language.dates import time_parts

PATIENCE = 6
"""For how many turns a mention that was passed over can still be accepted."""


class Snapshot(NamedTuple):
    """The state after a user turn, with the confidence of that turn's least certain decision."""

    turn: int
    slots: Slots
    chosen: Option | None
    choice_confidence: float
    confidence: float


def _scaled(piece: Piece, verdict: Verdict) -> Piece:
    confidence = min(piece.span.confidence, verdict.confidence)
    return piece._replace(span=piece.span._replace(confidence=confidence))


def _admit(
    turns: Sequence[Turn], index: int, slots: Slots, accepted: list[Piece]
) -> Procedure[list[Verdict]]:
    """Put accepted pieces into the slots. Those of one slot take turns, in their order."""
    seen: list[Verdict] = []
    queues: dict[str, list[Piece]] = {}
    for new in accepted:
        queues.setdefault(new.span.name, []).append(new)
    while queues:
        news = {slot: queue.pop(0) for slot, queue in queues.items()}
        wholes = {
            old: value
            for slot, new in news.items()
            for value in slots.get(slot, ())
            for old in value
            if old.span.text not in time_parts(new.span.text)
        }
        verdicts = yield [
            relate(turns, index, old, news[old.span.name], whole) for old, whole in wholes.items()
        ]
        answers = {
            old: possible(verdict.answer, old, news[old.span.name])
            for old, verdict in zip(wholes, verdicts, strict=True)
        }
        for slot, new in news.items():
            values = slots.get(slot, [])
            relations = {old: answers.get(old, REPLACE) for value in values for old in value}
            slots[slot] = place(values, cut(new), relations)
        seen += verdicts
        queues = {slot: queue for slot, queue in queues.items() if queue}
    return seen


def follow_state(
    turns: Sequence[Turn],
    mentions: Sequence[Sequence[Span]],
    offered: Sequence[Offer],
    links: Mapping[str, Sequence[str]],
) -> Procedure[list[Snapshot]]:
    """`mentions` and `offered` are per turn. `links` gives the slots for each option field.

    Of the turns' labels, `stage` and `anomaly` are read: a digression seldom changes the state.
    """
    slots: Slots = {}
    waiting: list[Piece] = []
    offers: list[Offer] = []
    displaced: Slots = {}
    chosen, sure, snapshots = None, 1.0, []
    for index, turn in enumerate(turns):
        if offered[index]:
            offers.append(offered[index])
            if len(offered[index]) > 1:
                slots, chosen, displaced = unchosen(slots, displaced), None, {}
        else:
            waiting += map(Piece, mentions[index])
        if turn.speaker != "user":
            continue

        fields: list[Piece] = []
        seen: list[Verdict] = []
        if offers:
            decision = choose(turns, index, offers, chosen)
            seen += yield [decision]
            if isinstance(option := decision.about[seen[0].answer], Option):
                slots, chosen, sure = unchosen(slots, displaced), option, seen[0].confidence
                fields = [
                    Piece(field._replace(name=slot, confidence=sure), field.name)
                    for field in option.fields
                    for slot in links.get(field.name, ())
                ]
                displaced = {each.span.name: slots.get(each.span.name, []) for each in fields}

        revising = {
            p.span.name for p in waiting if not holds(slots.get(p.span.name, ()), p.span.text)
        }
        waiting = [p for p in waiting if p.span.name in revising]
        fresh, choosing = waiting + fields, bool(fields)
        held = list(dict.fromkeys(p for values in slots.values() for each in values for p in each))
        verdicts = yield [
            *(accept(turns, index, each, slots, choosing) for each in fresh),
            *(drop(turns, index, each, choosing) for each in held),
        ]
        accepted = [_scaled(p, v) for p, v in zip(fresh, verdicts, strict=False) if v.answer]
        dropped = {p for p, v in zip(held, verdicts[len(fresh) :], strict=True) if v.answer}
        slots = {
            slot: [kept for each in values if (kept := tuple(p for p in each if p not in dropped))]
            for slot, values in slots.items()
        }
        seen += verdicts + (yield from _admit(turns, index, slots, accepted))

        settled = {piece.span.name for piece in accepted}
        waiting = [
            piece
            for piece in waiting
            if piece.span.name not in settled and index - piece.span.turn < PATIENCE
        ]
        doubts = [each.confidence for each in seen] + [each.span.confidence for each in accepted]
        snapshots.append(Snapshot(index, slots, chosen, sure, min(doubts, default=1.0)))
    return snapshots
