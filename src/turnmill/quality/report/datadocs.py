"""Data Docs: a page for each suite, with every rule as Great Expectations words it."""

from itertools import groupby
from pathlib import Path

from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.render.renderer.content_block import ExpectationStringRenderer
from great_expectations.render.view import DefaultJinjaPageView
from markupsafe import Markup

from turnmill.quality.checks import Check, Results
from turnmill.quality.gate.suites import quiet
from turnmill.quality.report.templates import template

FOLDER = "data_docs"


def _rule(check: Check, view: DefaultJinjaPageView) -> Markup:
    # Without its description, an expectation is rendered as the rule that it applies.
    config = ExpectationConfiguration(check.expectation["type"], dict(check.expectation["kwargs"]))
    blocks = (each.to_json_dict() for each in ExpectationStringRenderer.render(config) or ())
    sentences = [each["string_template"] for each in blocks if "string_template" in each]
    return Markup(" ".join(map(view.render_string_template, sentences)))


def write_data_docs(results: Results, reports: Path) -> None:
    (reports / FOLDER).mkdir()
    ordered, view = sorted(results.checks, key=lambda each: each.suite), DefaultJinjaPageView()
    for suite, checks in groupby(ordered, key=lambda each: each.suite):
        with quiet():
            rows = [(each, _rule(each, view)) for each in checks]
        page = template("data_docs.html").render(suite=suite, rows=rows, corpus=results.version)
        (reports / FOLDER / f"{suite}.html").write_text(page, "utf-8")
