"""A few edits of each kind, for the report to show before and after."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.shards import Manifest
from turnmill.quality.checks import ROW_TABLES, Results
from turnmill.quality.textdiff import Run, runs
from turnmill.workspace import Workspace

PER_REASON = 2
LONGEST = 240
CANDIDATES = 20


class Sample(NamedTuple):
    stage: str
    reason: str
    id: str
    runs: list[Run]


def showable(results: Results, dialogues: pa.Table) -> pa.ChunkedArray:
    """The ids of the dialogues whose text a report may quote.

    Results name only a few of a check's failing rows, so a check on text that more rows fail rules
    out every dialogue.
    """
    unmet = [each for each in results.checks if not each.success]
    on_rows = [each for each in unmet if each.table in ROW_TABLES]
    if any(each.status == "failed" or each.table != "labels" for each in on_rows):
        return dialogues["id"].slice(0, 0)
    named = [example.partition(", ")[0] for each in on_rows for example in each.examples]
    fit = (pc.field("leftovers") == "") & ~pc.field("id").isin(pa.array(named, pa.string()))
    return dialogues.filter(fit)["id"]


def samples(
    workspace: Workspace,
    manifests: Sequence[Manifest],
    ids: pa.ChunkedArray,
    anonymize: Callable[[str], str],
) -> Iterator[Sample]:
    """Text that an edit removed never reached the gate, so it is checked for personal data."""
    for manifest in manifests:
        if manifest.stage == "anonymize" or not len(ids):
            continue
        wanted = Counter(dict.fromkeys(manifest.counts.reasons.get("edited", {}), PER_REASON))
        found: dict[tuple[str, str], Sample] = {}
        for path in workspace.ledgers(manifest.stage):
            if not +wanted:
                break
            for row in _candidates(read_parquet(path), list(+wanted), ids):
                texts = row["before"], row["after"]
                is_new = wanted[row["reason"]] and texts not in found
                if is_new and all(anonymize(text) == text for text in texts):
                    wanted[row["reason"]] -= 1
                    found[texts] = Sample(manifest.stage, row["reason"], row["id"], runs(*texts))
        yield from sorted(found.values(), key=lambda each: each.reason)


def _candidates(
    ledger: pa.Table, reasons: list[str], ids: pa.ChunkedArray
) -> Iterator[dict[str, str]]:
    before, after = pc.field("before"), pc.field("after")
    short = (pc.utf8_length(before) <= LONGEST) & (pc.utf8_length(after) <= LONGEST)
    edits = ledger.filter(pc.field("reason").isin(reasons) & (before != after) & short)
    if edits.num_rows:
        edits = edits.filter(pc.is_in(edits["id"], ids))
        for reason in reasons:
            yield from edits.filter(pc.field("reason") == reason).slice(0, CANDIDATES).to_pylist()
