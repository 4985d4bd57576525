"""What the page asks of a workspace: lists, one dialogue, and decisions about it.

The session keeps nothing that a restart would lose. Each request names what it is about.
"""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.audit.queue import marked_in
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Label, Turn
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import Anonymizer, anonymizer_of
from turnmill.review.catalog import Catalog, stamp
from turnmill.review.choices import editable_layers
from turnmill.review.corrections import with_corrections
from turnmill.review.decisions import (
    RESTORED,
    REVIEWS,
    Decision,
    Decisions,
    apply_decision,
    is_decided,
    text_digest,
)
from turnmill.review.journal import Journal
from turnmill.review.lists import MOST_VALUES, PAGE_SIZE, Lists, Query, listed
from turnmill.review.privacy import MISSES, SAMPLE, Marking, Privacy
from turnmill.review.queue import review_queue
from turnmill.review.refusals import Stale
from turnmill.review.summaries import LABEL
from turnmill.review.topics import Topics
from turnmill.runner.stage import Stage
from turnmill.workspace import Workspace

RESTORING_STAGE = "clean"
NOT_RESTORED = ("duplicate", "empty")
"""The corpus has these words already, or there are none."""


class Submission(Struct):
    id: str
    version: str
    """Of the dialogue as it was shown."""
    verdict: Literal["accept", "reject", "restore"]
    seconds: float = 0
    turns: tuple[Turn, ...] = ()
    labels: tuple[Label, ...] = ()


class Undo(Struct):
    id: str
    time: str


class Shown(Struct):
    """A dialogue with the decision that stands, whether or not a build has applied it yet."""

    dialogue: Dialogue
    version: str
    verdicts: tuple[str, ...]
    digest: str = ""


def _predictions(own: Sequence[Label], built: Sequence[Label]) -> tuple[Label, ...]:
    """The last build may still hold the labels of a decision that has been taken back."""
    layers = {each.layer for each in own}
    return *own, *(x for x in built if x.layer not in layers and x.origin != "reviewed")


def _with_predictions(dialogue: Dialogue, built: Dialogue) -> Dialogue:
    if len(dialogue.turns) != len(built.turns):
        return dialogue
    turns = (
        replace(turn, labels=_predictions(turn.labels, other.labels))
        if (turn.speaker, turn.text) == (other.speaker, other.text)
        else turn
        for turn, other in zip(dialogue.turns, built.turns, strict=True)
    )
    return replace(dialogue, turns=tuple(turns), labels=_predictions(dialogue.labels, built.labels))


def _entry(decision: Decision) -> dict[str, Any]:
    return {name: getattr(decision, name) for name in ("verdict", "time", "reviewer", "follows")}


class ReviewSession:
    def __init__(self, workspace: Workspace, stages: Sequence[Stage], reviewer: str = "") -> None:
        self.workspace, self.stages, self.reviewer = workspace, stages, reviewer
        lock = workspace.private / "review.lock"
        self.reviews = Journal(workspace.root / REVIEWS, lock)
        self.restored = Journal(workspace.root / RESTORED, lock)
        self._load()

    def _load(self) -> None:
        self.workspace = workspace = Workspace(self.workspace.root)
        self.reviews.refresh()
        self.restored.refresh()
        self.catalog = Catalog(workspace, self.stages, list(editable_layers(workspace.pack)))
        # Topics that were found are reviewed as a whole, and not dialogue by dialogue.
        own = self.catalog.dialogue_layers - ({TOPIC} if self.catalog.has_topics else set())
        self.layers = editable_layers(workspace.pack, sorted(own))
        self.topics = Topics(workspace, self.catalog, self.reviewer)
        self.privacy = Privacy(workspace, self.catalog, self.reviewer)
        self.queue = review_queue(self.catalog, self.reviews.standing, workspace.params.review)
        # A dialogue can be queued in spite of a decision, as when its text has changed since.
        self._queued_despite = {
            x: each.time for x, each in self._decided().items() if x in self.queue
        }

    @property
    def anonymizer(self) -> Anonymizer:
        """With the marks as they are now."""
        return anonymizer_of(self.workspace)

    @property
    def lists(self) -> Lists:
        return Lists(self.catalog, self.topics, self._decided())

    def refresh(self) -> None:
        """Notice a build, and the decisions of others."""
        if stamp(self.workspace) != self.catalog.stamp:
            self._load()
        self.reviews.refresh()
        self.restored.refresh()

    def overview(self) -> dict[str, Any]:
        used = {name: self.catalog.facet_values(LABEL + name, MOST_VALUES) for name in self.layers}
        return {
            # It keeps the unsaved work of two workspaces apart in one browser.
            "workspace": xxh3_64_hexdigest(bytes(self.workspace.root)),
            "language": self.workspace.pack.language,
            "doubt": self.workspace.params.review.confidence,
            "layers": {name: dict(x) | {"used": [*used[name]]} for name, x in self.layers.items()},
            "facets": self.lists.facet_names(),
        }

    def _decided(self) -> dict[int, Decision]:
        """By the dialogue's number, the newest first."""
        numbers = self.catalog.numbers
        latest = [*self.restored.standing.latest(), *self.reviews.standing.latest()]
        latest.sort(key=lambda each: each.time)
        found = {numbers[each.id]: each for each in latest if each.id in numbers}
        return dict(reversed(found.items()))

    def _is_open(self, number: int, decision: Decision | None) -> bool:
        return decision is None or self._queued_despite.get(number) == decision.time

    def _standing(self, number: int, decision: Decision | None) -> dict[str, Any]:
        return {"open": self._is_open(number, decision), "decision": decision and _entry(decision)}

    def _search_privacy(self, query: Query) -> dict[str, Any]:
        if (queue := self.privacy.queue(query.view)) is None:
            return {"total": 0, "decided": 0, "rows": [], "searching": True}
        catalog, numbers = self.catalog, self.lists.matches(query, list(queue))
        done = [catalog.numbers[id] for id in self.privacy.verdicts() if id in catalog.numbers]
        return {
            "total": len(numbers),
            "decided": int(np.isin(numbers, done).sum()),
            "rows": [
                listed(catalog, x, queue[x]) | self.privacy.standing(catalog.addresses[x])
                for x in numbers[query.start :][:PAGE_SIZE].tolist()
            ],
        }

    def search(self, query: Query) -> dict[str, Any]:
        if query.view in (MISSES, SAMPLE):
            return self._search_privacy(query)
        lists = self.lists
        numbers = lists.matches(query, list(self.queue) if query.view == "queue" else None)
        done = [x for x, each in lists.decided.items() if not self._is_open(x, each)]
        return {
            "total": len(numbers),
            "decided": int(np.isin(numbers, done).sum()),
            "rows": [
                listed(self.catalog, x, self.queue.get(x), query.phrase)
                | self._standing(x, lists.decided.get(x))
                for x in numbers[query.start :][:PAGE_SIZE].tolist()
            ],
        }

    def _journal(self, id: str) -> Journal:
        """The one that holds the newest decision about the dialogue."""
        restored, last = self.restored.last(id), self.reviews.last(id)
        return (
            self.restored if restored and (not last or last.time < restored.time) else self.reviews
        )

    def _entries(self, id: str) -> list[Decision]:
        both = *self.reviews.entries(id), *self.restored.entries(id)
        return sorted(both, key=lambda each: each.time)

    def _without_marked(self, dialogue: Dialogue) -> Dialogue:
        """As the next build will have it, so that no decision holds the value or its digest."""
        if not marked_in(self.workspace, dialogue):
            return dialogue
        [outcome] = self.anonymizer.anonymize([dialogue])
        return outcome.dialogue if outcome.verdict == "kept" else dialogue

    def _shown(self, id: str) -> Shown:
        number = self.catalog.number(id)
        row, dialogue = self.catalog.row(number), self._without_marked(self.catalog.built(number))
        verdicts: tuple[str, ...] = ()
        digest = text_digest(dialogue.turns)
        if row["id"] == id and (judged := self.catalog.judged(number)):
            # A rejection holds no corrections, so those of an earlier acceptance stay in view.
            accepted = [x for x in self.reviews.standing.history(id) if x.verdict == "accept"]
            own = Decisions({id: accepted} if accepted else {})
            hidden = self._without_marked(judged)
            read = judged if is_decided(judged, own) else hidden
            outcome = apply_decision(Outcome(read), own, self.anonymizer)
            dialogue = _with_predictions(self._without_marked(outcome.dialogue), dialogue)
            verdicts, digest = ("accept", "reject"), text_digest(hidden.turns)
        elif row["id"] == id and row["stage"] == RESTORING_STAGE and not self.restored.last(id):
            verdicts = () if row["reason"] in NOT_RESTORED else ("restore",)
        seen = msgspec.json.encode([dialogue, [each.time for each in self._entries(id)]])
        return Shown(dialogue, xxh3_64_hexdigest(seen), verdicts, digest)

    def show(self, id: str) -> dict[str, Any]:
        number = self.catalog.number(id)
        return {
            **listed(self.catalog, number, self.queue.get(number)),
            **self._standing(number, self._journal(id).last(id)),
            **msgspec.structs.asdict(self._shown(id)),
            "topic": self.topics.name(self.catalog.row(number)["topic"]),
            "history": list(map(_entry, self._entries(id))),
        }

    def show_for_privacy(self, id: str) -> dict[str, Any]:
        return listed(self.catalog, self.catalog.number(id), None) | self.privacy.show(id)

    def decide(self, submission: Submission) -> dict[str, Any]:
        journal = self.restored if submission.verdict == "restore" else self.reviews
        with journal.writing():
            shown = self._shown(submission.id)
            if shown.version != submission.version:
                raise Stale("This dialogue has changed since you opened it.")
            if submission.verdict not in shown.verdicts:
                raise TurnmillError(f"You cannot {submission.verdict} this dialogue.")
            decision = Decision(
                id=submission.id,
                digest=shown.digest,
                verdict=submission.verdict,
                time="",
                reviewer=self.reviewer,
                seconds=round(submission.seconds, 1),
            )
            if submission.verdict == "accept":
                edited = Dialogue(submission.id, submission.turns, labels=submission.labels)
                decision = with_corrections(
                    decision, shown.dialogue, edited, self.layers, self.anonymizer
                )
            decision = journal.append(decision)
        texts = zip(decision.turns, submission.turns, strict=False)
        return _entry(decision) | {"anonymized": any(a.text != b.text for a, b in texts)}

    def mark(self, marking: Marking) -> dict[str, Any]:
        """Also names the stored decisions that quote the words, as they are bound for git."""
        return self.privacy.mark(marking) | {"files": self.reviews.quoting(marking.words)}

    def undo(self, request: Undo) -> dict[str, Any]:
        journal = self._journal(request.id)
        with journal.writing():
            last = journal.last(request.id)
            if not last or last.time != request.time:
                raise Stale("That decision no longer stands: it was replaced or taken back.")
            undo = Decision(
                id=last.id, digest=last.digest, verdict="undo", time="", reviewer=self.reviewer
            )
            journal.append(undo)
        # The queue leaves out what was decided before this session began.
        fresh = review_queue(self.catalog, self.reviews.standing, self.workspace.params.review)
        self.queue |= {number: why for number, why in fresh.items() if number not in self.queue}
        return {}
