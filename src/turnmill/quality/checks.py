"""What the gate found: counts, ids and advice, and never a value from a row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from turnmill.errors import TurnmillError
from turnmill.quality.gate.distributions import Comparison
from turnmill.storage import decode_versioned

RESULTS_FILE = "results.json"
FORMAT = 1
EXAMPLES = 10
EXAMPLES_IN_A_TERMINAL = 3
ROW_TABLES = ("dialogues", "turns", "labels")
"""The tables whose rows belong to a dialogue."""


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
        unit = "measures" if self.table == "distributions" else self.table
        failing = f"{self.failing:,} of " if self.failing else ""
        return f"{failing}{self.rows - self.missing:,} {unit}" + (" fail" if failing else "")


class Results(Struct, frozen=True):
    """`data/validate/results.json`."""

    version: str
    passed: bool
    checks: list[Check]
    comparisons: list[Comparison]
    format: int = FORMAT

    def having(self, status: str) -> list[Check]:
        return [each for each in self.checks if each.status == status]


def combine(parts: Sequence[Check]) -> Check:
    """One expectation's results on each shard, as one result on the corpus."""
    worst = min(parts, key=lambda each: (not each.error, each.success))
    if worst.error or worst.rows is None:
        return worst
    rows, missing, failing = (
        sum(getattr(each, name) or 0 for each in parts) for name in ("rows", "missing", "failing")
    )
    mostly = worst.expectation["kwargs"].get("mostly", 1)
    success = not failing or (rows - missing - failing) / (rows - missing) >= mostly
    examples = tuple(example for each in parts for example in each.examples)[:EXAMPLES]
    return replace(
        worst, success=success, rows=rows, missing=missing, failing=failing, examples=examples
    )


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
    return "\n".join([*lines, f"  {check.advice}"])


def require_pass(results: Results) -> None:
    if not results.passed:
        raise TurnmillError(
            "The quality gate failed, so nothing was published and data/release is as it was.\n"
            + "\n".join(map(describe, results.having("failed")))
            + "\nThe details are in reports/index.html."
        )
