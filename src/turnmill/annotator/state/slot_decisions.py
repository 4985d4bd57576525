"""The decisions by which the state is followed, and what they go by."""

from collections.abc import Sequence

from turnmill.annotator.decisions import Candidate, DecisionPoint, TurnSpan
from turnmill.annotator.state.values import Slots, Value, ValuePiece, pieces_of
from turnmill.annotator.wording import closing, neighbours, ngrams, time_kind
from turnmill.corpus.records import Turn, layer, note
from turnmill.language.dates import time_parts

AROUND = 60
"""How far from a mention words count. With no limit, a long turn would cost its square."""
# Older mentions, in exchanges, and wider gaps, in characters, share one feature.
OLDEST, WIDEST_GAP = 4, 4


def _source(turns: Sequence[Turn], piece: ValuePiece) -> str:
    return piece.field or turns[piece.span.turn].speaker


def _shape(text: str) -> str:
    """How a value ends, which often tells its kind: a day, an hour, a place."""
    return "0" if text[-1].isdigit() else text[-1]


def _anomaly_feature(turn: Turn, slot: str) -> str:
    """The turn's anomaly, and whether it concerns the slot."""
    return "".join(f"{each.name}:{note(each, 'slot') == slot}" for each in layer(turn, "anomaly"))


def _wording_cues(turns: Sequence[Turn], index: int, span: TurnSpan, just_said: bool) -> list[str]:
    """The words around what the user has just said; or else the user's answer and its prompt."""
    if just_said:
        around = turns[index].text[max(span.start - AROUND, 0) : span.end + AROUND]
        beside = neighbours(turns[span.turn].text, span.start, span.end)
        return beside + [f"said={each}" for each in ngrams(around)]
    speaker = turns[span.turn].speaker
    return [
        *(f"{speaker}:answer={each}" for each in ngrams(turns[index].text[:AROUND])),
        *(f"{speaker}:asked={each}" for each in ngrams(closing(turns[index - 1].text))),
    ]


def accept(
    turns: Sequence[Turn], index: int, piece: ValuePiece, slots: Slots, choosing: bool
) -> DecisionPoint:
    """Whether a mention, or a field of the chosen option, goes into the state."""
    span, source = piece.span, _source(turns, piece)
    slot, age = span.name, min((index - span.turn) // 2, OLDEST)
    held = slots.get(slot, [])
    known = any(span.text in old.span.text for value in held for old in value)
    mood, doubt = _anomaly_feature(turns[index], slot), _anomaly_feature(turns[span.turn], slot)
    features = (
        f"{slot}:{source}",
        f"{bool(piece.field) or source}:age={0 if piece.field else age}",
        f"mood={mood}:{bool(piece.field) or source}",
        f"mood={mood}:{slot}:{age > 0}",
        f"doubt={doubt}:{age}:{mood}",
        f"{source}:filled={bool(held)}:{known}",
    )
    when = "field" if piece.field else f"{source}:{age > 0}"
    others = pieces_of({name: values for name, values in slots.items() if name != slot})
    cues = [
        f"{when}:{slot}",
        f"{when}:kind={time_kind(span.text)}",
        f"{when}:choosing={choosing}",
        f"{when}:elsewhere={any(old.span.text == span.text for old in others)}",
        f"{when}:chosen={any(old.field for value in held for old in value)}",
    ]
    if not piece.field:
        cues += _wording_cues(turns, index, span, when == "user:False")
    return DecisionPoint(
        "accept", index, [Candidate(span, TurnSpan(span.turn), features, cues)], [piece]
    )


def relate(
    turns: Sequence[Turn], index: int, old: ValuePiece, new: ValuePiece, whole: Value
) -> DecisionPoint:
    """How an accepted mention stands to an old piece, which is part of the value `whole`."""
    sources = f"{_source(turns, old)}>{_source(turns, new)}"
    first, second = old.span, new.span
    together, mood = first.turn == second.turn, _anomaly_feature(turns[index], first.name)
    features = (
        first.name,
        sources,
        f"{first.name}:{sources}:{together}",
        f"together={together}:{together and min(second.start - first.end, WIDEST_GAP)}",
        f"inside={first.text in second.text}:{second.text in first.text}",
        f"mood={mood}",
        f"mood={mood}:{together}:{bool(new.field)}",
        f"old={_shape(first.text)}:{new.field}",
        f"new={_shape(second.text)}:{bool(new.field)}",
        f"shapes={_shape(first.text)}:{_shape(second.text)}",
        f"shared={first.text[0] == second.text[0]}:{first.text[-1] == second.text[-1]}",
    )
    kinds = f"{time_kind(first.text) or first.name}>{time_kind(time_parts(second.text)[0])}"
    again = any(each.span.text in time_parts(second.text) for each in whole)
    cues = [
        f"kinds={kinds}",
        f"kinds={kinds}:{together}:{bool(new.field)}",
        f"kinds={kinds}:again={again}",
        f"old={time_kind(first.text)}:{bool(new.field)}",
        f"new={time_kind(second.text)}:{bool(new.field)}",
    ]
    if together and not new.field:
        between = turns[first.turn].text[first.end : min(second.start, first.end + AROUND)]
        cues += (f"between={each}" for each in ngrams(between))
    elif not new.field:
        cues += neighbours(turns[second.turn].text, second.start, second.end)
    return DecisionPoint("relate", index, [Candidate(second, first, features, cues)], [(old, new)])


def drop(turns: Sequence[Turn], index: int, piece: ValuePiece, choosing: bool) -> DecisionPoint:
    """Whether a piece leaves the state with nothing in its place."""
    features = (f"{piece.span.name}:{_source(turns, piece)}", f"choosing={choosing}")
    return DecisionPoint(
        "drop", index, [Candidate(piece.span, TurnSpan(index - 1), features)], [piece]
    )
