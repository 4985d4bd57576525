"""Which dialogues a person should look at, and why."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import from_table, read_parquet
from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard
from turnmill.review.decisions import Decisions, text_digest
from turnmill.review.settings import ReviewSettings
from turnmill.workspace import Workspace


class QueueItem(NamedTuple):
    dialogue: Dialogue
    reason: str
    detail: str = ""


def _pending(workspace: Workspace) -> Iterator[QueueItem]:
    for path in workspace.pending("screen"):
        ledger = read_parquet(path.parents[1] / "ledger" / path.name)
        rows = ledger.filter(pc.field("event") == "pending").to_pylist()
        why = {row["id"]: (row["reason"], row["detail"]) for row in rows}
        yield from (QueueItem(each, *why[each.id]) for each in from_table(read_parquet(path)))


def _lowest_confidence(table: pa.Table) -> np.ndarray:
    turns = table["turns"].combine_chunks()
    labels = turns.flatten().field("labels")
    rows = pc.list_parent_indices(turns).to_numpy()[pc.list_parent_indices(labels).to_numpy()]
    lowest = np.ones(table.num_rows)
    np.minimum.at(lowest, rows, labels.flatten().field("confidence").fill_null(1).to_numpy())
    return lowest


def _fetch(shards: list[Shard], ids: set[str]) -> dict[str, Dialogue]:
    wanted = pc.field("id").isin(pa.array(ids, pa.string()))
    holders = (shard for shard in shards if shard.table(["id"]).filter(wanted).num_rows)
    return {d.id: d for shard in holders for d in from_table(shard.table().filter(wanted))}


def _is_decided(dialogue: Dialogue, decisions: Decisions) -> bool:
    last = decisions.history(dialogue.id)[-1:]
    return any(each.digest == text_digest(dialogue.turns) for each in last)


def _worth_a_look(
    shards: list[Shard], decisions: Decisions, settings: ReviewSettings
) -> dict[str, tuple[str, str]]:
    """The reason and detail for each id: the least sure labels, then the audit sample."""
    doubtful: list[tuple[float, str]] = []
    drawn: list[str] = []
    for shard in shards:
        table = shard.table(["id", "kind", "turns"]).filter(pc.field("kind") != "simulated")
        ids = table["id"].to_pylist()
        doubtful += [
            (confidence, id)
            for confidence, id in zip(_lowest_confidence(table).tolist(), ids, strict=True)
            if confidence < settings.confidence and not decisions.history(id)
        ]
        doubtful = nsmallest(settings.limit, doubtful)
        drawn = nsmallest(settings.audit, [*drawn, *ids], key=stable_hash)
    reasons = {id: ("low_confidence", f"The least sure label is at {c:.0%}.") for c, id in doubtful}
    for id in drawn:
        if not decisions.history(id):
            reasons.setdefault(id, ("audit", "Drawn at random."))
    return reasons


def review_queue(workspace: Workspace, decisions: Decisions) -> list[QueueItem]:
    """Dialogues that wait for a person, then the least sure labels, then the audit sample.

    Simulated dialogues are in neither of the last two: rules wrote them, and their labels.
    """
    settings = workspace.params.review
    shards = workspace.shards("annotate" if workspace.is_built("annotate") else "screen")
    waiting = (each for each in _pending(workspace) if not _is_decided(each.dialogue, decisions))
    reasons = _worth_a_look(shards, decisions, settings)
    dialogues = _fetch(shards, set(reasons))
    others = (QueueItem(dialogues[id], *why) for id, why in reasons.items())
    return [*islice(waiting, settings.limit), *others]
