"""What a step decided about a dialogue, and the ledger rows that record it."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from turnmill.corpus.records import Dialogue

Verdict = Literal["kept", "rejected", "pending", "skipped"]
"""A file that holds no dialogues, such as a recording, is `skipped`, and counts as no record."""


class Edit(Struct, frozen=True, gc=False):
    """One change to a dialogue. In `anonymize`, `before` stays empty: it would be raw text."""

    reason: str
    turn: int | None = None
    before: str = ""
    after: str = ""
    detail: str = ""


class Outcome(Struct, frozen=True, gc=False):
    """A step's answer for one dialogue.

    `reason` is a short code that the report counts, such as `near_duplicate`, and `detail` is free
    text. Of a rejected dialogue only the id and origin are stored. A kept one needs no reason, but
    one that has a reason gets a ledger row.
    """

    dialogue: Dialogue
    verdict: Verdict = "kept"
    reason: str = ""
    detail: str = ""
    edits: tuple[Edit, ...] = ()


def entries(outcome: Outcome) -> Iterator[tuple[object, ...]]:
    """The outcome's ledger rows, in the order of `LEDGER_SCHEMA`."""
    if outcome.verdict != "kept" and not outcome.reason:
        raise ValueError(f"a {outcome.verdict} dialogue needs a reason")
    dialogue = outcome.dialogue
    place = dialogue.id, dialogue.origin.file, dialogue.origin.row
    for edit in outcome.edits:
        yield *place, "edited", edit.reason, edit.detail, edit.turn, edit.before, edit.after
    if outcome.reason:
        yield *place, outcome.verdict, outcome.reason, outcome.detail, None, "", ""
