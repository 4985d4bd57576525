"""What the gate found: counts, ids and advice, and never a value from a row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import xxhash
from msgspec import Struct
from msgspec.structs import replace

from turnmill.audit.sample import SAMPLE
from turnmill.errors import TurnmillError
from turnmill.privacy.find.marked import MARKED
from turnmill.quality.gate.distributions import Comparison
from turnmill.storage import decode_versioned

RESULTS_FILE = "results.json"
FORMAT = 1
EXAMPLES = 10
EXAMPLES_IN_A_TERMINAL = 3
ROW_TABLES = ("dialogues", "turns", "labels")
"""The tables whose rows belong to a dialogue."""
PLACES = pa.schema({"id": pa.string(), "turn": pa.int32()})
UNITS = {"corpus": "row", "distributions": "measure"}


class Check(Struct, frozen=True):
    """The result of one expectation."""

    suite: str
    table: str
    title: str
    expectation: dict[str, Any]
    success: bool = False
    rows: int | None = None
    """How many rows it looked at; nothing if it judges the table as a whole."""
    missing: int = 0
    exempt: int = 0
    """The rows that its condition leaves out."""
    failing: int = 0
    observed: float | None = None
    examples: tuple[str, ...] = ()
    error: str = ""
    advice: str = ""

    @property
    def status(self) -> Literal["passed", "failed", "warned", "skipped"]:
        if self.success:
            return "skipped" if self.rows == self.missing else "passed"
        is_critical = self.expectation.get("severity", "critical") == "critical"
        return "failed" if self.error or is_critical else "warned"

    @property
    def finding(self) -> str:
        if self.error:
            return f"the check could not run: {self.error}"
        if self.rows == self.missing:
            return "nothing to judge"
        if self.observed is not None:
            return "found " + f"{self.observed:,.3f}".rstrip("0").rstrip(".")
        if self.rows is None:
            return ""
        judged = self.rows - self.missing
        rows = f"{judged:,} {UNITS.get(self.table, self.table[:-1])}{'s' * (judged != 1)}"
        if self.failing:
            return f"{self.failing:,} of {rows} fail"
        is_partial = self.exempt and self.table in ROW_TABLES
        return f"{rows}; not applied to {self.exempt:,}" if is_partial else rows


class Results(Struct, frozen=True):
    """`data/validate/results.json`."""

    version: str
    passed: bool
    checks: list[Check]
    comparisons: list[Comparison]
    suites: str = ""
    """A digest of the files that held the checks."""
    privacy_reviews: dict[str, str] = {}
    """A digest of each folder of what people said about personal data."""
    still_released: bool = False
    """The gate fails a version that it passed before, and that is in `data/release`."""
    format: int = FORMAT

    def having(self, status: str) -> list[Check]:
        return [each for each in self.checks if each.status == status]


def combine(parts: Sequence[Check]) -> Check:
    """One expectation's results on each shard, as one result on the corpus."""
    worst = min(parts, key=lambda each: (not each.error, each.success))
    if worst.error or worst.rows is None:
        return worst
    counted = "rows", "missing", "exempt", "failing"
    rows, missing, exempt, failing = (sum(getattr(x, name) or 0 for x in parts) for name in counted)
    mostly = worst.expectation["kwargs"].get("mostly", 1)
    success = not failing or (rows - missing - failing) / (rows - missing) >= mostly
    examples = tuple(example for each in parts for example in each.examples)[:EXAMPLES]
    whole = replace(worst, rows=rows, missing=missing, exempt=exempt, failing=failing)
    return replace(whole, success=success, examples=examples)


def suite_files(workspace: Path) -> list[Path]:
    return sorted((workspace / "expectations").glob("*.json"))


def suites_digest(workspace: Path) -> str:
    files = [path.name.encode() + path.read_bytes() for path in suite_files(workspace)]
    return xxhash.xxh3_64_hexdigest(b"".join(files))


def privacy_reviews(workspace: Path) -> dict[str, str]:
    """Their files are never edited, so the names are enough."""
    names = {x: sorted(y.name for y in (workspace / x).glob("*.json")) for x in (MARKED, SAMPLE)}
    return {x: xxhash.xxh3_64_hexdigest("/".join(own).encode()) for x, own in names.items()}


def read_results(folder: Path) -> Results:
    if not (folder / RESULTS_FILE).is_file():
        raise TurnmillError("The gate has not run: run `turnmill build` or `dvc pull`.")
    return decode_versioned((folder / RESULTS_FILE).read_bytes(), Results, FORMAT, RESULTS_FILE)


def describe(check: Check) -> str:
    """A check that did not pass, for a terminal."""
    lines = [f"- {check.title} ({check.finding or 'not met'})"]
    shown = (
        check.examples
        if check.table == "distributions"
        else check.examples[:EXAMPLES_IN_A_TERMINAL]
    )
    lines += [f"    {example}" for example in shown]
    if check.table in ROW_TABLES and check.failing > len(shown):
        lines.append("    `turnmill report --failing` lists them all.")
    return "\n".join([*lines, f"  {check.advice}"])


def require_pass(results: Results) -> None:
    if not results.passed:
        outcome = (
            f"but this version, {results.version}, passed it before and is still in data/release"
            if results.still_released
            else "so nothing was published and any earlier release stays"
        )
        raise TurnmillError(
            f"The quality gate failed, {outcome}.\n"
            + "\n".join(map(describe, results.having("failed")))
            + "\nThe details are in reports/index.html."
        )


def notices(results: Results) -> list[str]:
    """A line for each check that was not met, for the end of `validate`."""
    leads = {"failed": "The quality gate failed", "warned": "Warning"}
    return [
        f"{lead}: {check.title} ({check.finding or 'not met'})"
        for status, lead in leads.items()
        for check in results.having(status)
    ]
