"""The page's lists: a queue or the whole corpus, narrowed by a phrase and by filters."""

from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.review.catalog import Catalog, Facet
from turnmill.review.decisions import Decision
from turnmill.review.topics import Topics

PAGE_SIZE, MOST_VALUES = 100, 300
DECISION, REVIEWER = "decision", "reviewer"
LIVE = (DECISION, REVIEWER, TOPIC)
"""The facets that reviews change without a build."""


class Query(Struct):
    view: Literal["queue", "misses", "sample", "all", "kept", "pending", "rejected"] = "queue"
    phrase: str = ""
    filters: list[Facet] = []
    start: int = 0


class Lists(NamedTuple):
    """Dialogues go by their numbers in the catalog."""

    catalog: Catalog
    topics: Topics
    decided: dict[int, Decision]
    """The newest first."""

    def _by_value(self, facet: str) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        if facet == TOPIC:
            groups = {each.name: self.topics.members(each) for each in self.topics.current()}
        elif facet == REVIEWER:
            for number, each in self.decided.items():
                groups.setdefault(each.reviewer, []).append(number)
        else:
            groups["any"] = list(self.decided)
            for number, each in self.decided.items():
                groups.setdefault(each.verdict, []).append(number)
            groups["none"] = np.setdiff1d(np.arange(len(self.catalog)), groups["any"]).tolist()
        return {value: numbers for value, numbers in groups.items() if value and numbers}

    def facet_names(self) -> list[str]:
        live = (each for each in LIVE if each != TOPIC or self.catalog.has_topics)
        return [*live, *self.catalog.facet_names()]

    def facet_values(self, facet: str) -> list[tuple[str, int]]:
        if facet in LIVE:
            return [(value, len(numbers)) for value, numbers in self._by_value(facet).items()]
        return list(self.catalog.facet_values(facet, MOST_VALUES).items())

    def matches(self, query: Query, queue: list[int] | None) -> np.ndarray:
        """A queue keeps its order. Otherwise a filter by decision lists the newest first."""
        catalog = self.catalog
        order = np.arange(len(catalog)) if queue is None else np.array(queue, int)
        if queue is None and query.view != "all":
            order = order[catalog.where("state", query.view)]
        for facet in query.filters:
            if facet.name in LIVE:
                own = np.array(self._by_value(facet.name).get(facet.value, []), int)
                order = own[np.isin(own, order)] if queue is None else order[np.isin(order, own)]
            else:
                order = order[catalog.with_facet(facet)[order]]
        return order[catalog.with_phrase(query.phrase)[order]] if query.phrase else order


def listed(
    catalog: Catalog, number: int, why: tuple[str, str] | None, phrase: str = ""
) -> dict[str, Any]:
    """One row. `why` is the reason and the detail for which it is queued."""
    row = catalog.row(number)
    reason, detail = why or (row["reason"], row["detail"])
    return {
        **{name: row[name] for name in ("state", "stage", "kind", "split", "turns")},
        "id": catalog.addresses[number],
        "opening": (phrase and catalog.excerpt(number, phrase)) or row["opening"],
        "reason": reason,
        "detail": detail,
    }
