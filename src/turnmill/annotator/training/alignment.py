"""Finding where labelled values were said, since most data sets give a state but no spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import NamedTuple

from turnmill.annotator.decisions import Span
from turnmill.annotator.state.options import Option
from turnmill.annotator.wording import mould
from turnmill.corpus.records import Label, Turn, is_labelled, layer, note
from turnmill.language.dates import time_parts

STATE_LAYERS = ("state", "personal")
GLUE = " ，,、"
LONGEST_COMPOSED = 60
MOST_MENTIONS = 3
"""Of how many things said one value can be made up."""
LONGEST_KNOWN = 9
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
    mentions: list[list[Span]]
    offered: list[list[Option]]


def occurrences(value: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the value stands in the text, but not inside a longer number or Latin word."""
    if value and value in text:
        before = r"(?<!\d)" if value[0].isdigit() else r"(?:(?<![A-Za-z])|(?![A-Za-z]))"
        after = r"(?!\d)" if value[-1].isdigit() else r"(?:(?![A-Za-z])|(?<![A-Za-z]))"
        yield from (each.span() for each in re.finditer(before + re.escape(value) + after, text))


def locate(label: Label, text: str) -> tuple[int, int] | None:
    if label.start is not None and label.end is not None:
        return label.start, label.end
    return next(occurrences(label.value, text), None)


def located(index: int, turn: Turn, labels: Sequence[Label]) -> Iterator[tuple[Span, Label]]:
    for label in labels:
        if place := locate(label, turn.text):
            yield Span(index, *place, label.name, label.value), label


def _offer(index: int, turn: Turn) -> list[Option]:
    fields = sorted(located(index, turn, layer(turn, "option")), key=lambda each: each[0])
    groups = groupby(fields, lambda each: each[1].group)
    return [
        Option(index, number, tuple(span for span, _ in group))
        for number, (_, group) in enumerate(groups, 1)
    ]


def _chosen(turn: Turn, options: Sequence[Option]) -> Option | None:
    """The latest of the options that the turn's labels repeat most fully."""
    values = [each.value for name in ("choice", "state") for each in layer(turn, name)]

    def share(option: Option) -> float:
        found = sum(any(field.text in value for value in values) for field in option.fields)
        return found if found > 1 and found > len(option.fields) / 2 else 0

    best = max(reversed(options), key=share, default=None)
    return best if best and share(best) else None


def _cut(value: str, known: set[str], said: Mapping[str, str]) -> tuple[str, ...] | None:
    """The cheapest few pieces that make up the value, each one known or said before."""

    def price(piece: str) -> float | None:
        if piece in known:
            return 1.0
        if len(piece) > 1 or piece == value:
            for speaker, cost in (("user", 1.5), ("system", 2.8)):
                if any(occurrences(piece, said[speaker])):
                    return cost
        return None

    if price(value) in (1.0, 1.5) or len(value) > LONGEST_COMPOSED:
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
        said = {(m.name, mould(m.text)) for spans in each.mentions for m in spans if m.end}
        for slot, text in sorted(said):
            counts[text][slot] += 1
    return counts


def _unused(index: int, text: str, lexicon: Lexicon, taken: Sequence[Span]) -> Iterator[Span]:
    """Values that other dialogues have, said here to no effect on the state.

    Finding them too keeps the tagger's task consistent, and teaches what not to accept.
    """
    edges = [each.start() for each in EDGE.finditer(text)]
    free = 0
    for place, start in enumerate(edges):
        for end in reversed(edges[place + 1 : place + LONGEST_KNOWN]) if start >= free else ():
            slots = lexicon.get(mould(text[start:end]))
            known = (
                slots and slots.total() > 1 and end - start > 1 and not text[start:end].isdigit()
            )
            if slots and known and not any(t.start < end and start < t.end for t in taken):
                likely = [slot for slot, count in slots.items() if count > slots.total() / 8]
                yield from (Span(index, start, end, slot, text[start:end]) for slot in likely)
                free = end
                break


def _given_mentions(index: int, turn: Turn, slots: set[str]) -> list[Span]:
    """Spans of the `slot` layer, and the values that acts give to the state's other slots."""
    spans = [span for span, _ in located(index, turn, layer(turn, "slot"))]
    named = {span.name for span in spans}
    for act in layer(turn, "act"):
        names = {note(act, "slot"), f"{note(act, 'domain')}.{note(act, 'slot')}"}
        for slot in sorted(names & slots - named) if act.value else ():
            spans.append(Span(index, *(locate(act, turn.text) or (0, 0)), slot, act.value))
    return spans


def _spot(
    index: int, text: str, wanted: Sequence[tuple[str, str]], taken: list[Span]
) -> list[Span]:
    """Mentions of the wanted slots and texts, earlier ones first, where no other span stands."""
    spans: list[Span] = []
    for slot, piece in wanted:
        for start, end in occurrences(piece, text):
            if not any(each.start < end and start < each.end for each in (*taken, *spans)):
                spans.append(Span(index, start, end, slot, piece))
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


def align(turns: Sequence[Turn], lexicon: Lexicon = MappingProxyType({})) -> Evidence:
    stated = {
        index: [each for name in STATE_LAYERS for each in layer(turn, name) if each.value]
        for index, turn in enumerate(turns)
        if turn.speaker == "user" and is_labelled(turn, "state")
    }
    slots = {each.name for labels in stated.values() for each in labels}
    mentions = [_given_mentions(index, turn, slots) for index, turn in enumerate(turns)]
    evidence = Evidence({}, {}, mentions, [_offer(*each) for each in enumerate(turns)])
    sought: dict[tuple[str, str], list[int]] = {}
    given: dict[str, set[str]] = defaultdict(set)
    said, options = {"user": "", "system": ""}, []
    for index, turn in enumerate(turns):
        said[turn.speaker] += turn.text + "\n"
        options += evidence.offered[index]
        for mention in mentions[index]:
            given[mention.name].add(mention.text)
        if index not in stated:
            continue
        chosen = evidence.chosen[index] = _chosen(turn, options)
        state = evidence.states[index] = {}
        for label in stated[index]:
            slot = label.name
            placed = given[slot] | {field.text for field in (chosen.fields if chosen else ())}
            cut = _cut(label.value, placed | {text for of, text in sought if of == slot}, said)
            if cut is None and label.layer == "state":
                # Nobody said it in these words, as when "for two" gives 2.
                mentions[index].append(Span(index, 0, 0, slot, label.value))
                given[slot].add(label.value)
            pieces = tuple(part for each in cut or [label.value] for part in time_parts(each))
            state.setdefault(slot, []).append(pieces)
            for piece in cut or ():
                if piece not in placed:
                    sought.setdefault((slot, piece), []).append(index)
    _mark_sought(turns, evidence, sought)
    for index, turn in enumerate(turns[: max(stated, default=0) + 1] if lexicon and stated else ()):
        # Spans are given only for what informs, so a digression can hold more.
        if turn.speaker == "user" and (layer(turn, "anomaly") or not is_labelled(turn, "slot")):
            mentions[index] = sorted(
                [*mentions[index], *_unused(index, turn.text, lexicon, mentions[index])]
            )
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
