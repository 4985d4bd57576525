"""Which dialogues a person should look at, and why."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice, pairwise

import numpy as np
import pyarrow.compute as pc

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


def by_use(doubt: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Places, the most doubtful first, but one of each kind of doubt before a second of any.

    Doubts that are alike are settled by the same few examples.
    """
    by_kind = np.lexsort((-doubt, kinds))
    ranks = np.empty(len(doubt), int)
    ranks[by_kind] = np.arange(len(doubt)) - np.searchsorted(kinds[by_kind], kinds[by_kind])
    return np.lexsort((-doubt, ranks))


def _doubtful(catalog: Catalog) -> Iterator[Queued]:
    """The annotator learns only from the train split. A doubt's kind is its least sure label."""
    rows, doubt = catalog.rows, catalog.rows["doubt"].to_numpy()
    names = pc.coalesce(rows["guess"], rows["name"])
    least = pc.binary_join_element_wise(rows["layer"], names, " ").combine_chunks().fill_null("")
    kinds, is_learnt = least.dictionary_encode().indices.to_numpy(), catalog.where("split", "train")
    for part in (is_learnt, ~is_learnt):
        numbers = np.flatnonzero(part & _eligible(catalog) & (doubt > 0))
        for number in numbers[by_use(doubt[numbers], kinds[numbers])].tolist():
            row = catalog.row(number)
            label = f"{row['layer']} {row['guess'] or row['name'] or 'none'}"
            yield number, ("low_confidence", f"{row['confidence']:.0%} sure of {label}")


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
    """Dialogues that wait for a person, disputes, generated ones, doubts and spot checks."""

    def is_open(item: Queued) -> bool:
        return not decisions.history(catalog.addresses[item[0]])

    why = "spot_check", "drawn at random, to check the labels"
    drawn = ((x, why) for x in _sample(catalog, _eligible(catalog), settings.audit))
    queue: dict[int, tuple[str, str]] = {}
    for part in (
        _waiting(catalog, decisions),
        _disputed(catalog, decisions),
        filter(is_open, _generated(catalog, settings.generated)),
        filter(is_open, _doubtful(catalog)),
        filter(is_open, drawn),
    ):
        for number, why in islice(part, settings.limit):
            queue.setdefault(number, why)
    return queue
