"""Small decisions about spans and turns, which the same code asks in training and in use.

A *procedure*, such as following the state through a dialogue, is a generator. It yields a list of
decision points and is sent an answer to each. In training the labels give the answers, and the
points become examples. In use the network gives them, for many dialogues at a time.
"""

from collections.abc import Callable, Generator, Hashable, Sequence
from itertools import islice
from sys import intern
from typing import NamedTuple, TypeVar, cast

from turnmill.ml import lockstep

T = TypeVar("T")


class TurnSpan(NamedTuple):
    """Named text in a turn. With `end` 0 it stands for the turn as a whole."""

    turn: int
    start: int = 0
    end: int = 0
    name: str = ""
    text: str = ""
    confidence: float = 1.0


class Candidate(NamedTuple):
    """What the network sees of one candidate: two spans, and features such as `distance=2`."""

    subject: TurnSpan
    other: TurnSpan
    features: tuple[str, ...]
    cues: Sequence[str] = ()
    """Further features, which only the linear model reads."""


class DecisionPoint(NamedTuple):
    """A choice of one row, or of one class for a single row, as of a turn."""

    task: str
    turn: int
    rows: Sequence[Candidate]
    about: Sequence[Hashable] = ()
    """What each row stands for, so that labels can answer."""


class Prediction(NamedTuple):
    answer: int
    confidence: float = 1.0


class Answered(NamedTuple):
    decision: DecisionPoint
    right: Sequence[int]


Procedure = Generator[list[DecisionPoint], list[Prediction], T]
Oracle = Callable[[DecisionPoint], tuple[int, Sequence[int]]]
"""Gives the answer to go on with, and all the right ones: none, where the labels do not say."""

CLASSES = {"clause": 2, "accept": 2, "drop": 2, "relate": 4}
"""The tasks that classify one row. The others choose among rows."""


def _compact(decision: DecisionPoint) -> DecisionPoint:
    """Examples are kept all through training, and most of their cues are the same few strings."""
    rows = [row._replace(cues=tuple(map(intern, row.cues))) for row in decision.rows]
    return decision._replace(rows=rows)


def teacher_force(procedure: Procedure[object], oracle: Oracle) -> list[Answered]:
    """Run a procedure on the labels' answers, and return the decisions that they settle."""
    answered: list[Answered] = []

    def answer(asked: list[tuple[int, DecisionPoint]]) -> list[Prediction]:
        answers = [(decision, *oracle(decision)) for _, decision in asked]
        answered.extend(Answered(_compact(each), right) for each, _, right in answers if right)
        return [Prediction(taken) for _, taken, _ in answers]

    decide_all([procedure], answer)
    return answered


def _asking(procedure: Procedure[T]) -> Procedure[T]:
    """The procedure without the steps at which it asks nothing, which would hold it back."""
    try:
        decisions = next(procedure)
        while True:
            decisions = procedure.send((yield decisions) if decisions else [])
    except StopIteration as end:
        return cast(T, end.value)


def decide_all(
    procedures: Sequence[Procedure[T]],
    decide: Callable[[list[tuple[int, DecisionPoint]]], list[Prediction]],
) -> list[T]:
    """Run procedures side by side, with one call of `decide` for what they all ask next."""

    def answer(asked: dict[int, list[DecisionPoint]]) -> list[list[Prediction]]:
        predictions = iter(decide([(index, each) for index, own in asked.items() for each in own]))
        return [list(islice(predictions, len(own))) for own in asked.values()]

    return lockstep(list(map(_asking, procedures)), answer)
