"""A few hundred bytes for each dialogue, from which its relatives are found without its text.

Each speaker's side is signed apart. Say that the user says 嗯，查话费 in one call, and 查花费 in
another:

| | First call | Second call | Use |
|---|---|---|---|
| Tokens | 查 话 费 | 查 花 费 | `text` hashes them, so it differs |
| Pairs | 费查 查话 话费 | 费查 查花 花费 | A side is a ring, so each token is in two |
| `minima` | Under each of 24 hashes, the least pair | The same | They agree where 费查 is least |
| `sketches` | Each pair flips one of 1,024 bits | The same | 费查 cancels out, and 4 bits differ |

Calls that agree in a few minima are candidates, and the differing bits say how far apart they are:
four for each wrong token. `prefixes` has a hash of the call up to each of its turns.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xxhash
from msgspec import msgpack

from turnmill.cleaning.columns import Columns, matches, sums, unnest
from turnmill.cleaning.tokens import STEP, Tokens, in_order, mix
from turnmill.corpus.records import SPLITS, SYNTHETIC, Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard

MINIMA = 24
SKETCH_BITS = 1024
# Once the user has said this many, those words alone say what a dialogue is a prefix of.
TELLING_TOKENS = 10
USER, SYSTEM = 0, 1
# An id that a workspace gave. It is a keyed hash, on which the anonymizer has no bearing.
KEYED_ID = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{12}(?=$|-)")

FACTS = np.dtype(
    [
        ("text", "<u8"),  # the words of both speakers
        ("bytes", "<u8"),  # the turns as they are
        ("lot", "<u8"),  # what its split is drawn by
        ("as_prefix", "<u8"),  # what a dialogue that goes on from it has among its prefixes
        ("details", "<u4", 3),
        ("labels", "<u8"),  # 0 without any
        ("sizes", "<i4", 2),  # the tokens of the user and of the system
        ("split", "i1"),  # an index in SPLITS, or -1 where it is still open
        ("excerpt", "?"),
        ("fault", "u1"),
    ]
)
PREFIX = np.dtype([("row", "<i4"), ("hash", "<u8")])
PARTS: dict[str, np.dtype] = {
    "facts": FACTS,
    "minima": np.dtype(("<u2", (2, MINIMA))),
    "sketches": np.dtype(("<u8", (2, SKETCH_BITS // 64))),
    "prefixes": PREFIX,
}
Signatures = Mapping[str, np.ndarray]
"""An array for each of `PARTS`."""


def _pairs(tokens: Tokens) -> np.ndarray:
    """A hash of each token with the one before it. A side's first token follows its last."""
    filled = np.diff(tokens.bounds) > 0
    before = np.roll(tokens.values, 1)
    before[tokens.bounds[:-1][filled]] = tokens.values[tokens.bounds[1:][filled] - 1]
    return (mix(before << np.uint64(32) | tokens.values) >> np.uint64(32)).astype(np.uint32)


def _minima(pairs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """MinHash values, which find the candidates."""
    filled = np.diff(bounds) > 0
    starts = bounds[:-1][filled]
    minima = np.zeros((len(filled), MINIMA), np.uint16)
    shuffled = np.empty_like(pairs)
    for index, factor in enumerate(mix(np.arange(1, MINIMA + 1)).astype(np.uint32) | 1):
        np.multiply(pairs, factor, out=shuffled)
        minima[filled, index] = np.minimum.reduceat(shuffled, starts)
    return minima.reshape(-1, 2, MINIMA)


def _sketches(pairs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Odd sketches, which judge the candidates. Each pair of tokens flips one bit.

    What two sides share cancels out, so the bits in which they differ count the other pairs.
    """
    sides = len(bounds) - 1
    bits = np.repeat(np.arange(sides) * SKETCH_BITS, np.diff(bounds)) + (pairs & SKETCH_BITS - 1)
    flips = np.zeros(sides * SKETCH_BITS, np.uint8)
    np.add.at(flips, bits, np.uint8(1))
    return np.packbits(flips & 1).view("<u8").reshape(-1, 2, SKETCH_BITS // 64)


def _by_turn(tokens: Tokens, values: np.ndarray) -> np.ndarray:
    """Values for the turns of `tokens`, put in the table's order."""
    turns = np.empty_like(values)
    turns[tokens.turn_order] = values
    return turns


def _running(columns: Columns, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum of a value over each dialogue's turns, and over those up to each turn."""
    totals = np.cumsum(np.append(values.dtype.type(0), values))
    return np.diff(totals[columns.starts]), totals[1:] - totals[columns.starts[columns.rows]]


def _prefixes(columns: Columns, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Each dialogue's hash as a prefix, and the hashes of all that it starts with.

    Once the user has said enough, those words alone tell: an excerpt's system turns are often
    reworded, or filled in from a database.
    """
    user = columns.sides % 2 == 0
    hashes = _by_turn(tokens, sums(tokens.in_order, tokens.turn_bounds))
    size, size_so_far = _running(columns, _by_turn(tokens, np.diff(tokens.turn_bounds)) * user)
    both, both_so_far = _running(columns, np.where(user, hashes, hashes * STEP))
    own, own_so_far = _running(columns, hashes * user)
    telling = size_so_far >= TELLING_TOKENS
    listed = np.where(telling, user, both_so_far != both[columns.rows])
    prefixes = np.zeros(listed.sum(), PREFIX)
    prefixes["row"] = columns.rows[listed]
    prefixes["hash"] = np.where(telling, own_so_far, both_so_far)[listed]
    return np.where(size >= TELLING_TOKENS, own, both), prefixes


def _label_digest(dialogue: Dialogue) -> int:
    labels = [
        (index, each.layer, each.name, each.value, each.group, each.notes)
        for index, owner in enumerate([dialogue, *dialogue.turns])
        for each in owner.labels  # type: ignore[attr-defined]
        if each.origin != "rule"
    ]
    return xxhash.xxh3_64_intdigest(msgpack.encode(labels)) | 1


def _label_digests(columns: Columns) -> np.ndarray:
    """Labels by rule do not count: any copy can be given them again."""
    own, rows = unnest(columns.column("labels"))
    of_turns, turns = unnest(columns.turns.field("labels"))
    labelled = np.append(
        rows[~matches(own.field("origin"), "^rule$")],
        columns.rows[turns[~matches(of_turns.field("origin"), "^rule$")]],
    )
    digests = np.zeros(len(columns), np.uint64)
    for row, dialogue in columns.records(labelled).items():
        digests[row] = _label_digest(dialogue)
    return digests


def _fixed_splits(columns: Columns) -> list[int]:
    kinds, splits = (columns.table[name].to_pylist() for name in ("kind", "split"))
    return [
        SPLITS.index(split or "train") if split or kind in SYNTHETIC else -1
        for kind, split in zip(kinds, splits, strict=True)
    ]


def text_hashes(tokens: Tokens) -> np.ndarray:
    sides = sums(tokens.in_order, tokens.bounds)
    return sides[::2] + sides[1::2] * STEP + mix(tokens.details).sum(axis=1)


def _byte_hashes(columns: Columns) -> np.ndarray:
    texts = columns.texts
    sizes = pc.binary_length(texts).to_numpy().astype(np.int64)
    layout = sums(
        in_order(2 * sizes.view(np.uint64) + (columns.sides % 2 == 1), columns.starts),
        columns.starts,
    )
    whole = pc.binary_join(pa.ListArray.from_arrays(columns.starts.astype(np.int32), texts), "")
    hashes = map(xxhash.xxh3_64_intdigest, whole.cast(pa.binary()).to_pylist())
    return np.asarray(layout + np.fromiter(hashes, np.uint64, len(columns)))


def _lots(columns: Columns, words: np.ndarray) -> np.ndarray:
    """Outside a workspace ids are the source's own, such as 1, so the words draw the split."""
    ids = map(KEYED_ID.match, columns.table["id"].to_pylist())
    lots = (stable_hash(id[0]) if id else lot for id, lot in zip(ids, words.tolist(), strict=True))
    return np.fromiter(lots, np.uint64, len(words))


def sign(columns: Columns, tokens: Tokens) -> Signatures:
    facts = np.zeros(len(columns), FACTS)
    facts["text"] = text_hashes(tokens)
    facts["bytes"], facts["lot"] = _byte_hashes(columns), _lots(columns, facts["text"])
    facts["details"] = tokens.details
    facts["as_prefix"], prefixes = _prefixes(columns, tokens)
    facts["sizes"] = np.diff(tokens.bounds).reshape(-1, 2)
    facts["labels"] = _label_digests(columns)
    facts["split"] = _fixed_splits(columns)
    facts["excerpt"] = columns.noted("excerpt")
    pairs = _pairs(tokens)
    minima, sketches = _minima(pairs, tokens.bounds), _sketches(pairs, tokens.bounds)
    return {"facts": facts, "minima": minima, "sketches": sketches, "prefixes": prefixes}


def to_file(signatures: Signatures) -> bytes:
    """One Parquet row of plain bytes: hashes do not compress."""
    table = pa.table({name: [signatures[name].tobytes()] for name in PARTS})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="none", use_dictionary=False, write_statistics=False)
    return bytes(sink.getvalue())


@dataclass(frozen=True)
class Stored(Mapping[str, np.ndarray]):
    """Signatures in a file. A part is read when asked for, and not held."""

    file: Shard

    def __getitem__(self, name: str) -> np.ndarray:
        return np.frombuffer(self.file.table([name])[name][0].as_buffer(), PARTS[name])

    def __iter__(self) -> Iterator[str]:
        return iter(PARTS)

    def __len__(self) -> int:
        return len(PARTS)
