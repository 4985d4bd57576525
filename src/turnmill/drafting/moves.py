"""Moves: what speakers do again and again, whatever it is about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from turnmill.annotator.dialogue.clustering import cluster, members
from turnmill.annotator.dialogue.embedding import embed, unit
from turnmill.corpus.sampling import stable_hash
from turnmill.drafting.values import Value

MOST_CLUSTERED = 1200
MOST_COPIES = 4
"""A scripted sentence counts this often at most: enough to be a move by itself."""
FEWEST_DIALOGUES = 3
RECURRING = 0.03
"""The share of the dialogues that a move must be in."""
PER_MOVE = 40
"""There is at least one move for so many utterances, up to half of the most."""


class Utterance(NamedTuple):
    text: str
    bare: str
    """Without its values."""
    dialogue: str
    values: Sequence[Value]
    """The customer's: in this utterance, or in the answer to it."""


def find_moves(
    utterances: Iterable[Utterance], most: int, dialogues: int, encoder: str, device: str
) -> list[list[Utterance]]:
    """Groups of like utterances, the commonest first, and each with its most typical first."""
    alike = defaultdict[str, list[Utterance]](list)
    for each in utterances:
        if any(map(str.isalpha, each.bare)):
            alike[each.bare].append(each)
    ranked = sorted(
        alike, key=lambda bare: (-min(len(alike[bare]), MOST_COPIES), stable_hash(bare))
    )
    texts = [bare for bare in ranked for _ in alike[bare][:MOST_COPIES]][:MOST_CLUSTERED]
    if not texts:
        return []
    vectors, moves = embed(texts, encoder, device), []
    fewest = max(2, min(len(texts) // PER_MOVE, most // 2))
    for places in members(cluster(vectors, fewest, most)):
        likeness = vectors[places] @ unit(vectors[places].sum(0))
        ordered = dict.fromkeys(texts[n] for n in places[np.argsort(-likeness, kind="stable")])
        move = [each for bare in ordered for each in alike[bare]]
        if len({each.dialogue for each in move}) >= max(FEWEST_DIALOGUES, RECURRING * dialogues):
            moves.append(move)
    return sorted(moves, key=len, reverse=True)
