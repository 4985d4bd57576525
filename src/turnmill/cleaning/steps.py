"""Cleaning in three steps: survey each shard, search all signatures, finish each shard.

`clean_all` takes them in memory. The other functions take them on files, for cached work.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from msgspec import msgpack

from turnmill.cleaning.columns import BATCH, Columns, pack_patch, patch
from turnmill.cleaning.duplicates.search import BANDS, near_pairs
from turnmill.cleaning.duplicates.signatures import Signatures, Stored, sign, to_file
from turnmill.cleaning.filters import faults
from turnmill.cleaning.normalize import normalize
from turnmill.cleaning.plan import Plan, plans
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.splits import prefix_pairs
from turnmill.cleaning.tokens import tokenize
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import SPLITS, Dialogue
from turnmill.corpus.shards import Shard

# A search holds the candidates of all its bands, so a larger corpus is cut into more searches.
DIALOGUES_PER_SEARCH = 125_000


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


def clean_all(dialogues: Iterable[Dialogue], settings: CleanSettings) -> Iterator[Outcome]:
    """An outcome for each dialogue, in order."""
    corpus = list(dialogues)
    batches = [corpus[start : start + BATCH] for start in range(0, len(corpus), BATCH)]
    if not batches:
        return
    surveys = [(*_survey(table, settings), _names(table)) for table in map(to_table, batches)]
    edits, signatures, names = zip(*surveys, strict=True)
    near = near_pairs(signatures, range(BANDS), settings.similarity)
    facts = [each["facts"] for each in signatures]
    decided = plans(facts, pa.concat_tables(names), near, prefix_pairs(signatures), settings)
    for batch, edited, plan in zip(batches, edits, decided, strict=True):
        for row, dialogue in enumerate(batch):
            yield plan.conclude(row, edited.get(row) or Outcome(dialogue))


def survey_shard(shard: Shard, settings: CleanSettings) -> dict[str, bytes]:
    table = shard.table()
    edited, signatures = _survey(table, settings)
    return {
        "edits": msgpack.encode(edited),
        "signatures": to_file(signatures),
        "names": to_parquet(_names(table)),
    }


def searches(dialogues: int) -> list[list[int]]:
    """The bands of each search. The one without any looks for prefixes."""
    count = min(BANDS, max(2, dialogues // DIALOGUES_PER_SEARCH))
    return [[], *(list(range(first, BANDS, count)) for first in range(count))]


def search(files: list[Shard], bands: list[int], settings: CleanSettings) -> dict[str, bytes]:
    stored = [Stored(file) for file in files]
    pairs = near_pairs(stored, bands, settings.similarity) if bands else prefix_pairs(stored)
    return {"pairs": pairs.astype("<i8").tobytes()}


def plan_shards(
    files: Sequence[Shard], names: Sequence[Shard], found: Sequence[bytes], settings: CleanSettings
) -> Iterator[bytes]:
    """The encoded plan of each shard, given what `searches` found."""
    prefixes, *near = (np.frombuffer(each, "<i8").reshape(-1, 2) for each in found)
    facts = [Stored(file)["facts"] for file in files]
    table = pa.concat_tables(each.table() for each in names)
    return map(msgpack.encode, plans(facts, table, np.concatenate(near), prefixes, settings))


def finish_shard(shard: Shard, edits: bytes, decisions: bytes) -> dict[str, bytes]:
    table, plan = shard.table(), msgpack.decode(decisions, type=Plan)
    splits = pa.array(SPLITS).take(np.frombuffer(plan.splits, np.uint8))
    table = table.set_column(table.schema.get_field_index("split"), "split", splits)
    records = Columns(table).records(np.array([*plan.rejections, *plan.ids]))
    outcomes = {row: Outcome(dialogue) for row, dialogue in records.items()}
    outcomes |= msgpack.decode(edits, type=dict[int, Outcome])
    return pack_patch(table, {row: plan.conclude(row, each) for row, each in outcomes.items()})
