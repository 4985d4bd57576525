"""Coreference between entity mentions, and the alignment of attribute values with entities."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from turnmill.annotator.decisions import Candidate, DecisionPoint, Oracle, Procedure, TurnSpan
from turnmill.corpus.records import Turn

REACH = 16
"""How many mentions back a link can go, beside the last one with the same words."""
AHEAD = 3
"""How many later mentions of its own turn a value can belong to."""
# Greater distances share one feature.
MOST_TURNS, MOST_RANK, MOST_TURNS_BY_SPEAKER = 8, 6, 3
LIKENESS_STEP = 20


class Link(NamedTuple):
    span: TurnSpan
    entity: str
    confidence: float


def _distance(turns: Sequence[Turn], span: TurnSpan, other: TurnSpan, rank: int) -> tuple[str, ...]:
    apart = min(span.turn - other.turn, MOST_TURNS)
    speakers = f"{turns[span.turn].speaker}:{turns[other.turn].speaker}"
    return (
        f"turns={apart}",
        f"rank={min(rank, MOST_RANK)}:{other > span}",
        f"speakers={speakers}:{min(apart, MOST_TURNS_BY_SPEAKER)}",
        f"names={span.name}:{other.name}",
    )


def _corefer(turns: Sequence[Turn], span: TurnSpan, earlier: Sequence[TurnSpan]) -> DecisionPoint:
    rows = [Candidate(span, span, ("new", f"new:{span.name}"))]
    for rank, other in enumerate(reversed(earlier)):
        inside = span.text in other.text or other.text in span.text
        likeness = f"likeness={ratio(span.text, other.text) // LIKENESS_STEP}"
        features = (likeness, f"inside={inside}", f"type={span.name == other.name}:{inside}")
        rows.append(Candidate(span, other, features + _distance(turns, span, other, rank)))
    return DecisionPoint("corefer", span.turn, rows, [None, *reversed(earlier)])


def _attach(turns: Sequence[Turn], span: TurnSpan, mentions: Sequence[TurnSpan]) -> DecisionPoint:
    place = bisect_left(mentions, TurnSpan(span.turn, span.end))
    before = mentions[max(place - REACH, 0) : place][::-1]
    after = [each for each in mentions[place : place + AHEAD] if each.turn == span.turn]
    rows = [Candidate(span, span, ("user", f"user:{span.name}"))]
    for rank, other in (*enumerate(before), *enumerate(after)):
        overlap = other.turn == span.turn and other.start < span.end and span.start < other.end
        rows.append(
            Candidate(span, other, (f"overlap={overlap}", *_distance(turns, span, other, rank)))
        )
    return DecisionPoint("attach", span.turn, rows, [None, *before, *after])


def link(
    turns: Sequence[Turn], mentions: Sequence[TurnSpan], values: Sequence[TurnSpan]
) -> Procedure[tuple[list[Link], list[Link]]]:
    """Give each of the sorted mentions and values its entity, which is empty for the user."""
    decisions = []
    last: dict[str, int] = {}
    for place, span in enumerate(mentions):
        start = max(place - REACH, 0)
        same = last.get(span.text, place)
        far = [mentions[same]] if same < start else []
        decisions.append(_corefer(turns, span, [*far, *mentions[start:place]]))
        last[span.text] = place
    decisions += [_attach(turns, span, mentions) for span in values]
    predictions = yield decisions

    entities: dict[object, str] = {}
    links, count = [], 0
    for place, (decision, prediction) in enumerate(zip(decisions, predictions, strict=True)):
        span, entity = decision.rows[0].subject, entities.get(decision.about[prediction.answer], "")
        if place < len(mentions):
            count += not entity
            entity = entities[span] = entity or str(count)
        links.append(Link(span, entity, prediction.confidence))
    return links[: len(mentions)], links[len(mentions) :]


def link_oracle(mentions: Mapping[TurnSpan, str], values: Mapping[TurnSpan, str]) -> Oracle:
    def oracle(decision: DecisionPoint) -> tuple[int, Sequence[int]]:
        entity = (mentions if decision.task == "corefer" else values)[decision.rows[0].subject]
        right = [
            place
            for place, row in enumerate(decision.rows)
            if place and entity and mentions[row.other] == entity
        ]
        if right:
            return right[0], right
        return 0, [0] if decision.task == "corefer" or not entity else ()

    return oracle
