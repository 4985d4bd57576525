"""`reports/index.html`: one file, with no script, that fetches nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from turnmill import __version__
from turnmill.annotator.dialogue.topic_reviews import current_topics
from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.layers import LAYERS
from turnmill.corpus.records import MADE
from turnmill.corpus.shards import Manifest
from turnmill.llm.spending import total
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.quality.caveats import caveats
from turnmill.quality.checks import ROW_TABLES, Results
from turnmill.quality.facts import REQUESTS
from turnmill.quality.gate.drift import ReleaseSnapshot
from turnmill.quality.manifests import llm_use
from turnmill.quality.report.charts import Chart
from turnmill.quality.report.samples import samples, showable
from turnmill.quality.report.templates import template
from turnmill.quality.summary import Summary
from turnmill.workspace import Workspace


class SourceRow(NamedTuple):
    file: str
    kept: int
    rejected: int
    pending: int

    @property
    def records(self) -> int:
        return self.kept + self.rejected + self.pending


def _sources(ledgers: Iterable[Path], dialogues: pa.Table) -> list[SourceRow]:
    """Largest first."""
    counts = Counter((file, "kept") for file in dialogues["file"].to_pylist())
    for path in ledgers:
        ledger = read_parquet(path, ["file", "event"])
        lost = ledger.filter(pc.field("event").isin(["rejected", "pending"]))
        counts.update(zip(lost["file"].to_pylist(), lost["event"].to_pylist(), strict=True))
    rows = [
        SourceRow(file, *(counts[file, verdict] for verdict in SourceRow._fields[1:]))
        for file in {file for file, _ in counts} - set(MADE)
    ]
    return sorted(rows, key=lambda row: (-row.records, row.file))


def _typical(workspace: Workspace, anonymize: Callable[[str], str]) -> dict[str, str]:
    """A request for each topic. Its dialogue may be held back, so it is checked again."""
    topics = (each for each in current_topics(workspace.root) if each.typical)
    return {each.name: each.typical for each in topics if anonymize(each.typical) == each.typical}


def render_report(
    workspace: Workspace,
    *,
    results: Results,
    snapshot: ReleaseSnapshot,
    dialogues: pa.Table,
    summary: Summary,
    charts: Sequence[Chart],
    manifests: Sequence[Manifest],
    ledgers: Iterable[Path],
) -> str:
    """`manifests` ends with the gate's own counts, which are not yet in the workspace."""
    anonymize, quotable = anonymizer_of(workspace).name, showable(results, dialogues)
    lead = summary.content.lead
    has_topics = lead is not None and lead.name == TOPIC
    return template("report.html").render(
        turnmill=__version__,
        pack=workspace.pack,
        settings=workspace.params.gate,
        results=results,
        previous=snapshot.previous,
        annotator=snapshot.annotator,
        turnover=snapshot.turnover,
        summary=summary,
        caveats=caveats(summary),
        # A failing row's labels and columns may be what is wrong with it.
        shows_values=all(each.table not in ROW_TABLES for each in results.having("failed")),
        has_requests=has_topics or (lead is not None and lead.name == REQUESTS),
        typical=_typical(workspace, anonymize) if has_topics and len(quotable) else {},
        layers={**LAYERS, **workspace.pack.layers},
        funnel=[each for each in manifests if each.stage != "train"],
        sources=_sources(ledgers, dialogues),
        charts=[each for each in charts if each.parts],
        train=next((each for each in manifests if each.stage == "train"), None),
        llm=llm_use(manifests),
        spent=total(workspace.root),
        samples=list(samples(workspace, manifests[:-1], quotable, anonymize)),
    )
