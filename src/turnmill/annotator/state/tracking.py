"""Following the slots through a dialogue.

At each user turn, new mentions and the fields of a newly chosen option are accepted or not. An
accepted one replaces, joins or stands beside each old piece of its slot.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turnmill.annotator.decisions import Prediction, Procedure, TurnSpan
from turnmill.annotator.state.options import Offer, Option, choose
from turnmill.annotator.state.slot_decisions import accept, drop, relate
from turnmill.annotator.state.values import (
    REPLACE,
    Slots,
    ValuePiece,
    cut,
    holds,
    pieces_of,
    place,
    possible,
    unchosen,
    without,
)
from turnmill.corpus.records import Turn
from turnmill.language.dates import time_parts

PATIENCE = 6
"""For how many turns a mention that was passed over can still be accepted."""


class TurnState(NamedTuple):
    """The state after a user turn, with the confidence of that turn's least certain decision."""

    turn: int
    slots: Slots
    chosen: Option | None
    choice_confidence: float
    confidence: float


def _scaled(piece: ValuePiece, prediction: Prediction) -> ValuePiece:
    confidence = min(piece.span.confidence, prediction.confidence)
    return piece._replace(span=piece.span._replace(confidence=confidence))


def _admit(
    turns: Sequence[Turn], index: int, slots: Slots, accepted: list[ValuePiece]
) -> Procedure[list[Prediction]]:
    """Put accepted pieces into the slots. Those of one slot take turns, in their order."""
    seen: list[Prediction] = []
    queues: dict[str, list[ValuePiece]] = {}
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
        predictions = yield [
            relate(turns, index, old, news[old.span.name], whole) for old, whole in wholes.items()
        ]
        answers = {
            old: possible(prediction.answer, old, news[old.span.name])
            for old, prediction in zip(wholes, predictions, strict=True)
        }
        for slot, new in news.items():
            values = slots.get(slot, [])
            relations = {old: answers.get(old, REPLACE) for value in values for old in value}
            slots[slot] = place(values, cut(new), relations)
        seen += predictions
        queues = {slot: queue for slot, queue in queues.items() if queue}
    return seen


class _Follower:
    """The state of one dialogue so far, and what may yet change it."""

    def __init__(self, turns: Sequence[Turn], links: Mapping[str, Sequence[str]]) -> None:
        self.turns, self.links = turns, links
        self.slots: Slots = {}
        self.waiting: list[ValuePiece] = []
        """Mentions that are yet to be accepted."""
        self.offers: list[Offer] = []
        self.chosen: Option | None = None
        self.choice_confidence = 1.0
        self.displaced: Slots = {}
        """What the slots held before the chosen option filled them."""

    def hear(self, mentions: Sequence[TurnSpan], offer: Offer) -> None:
        if not offer:
            self.waiting += map(ValuePiece, mentions)
            return
        self.offers.append(offer)
        if len(offer) > 1:
            self.slots, self.chosen, self.displaced = unchosen(self.slots, self.displaced), None, {}

    def decide(self, index: int) -> Procedure[TurnState]:
        """The decisions of a user turn."""
        fields: list[ValuePiece] = []
        predictions: list[Prediction] = []
        if self.offers:
            decision = choose(self.turns, index, self.offers, self.chosen)
            predictions += yield [decision]
            if isinstance(option := decision.about[predictions[0].answer], Option):
                fields = self._take(option, predictions[0].confidence)
        accepted, sifting = yield from self._sift(index, fields)
        predictions += sifting + (yield from _admit(self.turns, index, self.slots, accepted))

        settled = {piece.span.name for piece in accepted}
        self.waiting = [
            piece
            for piece in self.waiting
            if piece.span.name not in settled and index - piece.span.turn < PATIENCE
        ]
        doubts = [each.confidence for each in predictions] + [p.span.confidence for p in accepted]
        confidence = min(doubts, default=1.0)
        return TurnState(index, self.slots, self.chosen, self.choice_confidence, confidence)

    def _take(self, option: Option, confidence: float) -> list[ValuePiece]:
        """Undo any earlier choice, and give the option's fields as pieces for their slots."""
        self.slots = unchosen(self.slots, self.displaced)
        self.chosen, self.choice_confidence = option, confidence
        fields = [
            ValuePiece(field._replace(name=slot, confidence=confidence), field.name)
            for field in option.fields
            for slot in self.links.get(field.name, ())
        ]
        self.displaced = {each.span.name: self.slots.get(each.span.name, []) for each in fields}
        return fields

    def _forget_repeats(self) -> None:
        """Stop waiting on the slots of which nothing new was said."""
        spans = (piece.span for piece in self.waiting)
        revising = {s.name for s in spans if not holds(self.slots.get(s.name, ()), s.text)}
        self.waiting = [piece for piece in self.waiting if piece.span.name in revising]

    def _sift(
        self, index: int, fields: list[ValuePiece]
    ) -> Procedure[tuple[list[ValuePiece], list[Prediction]]]:
        """Drop the old pieces that no longer hold, and give the new ones that are accepted."""
        self._forget_repeats()
        fresh, held, choosing = self.waiting + fields, pieces_of(self.slots), bool(fields)
        predictions = yield [
            *(accept(self.turns, index, each, self.slots, choosing) for each in fresh),
            *(drop(self.turns, index, each, choosing) for each in held),
        ]
        dropped = {p for p, v in zip(held, predictions[len(fresh) :], strict=True) if v.answer}
        self.slots = without(self.slots, dropped)
        return [
            _scaled(p, v) for p, v in zip(fresh, predictions, strict=False) if v.answer
        ], predictions


def follow_state(
    turns: Sequence[Turn],
    mentions: Sequence[Sequence[TurnSpan]],
    offered: Sequence[Offer],
    links: Mapping[str, Sequence[str]],
) -> Procedure[list[TurnState]]:
    """`mentions` and `offered` are per turn. `links` gives the slots for each option field.

    Of the turns' labels, `stage` and `anomaly` are read: a digression seldom changes the state.
    """
    follower, snapshots = _Follower(turns, links), []
    for index, turn in enumerate(turns):
        follower.hear(mentions[index], offered[index])
        if turn.speaker == "user":
            snapshots.append((yield from follower.decide(index)))
    return snapshots
