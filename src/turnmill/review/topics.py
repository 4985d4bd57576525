"""The topics that builds found, as the page lists, renames, merges and accepts them."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from turnmill.annotator.dialogue.topic_reviews import (
    REVIEWS,
    ReviewedTopic,
    TopicChange,
    current_topics,
    review_topics,
)
from turnmill.corpus.records import Dialogue, Turn
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.review.catalog import Catalog
from turnmill.review.refusals import Stale
from turnmill.workspace import Workspace

EXAMPLES = 3


class TopicRequest(Struct):
    version: str
    """Of the list as it was shown."""
    action: Literal["name", "accept", "withdraw", "undo"]
    """To give several topics one name is to merge them."""
    topics: list[str] = []
    """Their names."""
    name: str = ""
    undoes: datetime | None = None


def _version(topics: list[ReviewedTopic]) -> str:
    return xxh3_64_hexdigest(msgspec.json.encode(topics))


class Topics:
    def __init__(self, workspace: Workspace, catalog: Catalog, reviewer: str) -> None:
        self._workspace, self._catalog, self._reviewer = workspace, catalog, reviewer
        self._read = lru_cache(1)(lambda _: current_topics(workspace.root))

    def members(self, topic: ReviewedTopic) -> list[int]:
        return list(np.flatnonzero(self._catalog.where("topic", *topic.ids)).tolist())

    def current(self) -> list[ReviewedTopic]:
        """The reviews are read again only when one is added: an acceptance can list every id."""
        return self._read(frozenset((self._workspace.root / REVIEWS).glob("*.json")))

    def name(self, id: str | None) -> str:
        """As the next build will have it."""
        return next((each.name for each in self.current() if id in each.ids), "") if id else ""

    def _row(self, topic: ReviewedTopic) -> dict[str, Any]:
        numbers = self.members(topic)
        spread = numbers[:: max(1, len(numbers) // EXAMPLES)][:EXAMPLES]
        openings = (self._catalog.row(each)["opening"] for each in spread)
        examples = list(dict.fromkeys([topic.typical, *openings]))[:EXAMPLES]
        return msgspec.structs.asdict(topic) | {"size": len(numbers), "examples": examples}

    def listed(self) -> dict[str, Any]:
        """The largest first."""
        topics = self.current()
        rows = sorted(map(self._row, topics), key=lambda each: -each["size"])
        return {"version": _version(topics), "topics": rows}

    def _scrubbed(self, name: str) -> str:
        typed = Dialogue("", (Turn("user", name),))
        [outcome] = anonymizer_of(self._workspace).anonymize([typed])
        if outcome.verdict != "kept":
            raise TurnmillError("The name could not be anonymized.")
        return outcome.dialogue.turns[0].text

    def _changes(self, request: TopicRequest, chosen: list[ReviewedTopic]) -> Iterator[TopicChange]:
        if request.action == "name":
            yield TopicChange(tuple(id for each in chosen for id in each.ids), request.name)
            return
        is_accepted = request.action == "accept"
        for each in chosen:
            ids = (self._catalog.addresses[x] for x in self.members(each) if is_accepted)
            yield TopicChange(each.ids, accepted=is_accepted, dialogues=tuple(ids))

    def change(self, request: TopicRequest) -> dict[str, Any]:
        """Gives the new list, and the time by which the change can be taken back."""
        topics = self.current()
        if _version(topics) != request.version:
            raise Stale("The topics have changed since you listed them.")
        by_name = {each.name: each for each in topics}
        chosen = [by_name[name] for name in request.topics if name in by_name]
        if not (chosen or request.undoes):
            raise TurnmillError("Choose a topic first.")
        changes, root = self._changes(request, chosen), self._workspace.root
        review = review_topics(root, changes, self._scrubbed, self._reviewer, request.undoes)
        return self.listed() | {"time": review.time}
