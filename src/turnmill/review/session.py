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

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Label, Turn
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.review.catalog import Catalog, Facet, stamp
from turnmill.review.choices import editable_layers
from turnmill.review.corrections import with_corrections
from turnmill.review.decisions import (
    RESTORED,
    REVIEWS,
    Decision,
    Decisions,
    apply_decision,
    text_digest,
)
from turnmill.review.hiding import hide
from turnmill.review.journal import Journal
from turnmill.review.queue import review_queue
from turnmill.review.summaries import LABEL
from turnmill.runner.stage import Stage
from turnmill.workspace import Workspace

PAGE_SIZE, MOST_VALUES = 100, 300
DECISION, REVIEWER = "decision", "reviewer"
RESTORING_STAGE = "clean"
NOT_RESTORED = ("duplicate", "empty")
"""The corpus has these words already, or there are none."""


class Stale(TurnmillError):
    """The dialogue is no longer as the reviewer saw it."""


class Unknown(TurnmillError):
    """No dialogue has the address."""


class Query(Struct):
    view: Literal["queue", "all", "kept", "pending", "rejected"] = "queue"
    phrase: str = ""
    filters: list[Facet] = []
    start: int = 0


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
        self.anonymizer = anonymizer_of(workspace)
        self.reviews.refresh()
        self.restored.refresh()
        self.catalog = Catalog(workspace, self.stages, list(editable_layers(workspace.pack)))
        self.layers = editable_layers(workspace.pack, sorted(self.catalog.dialogue_layers))
        self.queue = review_queue(self.catalog, self.reviews.standing, workspace.params.review)
        # A dialogue can be queued in spite of a decision, as when its text has changed since.
        self._queued_despite = {
            x: each.time for x, each in self._decided().items() if x in self.queue
        }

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
            "facets": [DECISION, REVIEWER, *self.catalog.facet_names()],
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

    def _by_value(self, facet: str) -> dict[str, list[int]]:
        """For the two facets that come from decisions and not from the build."""
        decided = self._decided()
        groups = {"any": list(decided)} if facet == DECISION else {}
        for number, each in decided.items():
            groups.setdefault(each.verdict if facet == DECISION else each.reviewer, []).append(
                number
            )
        if facet == DECISION:
            groups["none"] = np.setdiff1d(np.arange(len(self.catalog)), groups["any"]).tolist()
        return {value: numbers for value, numbers in groups.items() if value}

    def facet_values(self, facet: str) -> list[tuple[str, int]]:
        if facet in (DECISION, REVIEWER):
            return [(value, len(numbers)) for value, numbers in self._by_value(facet).items()]
        return list(self.catalog.facet_values(facet, MOST_VALUES).items())

    def _matches(self, query: Query) -> np.ndarray:
        catalog = self.catalog
        order = (
            np.array(list(self.queue), int) if query.view == "queue" else np.arange(len(catalog))
        )
        if query.view not in ("queue", "all"):
            order = order[catalog.where("state", query.view)]
        for facet in query.filters:
            if facet.name in (DECISION, REVIEWER):
                own = np.array(self._by_value(facet.name).get(facet.value, []), int)
                order = (
                    order[np.isin(order, own)]
                    if query.view == "queue"
                    else own[np.isin(own, order)]
                )
            else:
                order = order[catalog.with_facet(facet)[order]]
        return order[catalog.with_phrase(query.phrase)[order]] if query.phrase else order

    def _row(self, number: int, decision: Decision | None, phrase: str = "") -> dict[str, Any]:
        row = self.catalog.row(number)
        reason, detail = self.queue.get(number, (row["reason"], row["detail"]))
        return {
            **{name: row[name] for name in ("state", "stage", "kind", "split", "turns")},
            "id": self.catalog.addresses[number],
            "opening": (phrase and self.catalog.excerpt(number, phrase)) or row["opening"],
            "reason": reason,
            "detail": detail,
            "open": self._is_open(number, decision),
            "decision": decision and _entry(decision),
        }

    def search(self, query: Query) -> dict[str, Any]:
        numbers, decided = self._matches(query), self._decided()
        page = numbers[query.start : query.start + PAGE_SIZE].tolist()
        done = [x for x, each in decided.items() if not self._is_open(x, each)]
        return {
            "total": len(numbers),
            "decided": int(np.isin(numbers, done).sum()),
            "rows": [self._row(each, decided.get(each), query.phrase) for each in page],
        }

    def _number(self, id: str) -> int:
        if id not in self.catalog.numbers:
            raise Unknown("The last build has no dialogue with this id.")
        return self.catalog.numbers[id]

    def _journal(self, id: str) -> Journal:
        """The one that holds the newest decision about the dialogue."""
        restored, last = self.restored.last(id), self.reviews.last(id)
        return (
            self.restored if restored and (not last or last.time < restored.time) else self.reviews
        )

    def _entries(self, id: str) -> list[Decision]:
        both = *self.reviews.entries(id), *self.restored.entries(id)
        return sorted(both, key=lambda each: each.time)

    def _shown(self, id: str) -> Shown:
        number = self._number(id)
        row, dialogue = self.catalog.row(number), self.catalog.built(number)
        verdicts: tuple[str, ...] = ()
        digest = text_digest(dialogue.turns)
        if row["id"] == id and (judged := self.catalog.judged(number)):
            # A rejection holds no corrections, so those of an earlier acceptance stay in view.
            accepted = [x for x in self.reviews.standing.history(id) if x.verdict == "accept"]
            own = Decisions({id: accepted} if accepted else {})
            outcome = apply_decision(Outcome(judged), own, self.anonymizer)
            dialogue = _with_predictions(outcome.dialogue, dialogue)
            verdicts, digest = ("accept", "reject"), text_digest(judged.turns)
        elif row["id"] == id and row["stage"] == RESTORING_STAGE and not self.restored.last(id):
            verdicts = () if row["reason"] in NOT_RESTORED else ("restore",)
        seen = msgspec.json.encode([dialogue, [each.time for each in self._entries(id)]])
        return Shown(dialogue, xxh3_64_hexdigest(seen), verdicts, digest)

    def show(self, id: str) -> dict[str, Any]:
        shown = self._shown(id)
        return {
            **self._row(self._number(id), self._journal(id).last(id)),
            **msgspec.structs.asdict(shown),
            "history": list(map(_entry, self._entries(id))),
        }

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

    def hide(self, value: str) -> dict[str, int]:
        """How many dialogues say the value, and how many decisions that are already stored."""
        hide(Workspace(self.workspace.root), value)
        self.workspace = Workspace(self.workspace.root)
        self.anonymizer = anonymizer_of(self.workspace)
        dialogues = int(self.catalog.with_phrase(value).sum())
        return {"dialogues": dialogues, "decisions": self.reviews.quoting(value)}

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
