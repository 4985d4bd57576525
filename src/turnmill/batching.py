"""Cutting a stream into batches, as `itertools.batched` does from Python 3.12 on."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Lists of `size` items, and a last one of the rest. No list is empty."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
