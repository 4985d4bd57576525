"""Finding the dialogues that are alike, from signatures, in time that grows with the corpus.

A band is two minima of each speaker. Dialogues with the same band share a bucket, and further
minima cut it into finer ones. Say that one band puts rows 3, 8, 20 and 21 into a bucket, since they
follow one script, and rows 20 and 21 into a finer one, since they are one call. Then 8, 20 and 21
are compared with 3, and 21 with 20 too: never each with each.

A dialogue is only ever compared with earlier ones, so later files cannot change what is found
about it. Each speaker is judged apart, so a long script does not hide what the customer says.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from turnmill.batching import batched
from turnmill.cleaning.columns import BATCH, Columns
from turnmill.cleaning.duplicates.signatures import (
    MINIMA,
    PARTS,
    SKETCH_BITS,
    USER,
    Signatures,
    Stored,
    sign,
    text_hashes,
)
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.splits import prefix_pairs
from turnmill.cleaning.tokens import mix, tokenize
from turnmill.corpus.arrow import to_table
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Shard

# Each two minima of the user meet two of the system's in one band, and another two in a second.
TWOS = MINIMA // 2
BANDS = 2 * TWOS
# A band's key starts with a bucket, and goes on with ever finer ones inside it.
LEVELS, LEVEL_BITS = 4, 7
# Distances count the pairs of tokens that two sides do not share. One wrong token changes four.
ONE_TOKEN = 4.5
# Pairs that differ in this share at most are found. One side may have more than its part of it.
FOUND, UNEVEN = 0.3, 1.5
# Relatives are this much alike, or differ in this many tokens of a short side. Loose ones are so
# only if both sides are taken together.
TIGHT, SHORT_SIDE_TOKENS = 0.8, 3
# For `alike`: the margin keeps very short calls apart, and so do other `Tokens.details`, unless
# the user also says a good deal that is the same.
MARGIN = 1.5
OTHER_DETAILS = np.array([20, 11, 6], np.uint8)
# Beyond this share of differing bits, a sketch says no more than two random ones would.
SATURATED = 0.42
MOST_RELATIVES = 3
BLOCK = 8192
# A search holds the candidates of all its bands, so a larger corpus is cut into more searches.
DIALOGUES_PER_SEARCH = 62_500

PAIR = np.dtype([("later", "<i8"), ("earlier", "<i8"), ("distances", "<f4", 2), ("loose", "?")])


def band_keys(minima: np.ndarray, bands: Sequence[int]) -> np.ndarray:
    """A key for each dialogue and band. The more alike two are, the longer their keys agree."""
    twos, band = minima.view("<u4").astype(np.uint64), np.array(bands)
    user, system = twos[:, 0, band % TWOS], twos[:, 1, (band + band // TWOS) % TWOS]
    keys = mix(user << 32 | system) >> LEVELS * LEVEL_BITS
    for level, side in enumerate([0, 1, 0, 0], 1):
        finer = mix(twos[:, side, (band + 5 * level) % TWOS]) >> 64 - LEVEL_BITS
        keys = keys << LEVEL_BITS | finer
    return keys


def changed_pairs(differing: np.ndarray) -> np.ndarray:
    """About how many pairs of tokens two sides do not share, given the XOR of their sketches."""
    share = np.bitwise_count(differing).sum(axis=-1, dtype=np.uint16) / SKETCH_BITS
    pairs = -SKETCH_BITS / 2 * np.log1p(-2 * np.minimum(share, SATURATED))
    return np.where(share < SATURATED, pairs, np.inf)


def _distances(one: np.ndarray, other: np.ndarray, differing: np.ndarray) -> np.ndarray:
    return np.asarray(changed_pairs(differing) + np.abs(one["sizes"] - other["sizes"]))


def alike(
    one: np.ndarray, other: np.ndarray, distances: np.ndarray, similarity: float
) -> np.ndarray:
    """Whether each speaker says nearly the same in both dialogues, given their facts."""
    allowed = np.maximum((1 - similarity) * (one["sizes"] + other["sizes"]) - MARGIN, 0)
    allowed[..., USER] -= (OTHER_DETAILS * (one["details"] != other["details"])).max(axis=-1)
    return np.asarray((distances <= allowed).all(axis=-1))


def _within(distances: np.ndarray, sizes: np.ndarray, share: float, slack: float) -> np.ndarray:
    """Whether two dialogues differ in this share at most. A short side may use the slack."""
    each_side = distances <= np.maximum(UNEVEN * share * sizes, slack)
    return np.asarray(each_side.all(axis=-1) & (distances.sum(axis=-1) <= share * sizes.sum(-1)))


def is_close(pairs: np.ndarray, facts: np.ndarray, similarity: float) -> np.ndarray:
    """Whether pairs are alike enough to be copies."""
    sizes = facts["sizes"][pairs["later"]] + facts["sizes"][pairs["earlier"]]
    return _within(pairs["distances"], sizes, 1 - similarity, ONE_TOKEN) & (similarity < 1)


def is_related(pairs: np.ndarray, facts: np.ndarray) -> np.ndarray:
    sizes = facts["sizes"][pairs["later"]] + facts["sizes"][pairs["earlier"]]
    return _within(pairs["distances"], sizes, 1 - TIGHT, SHORT_SIDE_TOKENS * ONE_TOKEN)


def closest(pairs: np.ndarray, count: int = MOST_RELATIVES) -> np.ndarray:
    """Each dialogue's pairs with its closest earlier relatives, the closest first."""
    order = np.lexsort((pairs["earlier"], pairs["distances"].sum(axis=1), pairs["later"]))
    later, earlier = pairs["later"][order], pairs["earlier"][order]
    is_new = (np.diff(later, prepend=-1) != 0) | (np.diff(earlier, prepend=-1) != 0)
    order, later = order[is_new], later[is_new]
    return pairs[order[np.arange(len(later)) - np.searchsorted(later, later) < count]]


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


def firsts(facts: np.ndarray, name: str) -> np.ndarray:
    """For each usable dialogue, the first that shares this fact. Any other stands for itself."""
    first = np.arange(len(facts))
    usable = np.flatnonzero(facts["fault"] == 0)
    _, index, inverse = np.unique(facts[name][usable], return_index=True, return_inverse=True)
    first[usable] = usable[index[inverse]]
    return first


def _relatives(candidates: np.ndarray, facts: np.ndarray, differing: np.ndarray) -> np.ndarray:
    one, other = facts.take(candidates[:, 0]), facts.take(candidates[:, 1])
    distances = _distances(one, other, differing)
    related = _within(
        distances, one["sizes"] + other["sizes"], FOUND, SHORT_SIDE_TOKENS * ONE_TOKEN
    )
    has_details = (one["details"] == other["details"]).all(axis=-1)
    pairs = np.zeros(related.sum(), PAIR)
    pairs["later"], pairs["earlier"] = candidates[related].T
    pairs["distances"] = distances[related]
    pairs["loose"] = ~(alike(one, other, distances, TIGHT) & has_details)[related]
    return pairs


def near_pairs(shards: Sequence[Signatures], bands: Sequence[int]) -> np.ndarray:
    """The relatives that these bands find, as `PAIR`s. The first with its words stands for all."""
    facts = np.concatenate([shard["facts"] for shard in shards])
    rows = np.flatnonzero((firsts(facts, "text") == np.arange(len(facts))) & (facts["fault"] == 0))
    found = [np.zeros(0, PAIR)]
    if not len(rows):
        return found[0]
    keys = np.concatenate([band_keys(shard["minima"], bands) for shard in shards])
    both = np.concatenate([_candidates(column[rows], rows) @ [len(facts), 1] for column in keys.T])
    both.sort()
    candidates = np.stack(np.divmod(both[np.diff(both, prepend=-1) != 0], len(facts)), axis=1)
    wanted = np.zeros(len(facts), bool)
    wanted[candidates] = True
    sketches, place = _sketches(shards, wanted), np.cumsum(wanted) - 1
    for start in range(0, len(candidates), BLOCK):
        block = candidates[start : start + BLOCK]
        differing = sketches[place[block[:, 0]]] ^ sketches[place[block[:, 1]]]
        found.append(closest(_relatives(block, facts, differing)))
    return closest(np.concatenate(found))


def searches(dialogues: int) -> list[list[int]]:
    """The bands of each search. The one without any looks for prefixes."""
    count = min(BANDS, max(2, dialogues // DIALOGUES_PER_SEARCH))
    return [[], *(list(range(first, BANDS, count)) for first in range(count))]


def search(files: list[Shard], bands: list[int]) -> dict[str, bytes]:
    stored = [Stored(file) for file in files]
    pairs = near_pairs(stored, bands) if bands else prefix_pairs(stored).astype("<i8")
    return {"pairs": pairs.tobytes()}


def found_pairs(found: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The prefixes and the near pairs, from what `searches` found."""
    return np.frombuffer(found[0], "<i8").reshape(-1, 2), np.frombuffer(b"".join(found[1:]), PAIR)


def content_keys(table: pa.Table) -> list[str]:
    """A key for each dialogue's words. `clean` puts dialogues with one key into one split."""
    keys = text_hashes(tokenize(Columns(table)))
    return [f"{key:016x}" for key in keys.tolist()]


class DuplicateIndex:
    """Dialogues that arrive one by one, and whether a new one is nearly any of them.

    It holds no text, so unlike `clean` it does not ask whether the difference has a meaning.
    """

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
        for batch in batched(dialogues, BATCH):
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
        distances = _distances(others, facts, sketches ^ sketch)
        same = np.flatnonzero(alike(others, facts, distances, self._similarity))
        return self._ids[rows[same[0]]] if len(same) else None


def _signed(dialogues: Sequence[Dialogue]) -> Iterator[tuple[np.ndarray, np.ndarray, list[int]]]:
    columns = Columns(to_table(dialogues))
    signatures = sign(columns, tokenize(columns))
    buckets = band_keys(signatures["minima"], range(BANDS)) >> LEVELS * LEVEL_BITS
    keys = np.column_stack([buckets, signatures["facts"]["text"]]).tolist()
    return zip(signatures["facts"], signatures["sketches"], keys, strict=True)
