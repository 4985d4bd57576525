"""Reading the Great Expectations suites of a workspace, and running their checks on a table."""

import gc
import json
import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import great_expectations as gx
import pyarrow as pa
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from msgspec.structs import replace

from turnmill.errors import TurnmillError
from turnmill.quality.checks import EXAMPLES, PLACES, ROW_TABLES, Check, suite_files

TABLES = ("corpus", *ROW_TABLES, "distributions")
LONGEST_CAUSE = 300
NO_COLUMN = re.compile(r'The column "[^"]*" in BatchData does not exist')
# What Great Expectations adds when it saves a suite, and refuses when it is given one.
BOOKKEEPING = ("id", "rendered_content")
# Workspaces of release 0.1.0 have checks whose names claim more than they show.
RENAMED = {
    "No personal data is left": (
        "No dialogue that is kept matches the patterns or lists of personal data"
    ),
    "Generated and simulated dialogues are in the train split": (
        "Dialogues that Turnmill made are all in the train split"
    ),
}
# These name failing rows, but judge each by the others.
AMONG_ROWS = re.compile("to_be_unique$|creasing|z_scores|outliers|_type")
RESULT_FORMAT = {"result_format": "COMPLETE", "return_unexpected_index_query": False}


class Judged(NamedTuple):
    check: Check
    failing: pa.Table
    """The dialogue and turn of every failing row, as `PLACES`."""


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


def _build(expectation: dict[str, Any], place: int = 0) -> Any:
    # Results come back in another order, so each expectation carries its place.
    placed = deepcopy(expectation) | {"meta": {"place": place}}
    return ExpectationConfiguration(**placed).to_domain_obj()


def load_checks(workspace: Path) -> list[Check]:
    """Every suite's checks, not yet run, in the order of the tables."""
    _batches()
    checks = [check for path in suite_files(workspace) for check in _load(path)]
    if not checks:
        raise TurnmillError("expectations/ holds no checks. Copy it from a new workspace.")
    return sorted(checks, key=lambda check: TABLES.index(check.table))


def _load(path: Path) -> list[Check]:
    name = f"expectations/{path.name}"
    try:
        data = json.loads(path.read_bytes())
        table = (data.get("meta") or {}).get("table") or _table_named(path.stem)
        expectations: list[dict[str, Any]] = [
            {"kwargs": {}} | {k: v for k, v in each.items() if k not in BOOKKEEPING}
            for each in data["expectations"]
        ]
    except ValueError as error:
        raise TurnmillError(f"{name} is not valid JSON in UTF-8: {error}.") from None
    except (AttributeError, KeyError, TypeError):
        raise TurnmillError(f"{name} must be an object with a list of `expectations`.") from None
    if table not in TABLES:
        raise TurnmillError(
            f"{name} must name its table, in meta.table or in the file's name (as in "
            f"my_turns.json). The tables are {', '.join(TABLES)}."
        )
    checks = []
    for number, each in enumerate(expectations, 1):
        try:
            with quiet():
                _build(each)
            checks.append(_blank(path.stem, table, each))
        except Exception as error:
            cause = " ".join(str(error).split())[:LONGEST_CAUSE]
            raise TurnmillError(f"{name}: expectation {number} is not valid: {cause}") from None
    return checks


def _table_named(file: str) -> str:
    named = set(re.split(r"[\W_]", file.lower())) & set(TABLES)
    return named.pop() if len(named) == 1 else ""


def _blank(suite: str, table: str, expectation: dict[str, Any]) -> Check:
    if renamed := RENAMED.get(str(expectation.get("description"))):
        expectation = expectation | {"description": renamed}
    column = expectation["kwargs"].get("column")
    title = expectation["type"].replace("_", " ").capitalize() + (f": {column}" if column else "")
    advice = (expectation.get("meta") or {}).get("advice")
    return Check(
        suite=suite,
        table=table,
        title=str(expectation.get("description") or title),
        expectation=expectation,
        advice=str(advice or f"Mend the data, or change the check in expectations/{suite}.json."),
    )


def is_by_row(check: Check) -> bool:
    """Whether each row passes or fails by itself, so that results on parts of a table add up."""
    with quiet():
        names_rows = bool(getattr(_build(check.expectation), "map_metric", None))
    return names_rows and not AMONG_ROWS.search(check.expectation["type"])


def _texts(argument: object) -> Iterator[str]:
    if isinstance(argument, dict | list):
        for each in argument.values() if isinstance(argument, dict) else argument:
            yield from _texts(each)
    elif isinstance(argument, str):
        yield argument


def mentions(checks: Iterable[Check], column: str) -> bool:
    """Whether a check may use the column, as its subject or in a condition."""
    return any(column in text for each in checks for text in _texts(each.expectation["kwargs"]))


def needed(checks: Sequence[Check], table: pa.Table, *more: str) -> pa.Table:
    """The table with only the columns that the checks can see, and those of `more`."""
    if any(each.expectation["type"].startswith("expect_table_column") for each in checks):
        return table
    names = [each for each in table.column_names if each in more or mentions(checks, each)]
    # With no column, there would be no rows to count.
    return table.select(names or [0])


def run_checks(checks: Sequence[Check], table: pa.Table) -> list[Judged]:
    if not checks:
        return []
    # Reference cycles in Great Expectations hold on to the last table that it was given.
    gc.collect(1)
    with quiet():
        frame = needed(checks, table).to_pandas()
        # A suite needs the context that this makes, which a Dask worker does not have yet.
        batch = _batches().get_batch({"dataframe": frame})
        built = [_build(each.expectation, place) for place, each in enumerate(checks)]
        suite = gx.ExpectationSuite(name="suite", expectations=built)
        results = batch.validate(suite, result_format=RESULT_FORMAT).results
    by_place = {each.expectation_config.meta["place"]: each for each in results}
    return [_read(check, by_place.get(place), table) for place, check in enumerate(checks)]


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


def _read(check: Check, outcome: Any, table: pa.Table) -> Judged:
    """Take only numbers and the places of rows from a result: the rest of it quotes values."""
    nowhere = PLACES.empty_table()
    if error := _error(outcome):
        kept = ", and those kept from a source" if check.table in ROW_TABLES else ""
        columns = f"The table's columns: {', '.join(table.column_names)}{kept}."
        advice = f"Correct it in expectations/{check.suite}.json. {columns}"
        return Judged(replace(check, error=error, advice=advice), nowhere)
    result, check = outcome.result, replace(check, success=bool(outcome.success))
    if "unexpected_count" not in result or "element_count" not in result:
        return Judged(replace(check, observed=_number(result.get("observed_value"))), nowhere)
    if check.table == "corpus" and (column := check.expectation["kwargs"].get("column")):
        check = replace(check, observed=table[column][0].as_py())
    failing = table.take(pa.array(result.get("unexpected_index_list") or [], pa.int64()))
    examples = map(_place, failing.slice(0, EXAMPLES).to_pylist())
    check = replace(
        check,
        rows=int(result["element_count"]),
        missing=int(result.get("missing_count") or 0),
        exempt=table.num_rows - int(result["element_count"]),
        failing=int(result["unexpected_count"] or 0),
        examples=tuple(filter(None, dict.fromkeys(examples))),
    )
    return Judged(check, _places(failing) if check.table in ROW_TABLES else nowhere)


def _place(row: dict[str, Any]) -> str:
    turn = "" if row.get("turn") is None else f", turn {row['turn'] + 1}"
    kinds = f", which holds: {row['leftovers']}" if row.get("leftovers") else ""
    return f"{row.get('id', '')}{turn}{kinds}"


def _places(rows: pa.Table) -> pa.Table:
    turns = rows["turn"] if "turn" in rows.column_names else pa.nulls(rows.num_rows)
    places = pa.table({"id": rows["id"], "turn": turns}).cast(PLACES)
    return places.group_by(PLACES.names, use_threads=False).aggregate([])
