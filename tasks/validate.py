"""Runs the quality gate and writes the report. It ends normally when checks fail, so that DVC
versions the results; `publish` then refuses."""

from pathlib import Path

import msgspec

from turnmill.corpus.shards import Manifest
from turnmill.lineage.manifests import training, upstream
from turnmill.quality.checks import RESULTS_FILE
from turnmill.quality.gate.drift import PROFILE_FILE
from turnmill.quality.gate.run import audit
from turnmill.quality.report.charts import charts, write_plots
from turnmill.quality.report.datadocs import write_data_docs
from turnmill.quality.report.page import render_report
from turnmill.quality.statistics import SUMMARY_FILE, key_figures, summarize
from turnmill.runner.job import Job
from turnmill.tasks.table import EDITING


def _write(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def run(job: Job) -> None:
    workspace, reports = job.workspace, job.output("reports")
    found = audit(job, job.inputs(), EDITING)
    manifests = upstream(workspace, *job.after)
    manifests.append(Manifest(job.stage, job.code, "", {}, {}, job.counts, job.written))
    summary = summarize(found.survey, found.dialogues, manifests, training(workspace))
    drawn = charts(found.snapshot)

    _write(job.folder / RESULTS_FILE, found.results)
    _write(job.folder / PROFILE_FILE, found.snapshot)
    _write(job.folder / SUMMARY_FILE, summary)
    write_plots(job.output("data/validate/plots"), drawn, manifests)
    write_data_docs(found.results, reports)
    page = render_report(job, found, summary, manifests, drawn)
    (reports / "index.html").write_text(page, "utf-8")
    job.metrics = key_figures(found.results, summary)
