"""Distributions side by side, as the report draws them and as files for `dvc plots`."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from turnmill.corpus.shards import Manifest
from turnmill.quality.gate.distributions import MEASURES
from turnmill.quality.gate.drift import COLLECTED, ReleaseSnapshot
from turnmill.quality.profile import EXCERPT, LENGTHS, LONGEST, REAL, Tally, of_kinds

UNITS = {
    "length": "share by turns",
    "anomaly_types": "share of anomalies",
    "slots": "share of dialogues",
    "transitions": "share of steps between exchanges",
    "acts": "share of system acts",
}


class Chart(NamedTuple):
    measure: str
    title: str
    unit: str
    parts: list[str]
    series: dict[str, Tally]

    @property
    def top(self) -> float:
        return max(tally.rate(part) for tally in self.series.values() for part in self.parts)


def charts(snapshot: ReleaseSnapshot) -> list[Chart]:
    """A chart's parts are in order of length, or else commonest first."""
    groups = {
        "real": of_kinds(snapshot.profile, REAL),
        "llm": snapshot.profile.get("llm", {}),
        "simulated": snapshot.profile.get("simulated", {}),
        "last_release": of_kinds(snapshot.previous.profile, COLLECTED) if snapshot.previous else {},
    }
    found = []
    for measure, unit in UNITS.items():
        series = {
            name: tally
            for name, measures in groups.items()
            if (tally := measures.get(measure) or measures.get(measure + EXCERPT)) and tally.base
        }
        names = {part for tally in series.values() for part in tally.parts}
        parts = sorted(names, key=lambda p: (-sum(each.rate(p) for each in series.values()), p))
        if measure == "length":
            parts = [part for part in (*LENGTHS, LONGEST) if part in names]
        found.append(Chart(measure, MEASURES[measure], unit, parts, series))
    return found


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_plots(folder: Path, drawn: Sequence[Chart], manifests: Sequence[Manifest]) -> None:
    """A bar is named for its series and part, which leaves colour to the revisions of a diff."""
    for chart in drawn:
        rows = [
            (f"{name}: {part}", round(tally.rate(part), 4))
            for part in chart.parts
            for name, tally in chart.series.items()
            if name != "last_release"
        ]
        _write(folder / f"{chart.measure}.csv", ["value", "share"], rows or [("no labels", 0)])
    funnel = [(each.stage, each.counts.kept) for each in manifests]
    _write(folder / "funnel.csv", ["stage", "kept"], funnel)
