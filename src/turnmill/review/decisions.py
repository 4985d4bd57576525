"""People's decisions: one small file each under `reviews/`, so that they always merge in git.

Files are only ever added. An undo is one more file, which names the decision that it takes back.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

import msgspec
import xxhash
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.edits import rewrite_turn
from turnmill.corpus.layers import LAYERS
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, Turn
from turnmill.errors import TurnmillError
from turnmill.review.carrying import carried_over
from turnmill.storage import decode_versioned, encode_json, replace_file

if TYPE_CHECKING:
    from turnmill.privacy.anonymizer import Anonymizer

FORMAT_VERSION = 2
REVIEWS = "reviews"
RESTORED = "reviews/restored"
"""Decisions that overrule `clean`. They lie apart, so that no other review makes it run again."""


class Decision(Struct, frozen=True, kw_only=True):
    format: int = FORMAT_VERSION
    id: str
    digest: str
    """Of the text that was judged, before any correction."""
    verdict: Literal["accept", "reject", "restore", "undo"]
    time: str
    follows: str | None = None
    """The time of the decision that stood when this one was made, or "". An undo takes it back."""
    reviewer: str = ""
    seconds: float = 0
    fields: int = 0
    """How many of a model's label fields the reviewer was shown, and how many were changed."""
    revised: int = 0
    turns: tuple[Turn, ...] = ()
    """The accepted turns, with their `reviewed` labels and surrogate spans."""
    labels: tuple[Label, ...] = ()
    """The `reviewed` labels of the whole dialogue."""


class Decisions(Struct, frozen=True):
    by_id: dict[str, list[Decision]] = {}

    def history(self, id: str) -> list[Decision]:
        """Those that were not taken back, oldest first. The last one counts."""
        return self.by_id.get(id, [])

    def latest(self) -> list[Decision]:
        return [history[-1] for history in self.by_id.values()]

    def only(self, ids: Iterable[str]) -> "Decisions":
        """The part that concerns one shard, so that other decisions leave its cache valid."""
        return Decisions({id: self.by_id[id] for id in ids if id in self.by_id})

    def rejected(self) -> list[str]:
        return [each.id for each in self.latest() if each.verdict == "reject"]

    def with_copies(self, pairs: Iterable[tuple[str, str]]) -> "Decisions":
        """Given pairs of a rejected dialogue and a copy, the copy is too, unless it was judged."""
        return Decisions({copy: self.by_id[id][-1:] for id, copy in pairs} | self.by_id)


def text_digest(turns: Iterable[Turn]) -> str:
    return xxhash.xxh3_64_hexdigest(msgspec.json.encode([(t.speaker, t.text) for t in turns]))


def decision_file(folder: Path, decision: Decision) -> Path:
    stamp = "".join(filter(str.isdigit, decision.time))
    return folder / f"{quote(decision.id, safe='')}.{stamp}.json"


def save_decision(folder: Path, decision: Decision) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(decision_file(folder, decision), encode_json(decision))


def read_decision(path: Path) -> Decision:
    name = f"{path.parent.name}/{path.name}"
    try:
        return decode_versioned(path.read_bytes(), Decision, FORMAT_VERSION, name)
    except msgspec.DecodeError as error:
        raise TurnmillError(f"{name} is not a decision: {error}.") from None


def standing(entries: Iterable[Decision]) -> Decisions:
    """What is left of the entries when each undo has taken its decision back."""
    ordered = sorted(entries, key=lambda each: each.time)
    undone = {(each.id, each.follows) for each in ordered if each.verdict == "undo"}
    by_id: dict[str, list[Decision]] = {}
    for each in ordered:
        if each.verdict != "undo" and (each.id, each.time) not in undone:
            by_id.setdefault(each.id, []).append(each)
    return Decisions(by_id)


def load_decisions(folder: Path) -> Decisions:
    return standing(map(read_decision, sorted(folder.glob("*.json"))))


def _fits(label: Label, speaker: str) -> bool:
    return label.layer not in LAYERS or LAYERS[label.layer].applies_to(speaker)


def relabelled(dialogue: Dialogue, labels: tuple[Label, ...]) -> Dialogue:
    """The dialogue with these labels of its own in place of their layers."""
    replaced = {each.layer for each in labels}
    kept = (each for each in dialogue.labels if each.layer not in replaced)
    return replace(dialogue, labels=(*kept, *labels))


def corrected(turn: Turn, correction: Turn) -> Turn:
    """The turn with the correction's speaker and text, and its labels in place of their layers."""
    # A surrogate span that was typed over no longer vouches for its text.
    replaced = {label.layer for label in correction.labels}
    surrogates = {label.value for label in turn.labels if label.layer == "surrogate"}
    kept = [
        label
        for label in rewrite_turn(turn, correction.text).labels
        if label.layer not in replaced and (label.layer != "surrogate" or label.value in surrogates)
    ]
    if correction.speaker != turn.speaker:
        kept = [label for label in kept if _fits(label, correction.speaker)]
    return Turn(correction.speaker, correction.text, (*kept, *correction.labels))


def _edits(before: Dialogue, after: Dialogue) -> Iterable[Edit]:
    for index, (old, new) in enumerate(zip(before.turns, after.turns, strict=True)):
        if old.text != new.text:
            yield Edit("reviewer_text", index, old.text, new.text)
        if old.speaker != new.speaker:
            yield Edit("reviewer_speaker", index, old.speaker, new.speaker)


def _accepted_turns(decision: Decision, dialogue: Dialogue) -> tuple[Turn, ...] | None:
    """The corrections that hold for the dialogue as it is now, or None if nobody has read that."""
    if decision.digest == text_digest(dialogue.turns):
        if decision.turns and len(decision.turns) != len(dialogue.turns):
            raise TurnmillError(f"The review of {dialogue.id} must keep the number of turns.")
        return decision.turns
    return carried_over(decision.turns, dialogue.turns, lambda x: text_digest(x) == decision.digest)


def is_decided(dialogue: Dialogue, decisions: Decisions) -> bool:
    """Whether a person's word on the dialogue holds."""
    return any(
        each.verdict == "reject" or _accepted_turns(each, dialogue) is not None
        for each in decisions.history(dialogue.id)[-1:]
    )


def apply_decision(outcome: Outcome, decisions: Decisions, anonymizer: "Anonymizer") -> Outcome:
    """A person's word overrides the screening.

    A rejection holds whatever becomes of the text. An acceptance holds for the text that was read,
    however it is anonymized.
    """
    dialogue = outcome.dialogue
    if not (history := decisions.history(dialogue.id)):
        return outcome
    decision = history[-1]
    if decision.verdict == "reject":
        detail = "" if decision.id == dialogue.id else f"a copy of {decision.id}"
        return replace(outcome, verdict="rejected", reason="rejected_by_reviewer", detail=detail)
    if (corrections := _accepted_turns(decision, dialogue)) is None:
        if outcome.verdict == "rejected":
            return outcome
        detail = "The text has changed since a reviewer accepted it."
        return replace(outcome, verdict="pending", reason="changed_since_review", detail=detail)
    turns = tuple(map(corrected, dialogue.turns, corrections)) or dialogue.turns
    notes = tuple(each for each in dialogue.notes if each.name != "unclear_roles")
    accepted = relabelled(replace(dialogue, turns=turns, notes=notes), decision.labels)
    if turns != dialogue.turns or decision.labels:
        # The page anonymizes what it saves, but a file can be edited, and a deny list can grow.
        [checked] = anonymizer.anonymize([accepted])
        if checked.verdict != "kept":
            return replace(checked, dialogue=dialogue)
        accepted = replace(accepted, turns=checked.dialogue.turns, labels=checked.dialogue.labels)
    edits = (*outcome.edits, *_edits(dialogue, accepted))
    return Outcome(accepted, "kept", "accepted_by_reviewer", edits=edits)
