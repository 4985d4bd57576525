"""Cleaning in four steps: survey each shard, search all signatures, compare the texts of the
suspected copies, and finish each shard.

`clean_all` takes them in memory. The other functions take them on files, for cached work.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
from msgspec import Raw, msgpack

from turnmill.batching import batched
from turnmill.cleaning.columns import BATCH, Columns, pack_patch, patch
from turnmill.cleaning.duplicates.differences import Wording, are_copies, wording
from turnmill.cleaning.duplicates.scripts import scripts
from turnmill.cleaning.duplicates.search import BANDS, near_pairs
from turnmill.cleaning.duplicates.signatures import Signatures, sign, to_file
from turnmill.cleaning.filters import faults
from turnmill.cleaning.history import History
from turnmill.cleaning.normalize import normalize
from turnmill.cleaning.plan import Plan, Planner
from turnmill.cleaning.relatives import links
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.splits import prefix_pairs
from turnmill.cleaning.tokens import tokenize
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import SPLITS, Dialogue
from turnmill.corpus.shards import Shard


def _survey(table: pa.Table, settings: CleanSettings) -> tuple[dict[int, Outcome], Signatures]:
    raw = Columns(table)
    edited = normalize(raw, settings)
    tidy = Columns(patch(table, edited)) if edited else raw
    tokens = tokenize(tidy)
    signatures = sign(tidy, tokens)
    facts = signatures["facts"]
    facts["fault"] = faults(raw, tidy, tokens, facts["labels"] != 0, settings)
    return edited, signatures


def _names(table: pa.Table) -> pa.Table:
    return pa.table({"id": table["id"], "file": Columns(table).column("origin").field("file")})


def scripts_to_cap(signatures: Sequence[Signatures], settings: CleanSettings) -> np.ndarray | None:
    return scripts(signatures) if settings.max_script_share < 1 else None


def clean_all(dialogues: Iterable[Dialogue], settings: CleanSettings) -> Iterator[Outcome]:
    """An outcome for each dialogue, in order."""
    corpus = list(dialogues)
    batches = list(batched(corpus, BATCH))
    if not batches:
        return
    surveys = [(*_survey(table, settings), _names(table)) for table in map(to_table, batches)]
    edits, signatures, names = zip(*surveys, strict=True)

    def tidy(row: int) -> Outcome:
        return edits[row // BATCH].get(row % BATCH) or Outcome(corpus[row])

    said = lru_cache(BATCH)(lambda row: wording(tidy(row).dialogue))
    facts, near = [each["facts"] for each in signatures], near_pairs(signatures, range(BANDS))
    planner = Planner(facts, pa.concat_tables(names), near, History(), settings)
    suspects = planner.suspects()
    confirmed = np.array([are_copies(*map(said, pair)) for pair in suspects.tolist()], bool)
    related = links(planner.facts, near, prefix_pairs(signatures))
    plans, _ = planner.plans(suspects[confirmed], related, scripts_to_cap(signatures, settings))
    for start, plan in zip(range(0, len(corpus), BATCH), plans, strict=True):
        for row in range(len(plan.splits)):
            yield plan.conclude(row, tidy(start + row))


def survey_shard(shard: Shard, settings: CleanSettings) -> dict[str, bytes]:
    table = shard.table()
    edited, signatures = _survey(table, settings)
    return {
        "edits": msgpack.encode(edited),
        "signatures": to_file(signatures),
        "names": to_parquet(_names(table)),
    }


def read_wordings(shard: Shard, edits: bytes, rows: list[int]) -> dict[str, bytes]:
    """The wording of each of these rows, which are in order, as `survey_shard` left it."""
    edited = msgpack.decode(edits, type=dict[int, Raw])
    records = Columns(shard.table()).records(np.array([x for x in rows if x not in edited]))
    tidy = (records.get(x) or msgpack.decode(edited[x], type=Outcome).dialogue for x in rows)
    return {"wordings": msgpack.encode([wording(each) for each in tidy])}


def pairs_to_compare(pairs: np.ndarray, wordings: Mapping[int, Raw]) -> bytes:
    return msgpack.encode([(wordings[one], wordings[other]) for one, other in pairs.tolist()])


def compare(pairs: bytes) -> dict[str, bytes]:
    """A byte for each pair, which says whether they are copies."""
    decoded = msgpack.decode(pairs, type=list[tuple[Wording, Wording]])
    return {"copies": bytes(are_copies(*pair) for pair in decoded)}


def finish_shard(shard: Shard, edits: bytes, decisions: bytes) -> dict[str, bytes]:
    table, plan = shard.table(), msgpack.decode(decisions, type=Plan)
    splits = pa.array(SPLITS).take(np.frombuffer(plan.splits, np.uint8))
    table = table.set_column(table.schema.get_field_index("split"), "split", splits)
    records = Columns(table).records(np.array([*plan.rejections, *plan.ids]))
    outcomes = {row: Outcome(dialogue) for row, dialogue in records.items()}
    outcomes |= msgpack.decode(edits, type=dict[int, Outcome])
    return pack_patch(table, {row: plan.conclude(row, each) for row, each in outcomes.items()})
