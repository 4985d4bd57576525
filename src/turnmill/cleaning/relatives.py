"""The links between dialogues that must share a split.

In a workspace they are found before anything is anonymized, so that no setting of the anonymizer
can bear on a split. Those signatures are keyed, and tell no digit from another.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from turnmill.cleaning.columns import Columns
from turnmill.cleaning.duplicates.search import closest, firsts, is_related
from turnmill.cleaning.duplicates.signatures import Signatures, sign
from turnmill.cleaning.tokens import NUMERALS, tokenize
from turnmill.corpus.arrow import to_table
from turnmill.corpus.records import Dialogue, Turn

DIGITS = [ord(each) for each in ("0", *"123456789", *NUMERALS)]


def links_between(
    one: np.ndarray, other: np.ndarray, loose: np.ndarray | bool = False
) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(one, other, loose))[one != other]


def links(facts: np.ndarray, near: np.ndarray, prefixes: np.ndarray) -> np.ndarray:
    """Rows of two dialogues and of whether they are only loosely alike, the closest first."""
    near = closest(near[is_related(near, facts)])
    same = links_between(np.arange(len(facts)), firsts(facts, "text"))
    alike = links_between(near["later"], near["earlier"], near["loose"])
    return np.concatenate([same, alike, links_between(*prefixes.T)])


def keyed_signatures(dialogues: Sequence[Dialogue], keyed: Callable[[int], int]) -> Signatures:
    """Signatures of raw dialogues. `keyed` is a secret hash, of 32 bits."""

    def hidden(values: np.ndarray) -> np.ndarray:
        coded = pa.array(values.ravel()).dictionary_encode()
        secret = np.fromiter(map(keyed, coded.dictionary.to_pylist()), np.uint64)
        return np.asarray(secret[coded.indices.to_numpy()].reshape(values.shape))

    bare = [
        Dialogue("", tuple(Turn(x.speaker, x.text) for x in each.turns), notes=each.notes)
        for each in dialogues
    ]
    columns = Columns(to_table(bare))
    tokens = tokenize(columns)
    values = np.where(np.isin(tokens.values, DIGITS), DIGITS[0], tokens.values)
    signatures = sign(
        columns, replace(tokens, values=hidden(values), details=hidden(tokens.details))
    )
    signatures["facts"]["bytes"] = 0
    return signatures
