"""`reports/index.html`: one file, with no script, that fetches nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnmill import __version__
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.shards import Manifest
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.quality.checks import Results
from turnmill.quality.gate.drift import ReleaseSnapshot
from turnmill.quality.manifests import MADE, llm_use, training
from turnmill.quality.report.charts import Chart
from turnmill.quality.report.samples import samples, showable
from turnmill.quality.statistics import Summary
from turnmill.workspace import Workspace

TEMPLATES = Path(__file__).parent / "data"
TITLES = {
    "all": "All",
    "real": "Real",
    "crowd": "Crowd",
    "llm": "Model-written",
    "simulated": "Simulated",
    "last_release": "Last release",
}


class SourceRow(NamedTuple):
    file: str
    kept: int
    rejected: int
    pending: int

    @property
    def records(self) -> int:
        return self.kept + self.rejected + self.pending


def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:.{digits}%}"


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


def render_report(
    workspace: Workspace,
    *,
    results: Results,
    previous: ReleaseSnapshot | None,
    dialogues: pa.Table,
    summary: Summary,
    charts: Sequence[Chart],
    manifests: Sequence[Manifest],
    own_ledgers: Iterable[Path],
) -> str:
    """`manifests` ends with the gate's own counts, whose ledgers are not yet in the workspace."""
    earlier = manifests[:-1]
    ledgers = [path for each in earlier for path in workspace.ledgers(each.stage)]
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "percent": percent}
    environment.filters["words"] = lambda name: name.replace("_", " ")
    environment.globals["titles"] = TITLES
    names = anonymizer_of(workspace)
    trained = training(workspace)
    train = next((each for each in manifests if each.stage == "train"), None)
    return environment.get_template("report.html").render(
        turnmill=__version__,
        pack=workspace.pack,
        settings=workspace.params.gate,
        results=results,
        previous=previous,
        summary=summary,
        funnel=[each for each in manifests if each.stage != "train"],
        sources=_sources([*ledgers, *own_ledgers], dialogues),
        charts=[each for each in charts if each.parts],
        train=train,
        trained=trained,
        llm=llm_use(manifests),
        samples=list(samples(workspace, earlier, showable(results, dialogues), names.name)),
    )
