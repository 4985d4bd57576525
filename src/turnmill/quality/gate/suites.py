"""Reading the Great Expectations suites of a workspace, and running them on a flat table."""

import gc
import json
import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any

import great_expectations as gx
import pyarrow as pa
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from msgspec import Struct
from msgspec.structs import replace

from turnmill.errors import TurnmillError
from turnmill.quality.checks import EXAMPLES, ROW_TABLES, Check

TABLES = ("corpus", *ROW_TABLES, "distributions")
LONGEST_CAUSE = 300
NO_COLUMN = re.compile(r'The column "[^"]*" in BatchData does not exist')


class Suite(Struct, frozen=True):
    name: str
    table: str
    expectations: list[dict[str, Any]]


@contextmanager
def quiet() -> Iterator[None]:
    """Great Expectations logs and warns with the messages of exceptions, which can quote a row."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)


@cache
def _batches() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("turnmill").add_dataframe_asset("table")
    return asset.add_batch_definition_whole_dataframe("whole")


def _build(expectations: Sequence[dict[str, Any]]) -> Any:
    # Results come back in another order, so each expectation carries its place.
    placed = [deepcopy(each) | {"meta": {"place": n}} for n, each in enumerate(expectations)]
    # Given dictionaries, a suite would drop those that are not valid, and say nothing.
    built = [ExpectationConfiguration(**each).to_domain_obj() for each in placed]
    return gx.ExpectationSuite(name="suite", expectations=built)


def load_suites(folder: Path) -> list[Suite]:
    """A suite checks the table that its `meta.table` names, or else the one of its file's name."""
    _batches()
    suites = [_load(path) for path in sorted(folder.glob("*.json"))]
    if not any(suite.expectations for suite in suites):
        raise TurnmillError("expectations/ holds no checks. Copy it from a new workspace.")
    return sorted(suites, key=lambda suite: TABLES.index(suite.table))


def _load(path: Path) -> Suite:
    name = f"expectations/{path.name}"
    try:
        data = json.loads(path.read_bytes())
        table = (data.get("meta") or {}).get("table", path.stem)
        expectations = [{"kwargs": {}} | each for each in data["expectations"]]
    except ValueError as error:
        raise TurnmillError(f"{name} is not valid JSON in UTF-8: {error}.") from None
    except (AttributeError, KeyError, TypeError):
        raise TurnmillError(f"{name} must be an object with a list of `expectations`.") from None
    if table not in TABLES:
        raise TurnmillError(f"{name} must give its table in meta.table: {', '.join(TABLES)}.")
    for number, each in enumerate(expectations, 1):
        try:
            with quiet():
                _build([each])
        except Exception as error:
            cause = " ".join(str(error).split())[:LONGEST_CAUSE]
            raise TurnmillError(f"{name}: expectation {number} is not valid: {cause}") from None
    return Suite(path.stem, table, expectations)


def mentions(suites: Sequence[Suite], column: str) -> bool:
    """Whether an expectation may use the column, as its subject or in a condition."""
    arguments = [each["kwargs"] for suite in suites for each in suite.expectations]
    return json.dumps(column)[1:-1] in json.dumps(arguments)


def run_suites(suites: Sequence[Suite], name: str, table: pa.Table) -> list[Check]:
    """The results of every suite that is written for the table of this name."""
    own = [(s, each) for s in suites if s.table == name for each in s.expectations]
    if not own:
        return []
    options = {"result_format": "SUMMARY", "partial_unexpected_count": EXAMPLES}
    # Reference cycles in Great Expectations hold on to the last table that it was given.
    gc.collect(1)
    with quiet():
        batch = _batches().get_batch({"dataframe": table.to_pandas()})
        suite = _build([each for _, each in own])
        results = batch.validate(suite, result_format=options).results
    by_place = {each.expectation_config.meta["place"]: each for each in results}
    return [
        _read(_blank(suite, each), by_place.get(place), table)
        for place, (suite, each) in enumerate(own)
    ]


def _blank(suite: Suite, expectation: dict[str, Any]) -> Check:
    column = expectation["kwargs"].get("column")
    title = expectation["type"].replace("_", " ").capitalize() + (f": {column}" if column else "")
    advice = (expectation.get("meta") or {}).get("advice")
    return Check(
        suite=suite.name,
        table=suite.table,
        title=expectation.get("description") or title,
        expectation=expectation,
        advice=advice or f"Mend the data, or change the check in expectations/{suite.name}.json.",
    )


def _error(outcome: Any) -> str:
    """Why an expectation could not run, in words that quote nothing."""
    if outcome is None:
        return "it raised an exception"
    infos = [outcome.exception_info, *outcome.exception_info.values()]
    raised = [each for each in infos if isinstance(each, dict) and each.get("raised_exception")]
    if any(NO_COLUMN.search(each["exception_message"] or "") for each in raised):
        return "it names a column that the table lacks"
    return "it raised an exception" if raised else ""


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, Real) and isfinite(value) else None


def _read(check: Check, outcome: Any, table: pa.Table) -> Check:
    """Take only numbers and the places of rows from a result: the rest of it quotes values."""
    if error := _error(outcome):
        kept = ", and those kept from a source" if check.table in ROW_TABLES else ""
        columns = f"The table's columns: {', '.join(table.column_names)}{kept}."
        advice = f"Correct it in expectations/{check.suite}.json. {columns}"
        return replace(check, error=error, advice=advice)
    result, check = outcome.result, replace(check, success=bool(outcome.success))
    if "unexpected_count" not in result or "element_count" not in result:
        return replace(check, observed=_number(result.get("observed_value")))
    if check.table == "corpus" and (column := check.expectation["kwargs"].get("column")):
        check = replace(check, observed=table[column][0].as_py())
    places = result.get("partial_unexpected_index_list") or []
    return replace(
        check,
        rows=int(result["element_count"]),
        missing=int(result.get("missing_count") or 0),
        failing=int(result["unexpected_count"] or 0),
        examples=tuple(filter(None, dict.fromkeys(_place(table, int(at)) for at in places))),
    )


def _place(table: pa.Table, index: int) -> str:
    row = table.slice(index, 1).to_pylist()[0]
    turn = "" if row.get("turn") is None else f", turn {row['turn'] + 1}"
    kinds = f", which holds: {row['leftovers']}" if row.get("leftovers") else ""
    return f"{row.get('id', '')}{turn}{kinds}"
