"""Runs the quality gate and writes the report. It ends normally when checks fail, so that DVC
versions the results; `publish` then refuses."""

from collections.abc import Sequence

from turnmill.corpus.shards import Counts, Manifest, Shard
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.quality.checks import RESULTS_FILE, Results
from turnmill.quality.gate.drift import PROFILE_FILE, ReleaseSnapshot, follow, read_snapshot
from turnmill.quality.gate.run import (
    SHARD_TABLES,
    SurveyedCorpus,
    check_shard,
    checked_columns,
    corpus_version,
    gather,
    judge,
)
from turnmill.quality.gate.selection import Dropped, ids_with, leave_out, to_leave_out
from turnmill.quality.gate.suites import Suite, load_suites
from turnmill.quality.manifests import annotator_version, training, upstream
from turnmill.quality.report.charts import charts, write_plots
from turnmill.quality.report.datadocs import write_data_docs
from turnmill.quality.report.page import render_report
from turnmill.quality.statistics import SUMMARY_FILE, key_figures, summarize
from turnmill.runner.job import Job, shard_of
from turnmill.storage import write_json
from turnmill.tasks.table import EDITING


def run(job: Job) -> None:
    workspace, settings = job.workspace, job.params.gate
    suites = load_suites(workspace.root / "expectations")
    corpus = _survey(job, job.inputs(), suites)
    ledgers = (path for stage in EDITING for path in workspace.ledgers(stage))
    dropped = to_leave_out(corpus.dialogues, ledgers, settings)
    shards = _keep(job, dropped)
    if dropped:
        corpus = _survey(job, shards, suites)

    new = ReleaseSnapshot(
        corpus_version(shards), annotator_version(workspace), corpus.survey.profile
    )
    snapshot = follow(new, read_snapshot(workspace.folder("release"), job.pack), settings)
    has_sources = workspace.is_built("anonymize")
    read = workspace.manifest("anonymize").counts if has_sources else Counts()
    # The parts of a ticket are one record.
    records = read.received - read.reasons.get("rejected", {}).get("joined", 0)
    results = judge(corpus, snapshot, records, suites, settings)
    write_json(job.folder / RESULTS_FILE, results)
    write_json(job.folder / PROFILE_FILE, snapshot)
    _report(job, corpus, snapshot, results)


def _survey(job: Job, shards: Sequence[Shard], suites: Sequence[Suite]) -> SurveyedCorpus:
    workspace = job.workspace
    own = [each for each in suites if each.table in SHARD_TABLES]
    privacy = anonymizer_of(workspace).settings
    common = own, checked_columns(shards, suites), job.pack, privacy, workspace.key
    entries = job.compute(check_shard, [(shard, *common) for shard in shards])
    reviewed = ids_with(workspace.ledgers("screen"), "reason", "accepted_by_reviewer")
    return gather((each.folder for each in entries), reviewed)


def _keep(job: Job, dropped: Dropped) -> list[Shard]:
    """Make the inputs the stage's own, less the dialogues that are left out."""
    kept = []
    for shard in job.inputs():
        ids = shard.table(["id"])["id"].to_pylist() if dropped else []
        if own := {id: dropped[id] for id in ids if id in dropped}:
            [entry] = job.compute(leave_out, [(shard, own)])
            job.adopt(shard.name, entry)
            kept += [shard_of(entry, shard.name)] if len(own) < len(ids) else []
        else:
            job.carry([shard])
            kept.append(shard)
    return kept


def _report(job: Job, corpus: SurveyedCorpus, snapshot: ReleaseSnapshot, results: Results) -> None:
    workspace, reports = job.workspace, job.output("reports")
    own = Manifest(
        stage=job.stage,
        code=job.code,
        version="",
        settings={},
        inputs={},
        counts=job.counts,
        shards=job.written,
    )
    manifests = [*upstream(workspace, *job.after), own]
    summary = summarize(corpus.survey, corpus.dialogues, manifests, training(workspace))
    drawn = charts(snapshot)
    write_json(job.folder / SUMMARY_FILE, summary)
    write_plots(job.output("data/validate/plots"), drawn, manifests)
    write_data_docs(results, reports)
    page = render_report(
        workspace,
        results=results,
        previous=snapshot.previous,
        dialogues=corpus.dialogues,
        summary=summary,
        charts=drawn,
        manifests=manifests,
        own_ledgers=job.folder.glob("ledger/*"),
    )
    (reports / "index.html").write_text(page, "utf-8")
    job.metrics = key_figures(results, summary)
