"""Withholding the labels of a turn that are more likely wrong than right."""

from collections.abc import Sequence

from msgspec.structs import replace

from turnmill.corpus.records import PARTIAL, PRESENT, Label, Note, is_blank, notes

NOTHING = "(none)"
"""The guess that a layer is empty."""


def _is_likely(label: Label, least: float) -> bool:
    return label.confidence is None or label.confidence >= least


def _partial(label: Label) -> Label:
    return replace(label, notes=(*label.notes, PARTIAL))


def _withheld(labels: Sequence[Label]) -> Label:
    best = max(labels, key=lambda each: each.confidence or 0)
    guess = NOTHING if is_blank(best) else best.name or best.layer
    return Label(best.layer, "model", notes=notes(guess=guess, chance=f"{best.confidence:.3f}"))


def likely(labels: Sequence[Label], least: float) -> list[Label]:
    """Those of one layer that are likely enough, or else a blank that notes the best guess."""
    kept = [each for each in labels if _is_likely(each, least)]
    if len(kept) == len(labels):
        return kept
    return list(map(_partial, kept)) or [_withheld(labels)]


def first_likely(answers: Sequence[Label], least: float) -> list[Label]:
    """The same for a layer of one label, where each answer says less than the one before.

    Where no name is likely, it can still be likely that the layer is not empty.
    """
    if _is_likely(answers[0], least):
        return [answers[0]]
    vaguer = [_partial(each) for each in answers[1:] if _is_likely(each, least)]
    withheld = _withheld(answers[:1])
    present = next((1 - (each.confidence or 0) for each in answers if is_blank(each)), 0)
    if present >= least:
        withheld = replace(withheld, notes=(*withheld.notes, Note(PRESENT, f"{present:.3f}")))
    return vaguer[:1] or [withheld]
