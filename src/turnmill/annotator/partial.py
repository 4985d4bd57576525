"""Completing a layer that is marked partial: the model labels it afresh, and adds what is new."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from turnmill.annotator.layers import LINKED_LAYERS
from turnmill.corpus.records import Dialogue, Label, Turn, is_blank, is_partial


def _unfinished(record: Turn | Dialogue) -> list[Label]:
    """The labels of its partial layers. One that has others too was completed before."""
    marked = [each for each in record.labels if each.notes and is_partial(each)]
    done = {each.layer for each in record.labels if each not in marked} if marked else set()
    return [each for each in marked if each.layer not in done]


def _records(dialogue: Dialogue) -> list[Turn | Dialogue]:
    return [dialogue, *dialogue.turns]


def _with(dialogue: Dialogue, labels: Iterable[Sequence[Label]]) -> Dialogue:
    own, *of_turns = map(tuple, labels)
    turns = (replace(t, labels=each) for t, each in zip(dialogue.turns, of_turns, strict=True))
    return replace(dialogue, turns=tuple(turns), labels=own)


def without_partial(dialogue: Dialogue) -> Dialogue:
    records = _records(dialogue)
    if not any(aside := list(map(_unfinished, records))):
        return dialogue
    pairs = zip(records, aside, strict=True)
    return _with(dialogue, ([e for e in each.labels if e not in own] for each, own in pairs))


def _clash(given: Label, found: Label) -> bool:
    """Whether they are about the same words, or else the same name."""
    if given.layer != found.layer:
        return False
    if given.start is None or given.end is None or found.start is None or found.end is None:
        return given.name == found.name
    return given.start < found.end and found.start < given.end


def with_partial(original: Dialogue, annotated: Dialogue) -> Dialogue:
    """The labels that were set aside, and those of the model that do not clash with them."""
    if not any(aside := list(map(_unfinished, _records(original)))):
        return annotated
    pairs = list(zip(aside, _records(annotated), strict=True))
    entities = {
        found.group: given.group
        for own, record in pairs
        for given in own
        for found in record.labels
        if given.layer in LINKED_LAYERS and given.group and found.group and _clash(given, found)
    }

    def joined(own: list[Label], record: Turn | Dialogue) -> list[Label]:
        layers = {each.layer for each in own}
        new = (
            replace(e, group=entities.get(e.group, e.group)) if e.layer in LINKED_LAYERS else e
            for e in record.labels
            if not (e.layer in layers and is_blank(e)) and not any(_clash(g, e) for g in own)
        )
        return [*own, *new]

    return _with(annotated, (joined(*each) for each in pairs))
