"""A reading of a dictation so far, and the readings that one more utterance makes of it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.language.spoken import Run
from turnmill.language.text import Span
from turnmill.personal.values import LENGTHS, could_begin, has_shape, is_valid
from turnmill.subslot.cues import Position
from turnmill.subslot.mentions import Mention, Role
from turnmill.subslot.numbers import splices
from turnmill.subslot.numbers.splices import PartialValue, Splice
from turnmill.subslot.numbers.steps import SHORTEST_PIECE, EditStep, Part

LONGEST_VALUE = 40
# How many of the likeliest of each are tried.
MOST_JOININGS, MOST_SPLICES, MOST_LEADS, MOST_PREFIXES = 4, 5, 2, 7

# Costs, on the scale of `splices.py`. Of the value that a reading ends on:
WRONG_CHECKSUM, WRONG_SHAPE, UNFINISHED, WRONG_LENGTH, PER_EXTRA_SYMBOL = 1.5, 3.0, 3.5, 4.5, 1.5
# Of taking two runs in one utterance to overlap:
STUTTER, OVERLAP_IN_ONE_BREATH, SAID_TWICE = -0.2, 0.6, -2.0
# Of the part of the value that a text is taken to quote:
PER_MISQUOTED_SYMBOL, AT_AN_END = 2, -0.4
SHORTEST_WHOLE_QUOTATION = 5
# Of a read-back that differs:
READBACK_DIFFERS, PER_DIFFERENCE, MOST_DIFFERENCES, AGENT_IS_RIGHT = 1.5, 0.7, 4, 0.6
# Of taking symbols to have nothing to do with the value:
ASIDE, ASIDE_DESPITE_CUE, PER_TURN_SINCE_WHOLE = 3.5, 2.0, -3.0
PER_SYMBOL, MOST_SYMBOLS, PER_UNKNOWN_WORD, MOST_UNKNOWN_WORDS = 0.5, 6, -1.2, 4
# Of taking an anchor or a mistake to be a new piece too:
NEW_LEAD = 1.5


class PlacedRun(NamedTuple):
    """A run, and where it stood in the value as that was then."""

    turn: int
    role: Role
    run: Run
    value: str
    offset: int


class Hypothesis(NamedTuple):
    cost: float = 0.0
    draft: PartialValue = PartialValue()
    said: tuple[PlacedRun, ...] = ()
    states: tuple[tuple[int, str], ...] = ()


class Joining(NamedTuple):
    """A piece that several runs add up to, and where each of them starts in it."""

    cost: float
    text: str
    offsets: tuple[int, ...]


def is_whole(kind: str, value: str) -> bool:
    # Ten digits that start with 2 to 9 are a North American number.
    return has_shape(kind, value) or (kind == "phone" and len(value) == 10 and value[0] > "1")


def misfit(kind: str, value: str) -> float:
    """The cost of ending on this value."""
    if kind not in LENGTHS:
        return 0.0
    if is_whole(kind, value):
        return 0.0 if kind == "phone" or is_valid(kind, value) else WRONG_CHECKSUM
    if could_begin(kind, value):
        return UNFINISHED
    excess = len(value) - LENGTHS[kind]
    return WRONG_SHAPE if excess == 0 else WRONG_LENGTH + PER_EXTRA_SYMBOL * max(0, excess)


def joinings(runs: list[Run]) -> list[Joining]:
    """The likeliest pieces, given stutters (1, 1044) and repeats (7127 7127)."""
    options = [Joining(0.0, runs[0].text, (0,))]
    for previous, run in pairwise(runs):
        longer = []
        for cost, text, offsets in options:
            longer.append(Joining(cost, text + run.text, (*offsets, len(text))))
            for size in range(1, min(len(text), len(run.text)) + 1):
                stutters = size == len(previous.text) and len(run.text) > 1
                if text.endswith(run.text[:size]) and (stutters or size > 1):
                    extra = splices.overlap_cost(size)
                    extra = min(extra, STUTTER) if stutters else extra + OVERLAP_IN_ONE_BREATH
                    # 8888 8888 may be eight digits, but 2034 2034 hardly is.
                    extra += SAID_TWICE * (run.text == previous.text and len(set(run.text)) > 2)
                    starts = (*offsets, len(text) - size)
                    longer.append(Joining(cost + extra, text + run.text[size:], starts))
        options = sorted(longer)[:MOST_JOININGS]
    return options


def closest(draft: PartialValue, text: str, place: Position | None = None) -> tuple[int, int, int]:
    """The edit distance, start and end of the part of a value that a text most likely quotes."""
    value, step = draft.value, EditStep(place=place)

    def cost(span: Span) -> float:
        distance = Levenshtein.distance(value[span[0] : span[1]], text)
        at_ends = AT_AN_END * (span[0] == 0) + AT_AN_END * (span[1] == len(value))
        return PER_MISQUOTED_SYMBOL * distance + splices.location_cost(draft, step, *span) + at_ends

    exact = [] if place else splices.occurrences(value, text)
    # A read-back that leaves out a symbol at either end is a mistake, and no shorter quotation.
    if exact and SHORTEST_WHOLE_QUOTATION <= len(text) == len(value) - 1:
        exact = [(0, len(value))]
    start, end = min(exact or splices.windows(draft, len(text)), key=cost, default=(0, 0))
    return Levenshtein.distance(value[start:end], text), start, end


def _spliced(value: str, start: int, end: int, piece: str) -> str:
    return value[:start] + piece + value[end:]


def quotations(
    draft: PartialValue, turn: int, role: Role, runs: list[Run], place: Position | None = None
) -> Iterator[PlacedRun]:
    """Runs that quote the value, perhaps wrongly, and do not change it."""
    for run in runs:
        if run.spans:
            _, start, end = closest(draft, run.text, place)
            yield PlacedRun(turn, role, run, _spliced(draft.value, start, end, run.text), start)


def after_readback(
    reading: Hypothesis, turn: int, run: Run, place: Position | None
) -> Iterator[Hypothesis]:
    value = reading.draft.value
    distance, start, end = closest(reading.draft, run.text, place)
    heard = _spliced(value, start, end, run.text)
    said = (*reading.said, PlacedRun(turn, "readback", run, heard, start))
    is_telling = distance and (place or len(run.text) >= SHORTEST_PIECE)
    cost = reading.cost
    if is_telling:
        cost += READBACK_DIFFERS + PER_DIFFERENCE * min(distance, MOST_DIFFERENCES)
    yield Hypothesis(cost, PartialValue(value, (start, end), distance > 0), said, reading.states)
    if distance and len(heard) <= LONGEST_VALUE:
        # Either side may be the one that was misheard.
        yield Hypothesis(
            cost + AGENT_IS_RIGHT,
            PartialValue(heard, (start, start + len(run.text))),
            said,
            reading.states,
        )


def _aside_cost(step: EditStep, length: int) -> float:
    """The cost of taking a step's symbols to have nothing to do with the value."""
    cost = ASIDE + PER_SYMBOL * min(length, MOST_SYMBOLS)
    cost += PER_UNKNOWN_WORD * min(step.chatter, MOST_UNKNOWN_WORDS)
    is_cued = bool(step.place or step.hint in ("next", "restart") or len(step.parts) > 1)
    return cost + ASIDE_DESPITE_CUE * is_cued


def after_step(
    reading: Hypothesis, step: EditStep, turn: int, kind: str, distance: int
) -> Iterator[Hypothesis]:
    """`distance` is how many user turns have gone by on other things."""
    value = reading.draft.value
    longest = max((len(step.text(part)) for part in step.parts), default=1)
    aside = reading.cost + _aside_cost(step, longest)
    yield reading._replace(cost=aside + PER_TURN_SINCE_WHOLE * distance * is_whole(kind, value))
    if longest > LONGEST_VALUE:
        return
    yield from _edits(reading, step, turn, kind)
    # In 0013后面是8000 and 138不对是188, the first piece may itself be new.
    first: Part = next(iter(step.parts), "new")
    lead = step.text(first) if first in ("after", "old") and step.parts[first][0].spans else ""
    if len(lead) > 1 and lead not in value and not reading.draft.disputed:
        leads = _edits(reading, EditStep({"new": step.parts[first]}), turn, kind)
        for each in sorted(leads, key=lambda each: each.cost)[:MOST_LEADS]:
            yield from _edits(each._replace(cost=each.cost + NEW_LEAD), step, turn, kind, first)


def _edits(
    reading: Hypothesis, step: EditStep, turn: int, kind: str, noted: str = ""
) -> Iterator[Hypothesis]:
    draft = reading.draft
    main: Part = "new" if "new" in step.parts else "added"
    runs = step.parts.get(main, [])
    for extra, piece, offsets in joinings(runs) if runs else [Joining(0.0, "", ())]:
        for cost, start, end in sorted(_splices(draft, step, piece, kind))[:MOST_SPLICES]:
            put = draft.value[start:end][::-1] if step.verb == "swap" else piece
            value = _spliced(draft.value, start, end, put)
            edited = PartialValue(value, (start, start + len(put)), draft.disputed)
            said = list(reading.said)
            for part in [part for part in step.parts if part not in (main, noted)]:
                role: Role = "mistake" if part in ("old", "removed") else "anchor"
                said += quotations(draft._replace(focus=(start, end)), turn, role, step.parts[part])
            placed = zip(runs, offsets, strict=True)
            said += (
                PlacedRun(turn, "piece", run, value, start + at) for run, at in placed if run.spans
            )
            said += quotations(edited, turn, "piece", step.echoes)
            if len(value) <= LONGEST_VALUE:
                yield Hypothesis(reading.cost + extra + cost, edited, tuple(said), reading.states)


def _splices(draft: PartialValue, step: EditStep, piece: str, kind: str) -> Iterator[Splice]:
    if step.verb == "swap":
        yield from splices.swaps(draft, step, piece)
    elif not piece:
        if step.verb == "remove":
            yield from splices.deletions(draft, step)
    elif "new" not in step.parts:
        yield from splices.insertions(draft, step, piece)
    elif "old" in step.parts or len(step.text("removed")) >= len(piece):
        yield from splices.replacements(draft, step, piece, kind)
    else:
        yield from _as_new(draft, replace(step, hint="fix") if step.verb else step, piece, kind)


def _as_new(draft: PartialValue, step: EditStep, piece: str, kind: str) -> Iterator[Splice]:
    """A piece with no word of what it replaces."""
    yield from splices.placings(draft, step, piece, kind)
    if step.verb == "add" and "added" not in step.parts:
        yield from splices.insertions(draft, step, piece)
    is_count = len(set(step.parts["new"][0].spans)) == 1 < len(piece) or step.verb == "only"
    if is_count and step.hint in ("fix", "maybe_fix") and len(set(piece)) == 1:
        yield from splices.recounts(draft, step, piece)


def mention(said: PlacedRun, final: str) -> Mention:
    """A run with the position in the final value that each of its symbols stands for."""
    then, text = said.value, said.run.text
    # The value as it was then is a version of some prefix of the final one.
    sizes = sorted(range(len(final) + 1), key=lambda size: abs(size - len(then)))[:MOST_PREFIXES]
    prefix = final[: min(sizes, key=lambda size: Levenshtein.distance(then, final[:size]))]
    aligned: dict[int, int] = {}
    for tag, start, end, target, _ in Levenshtein.opcodes(then, prefix).as_list():
        if tag in ("equal", "replace"):
            aligned |= {at: target + at - start for at in range(start, end)}
    places = tuple(aligned.get(said.offset + at) for at in range(len(text)))
    is_wrong = any(at is None or final[at] != char for at, char in zip(places, text, strict=True))
    role = "mistake" if is_wrong and said.role == "piece" else said.role
    return Mention(said.turn, role, text, said.run.spans, places)
