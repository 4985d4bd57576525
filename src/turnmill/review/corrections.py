"""Turns what the page submits into what a decision stores."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from turnmill.corpus.records import (
    PARTIAL,
    Dialogue,
    Label,
    Turn,
    is_blank,
    is_partial,
    is_withheld,
)
from turnmill.errors import TurnmillError
from turnmill.review.choices import Choices, applies, faults
from turnmill.review.decisions import Decision, corrected, relabelled

if TYPE_CHECKING:
    from turnmill.privacy.anonymizer import Anonymizer

PREDICTED = ("model", "llm")
OF_THE_OLD_VALUE = ("normalized", "written", "topic", "accepted")
"""Notes that are untrue once a label is corrected."""

Layers = Mapping[str, Choices]


class Vouched(NamedTuple):
    """The reviewed labels, how many predicted layers were shown, and how many were changed."""

    labels: tuple[Label, ...]
    fields: int
    revised: int


def _meanings(labels: Sequence[Label]) -> set[tuple[str, str, str]]:
    return {(each.name, each.value, each.group) for each in labels if not is_blank(each)}


def _places(labels: Sequence[Label]) -> set[tuple[str, int | None]]:
    return {(each.name, each.start) for each in labels if each.start is not None}


def _is_unknown(label: Label) -> bool:
    return is_withheld(label) or (is_blank(label) and is_partial(label))


def _reviewed(label: Label, old: Sequence[Label], layer: Choices, changed: bool) -> Label:
    """A layer that may lack a label is taken for whole only if the reviewer worked on it."""
    notes = tuple(each for each in label.notes if not (changed and each == PARTIAL))
    if (label.name, label.value, label.group) not in _meanings(old):
        of_names = {note.name for each in layer.notes.values() for note in each}
        stale = {*OF_THE_OLD_VALUE, *(of_names if label.name in layer.notes else ())}
        notes = (*(x for x in notes if x.name not in stale), *layer.notes.get(label.name, ()))
    return replace(label, origin="reviewed", confidence=None, notes=notes)


def _vouched(
    shown: Sequence[Label], submitted: Sequence[Label], layers: Layers, retyped: bool = False
) -> Vouched:
    """A source's labels stay the source's, unless they were changed or their words were."""
    labels, fields, revised = list[Label](), 0, 0
    for name, layer in layers.items():
        old = [each for each in shown if each.layer == name]
        new = [each for each in submitted if each.layer == name]
        predicted = any(each.origin in PREDICTED for each in old)
        changed = _meanings(old) != _meanings(new) or (not retyped and _places(old) != _places(new))
        is_field = predicted and not all(map(_is_unknown, old))
        fields += is_field
        revised += is_field and changed
        is_own = any(each.origin == "reviewed" for each in old) or (retyped and _places(old))
        if predicted or changed or is_own:
            vouched = [_reviewed(each, old, layer, changed) for each in new]
            labels += vouched or [Label(name, "reviewed")]
    return Vouched(tuple(dict.fromkeys(labels)), fields, revised)


def _checked(
    place: str, shown: Sequence[Label], turn: Turn | Dialogue, layers: Layers, retyped: bool = False
) -> Vouched:
    speaker, text = (turn.speaker, turn.text) if isinstance(turn, Turn) else (None, "")
    labels = [each for each in turn.labels if not is_blank(each)]
    if speaker and retyped and not text.strip():
        raise TurnmillError(f"{place} cannot be empty.")
    if fault := next(faults(labels, shown, layers, speaker, text), ""):
        raise TurnmillError(f"{place}: {fault}.")
    # A withheld label that the reviewer left alone is still unknown, and not empty.
    unknown = {x.layer for x in turn.labels if _is_unknown(x)} - {x.layer for x in labels}
    own = {name: x for name, x in layers.items() if applies(x, speaker) and name not in unknown}
    return _vouched(shown, labels, own, retyped)


def _stored(labels: Sequence[Label]) -> tuple[Label, ...]:
    """A decision holds the reviewer's labels, and the marks of what was anonymized."""
    return tuple(each for each in labels if each.origin == "reviewed" or each.layer == "surrogate")


def with_corrections(
    decision: Decision, shown: Dialogue, edited: Dialogue, layers: Layers, anonymizer: "Anonymizer"
) -> Decision:
    """`edited` has the labels of the editable layers, with spans in its own text."""
    if len(edited.turns) != len(shown.turns):
        raise TurnmillError("A review must keep the number of turns.")
    whole = _checked("The dialogue", shown.labels, edited, layers)
    parts = [
        _checked(f"Turn {number}", old.labels, new, layers, old.text != new.text)
        for number, (old, new) in enumerate(zip(shown.turns, edited.turns, strict=True), 1)
    ]
    turns = (
        corrected(old, replace(new, labels=part.labels))
        for old, new, part in zip(shown.turns, edited.turns, parts, strict=True)
    )
    # What a reviewer types can be personal data, and reviews/ goes into git.
    [outcome] = anonymizer.anonymize([relabelled(replace(shown, turns=tuple(turns)), whole.labels)])
    if outcome.verdict != "kept":
        raise TurnmillError("The corrected text could not be anonymized.")
    return replace(
        decision,
        turns=tuple(replace(each, labels=_stored(each.labels)) for each in outcome.dialogue.turns),
        labels=_stored(outcome.dialogue.labels) if whole.labels else (),
        fields=sum(each.fields for each in (whole, *parts)),
        revised=sum(each.revised for each in (whole, *parts)),
    )
