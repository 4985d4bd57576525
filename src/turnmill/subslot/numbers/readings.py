"""A reading of a dictation so far, and the readings that one more utterance makes of it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.language.spoken import Run, Span
from turnmill.personal.values import LENGTHS, could_begin, has_shape, is_valid
from turnmill.subslot.cues import Place
from turnmill.subslot.mentions import Mention, Role
from turnmill.subslot.numbers import splices
from turnmill.subslot.numbers.splices import Draft, Splice
from turnmill.subslot.numbers.steps import Part, Step

LONGEST_VALUE = 40


class Said(NamedTuple):
    """A run, and where it stood in the value as that was then."""

    turn: int
    role: Role
    run: Run
    value: str
    offset: int


class Reading(NamedTuple):
    cost: float = 0.0
    draft: Draft = Draft()
    said: tuple[Said, ...] = ()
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
        return 0.0 if kind == "phone" or is_valid(kind, value) else 1.5
    if could_begin(kind, value):
        return 3.5
    excess = len(value) - LENGTHS[kind]
    return 3.0 if excess == 0 else 4.5 + 1.5 * max(0, excess)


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
                    extra = min(extra, -0.2) if stutters else extra + 0.6
                    # 8888 8888 may be eight digits, but 2034 2034 hardly is.
                    extra -= 2.0 * (run.text == previous.text and len(set(run.text)) > 2)
                    starts = (*offsets, len(text) - size)
                    longer.append(Joining(cost + extra, text + run.text[size:], starts))
        options = sorted(longer)[:4]
    return options


def closest(draft: Draft, text: str, place: Place | None = None) -> tuple[int, int, int]:
    """The edit distance, start and end of the part of a value that a text most likely quotes."""
    value, step = draft.value, Step(place=place)

    def cost(span: Span) -> float:
        distance = Levenshtein.distance(value[span[0] : span[1]], text)
        at_ends = 0.4 * (span[0] == 0) + 0.4 * (span[1] == len(value))
        return 2 * distance + splices.location_cost(draft, step, *span) - at_ends

    exact = [] if place else splices.occurrences(value, text)
    # A read-back that leaves out a symbol at either end is a mistake, and no shorter quotation.
    if exact and 4 < len(text) == len(value) - 1:
        exact = [(0, len(value))]
    start, end = min(exact or splices.windows(draft, len(text)), key=cost, default=(0, 0))
    return Levenshtein.distance(value[start:end], text), start, end


def _spliced(value: str, start: int, end: int, piece: str) -> str:
    return value[:start] + piece + value[end:]


def quotations(
    draft: Draft, turn: int, role: Role, runs: list[Run], place: Place | None = None
) -> Iterator[Said]:
    """Runs that quote the value, perhaps wrongly, and do not change it."""
    for run in runs:
        if run.spans:
            _, start, end = closest(draft, run.text, place)
            yield Said(turn, role, run, _spliced(draft.value, start, end, run.text), start)


def after_readback(reading: Reading, turn: int, run: Run, place: Place | None) -> Iterator[Reading]:
    value = reading.draft.value
    distance, start, end = closest(reading.draft, run.text, place)
    heard = _spliced(value, start, end, run.text)
    said = (*reading.said, Said(turn, "readback", run, heard, start))
    is_telling = distance and (place or len(run.text) > 2)
    cost = reading.cost + (1.5 + 0.7 * min(distance, 4) if is_telling else 0)
    yield Reading(cost, Draft(value, (start, end), distance > 0), said, reading.states)
    if distance and len(heard) <= LONGEST_VALUE:
        # Either side may be the one that was misheard.
        yield Reading(
            cost + 0.6, Draft(heard, (start, start + len(run.text))), said, reading.states
        )


def after_step(
    reading: Reading, step: Step, turn: int, kind: str, distance: int
) -> Iterator[Reading]:
    """`distance` is how many user turns have gone by on other things."""
    value = reading.draft.value
    longest = max((len(step.text(part)) for part in step.parts), default=1)
    # The symbols may have nothing to do with the value.
    aside = 3.5 + 0.5 * min(longest, 6) - 1.2 * min(step.chatter, 4)
    aside += 2.0 * bool(step.place or step.hint in ("next", "restart") or len(step.parts) > 1)
    yield reading._replace(cost=reading.cost + aside - 3.0 * distance * is_whole(kind, value))
    if longest > LONGEST_VALUE:
        return
    yield from _edits(reading, step, turn, kind)
    # In 0013后面是8000 and 138不对是188, the first piece may itself be new.
    first: Part = next(iter(step.parts), "new")
    lead = step.text(first) if first in ("after", "old") and step.parts[first][0].spans else ""
    if len(lead) > 1 and lead not in value and not reading.draft.disputed:
        leads = _edits(reading, Step({"new": step.parts[first]}), turn, kind)
        for each in sorted(leads, key=lambda each: each.cost)[:2]:
            yield from _edits(each._replace(cost=each.cost + 1.5), step, turn, kind, first)


def _edits(
    reading: Reading, step: Step, turn: int, kind: str, noted: str = ""
) -> Iterator[Reading]:
    draft = reading.draft
    main: Part = "new" if "new" in step.parts else "added"
    runs = step.parts.get(main, [])
    for extra, piece, offsets in joinings(runs) if runs else [Joining(0.0, "", ())]:
        for cost, start, end in sorted(_splices(draft, step, piece, kind))[:5]:
            put = draft.value[start:end][::-1] if step.verb == "swap" else piece
            value = _spliced(draft.value, start, end, put)
            edited = Draft(value, (start, start + len(put)), draft.disputed)
            said = list(reading.said)
            for part in [part for part in step.parts if part not in (main, noted)]:
                role: Role = "mistake" if part in ("old", "removed") else "anchor"
                said += quotations(draft._replace(focus=(start, end)), turn, role, step.parts[part])
            placed = zip(runs, offsets, strict=True)
            said += (Said(turn, "piece", run, value, start + at) for run, at in placed if run.spans)
            said += quotations(edited, turn, "piece", step.echoes)
            if len(value) <= LONGEST_VALUE:
                yield Reading(reading.cost + extra + cost, edited, tuple(said), reading.states)


def _splices(draft: Draft, step: Step, piece: str, kind: str) -> Iterator[Splice]:
    if step.verb == "swap":
        yield from splices.swaps(draft, step, piece)
    elif not piece:
        yield from splices.deletions(draft, step) if step.verb == "remove" else ()
    elif "new" not in step.parts:
        yield from splices.insertions(draft, step, piece)
    elif "old" in step.parts or len(step.text("removed")) >= len(piece):
        yield from splices.replacements(draft, step, piece, kind)
    else:
        step = replace(step, hint="fix") if step.verb else step
        yield from splices.placings(draft, step, piece, kind)
        if step.verb == "add" and "added" not in step.parts:
            yield from splices.insertions(draft, step, piece)
        is_count = len(set(step.parts["new"][0].spans)) == 1 < len(piece) or step.verb == "only"
        if is_count and step.hint in ("fix", "maybe_fix") and len(set(piece)) == 1:
            yield from splices.recounts(draft, step, piece)


def mention(said: Said, final: str) -> Mention:
    """A run with the position in the final value that each of its symbols stands for."""
    then, text = said.value, said.run.text
    # The value as it was then is a version of some prefix of the final one.
    sizes = sorted(range(len(final) + 1), key=lambda size: abs(size - len(then)))[:7]
    prefix = final[: min(sizes, key=lambda size: Levenshtein.distance(then, final[:size]))]
    aligned: dict[int, int] = {}
    for tag, start, end, target, _ in Levenshtein.opcodes(then, prefix).as_list():
        if tag in ("equal", "replace"):
            aligned |= {at: target + at - start for at in range(start, end)}
    places = tuple(aligned.get(said.offset + at) for at in range(len(text)))
    is_wrong = any(at is None or final[at] != char for at, char in zip(places, text, strict=True))
    role = "mistake" if is_wrong and said.role == "piece" else said.role
    return Mention(said.turn, role, text, said.run.spans, places)
