"""Splits: a hash of a dialogue's words, shared by its near-duplicates and its prefixes."""

from collections.abc import Sequence

import numpy as np

from turnmill.cleaning.columns import places
from turnmill.cleaning.duplicates.signatures import Signatures
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.tokens import mix
from turnmill.corpus.records import SPLITS

# A prefix that more dialogues go on from is a common opening, and binds only the first of them.
MOST_CONTINUATIONS = 20
# With fewer tokens from the user it is a greeting, and follows one dialogue without binding any.
SHORTEST_OPENING = 5


def prefix_pairs(shards: Sequence[Signatures]) -> np.ndarray:
    """Rows of a dialogue and of another that starts with all of it."""
    parts = [shard["facts"] for shard in shards]
    facts = np.concatenate(parts)
    usable = np.flatnonzero(facts["fault"] == 0)
    if not len(usable):
        return np.zeros((0, 2), np.int64)
    wholes, first, kinds = np.unique(facts["as_prefix"][usable], True, True)
    # Most prefixes are no dialogue, and a table says so faster than a search.
    present = np.zeros(16 * len(wholes), bool)
    present[wholes % np.uint64(len(present))] = True
    found, start = [], 0
    for shard, part in zip(shards, parts, strict=True):
        prefixes = shard["prefixes"]
        prefixes = prefixes[present[prefixes["hash"] % np.uint64(len(present))]]
        index = np.searchsorted(wholes, prefixes["hash"]) % len(wholes)
        hit = (wholes[index] == prefixes["hash"]) & (part["fault"][prefixes["row"]] == 0)
        found.append(index[hit] * len(facts) + start + prefixes["row"][hit])
        start += len(part)
    kind, longer = np.divmod(np.unique(np.concatenate(found)), len(facts))
    rank = places(np.searchsorted(kind, np.arange(len(wholes) + 1)))
    shorter = usable[first[kind]]
    limit = np.where(facts["sizes"][shorter, 0] < SHORTEST_OPENING, 1, MOST_CONTINUATIONS)
    pairs = np.stack([shorter, longer], axis=1)[(rank < limit) & (shorter != longer)]
    # Excerpts that differ in their surrogates alone stand for the same prefix.
    excerpts = facts["excerpt"][usable]
    return np.concatenate([pairs, np.stack([usable[excerpts], usable[first[kinds[excerpts]]]], 1)])


def _families(pairs: np.ndarray, facts: np.ndarray, file_starts: np.ndarray) -> np.ndarray:
    """The earliest relative of each dialogue.

    A new file's dialogue joins one older family and never unites two, as that would move old
    dialogues. An excerpt does unite them: its labels would otherwise leak into a test split.
    """
    parents: dict[int, int] = {}

    def root(row: int) -> int:
        while (parent := parents.get(row, row)) != row:
            parents[row] = row = parents.get(parent, parent)
        return row

    earlier, later = pairs.min(axis=1), pairs.max(axis=1)
    order = np.lexsort((earlier, later))
    earlier, later = earlier[order], later[order]
    settled = np.where(facts["excerpt"][later], 0, file_starts[later])
    for one, other, below in zip(earlier.tolist(), later.tolist(), settled.tolist(), strict=True):
        first, second = sorted((root(one), root(other)))
        if first != second and second >= below:
            parents[second] = first
    families = np.arange(len(facts))
    families[list(parents)] = [root(row) for row in parents]
    return families


def assign_splits(
    facts: np.ndarray, pairs: np.ndarray, file_starts: np.ndarray, settings: CleanSettings
) -> np.ndarray:
    """Each dialogue's index in `SPLITS`, given the pairs that belong together.

    `file_starts` has, for each dialogue, the row at which its source file starts.
    """
    families = _families(pairs, facts, file_starts)
    draw = mix(facts["text"]) / 2.0**64
    splits = np.select(
        [draw < settings.test_share, draw >= 1 - settings.validation_share],
        [SPLITS.index("test"), SPLITS.index("validation")],
        SPLITS.index("train"),
    )
    fixed = np.flatnonzero(facts["split"] >= 0)
    heads, first = np.unique(families[fixed], return_index=True)
    splits[heads] = facts["split"][fixed[first]]
    return np.where(facts["split"] >= 0, facts["split"], splits[families]).astype(np.uint8)
