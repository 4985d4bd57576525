"""Finding where labelled values were said, since most data sets give a state but no spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import NamedTuple

from turnmill.annotator.decisions import TurnSpan
from turnmill.annotator.layers import SLOT_VALUE_LAYERS
from turnmill.annotator.state.options import Option
from turnmill.annotator.wording import mask_numbers
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Label, Turn, is_labelled, layer, note
from turnmill.corpus.spans import occurrences
from turnmill.language.dates import time_parts

GLUE = " ，,、"
LONGEST_COMPOSED = 60
MOST_MENTIONS = 3
"""Of how many things said one value can be made up."""
LONGEST_KNOWN = 9
LEAST_SHARE = 1 / 8
"""A known value is marked for each slot that has had more than this share of its uses."""
# What a piece costs: one that is known already, or one that only stands in a speaker's words.
KNOWN_COST = 1.0
SAID_COSTS = {"user": 1.5, "system": 2.8}
# Any place but the inside of a number or a Latin word.
EDGE = re.compile(r"(?<![A-Za-z\d])|(?![A-Za-z\d])")

Pieces = dict[str, list[tuple[str, ...]]]
"""Each slot's values, cut into the pieces in which they were said."""


Lexicon = Mapping[str, Counter[str]]
"""Each mention's text, with any number written as 0, and in how many dialogues each slot had it."""


class Evidence(NamedTuple):
    """A dialogue's labelled states, by turn, and what in its text they come from."""

    states: dict[int, Pieces]
    chosen: dict[int, Option | None]
    mentions: list[list[TurnSpan]]
    offered: list[list[Option]]


def locate(label: Label, text: str) -> tuple[int, int] | None:
    if label.start is not None and label.end is not None:
        return label.start, label.end
    return next(occurrences(label.value, text), None)


def located(index: int, turn: Turn, labels: Sequence[Label]) -> Iterator[tuple[TurnSpan, Label]]:
    for label in labels:
        if place := locate(label, turn.text):
            yield TurnSpan(index, *place, label.name, label.value), label


def _offer(index: int, turn: Turn) -> list[Option]:
    fields = sorted(located(index, turn, layer(turn, "option")), key=lambda each: each[0])
    groups = groupby(fields, lambda each: each[1].group)
    return [
        Option(index, number, tuple(span for span, _ in group))
        for number, (_, group) in enumerate(groups, 1)
    ]


def _chosen(turn: Turn, options: Sequence[Option]) -> Option | None:
    """The latest of the options that the turn's labels repeat most fully."""
    layers = layers_with(describes="state", personal=False)
    values = [each.value for name in layers for each in layer(turn, name)]

    def share(option: Option) -> float:
        found = sum(any(field.text in value for value in values) for field in option.fields)
        return found if found > 1 and found > len(option.fields) / 2 else 0

    best = max(reversed(options), key=share, default=None)
    return best if best and share(best) else None


def _cut(value: str, known: set[str], said: Mapping[str, str]) -> tuple[str, ...] | None:
    """The cheapest few pieces that make up the value, each one known or said before."""

    def price(piece: str) -> float | None:
        if piece in known:
            return KNOWN_COST
        if len(piece) > 1 or piece == value:
            for speaker, cost in SAID_COSTS.items():
                if any(occurrences(piece, said[speaker])):
                    return cost
        return None

    if price(value) in (KNOWN_COST, SAID_COSTS["user"]) or len(value) > LONGEST_COMPOSED:
        return (value,) if price(value) else None
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
    for end in range(1, len(value) + 1):
        ways = [best[end - 1]] if value[end - 1] in GLUE and end - 1 in best else []
        for start, (cost, pieces) in best.items():
            if len(pieces) < MOST_MENTIONS and (more := price(value[start:end])):
                ways.append((cost + more, (*pieces, value[start:end])))
        if ways:
            best[end] = min(ways)
    return best[len(value)][1] if len(value) in best else None


def lexicon_of(evidence: Iterable[Evidence]) -> Lexicon:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in evidence:
        said = {(m.name, mask_numbers(m.text)) for spans in each.mentions for m in spans if m.end}
        for slot, text in sorted(said):
            counts[text][slot] += 1
    return counts


def _likely_slots(text: str, lexicon: Lexicon) -> list[str] | None:
    """The slots that the text fills, if it is a value that recurs. A bare number says nothing."""
    slots = lexicon.get(mask_numbers(text))
    if not slots or slots.total() == 1 or len(text) == 1 or text.isdigit():
        return None
    return [slot for slot, count in slots.items() if count > LEAST_SHARE * slots.total()]


def _overlaps(spans: Iterable[TurnSpan], start: int, end: int) -> bool:
    return any(each.start < end and start < each.end for each in spans)


def _unused(
    index: int, text: str, lexicon: Lexicon, taken: Sequence[TurnSpan]
) -> Iterator[TurnSpan]:
    """Values that other dialogues have, said here to no effect on the state.

    Finding them too keeps the tagger's task consistent, and teaches what not to accept.
    """
    edges = [each.start() for each in EDGE.finditer(text)]
    free = 0
    for place, start in enumerate(edges):
        if start < free:
            continue
        for end in reversed(edges[place + 1 : place + LONGEST_KNOWN]):
            likely = _likely_slots(text[start:end], lexicon)
            if likely is not None and not _overlaps(taken, start, end):
                yield from (TurnSpan(index, start, end, slot, text[start:end]) for slot in likely)
                free = end
                break


def _given_mentions(index: int, turn: Turn, slots: set[str]) -> list[TurnSpan]:
    """Spans of the `slot` layer, and the values that acts give to the state's other slots."""
    spans = [span for span, _ in located(index, turn, layer(turn, "slot"))]
    named = {span.name for span in spans}
    for act in layer(turn, "act"):
        names = {note(act, "slot"), f"{note(act, 'domain')}.{note(act, 'slot')}"}
        for slot in sorted(names & slots - named) if act.value else ():
            spans.append(TurnSpan(index, *(locate(act, turn.text) or (0, 0)), slot, act.value))
    return spans


def _spot(
    index: int, text: str, wanted: Sequence[tuple[str, str]], taken: list[TurnSpan]
) -> list[TurnSpan]:
    """Mentions of the wanted slots and texts, earlier ones first, where no other span stands."""
    spans: list[TurnSpan] = []
    for slot, piece in wanted:
        for start, end in occurrences(piece, text):
            if not _overlaps((*taken, *spans), start, end):
                spans.append(TurnSpan(index, start, end, slot, piece))
    return spans


def _mark_sought(
    turns: Sequence[Turn], evidence: Evidence, sought: Mapping[tuple[str, str], list[int]]
) -> None:
    """Add a mention wherever a piece stands, outside offers, that no label gave a span for."""
    for index, turn in enumerate(turns):
        # A text that fills two slots in a dialogue belongs to the one that holds it next.
        wanted = sorted(
            (each for each in sought if each[1] in turn.text),
            key=lambda each: (_wait(sought[each], index), -len(each[1])),
        )
        mentions = evidence.mentions[index]
        if not evidence.offered[index]:
            mentions[:] = sorted(mentions + _spot(index, turn.text, wanted, mentions))


def _mark_unused(turns: Sequence[Turn], evidence: Evidence, lexicon: Lexicon) -> None:
    """Spans are given only for what informs, so a digression can hold more."""
    for index, turn in enumerate(turns[: max(evidence.states, default=-1) + 1]):
        if turn.speaker == "user" and (layer(turn, "anomaly") or not is_labelled(turn, "slot")):
            mentions = evidence.mentions[index]
            mentions[:] = sorted([*mentions, *_unused(index, turn.text, lexicon, mentions)])


class _Heard:
    """All that a labelled value can have come from, as a dialogue is read from its start."""

    def __init__(self) -> None:
        self.said = {"user": "", "system": ""}
        self.options: list[Option] = []
        self.given: dict[str, set[str]] = defaultdict(set)
        """The texts of each slot's mentions."""
        self.sought: dict[tuple[str, str], list[int]] = {}
        """For a slot and a piece that has no span yet, the turns whose state holds it."""

    def add(self, turn: Turn, mentions: Sequence[TurnSpan], offer: Sequence[Option]) -> None:
        self.said[turn.speaker] += turn.text + "\n"
        self.options += offer
        for mention in mentions:
            self.given[mention.name].add(mention.text)

    def explain(self, index: int, label: Label, evidence: Evidence) -> tuple[str, ...]:
        """The pieces in which a value of this turn's state was said."""
        slot, chosen = label.name, evidence.chosen[index]
        placed = self.given[slot] | {field.text for field in (chosen.fields if chosen else ())}
        cut = _cut(label.value, placed | {t for of, t in self.sought if of == slot}, self.said)
        if cut is None and label.layer == "state":
            # Nobody said it in these words, as when "for two" gives 2.
            evidence.mentions[index].append(TurnSpan(index, 0, 0, slot, label.value))
            self.given[slot].add(label.value)
        for piece in cut or ():
            if piece not in placed:
                self.sought.setdefault((slot, piece), []).append(index)
        return tuple(part for each in cut or [label.value] for part in time_parts(each))


def _stated(turns: Sequence[Turn]) -> dict[int, list[Label]]:
    return {
        index: [each for name in SLOT_VALUE_LAYERS for each in layer(turn, name) if each.value]
        for index, turn in enumerate(turns)
        if turn.speaker == "user" and is_labelled(turn, "state")
    }


def align(turns: Sequence[Turn], lexicon: Lexicon = MappingProxyType({})) -> Evidence:
    stated = _stated(turns)
    slots = {each.name for labels in stated.values() for each in labels}
    mentions = [_given_mentions(index, turn, slots) for index, turn in enumerate(turns)]
    evidence = Evidence({}, {}, mentions, [_offer(*each) for each in enumerate(turns)])
    heard = _Heard()
    for index, turn in enumerate(turns):
        heard.add(turn, mentions[index], evidence.offered[index])
        if index in stated:
            evidence.chosen[index] = _chosen(turn, heard.options)
            state = evidence.states[index] = {}
            for label in stated[index]:
                state.setdefault(label.name, []).append(heard.explain(index, label, evidence))
    _mark_sought(turns, evidence, heard.sought)
    if lexicon:
        _mark_unused(turns, evidence, lexicon)
    return evidence


def _wait(holding: list[int], index: int) -> float:
    return next((turn - index for turn in holding if turn >= index), float("inf"))


def field_links(evidence: Evidence) -> Counter[tuple[str, str]]:
    """Which fields of the chosen option went into which slots, once for the dialogue."""
    return Counter(
        {
            (field.name, slot): 1
            for index, option in evidence.chosen.items()
            for field in (option.fields if option else ())
            for slot, values in evidence.states[index].items()
            if any(set(time_parts(field.text)) <= set(value) for value in values)
        }
    )
