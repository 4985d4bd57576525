"""Scores as a table to read, and as JSON."""

from collections.abc import Mapping
from math import isnan
from typing import Any

from turnmill.baselines.recipe import Scores
from turnmill.console import markdown_table

DIFFERENCE = "difference"


def difference(first: Scores, second: Scores) -> Scores:
    return {
        name: later.minus(score)
        for name, score in first.items()
        if score and (later := second.get(name))
    }


def figures(columns: Mapping[str, Scores]) -> dict[str, dict[str, dict[str, float]]]:
    """The value and the 95% interval of each score that exists, by metric and column."""
    table: dict[str, Any] = {}
    for column, scores in columns.items():
        for name, score in scores.items():
            if score and not isnan(score.value):
                numbers = (round(each, 4) for each in (score.value, *score.interval()))
                table.setdefault(name, {})[column] = dict(
                    zip(("value", "low", "high"), numbers, strict=True)
                )
    return table


def _cell(figure: dict[str, float] | None, signed: bool) -> str:
    if figure is None:
        return "-"
    value, low, high = (format(each, "+.3f" if signed else ".3f") for each in figure.values())
    clear = signed and (figure["low"] > 0 or figure["high"] < 0)
    return f"{value} ({low}, {high}){' *' * clear}"


def table(columns: Mapping[str, Scores], extra: Mapping[str, Mapping[str, str]] = {}) -> str:
    """A star marks a difference whose interval excludes zero."""
    rows = (
        [
            name,
            *(_cell(cells.get(column), column == DIFFERENCE) for column in columns),
            *(texts.get(name, "-") for texts in extra.values()),
        ]
        for name, cells in figures(columns).items()
    )
    return markdown_table(["metric", *columns, *extra], rows)
