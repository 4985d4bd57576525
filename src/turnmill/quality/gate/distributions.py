"""Whether two sets of dialogues differ by more than is tolerated, and by more than chance."""

from collections.abc import Collection
from math import fsum, hypot, sqrt
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.records import SYNTHETIC
from turnmill.quality.profile import EXCERPT, REAL, Measures, Tally, of_kinds, size
from turnmill.quality.settings import GateSettings
from turnmill.quality.survey import Survey

WHOLE_COURSE = {
    "turns": "Turns per dialogue",
    "length": "Spread of lengths",
    "transitions": "Stage transitions",
    "slots": "Slot coverage",
}
MEASURES = {
    **WHOLE_COURSE,
    "characters": "Characters per turn",
    "anomalies": "Anomalies per user turn",
    "anomaly_types": "Anomaly types",
    "acts": "System acts",
    **{name + EXCERPT: f"{title}, in excerpts" for name, title in WHOLE_COURSE.items()},
}
# Measures on which a fragment is as good a witness as a whole call.
ANY_PART = ("anomalies", "anomaly_types")
# A normal variable is this many standard errors from its mean once in a thousand times.
RARE = 3.3
# The mean of the positive part of a standard normal variable.
MEAN_EXCESS = 0.4
# Two sides had one labeller if the shares that the annotator labelled differ by less than this.
SAME_LABELLER = 0.2
MOST = 0.5
WHOLE_NUMBERS_FROM = 100

Status = Literal["passed", "differs", "too_little", "shifted", "gone", "accepted", "charted"]


class Comparison(Struct, frozen=True, kw_only=True):
    """One measure of `subject` (a kind, or `build`) against `reference` (`real` or `release`)."""

    subject: str
    reference: str
    measure: str
    title: str
    status: Status
    dialogues: tuple[int, int]
    values: tuple[float, float] | None = None
    """The two rates, for a measure that is one number."""
    distance: float | None = None
    allowed: float | None = None

    @property
    def figures(self) -> str:
        if self.values is None:
            return f"distance {self.distance or 0:.2f}, {self.allowed or 0:.2f} allowed"
        return " against ".join(
            f"{x:,.0f}" if x >= WHOLE_NUMBERS_FROM else f"{x:.3g}" for x in self.values
        )


def distance(first: Tally, second: Tally) -> float:
    """One minus the overlap of the rates: 0 when equal, 0.5 for double, 1 for nothing in common.

    For shares that add up to 1 this is the total variation distance.
    """
    overlap = fsum(min(first.rate(part), second.rate(part)) for part in first.parts)
    larger = max(first.rate(), second.rate())
    return max(0.0, 1 - overlap / larger) if larger else 0.0


def _variance(tally: Tally, part: str | None) -> float:
    """The variance, over dialogues, of a count around what its dialogue's base predicts."""
    _, squares, products = tally.sums(part)
    rate = tally.rate(part)
    residual = squares - 2 * rate * products + rate * rate * tally.base_squares
    return max(residual, 0) / (tally.dialogues - 1)


def sampling_noise(first: Tally, second: Tally) -> float:
    """About the distance that two samples of one population pass once in a thousand times."""
    both = Tally()
    both.add(first)
    both.add(second)

    def error(part: str | None) -> float:
        # The pooled variance protects a small sample that happens to lack a rare part, and the
        # sample's own protects one that happens to hold it.
        pooled = _variance(both, part)
        return sqrt(
            sum(
                max(pooled, _variance(each, part)) * each.dialogues / each.base**2
                for each in (first, second)
            )
        )

    errors = [error(part) for part in sorted(both.parts)]
    # One part is far off, or all are off the same way, or many are a little off on their own.
    gap = max(
        RARE * max(error(None), *errors, 0),
        MEAN_EXCESS * sum(errors) + RARE / 2 * hypot(*errors),
    )
    return gap / (max(first.rate(), second.rate()) or 1)


def _same_labeller(first: Tally, second: Tally, same_annotator: bool) -> bool:
    shares = [each.predicted / each.base for each in (first, second)]
    return (abs(shares[0] - shares[1]) if same_annotator else max(shares)) < SAME_LABELLER


def _doubt(first: Tally, second: Tally) -> float:
    """The most of the distance that the withheld labels could account for."""
    shares = sum(each.withheld / (each.base + each.withheld) for each in (first, second))
    return shares / (min(1, max(first.rate(), second.rate())) or 1)


def compare(
    names: tuple[str, str],
    subject: Measures,
    reference: Measures,
    settings: GateSettings,
    same_annotator: bool = True,
) -> list[Comparison]:
    tolerance = settings.drift_tolerance if names[1] == "release" else settings.tolerance
    comparisons = []
    for measure, title in MEASURES.items():
        first, second = subject.get(measure, Tally()), reference.get(measure, Tally())
        sizes = first.dialogues, second.dialogues
        if measure.endswith(EXCERPT) and not all(sizes):
            continue
        is_number = "" in first.parts and "" in second.parts
        row = Comparison(
            subject=names[0],
            reference=names[1],
            measure=measure,
            title=title,
            status="too_little",
            dialogues=sizes,
            values=(round(first.rate(), 4), round(second.rate(), 4)) if is_number else None,
        )
        noise = sampling_noise(first, second) if min(sizes) >= settings.min_dialogues else 1
        if noise < 1:
            alike, doubt = _same_labeller(first, second, same_annotator), _doubt(first, second)
            allowed = max(tolerance, noise, 0 if alike else settings.relabelled_tolerance)
            if not doubt or allowed + doubt < 1:
                row = judged(row, distance(first, second), allowed + doubt)
        comparisons.append(row)
    return comparisons


def judged(row: Comparison, apart: float, allowed: float) -> Comparison:
    apart, allowed = round(apart, 4), round(allowed, 4)
    status: Status = "passed" if apart <= allowed else "differs"
    return replace(row, status=status, distance=apart, allowed=allowed)


def needs_finished(synthetic_share: float, real_share: float) -> bool:
    """Given the shares of finished dialogues: whether only finished real ones are comparable.

    A model is asked for whole calls, while a source may hold mostly fragments.
    """
    return real_share < MOST < synthetic_share


def against_real(survey: Survey, settings: GateSettings) -> list[Comparison]:
    def finished_share(kinds: Collection[str]) -> float:
        part, whole = (size(of_kinds(each, kinds)) for each in (survey.finished, survey.profile))
        return part / (whole or 1)

    real, comparisons = of_kinds(survey.profile, REAL), []
    for kind in [each for each in SYNTHETIC if each in survey.profile]:
        rows = compare((kind, "real"), survey.profile[kind], real, settings)
        if needs_finished(finished_share([kind]), finished_share(REAL)):
            finished = of_kinds(survey.finished, REAL)
            rows = [each for each in rows if each.measure in ANY_PART] + [
                replace(each, title=f"{each.title}, in finished dialogues")
                for each in compare((kind, "real"), survey.finished[kind], finished, settings)
                if each.measure not in ANY_PART
            ]
        comparisons += [
            row
            if kind in settings.compare or row.status == "too_little"
            else replace(row, status="charted")
            for row in rows
        ]
    return comparisons


def explain(comparison: Comparison) -> str:
    """For example: `llm dialogues, turns per dialogue: 24.1 against 11.8`."""
    subject = "" if comparison.subject == "build" else f"{comparison.subject} dialogues, "
    return f"{subject}{comparison.title[0].lower()}{comparison.title[1:]}: {comparison.figures}"
