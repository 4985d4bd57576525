"""Splits. A dialogue keeps the one that it has, and a new one shares that of its family.

A family is the dialogues that are linked as copies, as doubtful pairs, or as a prefix and what
goes on from it. For example, with these rows:

| Row | Is | Family | Split |
|---|---|---|---|
| 0 | Last week's call, in `test` then | 0 | `test`, as before |
| 1 | Last week's call, in `train` then | 1 | `train`, as before |
| 2 | Row 0 with 下午 for 上午, and a little like row 1 | 0 | `test`, with its closest relative |
| 3 | A new call | 3 | Drawn by its lot |
| 4 | The first three turns of row 3 | 3 | That of row 3 |

Row 2 does not unite the families 0 and 1, since one of them would have to move.
"""

from collections.abc import Sequence

import numpy as np

from turnmill.cleaning.columns import places
from turnmill.cleaning.duplicates.signatures import USER, Signatures
from turnmill.cleaning.history import OPEN
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.tokens import mix
from turnmill.corpus.records import SPLITS

# A prefix that more dialogues go on from is a common opening, and binds only the first of them.
MOST_CONTINUATIONS = 20
# With fewer tokens from the user it is a greeting, and follows one dialogue without binding any.
SHORTEST_OPENING = 5
# More calls than this that are loosely alike follow a script, which must not fill one split.
LARGEST_LOOSE_FAMILY = 20
# Slots for each dialogue in the table that rules most prefixes out.
FILTER_SLOTS = 16


def _continuations(shards: Sequence[Signatures], wholes: np.ndarray) -> np.ndarray:
    """Rows of an index in `wholes`, and of a dialogue that has that hash among its prefixes."""
    # Most prefixes are no dialogue, and a table says so faster than a search.
    present = np.zeros(FILTER_SLOTS * len(wholes), bool)
    present[wholes % np.uint64(len(present))] = True
    found, start = [], 0
    for shard in shards:
        faults, prefixes = shard["facts"]["fault"], shard["prefixes"]
        prefixes = prefixes[present[prefixes["hash"] % np.uint64(len(present))]]
        index = np.searchsorted(wholes, prefixes["hash"]) % len(wholes)
        hit = (wholes[index] == prefixes["hash"]) & (faults[prefixes["row"]] == 0)
        found.append(np.stack([index[hit], start + prefixes["row"][hit].astype(np.int64)], 1))
        start += len(faults)
    both = np.concatenate(found)
    return np.stack(np.divmod(np.unique(both[:, 0] * start + both[:, 1]), start), 1)


def prefix_pairs(shards: Sequence[Signatures]) -> np.ndarray:
    """Rows of a dialogue and of another that starts with all of it."""
    facts = np.concatenate([shard["facts"] for shard in shards])
    usable = np.flatnonzero(facts["fault"] == 0)
    if not len(usable):
        return np.zeros((0, 2), np.int64)
    wholes, first, whole_of = np.unique(
        facts["as_prefix"][usable], return_index=True, return_inverse=True
    )
    whole, longer = _continuations(shards, wholes).T
    shorter = usable[first[whole]]
    rank = places(np.searchsorted(whole, np.arange(len(wholes) + 1)))
    limit = np.where(facts["sizes"][shorter, USER] < SHORTEST_OPENING, 1, MOST_CONTINUATIONS)
    pairs = np.stack([shorter, longer], axis=1)[(rank < limit) & (shorter != longer)]
    # Excerpts that differ in their surrogates alone stand for the same prefix.
    excerpts = facts["excerpt"][usable]
    twins = np.stack([usable[excerpts], usable[first[whole_of[excerpts]]]], axis=1)
    return np.concatenate([pairs, twins])


class _Families:
    """Union-find, in which a family goes by its earliest row and has one settled split at most."""

    def __init__(self, settled: np.ndarray) -> None:
        self.splits = settled.copy()
        self._parents: dict[int, int] = {}
        self._sizes: dict[int, int] = {}

    def _root(self, row: int) -> int:
        while (parent := self._parents.get(row, row)) != row:
            self._parents[row] = row = self._parents.get(parent, parent)
        return row

    def link(self, one: int, other: int, is_loose: bool, older_below: int) -> None:
        """Unite two families, unless both began before the row `older_below`."""
        first, second = sorted((self._root(one), self._root(other)))
        size = self._sizes.get(first, 1) + self._sizes.get(second, 1)
        if first == second or second < older_below or (is_loose and size > LARGEST_LOOSE_FAMILY):
            return
        lower, higher = sorted((self.splits[first], self.splits[second]))
        if lower in (OPEN, higher):
            self._parents[second], self._sizes[first], self.splits[first] = first, size, higher

    def roots(self) -> np.ndarray:
        roots = np.arange(len(self.splits))
        roots[list(self._parents)] = [self._root(row) for row in self._parents]
        return roots


def _drawn(lots: np.ndarray, settings: CleanSettings) -> np.ndarray:
    draw = mix(lots ^ mix(np.array([settings.split_seed]))) / 2.0**64
    return np.select(
        [draw < settings.test_share, draw >= 1 - settings.validation_share],
        [SPLITS.index("test"), SPLITS.index("validation")],
        SPLITS.index("train"),
    )


def assign_splits(
    facts: np.ndarray,
    settled: np.ndarray,
    links: np.ndarray,
    file_starts: np.ndarray,
    settings: CleanSettings,
) -> np.ndarray:
    """Each dialogue's index in `SPLITS`, given those that are settled and `OPEN` for the others.

    A link is two rows and whether they are only loosely alike, the closest links first.
    `file_starts` has, for each dialogue, the row at which its source file starts.
    """
    links = links[(settled[links[:, :2]] == OPEN).any(axis=1)]
    later = links[:, :2].max(axis=1)
    # A file's dialogue never unites the families of earlier files, so that one build of many
    # weeks gives what a build each week gives. An excerpt does, or its labels would leak.
    older_below = np.where(facts["excerpt"][later], 0, file_starts[later])
    families = _Families(settled)
    ordered = np.column_stack([links, older_below])[np.argsort(later, kind="stable")]
    for link in zip(*ordered.T.tolist(), strict=True):
        families.link(*link)
    splits = np.where(families.splits == OPEN, _drawn(facts["lot"], settings), families.splits)
    return np.asarray(splits[families.roots()], np.uint8)
