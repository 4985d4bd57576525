"""The decisions that need the whole corpus: which copy stays, and each dialogue's id and split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from turnmill.cleaning.duplicates.search import originals
from turnmill.cleaning.filters import FAULTS
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.splits import assign_splits
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SPLITS


class Plan(Struct, frozen=True):
    """What becomes of one shard's rows. It stays the same when later files come."""

    splits: bytes
    rejections: dict[int, tuple[str, str]]
    ids: dict[int, str]

    def conclude(self, row: int, outcome: Outcome) -> Outcome:
        dialogue, edits = outcome.dialogue, outcome.edits
        if row in self.ids:
            edits += (Edit("repeated_id", detail=dialogue.id),)
        name = self.ids.get(row, dialogue.id)
        dialogue = replace(dialogue, id=name, split=SPLITS[self.splits[row]])
        if row in self.rejections:
            return Outcome(dialogue, "rejected", *self.rejections[row], edits)
        return Outcome(dialogue, edits=edits)


def _leaders(facts: np.ndarray, near: np.ndarray) -> np.ndarray:
    """The first dialogue of each one's group of copies.

    Only a leader gains members. Otherwise a chain of small differences would join calls that
    have nothing in common.
    """
    leaders = np.arange(len(facts))
    joined: dict[int, int] = {}
    pairs = np.unique(near[:, 0] * len(facts) + near[:, 1])
    for block in np.array_split(pairs, len(pairs) // 100_000 + 1):
        laters, earliers = np.divmod(block, len(facts))
        for later, earlier in zip(laters.tolist(), earliers.tolist(), strict=True):
            if later not in joined and earlier not in joined:
                joined[later] = earlier
    leaders[list(joined)] = list(joined.values())
    return leaders[originals(facts)]


def _keepers_among(members: Sequence[int], facts: np.ndarray) -> Iterator[int]:
    """For each member of a group with labels or excerpts, the member that stands for it.

    Each distinct labelling stays. An excerpt stands only for the very same words, since the
    whole dialogue goes on after it.
    """
    copies = facts[["text", "labels", "excerpt"]][list(members)].tolist()
    firsts: dict[tuple[int | None, int | None], int] = {}
    for row, (text, labels, excerpt) in zip(members, copies, strict=True):
        for words in [text] if excerpt else [text, None]:
            firsts.setdefault((words, labels), row)
            if labels:
                firsts.setdefault((words, None), row)

    def keeper(text: int, labels: int, excerpt: bool) -> int:
        scopes = [text] if excerpt else [None, text]
        wanted = [labels] if labels else [None, 0]
        return next(firsts[key] for w in wanted for s in scopes if (key := (s, w)) in firsts)

    chosen = {row: keeper(*copy) for row, copy in zip(members, copies, strict=True)}
    for row in members:
        while chosen[row] != row:
            row = chosen[row]
        yield row


def _keepers(facts: np.ndarray, leaders: np.ndarray) -> np.ndarray:
    special = np.zeros(len(facts), bool)
    special[leaders[(facts["labels"] != 0) | facts["excerpt"]]] = True
    rows = np.flatnonzero(special[leaders] & (np.bincount(leaders)[leaders] > 1))
    groups = defaultdict(list)
    for row, leader in zip(rows.tolist(), leaders[rows].tolist(), strict=True):
        groups[leader].append(row)
    keepers = leaders.copy()
    for members in groups.values():
        keepers[members] = list(_keepers_among(members, facts))
    return keepers


def _first_rows(values: pa.Array) -> np.ndarray:
    """The row at which each row's value first occurs."""
    codes = pc.dictionary_encode(values).indices.to_numpy()
    return np.unique(codes, return_index=True)[1][codes]


def _distinct_ids(ids: pa.Array) -> dict[int, str]:
    """A new id for each row whose id an earlier one has: the second `a7` is `a7-2`."""
    rows = np.flatnonzero(_first_rows(ids) != np.arange(len(ids)))
    if not len(rows):
        return {}
    taken = set(ids.filter(pc.match_substring(ids, "-")).to_pylist())
    counts, renamed = Counter[str](), {}
    for row, name in zip(rows.tolist(), ids.take(rows).to_pylist(), strict=True):
        counts[name] += 1
        while (new := f"{name}-{counts[name] + 1}") in taken:
            counts[name] += 1
        renamed[row] = new
    return renamed


def plans(
    facts: Sequence[np.ndarray],
    names: pa.Table,
    near: np.ndarray,
    prefixes: np.ndarray,
    settings: CleanSettings,
) -> Iterator[Plan]:
    """A plan for each shard. `names` has each dialogue's `id` and source `file`."""
    bounds = np.cumsum([0, *map(len, facts)]).tolist()
    corpus = np.concatenate(facts)
    ids = names["id"].combine_chunks()
    renamed = _distinct_ids(ids)
    leaders = _leaders(corpus, near)
    keepers = _keepers(corpus, leaders)
    copies = np.flatnonzero(leaders != np.arange(len(corpus)))
    related = np.concatenate([np.stack([copies, leaders[copies]], axis=1), prefixes])
    splits = assign_splits(corpus, related, _first_rows(names["file"].combine_chunks()), settings)

    for start, end in pairwise(bounds):
        faults = corpus["fault"][start:end]
        rejections = {row: FAULTS[faults[row]] for row in np.flatnonzero(faults).tolist()}
        rows = np.flatnonzero(keepers[start:end] != np.arange(start, end))
        kept = keepers[start + rows]
        exact = corpus["text"][kept] == corpus["text"][start + rows]
        found = zip(rows.tolist(), kept.tolist(), ids.take(kept).to_pylist(), exact, strict=True)
        for row, keeper, name, same in found:
            rejections[row] = "duplicate" if same else "near_duplicate", renamed.get(keeper, name)
        new_ids = {row - start: renamed[row] for row in range(start, end) if row in renamed}
        yield Plan(splits[start:end].tobytes(), rejections, new_ids)
