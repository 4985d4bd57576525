"""Data Docs: Great Expectations' own rendering of the results, in a page that fetches nothing."""

import html
from collections.abc import Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from turnmill.quality.checks import Check, Results
from turnmill.quality.gate.suites import quiet

TEMPLATES = Path(__file__).parent / "data"
FOLDER = "data_docs"


def _result(check: Check) -> Any:
    """A result made again from the counts, with the places of failing rows for their values."""
    result: dict[str, Any] = {}
    if check.rows is not None:
        judged = check.rows - check.missing
        result = {
            "element_count": judged,
            "unexpected_count": check.failing,
            "unexpected_percent": 100 * check.failing / (judged or 1),
            "partial_unexpected_list": [html.escape(each) for each in check.examples],
        }
    elif check.observed is not None:
        result = {"observed_value": check.observed}
    # Without its description, an expectation is rendered as the rule that it applies.
    config = ExpectationConfiguration(check.expectation["type"], dict(check.expectation["kwargs"]))
    raised = {"raised_exception": bool(check.error), "exception_message": check.error}
    return ExpectationValidationResult(
        check.success, config, result, exception_info=raised | {"exception_traceback": ""}
    )


def _page(suite: str, checks: Sequence[Check], corpus: str) -> str:
    met = sum(each.success for each in checks)
    validation = ExpectationSuiteValidationResult(
        success=met == len(checks),
        results=[_result(each) for each in checks],
        suite_name=suite,
        statistics={
            "evaluated_expectations": len(checks),
            "successful_expectations": met,
            "unsuccessful_expectations": len(checks) - met,
            "success_percent": 100 * met / len(checks),
        },
        meta={"great_expectations_version": version("great_expectations"), "run_id": {}},
    )
    document = ValidationResultsPageRenderer().render(validation)
    # The header links to a page that is not written, and the run's details hold random ids.
    overview = document.sections[0]
    overview.content_blocks = overview.content_blocks[1:2]
    view = DefaultJinjaPageView(custom_views_directory=str(TEMPLATES))
    return str(view.render(document, "data_docs.j2", suite=suite, corpus=corpus))


def write_data_docs(results: Results, reports: Path) -> None:
    (reports / FOLDER).mkdir()
    ordered = sorted(results.checks, key=lambda each: each.suite)
    with quiet():
        for suite, checks in groupby(ordered, key=lambda each: each.suite):
            page = _page(suite, list(checks), results.version)
            (reports / FOLDER / f"{suite}.html").write_text(page, "utf-8")
