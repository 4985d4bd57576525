"""Surrogates for the findings that are digits and letters."""

from collections.abc import Sequence

from turnmill.privacy.find.numerals import LONG, PHONE, kind_by_shape
from turnmill.privacy.findings import Piece
from turnmill.privacy.surrogates.alignment import RECALLED, Aligner
from turnmill.privacy.surrogates.draws import Source

ATTEMPTS = 4
# Eleven digits of a card may look like a phone number, so a good form counts for only so much.
WELL_FORMED = 3

Kinded = tuple[Piece, str]


def _is_placed(piece: Piece, wholes: list[str]) -> bool:
    """Whether the place that a piece was given in a value is the best guide to its surrogate."""
    said = piece.run.text
    found = "".join(piece.value[at : at + 1] for at in piece.positions if at is not None)
    # A long mention with mistakes is better aligned by its own symbols.
    if not piece.value or (len(said) >= LONG and found != said):
        return False
    return len(said) < 3 or piece.value in wholes or not any(said in each for each in wholes)


def _drawn(aligner: Aligner, pieces: Sequence[Kinded]) -> list[tuple[str, str]]:
    wholes = [each.run.text for each, _ in pieces if len(each.run.text) >= PHONE - 1][-RECALLED:]
    placed = [_is_placed(each, wholes) for each, _ in pieces]
    values = [(each.value, kind) for each, kind in pieces if each.value]
    values += [
        (each.run.text, kind)
        for (each, kind), has_place in zip(pieces, placed, strict=True)
        if len(each.run.text) >= LONG - 2 and not has_place
    ]
    # A well-formed value comes first, so that its surrogate is well formed too.
    values.sort(key=lambda each: -len(each[0]) - WELL_FORMED * bool(kind_by_shape(each[0])))
    for value, kind in dict.fromkeys(values):
        aligner.rewrite(value, kind)
    return [
        (aligner.at(run.text, value, positions), value)
        if has_place
        else aligner.rewrite(run.text, kind)
        for ((run, value, positions), kind), has_place in zip(pieces, placed, strict=True)
    ]


def new_symbols(source: Source, pieces: Sequence[Kinded]) -> list[tuple[str, str]]:
    """For each piece, its new symbols and the value that it is part of."""
    originals = [each.run.text for each, _ in pieces]
    for attempt in range(ATTEMPTS):
        aligner = Aligner(source, originals, attempt)
        drawn = _drawn(aligner, pieces)
        # A dropped or an added digit can bring back four of the original by chance.
        is_edited = any(each.value for each, _ in pieces)
        if not is_edited or not any(aligner.echoes(new) for new, _ in drawn):
            break
    return drawn
