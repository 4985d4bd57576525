"""Draws keyed by hash: the same in every build, and barely changed by a few more dialogues.

Splits, samples and cached requests rest on these numbers, so they must never change.
"""

from collections.abc import Iterable
from heapq import nsmallest
from typing import Generic, TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from turnmill.corpus.records import Dialogue

T = TypeVar("T")


def stable_hash(*parts: object) -> int:
    """A 64-bit number that depends on the parts alone."""
    return xxh3_64_intdigest("\0".join(map(str, parts)).encode())


def uniform(*parts: object) -> float:
    """A number from 0 to 1 that depends on the parts alone."""
    return stable_hash(*parts) / 2**64


def sample(dialogues: Iterable[Dialogue], size: int) -> list[Dialogue]:
    """The dialogues whose ids hash lowest, in that order."""
    return nsmallest(size, dialogues, key=lambda each: stable_hash(each.id))


class Sampler(Generic[T]):
    """Draws from named items by rendezvous hashing: a new item changes only the draws it wins."""

    def __init__(self, items: Iterable[tuple[object, T]]) -> None:
        pairs = list(items)
        self.items = [item for _, item in pairs]
        self._hashes = np.array([stable_hash(name) for name, _ in pairs], np.uint64)

    def draw(self, *key: object, count: int = 1) -> list[T]:
        # Multiply, shift and multiply, so that every bit of the key reorders the items.
        mixed = (self._hashes ^ np.uint64(stable_hash(*key))) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
        best = [mixed.argmin()] if count == 1 and self.items else mixed.argsort()[:count]
        return [self.items[index] for index in best]


def sampler_of(names: Iterable[str]) -> Sampler[str]:
    return Sampler((name, name) for name in names)
