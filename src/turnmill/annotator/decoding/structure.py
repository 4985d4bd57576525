"""The labels that rest on decisions: clauses, entities, options and the state."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from turnmill.annotator.decisions import Procedure, TurnSpan
from turnmill.annotator.decoding.clauses import split_turns
from turnmill.annotator.decoding.intents import with_arguments
from turnmill.annotator.decoding.linking import Link, link
from turnmill.annotator.layers import CATEGORY_LAYERS, CLAUSE_LAYERS, LINKED_LAYERS, STATE_LAYERS
from turnmill.annotator.model.label_schema import LabelSchema
from turnmill.annotator.state.options import Option
from turnmill.annotator.state.tracking import TurnState, follow_state
from turnmill.annotator.state.values import text_of
from turnmill.corpus.records import Label, Turn, is_labelled, notes

Found = list[dict[str, list[Label]]]
"""Each turn's labels by layer. A blank among them has the confidence that none is missing."""


class Spotted(NamedTuple):
    """What each turn of a dialogue mentions and offers."""

    mentions: list[list[TurnSpan]]
    offered: list[list[Option]]


def spans_of(found: Found, layer: str) -> list[list[TurnSpan]]:
    return [
        sorted(
            TurnSpan(
                index, each.start or 0, each.end or 0, each.name, each.value, each.confidence or 0
            )
            for each in labels.get(layer, ())
            if each.name
        )
        for index, labels in enumerate(found)
    ]


def _relabel(found: Found, layer: str, spans: Iterator[tuple[TurnSpan, str]]) -> None:
    """Replace a layer's labels by the same spans, with their groups."""
    for labels in found:
        labels[layer] = [each for each in labels[layer] if not each.name]
    for (turn, start, end, name, text, confidence), group in spans:
        found[turn][layer].append(Label(layer, "model", name, text, start, end, group, confidence))


def _state_labels(
    now: TurnState, before: Mapping[str, list[str]], personal: Sequence[str]
) -> Iterator[Label]:
    for slot, values in now.slots.items():
        texts = list(map(text_of, values))
        gone = [old for old in before.get(slot, ()) if not any(old in text for text in texts)]
        for value, text in zip(values, texts, strict=True):
            yield Label(
                "personal" if slot in personal else "state",
                "model",
                slot,
                text,
                confidence=min(piece.span.confidence for piece in value),
                notes=notes(revised_from=gone[0] if gone and text not in before[slot] else None),
            )
    for field in now.chosen.fields if now.chosen else ():
        yield Label("choice", "model", field.name, field.text, confidence=now.choice_confidence)
    for layer in STATE_LAYERS:
        yield Label(layer, "model", confidence=now.confidence)


def _categorized(turn: Turn, labels: Mapping[str, list[Label]]) -> Turn:
    """The turn with a stage and an anomaly: its own, or else those that were found."""
    lacking = (labels.get(n, ())[:1] for n in CATEGORY_LAYERS if not is_labelled(turn, n))
    return Turn(turn.speaker, turn.text, tuple(chain(turn.labels, *lacking)))


def _add_clauses(turns: Sequence[Turn], found: Found) -> Procedure[None]:
    for index, label in (yield from split_turns(turns)):
        found[index][label.layer].append(label)
    for turn, labels in zip(turns, found, strict=True):
        if turn.speaker == "system":
            for layer in CLAUSE_LAYERS:
                labels[layer].append(Label(layer, "model"))


def _with_entities(links: Sequence[Link]) -> Iterator[tuple[TurnSpan, str]]:
    for span, entity, confidence in links:
        yield span._replace(confidence=min(span.confidence, confidence)), entity


def _add_entities(turns: Sequence[Turn], found: Found) -> Procedure[None]:
    mentions = list(chain.from_iterable(spans_of(found, "entity")))
    values = list(chain.from_iterable(spans_of(found, "triple")))
    mention_links, value_links = yield from link(turns, mentions, values)
    _relabel(found, "entity", _with_entities(mention_links))
    _relabel(found, "triple", _with_entities(value_links))


def _add_arguments(found: Found) -> None:
    latest = ""
    for labels in found:
        latest = next((each.group for each in reversed(labels["entity"]) if each.group), latest)
        labels["intent"] = with_arguments(labels["intent"], latest)


def _add_state(
    turns: Sequence[Turn], found: Found, said: Spotted, schema: LabelSchema
) -> Procedure[None]:
    before: dict[str, list[str]] = {}
    states = yield from follow_state(list(map(_categorized, turns, found)), *said, schema.links)
    for now in states:
        for label in _state_labels(now, before, schema.personal):
            found[now.turn][label.layer].append(label)
        before = {slot: list(map(text_of, values)) for slot, values in now.slots.items()}


def structure(
    turns: Sequence[Turn], found: Found, said: Spotted, schema: LabelSchema
) -> Procedure[None]:
    """Add the labels that rest on decisions to those that the heads found."""
    layers = set(schema.layers)
    if layers.intersection(CLAUSE_LAYERS):
        yield from _add_clauses(turns, found)
    if layers.intersection(LINKED_LAYERS):
        yield from _add_entities(turns, found)
    if "intent" in layers:
        _add_arguments(found)
    options = chain.from_iterable(said.offered)
    _relabel(found, "option", ((f, str(each.number)) for each in options for f in each.fields))
    _relabel(found, "slot", ((each, "") for own in said.mentions for each in own if each.end))
    if "state" in layers:
        yield from _add_state(turns, found, said, schema)
