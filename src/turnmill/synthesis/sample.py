"""The real dialogues that a model is shown, or asked to label."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from turnmill.corpus.arrow import from_table
from turnmill.corpus.records import SYNTHETIC, Dialogue, note
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard


def train_sample(
    shards: Sequence[Shard], size: int, wanted: Callable[[Dialogue], bool] | None = None
) -> list[Dialogue]:
    """The train dialogues whose ids hash lowest: real ones, or synthetic ones for want of any."""

    def candidates(place: int, shard: Shard) -> Iterable[tuple[bool, int, int, int]]:
        rows = zip(*shard.table(["id", "split", "kind"]).to_pydict().values(), strict=True)
        allowed = list(map(wanted, shard.dialogues())) if wanted else None
        for row, (name, split, kind) in enumerate(rows):
            if split == "train" and (not allowed or allowed[row]):
                yield kind in SYNTHETIC, stable_hash(name), place, row

    lowest = heapq.nsmallest(size, (c for each in enumerate(shards) for c in candidates(*each)))
    rows = defaultdict(list)
    for synthetic, _, place, row in lowest:
        if synthetic == lowest[0][0]:
            rows[place].append(row)
    chosen = [d for place in rows for d in from_table(shards[place].table().take(rows[place]))]
    usable = (each for each in chosen if not note(each, "unclear_roles"))
    return sorted(usable, key=lambda each: stable_hash(each.id))


def train_dialogues(shards: Sequence[Shard], ids: Collection[str]) -> dict[str, Dialogue]:
    """Those of these dialogues that are in the train split, by id."""
    found: dict[str, Dialogue] = {}
    for shard in shards if ids else ():
        own = shard.table(["id"])["id"].to_pylist()
        if rows := [row for row, name in enumerate(own) if name in ids]:
            found |= {d.id: d for d in from_table(shard.table().take(rows)) if d.split == "train"}
    return found
