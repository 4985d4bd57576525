"""The answers that labelled states give to the decisions by which a state is followed."""

from bisect import bisect_left
from collections.abc import Sequence

from turnmill.annotator.decisions import DecisionPoint, Oracle
from turnmill.annotator.state.options import Option, pointers
from turnmill.annotator.state.values import AFTER, BEFORE, BESIDE, REPLACE, ValuePiece
from turnmill.annotator.training.alignment import Evidence
from turnmill.corpus.records import Turn
from turnmill.language.dates import time_parts

Answer = tuple[int, Sequence[int]]


def _relation(old: str, new: Sequence[str], values: Sequence[tuple[str, ...]]) -> int:
    for value in values:
        if {old, *new} <= set(value):
            return AFTER if value.index(old) < value.index(new[0]) else BEFORE
    return BESIDE if any(old in value for value in values) else REPLACE


def state_oracle(turns: Sequence[Turn], evidence: Evidence) -> Oracle:
    """Answers from the next labelled state, which is certain only on the turn that it is for."""
    labelled = list(evidence.states)
    taken: set[Option] = set()

    def choice(decision: DecisionPoint, wanted: Option | None, certain: bool) -> Answer:
        if wanted is None or wanted not in decision.about:
            return 0, [0]
        answer = decision.about.index(wanted)
        if wanted in taken:
            return 0, [0, answer]
        offer = evidence.offered[wanted.turn]
        named = (pointers(offer, turns, decision.turn - back)[wanted.number - 1] for back in (0, 1))
        if not (certain or any(each.hits for each in named)):
            return 0, ()
        taken.add(wanted)
        return answer, [answer]

    def oracle(decision: DecisionPoint) -> Answer:
        place = bisect_left(labelled, decision.turn)
        if place == len(labelled):
            return 0, ()
        state, certain = evidence.states[labelled[place]], labelled[place] == decision.turn
        subject = decision.rows[0].subject
        if decision.task == "choose":
            return choice(decision, evidence.chosen[labelled[place]], certain)
        values, said = state.get(subject.name, []), time_parts(subject.text)
        stays = any(set(said) <= set(value) for value in values)
        if decision.task == "relate":
            answer = _relation(decision.rows[0].other.text, said, values)
            return answer, [answer] if stays else ()
        if decision.task == "drop":
            # A piece that another replaces is the business of `relate`.
            gone = certain and not values
            return int(gone), [int(gone)] if stays or gone else ()
        piece = decision.about[0]
        if stays or certain or not values or (isinstance(piece, ValuePiece) and piece.field):
            return int(stays), [int(stays)]
        return int(turns[subject.turn].speaker == "user"), ()

    return oracle
