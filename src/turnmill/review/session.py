"""A review session: the queue, and turning what they submit into a decision."""

from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from turnmill.corpus.edits import rewrite_turn
from turnmill.corpus.layers import LAYERS, layers_with
from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, is_blank
from turnmill.corpus.spans import has_bad_span
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.review.decisions import (
    Decision,
    corrected,
    decision_file,
    load_decisions,
    save_decision,
    text_digest,
)
from turnmill.review.queue import review_queue
from turnmill.workspace import Workspace

# A decision holds turns, so the labels of a whole dialogue are shown and not edited.
EDITABLE = [name for name in layers_with(editable=True) if LAYERS[name].level != "dialogue"]
PREDICTED = ("model", "llm")


class SubmittedTurn(Struct):
    """Spans count code points in the turn's text as it was shown, before any correction."""

    speaker: Speaker
    text: str
    labels: list[Label]


class Submission(Struct):
    id: str
    verdict: Literal["accept", "reject"]
    seconds: float = 0
    turns: list[SubmittedTurn] = []


def _facts(labels: list[Label]) -> set[tuple[str, str, int | None]]:
    return {(each.name, each.value, each.start) for each in labels if not is_blank(each)}


def _review_turn(turn: Turn, submitted: SubmittedTurn) -> tuple[Turn, int, int]:
    """The turn with only its reviewed labels, and how many predicted layers it had and lost."""
    if not submitted.text.strip():
        raise TurnmillError("A turn cannot be empty.")
    if any(has_bad_span(each, turn.text) for each in submitted.labels):
        raise TurnmillError("A span does not match its text.")
    reviewed, fields, revised = [], 0, 0
    for name in EDITABLE:
        old = [each for each in turn.labels if each.layer == name]
        new = [each for each in submitted.labels if each.layer == name]
        predicted, changed = any(x.origin in PREDICTED for x in old), _facts(old) != _facts(new)
        fields += predicted
        revised += predicted and changed
        if predicted or changed:
            labels = new or [Label(name, "reviewed")]
            reviewed += [replace(each, origin="reviewed", confidence=None) for each in labels]
    shown = Turn(submitted.speaker, turn.text, tuple(reviewed))
    return rewrite_turn(shown, submitted.text), fields, revised


def _as_stored(turn: Turn) -> Turn:
    """A decision holds the reviewer's labels, and the marks of what was anonymized."""
    labels = (e for e in turn.labels if e.origin == "reviewed" or e.layer == "surrogate")
    return replace(turn, labels=tuple(labels))


class ReviewSession:
    def __init__(self, workspace: Workspace, reviewer: str) -> None:
        self.folder, self.pack, self.reviewer = workspace.root / "reviews", workspace.pack, reviewer
        self.anonymizer = anonymizer_of(workspace)
        queue = review_queue(workspace, load_decisions(self.folder))
        self.items = {item.dialogue.id: item for item in queue}
        self.made: dict[str, Decision] = {}
        self.submitted: dict[str, list[SubmittedTurn]] = {}

    def overview(self) -> dict[str, Any]:
        """The queue, and the declaration of each layer that the page edits."""
        vocabulary = self.pack.vocabulary()
        return {
            "language": self.pack.language,
            "layers": {
                name: LAYERS[name].model_dump() | {"names": vocabulary.get(name, ())}
                for name in EDITABLE
            },
            "items": [
                {"id": id, "reason": item.reason, "verdict": self._verdict(id)}
                for id, item in self.items.items()
            ],
        }

    def show(self, id: str) -> dict[str, Any]:
        """The dialogue as it was queued, and the turns that this session last submitted for it."""
        dialogue, reason, detail = self.items[id]
        return {
            "dialogue": to_builtins(dialogue),
            "saved": to_builtins(self.submitted.get(id)),
            "reason": reason,
            "detail": detail,
            "verdict": self._verdict(id),
        }

    def decide(self, submission: Submission) -> None:
        dialogue = self.items[submission.id].dialogue
        decision = Decision(
            id=dialogue.id,
            digest=text_digest(dialogue.turns),
            verdict=submission.verdict,
            time=datetime.now(UTC).isoformat(timespec="microseconds"),
            reviewer=self.reviewer,
            seconds=round(submission.seconds, 1),
        )
        if submission.verdict == "accept":
            decision = self._with_corrections(decision, dialogue, submission.turns)
        save_decision(self.folder, decision)
        self.undo(dialogue.id)
        self.made[dialogue.id], self.submitted[dialogue.id] = decision, submission.turns

    def undo(self, id: str) -> None:
        if decision := self.made.pop(id, None):
            decision_file(self.folder, decision).unlink(missing_ok=True)

    def _verdict(self, id: str) -> str | None:
        return self.made[id].verdict if id in self.made else None

    def _with_corrections(
        self, decision: Decision, dialogue: Dialogue, submitted: list[SubmittedTurn]
    ) -> Decision:
        if len(submitted) != len(dialogue.turns):
            raise TurnmillError("A review must keep the number of turns.")
        corrections, fields, revised = zip(
            *map(_review_turn, dialogue.turns, submitted), strict=True
        )
        accepted = replace(dialogue, turns=tuple(map(corrected, dialogue.turns, corrections)))
        # What a reviewer types can be personal data, and reviews/ goes into git.
        [outcome] = self.anonymizer.anonymize([accepted])
        if outcome.verdict != "kept":
            raise TurnmillError("The corrected text could not be anonymized, so nothing was saved.")
        turns = tuple(map(_as_stored, outcome.dialogue.turns))
        return replace(decision, turns=turns, fields=sum(fields), revised=sum(revised))
