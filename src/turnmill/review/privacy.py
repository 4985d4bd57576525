"""Reading for personal data: the audit's likely misses and its random sample, and marking a value.

A verdict is about the text of the last build, so that is what these two lists show.
"""

from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from threading import Thread
from typing import Any

from msgspec import Struct

from turnmill.audit import marks, sample
from turnmill.audit.claims import sample_sentence
from turnmill.audit.lines import REASONS
from turnmill.audit.queue import Doubt, likely_misses, mark_span, marked_in, suspects_in
from turnmill.audit.remains import Place
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.review.catalog import Catalog
from turnmill.review.decisions import text_digest
from turnmill.review.refusals import Stale
from turnmill.workspace import Workspace

MISSES, SAMPLE = "misses", "sample"
PATIENCE = 0.5
"""The seconds that a request waits for the search, before the page is told to ask again."""


class Reading(Struct):
    id: str
    version: str
    leaked: bool | None
    """None takes the verdict back."""
    unmark: list[str] = []
    """Marks to take back with it."""


class Marking(Struct):
    id: str
    turn: int
    start: int
    words: str


def _place(dialogue: Dialogue, marking: Marking) -> Place:
    """The reviewer's corrections may have moved the words."""
    text = "".join(each.text for each in dialogue.turns[marking.turn :][:1])
    starts = [at for at in range(len(text)) if text.startswith(marking.words, at)]
    if not starts:
        raise TurnmillError(
            "Nothing was marked: the last build does not have these words here. "
            "If you typed them, delete them."
        )
    start = min(starts, key=lambda at: abs(at - marking.start))
    return Place(marking.turn, start, start + len(marking.words))


class Privacy:
    def __init__(self, workspace: Workspace, catalog: Catalog, reviewer: str) -> None:
        self._workspace, self._catalog, self._reviewer = workspace, catalog, reviewer
        self._files: set[str] | None = None
        self._verdicts: dict[str, bool] = {}

    def _stored(self) -> set[str]:
        return {each.name for each in (self._workspace.root / sample.SAMPLE).glob("*.json")}

    def verdicts(self) -> dict[str, bool]:
        """Whether each dialogue that was read leaked. To work that out reads much of the corpus."""
        if (stored := self._stored()) != self._files:
            self._verdicts, self._files = sample.verdicts(self._workspace), stored
        return self._verdicts

    def _noted(self, id: str, leaked: bool | None) -> None:
        """After writing a verdict. A leak can be overruled or not, as the stored files decide."""
        if leaked or (leaked is False and not self._verdicts.get(id)):
            self._verdicts[id], self._files = leaked, self._stored()

    @cached_property
    def _sample(self) -> tuple[list[str], int]:
        return sample.counted(self._workspace, self.verdicts())

    @cached_property
    def _misses(self) -> Future[list[Doubt]]:
        """The search can take as long as `anonymize`, and must not keep Ctrl-C waiting."""
        found = Future[list[Doubt]]()

        def search() -> None:
            try:
                found.set_result(likely_misses(self._workspace))
            except Exception as error:
                found.set_exception(error)

        Thread(target=search, daemon=True).start()
        return found

    def queue(self, view: str) -> dict[int, tuple[str, str]] | None:
        """By number, with the reason and a detail. None while the search is under way."""
        numbers = self._catalog.numbers
        if view == SAMPLE:
            drawn = enumerate(self._sample[0], 1)
            return {numbers[x]: ("random_sample", f"no. {n}") for n, x in drawn if x in numbers}
        with suppress(TimeoutError):
            return {
                numbers[each.id]: ("likely_miss", f"{each.kind}, {REASONS[each.reason]}")
                for each in self._misses.result(PATIENCE)
                if each.id in numbers
            }
        return None

    def bound(self) -> str:
        found = sample.bound_from(self.verdicts(), *self._sample)
        gap = f" Read out of order, and so not counted yet: {found.waiting:,}."
        return sample_sentence(found) + gap * bool(found.waiting)

    def _version(self, id: str, dialogue: Dialogue) -> str:
        return f"{text_digest(dialogue.turns)} {self.verdicts().get(id)}"

    def standing(self, id: str) -> dict[str, Any]:
        leaked = self._verdicts.get(id)
        decision = None if leaked is None else {"verdict": "leak" if leaked else "clean"}
        return {"open": leaked is None, "decision": decision}

    def _built(self, id: str) -> Dialogue:
        return self._catalog.built(self._catalog.number(id))

    def show(self, id: str) -> dict[str, Any]:
        dialogue = self._built(id)
        return {
            "dialogue": dialogue,
            "version": self._version(id, dialogue),
            **self.standing(id),
            "verdicts": ("clean", "leak") if dialogue.turns else (),
            "history": (),
            "suspects": suspects_in(self._workspace, dialogue),
            "marked": [each._asdict() for each in marked_in(self._workspace, dialogue)],
        }

    def record(self, reading: Reading) -> dict[str, Any]:
        """A dialogue that says a marked value has leaked, whatever else it is free of."""
        dialogue, leaked = self._built(reading.id), reading.leaked
        if self._version(reading.id, dialogue) != reading.version:
            raise Stale("This dialogue has changed since you opened it.")
        before = self._verdicts.get(reading.id)
        if reading.unmark:
            marks.unmark(self._workspace, reading.unmark)
        if leaked is False and marked_in(self._workspace, dialogue):
            leaked = True
        sample.record(self._workspace, dialogue, leaked, self._reviewer)
        self._noted(reading.id, leaked)
        undo = Reading(reading.id, self._version(reading.id, dialogue), before)
        return {"undo": undo, **self.standing(reading.id)}

    def mark(self, marking: Marking) -> dict[str, Any]:
        """Gives the reading that would take the mark back, and how many dialogues say the words."""
        dialogue, before = self._built(marking.id), self.verdicts().get(marking.id)
        names = mark_span(self._workspace, dialogue, _place(dialogue, marking), self._reviewer)
        self._noted(marking.id, True)
        return {
            "undo": Reading(marking.id, self._version(marking.id, dialogue), before, names),
            "dialogues": int(self._catalog.with_phrase(marking.words).sum()),
        }
