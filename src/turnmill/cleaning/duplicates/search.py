"""Finding near-duplicates from signatures, in time that grows with the corpus and no faster.

A dialogue is only ever compared with earlier ones, so later files cannot change what is found
about it. Each speaker is judged apart, so a long script does not hide what the customer says.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from turnmill.cleaning.columns import BATCH, Columns
from turnmill.cleaning.duplicates.signatures import (
    MINIMA,
    PARTS,
    SKETCH_BITS,
    Signatures,
    sign,
    text_hashes,
)
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.tokens import mix, tokenize
from turnmill.corpus.arrow import to_table
from turnmill.corpus.records import Dialogue

BANDS = MINIMA // 2
# A band's key starts with a bucket, and goes on with ever finer ones inside it.
LEVELS, LEVEL_BITS = 4, 7
# Costs, in pairs of tokens. One wrong character changes four. The margin keeps very short calls
# apart, and so do other `Tokens.details`, unless the user also says a good deal that is the same.
MARGIN = 1.5
OTHER_DETAILS = np.array([20, 11, 6], np.uint8)
# Beyond this share of differing bits, a sketch says no more than two random ones would.
SATURATED = 0.42
BLOCK = 8192


def band_keys(minima: np.ndarray, bands: Sequence[int]) -> np.ndarray:
    """A key for each dialogue and band. The more alike two are, the longer their keys agree."""
    twos, band = minima.view("<u4").astype(np.uint64), np.array(bands)
    keys = mix(twos[:, 0, band] << 32 | twos[:, 1, band]) >> LEVELS * LEVEL_BITS
    for level, side in enumerate([0, 1, 0, 0], 1):
        finer = mix(twos[:, side, (band + 5 * level) % BANDS]) >> 64 - LEVEL_BITS
        keys = keys << LEVEL_BITS | finer
    return keys


def alike(
    facts: tuple[np.ndarray, np.ndarray], differing: np.ndarray, similarity: float
) -> np.ndarray:
    """Whether pairs of dialogues are near-duplicates, given the XOR of their sketches."""
    one, other = facts
    share = np.bitwise_count(differing).sum(axis=-1, dtype=np.uint16) / SKETCH_BITS
    pairs = -SKETCH_BITS / 2 * np.log1p(-2 * np.minimum(share, SATURATED))
    cost = pairs + np.abs(one["sizes"] - other["sizes"])
    cost[..., 0] += (OTHER_DETAILS * (one["details"] != other["details"])).max(axis=-1)
    allowed = np.maximum((1 - similarity) * (one["sizes"] + other["sizes"]) - MARGIN, 0)
    return np.asarray(((cost <= allowed) & (share < SATURATED)).all(axis=-1))


def _candidates(keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Pair each row with the earliest row of each bucket that it is in.

    A script that puts most calls into one bucket costs one comparison a call, and the finer
    buckets still bring copies together.
    """
    order = np.argsort(keys)
    keys, rows = keys[order], rows[order]
    pairs, coarser = [], rows
    for level in range(LEVELS, -1, -1):
        buckets = keys >> level * LEVEL_BITS
        starts = np.flatnonzero(np.append(True, buckets[1:] != buckets[:-1]))
        earliest = np.repeat(np.minimum.reduceat(rows, starts), np.diff(starts, append=len(rows)))
        new = (earliest != rows) & (earliest != coarser)
        pairs.append(np.stack([rows[new], earliest[new]], axis=1))
        coarser = earliest
    return np.concatenate(pairs)


def _sketches(shards: Sequence[Signatures], wanted: np.ndarray) -> np.ndarray:
    sketches = np.empty(wanted.sum(), PARTS["sketches"])
    start = filled = 0
    for shard in shards:
        part = shard["sketches"]
        chosen = part[wanted[start : start + len(part)]]
        sketches[filled : filled + len(chosen)] = chosen
        start, filled = start + len(part), filled + len(chosen)
    return sketches


def originals(facts: np.ndarray) -> np.ndarray:
    """For each usable dialogue, the first that has the same words. Any other stands for itself."""
    first = np.arange(len(facts))
    usable = np.flatnonzero(facts["fault"] == 0)
    _, index, inverse = np.unique(facts["text"][usable], return_index=True, return_inverse=True)
    first[usable] = usable[index[inverse]]
    return first


def near_pairs(shards: Sequence[Signatures], bands: Sequence[int], similarity: float) -> np.ndarray:
    """The near-duplicates that these bands find, as rows of a later and an earlier dialogue."""
    facts = np.concatenate([shard["facts"] for shard in shards])
    rows = np.flatnonzero((originals(facts) == np.arange(len(facts))) & (facts["fault"] == 0))
    found = [np.zeros((0, 2), np.int64)]
    if not len(rows):
        return found[0]
    keys = np.concatenate([band_keys(shard["minima"], bands) for shard in shards])
    candidates = [_candidates(column[rows], rows) for column in keys.T]
    wanted = np.zeros(len(facts), bool)
    for pairs in candidates:
        wanted[pairs] = True
    sketches, place = _sketches(shards, wanted), np.cumsum(wanted) - 1
    for pairs in candidates:
        for start in range(0, len(pairs), BLOCK):
            later, earlier = pairs[start : start + BLOCK].T
            differing = sketches[place[later]] ^ sketches[place[earlier]]
            same = alike((facts.take(later), facts.take(earlier)), differing, similarity)
            found.append(pairs[start : start + BLOCK][same])
    return np.concatenate(found)


def content_keys(table: pa.Table) -> list[str]:
    """A key for each dialogue's words. `clean` puts dialogues with one key into one split."""
    keys = text_hashes(tokenize(Columns(table)))
    return [f"{key:016x}" for key in keys.tolist()]


class DuplicateIndex:
    """Dialogues that arrive one by one, and whether a new one copies any of them."""

    BUCKET_SIZE = 32

    def __init__(
        self, dialogues: Iterable[Dialogue] = (), settings: CleanSettings | None = None
    ) -> None:
        self._similarity = (settings or CleanSettings()).similarity
        self._ids: list[str] = []
        self._signatures: list[tuple[bytes, bytes]] = []
        self._buckets: dict[int, list[int]] = {}
        self.add(*dialogues)

    def add(self, *dialogues: Dialogue) -> None:
        for start in range(0, len(dialogues), BATCH):
            batch = dialogues[start : start + BATCH]
            for dialogue, (facts, sketch, keys) in zip(batch, _signed(batch), strict=True):
                for key in keys:
                    bucket = self._buckets.setdefault(key, [])
                    if len(bucket) < self.BUCKET_SIZE:
                        bucket.append(len(self._ids))
                self._ids.append(dialogue.id)
                self._signatures.append((facts.tobytes(), sketch.tobytes()))

    def find(self, dialogue: Dialogue) -> str | None:
        """The id of the earliest dialogue of which this is a copy or a near-duplicate."""
        facts, sketch, keys = next(_signed([dialogue]))
        rows = sorted({row for key in keys for row in self._buckets.get(key, ())})
        others, sketches = (
            np.frombuffer(b"".join(self._signatures[row][i] for row in rows), PARTS[part])
            for i, part in enumerate(["facts", "sketches"])
        )
        same = np.flatnonzero(alike((others, facts), sketches ^ sketch, self._similarity))
        return self._ids[rows[same[0]]] if len(same) else None


def _signed(dialogues: Sequence[Dialogue]) -> Iterator[tuple[np.ndarray, np.ndarray, list[int]]]:
    columns = Columns(to_table(dialogues))
    signatures = sign(columns, tokenize(columns))
    buckets = band_keys(signatures["minima"], range(BANDS)) >> LEVELS * LEVEL_BITS
    keys = np.column_stack([buckets, signatures["facts"]["text"]]).tolist()
    return zip(signatures["facts"], signatures["sketches"], keys, strict=True)
