"""Choosing among the stored dialogues without decoding them all."""

from collections.abc import Collection, Sequence
from heapq import nsmallest

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import from_table
from turnmill.corpus.records import MADE, SYNTHETIC, Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard
from turnmill.workspace import Workspace


def finished(workspace: Workspace) -> list[Shard]:
    """The dialogues with the text that will be released, or the nearest to it that is built."""
    return workspace.shards(next(filter(workspace.is_built, ("screen", "annotate")), "anonymize"))


def source_ids(shards: Sequence[Shard]) -> list[str]:
    """Of the dialogues that came from a source, which Turnmill did not make."""
    is_made = pc.field("kind").isin(SYNTHETIC) & pc.field("origin", "file").isin(MADE)
    tables = (each.table(["id", "kind", "origin"]).filter(~is_made) for each in shards)
    return [id for each in tables for id in each["id"].to_pylist()]


def with_ids(shards: Sequence[Shard], ids: Collection[str]) -> dict[str, Dialogue]:
    wanted, found = pa.array(list(ids), pa.string()), dict[str, Dialogue]()
    for shard in shards if ids else ():
        if pc.any(chosen := pc.is_in(shard.table(["id"])["id"], wanted)).as_py():
            found |= {each.id: each for each in from_table(shard.table().filter(chosen))}
    return found


def drawn(shards: Sequence[Shard], size: int) -> list[Dialogue]:
    """Some of those that came from a source, the same ones each time."""
    ids = nsmallest(size, source_ids(shards), key=stable_hash)
    return list(map(with_ids(shards, ids).__getitem__, ids))
