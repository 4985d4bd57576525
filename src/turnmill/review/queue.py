"""Which dialogues a person should look at, and why."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice, pairwise

import numpy as np

from turnmill.corpus.sampling import stable_hash
from turnmill.review.catalog import Catalog
from turnmill.review.decisions import Decisions, is_decided
from turnmill.review.settings import ReviewSettings

Queued = tuple[int, tuple[str, str]]
"""A dialogue's number in the catalog, with the reason and a detail."""


def _waiting(catalog: Catalog, decisions: Decisions) -> Iterator[Queued]:
    for number in np.flatnonzero(catalog.where("state", "pending")).tolist():
        row = catalog.row(number)
        if not (decisions.history(row["id"]) and is_decided(catalog.built(number), decisions)):
            yield number, (row["reason"], row["detail"])


def _disputed(catalog: Catalog, decisions: Decisions) -> Iterator[Queued]:
    """Two branches, merged in git, can each hold a decision that did not know of the other."""
    detail = "Two people decided without seeing each other's decision. The later one counts."
    for id, history in decisions.by_id.items():
        for earlier, later in pairwise(history[-2:]):
            outcomes = {(each.verdict, each.turns, each.labels) for each in (earlier, later)}
            unseen = later.follows not in (None, earlier.time)
            if unseen and len(outcomes) > 1 and id in catalog.numbers:
                yield catalog.numbers[id], ("decided_twice", detail)


def _doubtful(catalog: Catalog, eligible: np.ndarray) -> Iterator[Queued]:
    """The annotator learns only from the train split, and most where it doubts most."""
    doubt = catalog.rows["doubt"].to_numpy()
    order = np.lexsort((-doubt, ~catalog.where("split", "train")))
    for number in order[(eligible & (doubt > 0))[order]].tolist():
        row = catalog.row(number)
        label = f"{row['layer']} {row['name'] or 'none'}"
        yield number, ("low_confidence", f"{row['confidence']:.0%} sure of {label}")


def audit_sample(catalog: Catalog, size: int) -> list[int]:
    return _sample(catalog, _eligible(catalog), size)


def _generated(catalog: Catalog, size: int) -> Iterator[Queued]:
    among = catalog.where("state", "kept") & catalog.where("kind", "llm")
    why = "generated", "only a model has read it"
    return ((number, why) for number in _sample(catalog, among, size))


def _sample(catalog: Catalog, among: np.ndarray, size: int) -> list[int]:
    numbers = np.flatnonzero(among).tolist()
    return nsmallest(size, numbers, key=lambda each: stable_hash(catalog.addresses[each]))


def _eligible(catalog: Catalog) -> np.ndarray:
    """Rules wrote the simulated dialogues, and their labels."""
    return np.asarray(catalog.where("state", "kept") & ~catalog.where("kind", "simulated"))


def review_queue(
    catalog: Catalog, decisions: Decisions, settings: ReviewSettings
) -> dict[int, tuple[str, str]]:
    """Dialogues that wait for a person, disputes, generated ones, doubts and the audit."""

    def is_open(item: Queued) -> bool:
        return not decisions.history(catalog.addresses[item[0]])

    drawn = ((x, ("audit", "drawn at random")) for x in audit_sample(catalog, settings.audit))
    queue: dict[int, tuple[str, str]] = {}
    for part in (
        _waiting(catalog, decisions),
        _disputed(catalog, decisions),
        filter(is_open, _generated(catalog, settings.generated)),
        filter(is_open, _doubtful(catalog, _eligible(catalog))),
        filter(is_open, drawn),
    ):
        for number, why in islice(part, settings.limit):
            queue.setdefault(number, why)
    return queue
