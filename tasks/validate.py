"""Runs the quality gate and writes the report. It ends normally when checks fail, so that DVC
versions the results; `publish` then refuses."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from turnmill.audit.claims import Evidence
from turnmill.audit.evidence import gather_evidence
from turnmill.console import say
from turnmill.corpus.shards import Counts, Manifest, Shard
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.quality.breakdowns import content
from turnmill.quality.checks import (
    RESULTS_FILE,
    Check,
    Results,
    notices,
    privacy_reviews,
    suites_digest,
)
from turnmill.quality.gate.distributions import Comparison, against_real
from turnmill.quality.gate.drift import PROFILE_FILE, ReleaseSnapshot, drift, follow, read_snapshot
from turnmill.quality.gate.failures import failure_table, write_failures
from turnmill.quality.gate.run import (
    SHARD_TABLES,
    SurveyedCorpus,
    check_shard,
    checked_columns,
    corpus_version,
    gather,
    gather_checks,
    judge,
    survey_shard,
    with_kept,
)
from turnmill.quality.gate.selection import Dropped, ids_with, leave_out, to_leave_out
from turnmill.quality.gate.suites import TABLES, Judged, load_checks
from turnmill.quality.index import write_index
from turnmill.quality.manifests import annotator_version, training, upstream
from turnmill.quality.report.charts import charts, write_plots
from turnmill.quality.report.datadocs import write_data_docs
from turnmill.quality.report.page import render_report
from turnmill.quality.statistics import key_figures, summarize
from turnmill.quality.summary import SUMMARY_FILE, Content
from turnmill.quality.turnover import turnover
from turnmill.runner.job import Job, shard_of
from turnmill.storage import write_json
from turnmill.tasks.table import EDITING


def run(job: Job) -> None:
    workspace, settings = job.workspace, job.params.gate
    suites, checks = suites_digest(workspace.root), load_checks(workspace.root)
    read = privacy_reviews(workspace.root)
    corpus = _survey(job, job.inputs())
    ledgers = (path for stage in EDITING for path in workspace.ledgers(stage))
    dropped = to_leave_out(corpus.dialogues, ledgers, settings)
    shards = _keep(job, dropped)
    if dropped:
        corpus = _survey(job, shards)

    version, released = corpus_version(shards), read_snapshot(workspace.folder("release"), job.pack)
    about = content(corpus.facts, corpus.dialogues["kind"])
    new = ReleaseSnapshot(
        version=version,
        annotator=annotator_version(workspace),
        profile=corpus.survey.profile,
        shares=about.shares,
        turnover=turnover(workspace.folder("release"), corpus.digests, _ledgers(job)),
    )
    snapshot = follow(new, released, settings)
    comparisons = [*against_real(corpus.survey, settings), *drift(snapshot, settings)]
    judged = _judge(job, shards, corpus, checks, comparisons)
    passed = all(check.status != "failed" for check, _ in judged)
    results = Results(
        version=version,
        passed=passed,
        checks=[replace(x, advice=x.advice.replace("{version}", version)) for x, _ in judged],
        comparisons=comparisons,
        suites=suites,
        privacy_reviews=read,
        still_released=not passed and released is not None and released.version == version,
    )
    write_json(job.folder / RESULTS_FILE, results)
    write_json(job.folder / PROFILE_FILE, snapshot)
    write_index(corpus.digests, job.folder)
    write_failures(failure_table(judged), job.folder)
    privacy = gather_evidence(job, shards)
    _report(job, corpus, about, snapshot, results, privacy)
    if held := privacy.held_back:
        say(f"Held back for personal data: {held:,}. `turnmill audit` lists them.")
    for line in notices(results):
        say(line)


def _survey(job: Job, shards: Sequence[Shard]) -> SurveyedCorpus:
    workspace = job.workspace
    common = job.pack, anonymizer_of(workspace).settings, workspace.key
    entries = job.compute(survey_shard, [(shard, *common) for shard in shards])
    reviewed = ids_with(workspace.ledgers("screen"), "reason", "accepted_by_reviewer")
    return gather([each.folder for each in entries], reviewed)


def _source_records(job: Job) -> int:
    has_sources = job.workspace.is_built("anonymize")
    read = job.workspace.manifest("anonymize").counts if has_sources else Counts()
    # The parts of a ticket are one record, and an erased one is no loss.
    rejected = read.reasons.get("rejected", {})
    return read.received - rejected.get("joined", 0) - rejected.get("erased", 0)


def _judge(
    job: Job,
    shards: Sequence[Shard],
    corpus: SurveyedCorpus,
    checks: Sequence[Check],
    comparisons: Sequence[Comparison],
) -> list[Judged]:
    columns = checked_columns(shards, checks)
    large = [each for each in checks if each.table in SHARD_TABLES]
    entries = job.compute(check_shard, [(shard, large, columns, job.pack) for shard in shards])
    judged = gather_checks([each.folder for each in entries], large)
    dialogues = with_kept(corpus.dialogues, shards, columns)
    judged += judge(checks, dialogues, comparisons, _source_records(job))
    return sorted(judged, key=lambda each: TABLES.index(each.check.table))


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


def _ledgers(job: Job) -> list[Path]:
    stages = (each.stage for each in upstream(job.workspace, *job.after))
    earlier = [path for stage in stages for path in job.workspace.ledgers(stage)]
    return [*earlier, *sorted(job.folder.glob("ledger/*"))]


def _report(
    job: Job,
    corpus: SurveyedCorpus,
    about: Content,
    snapshot: ReleaseSnapshot,
    results: Results,
    privacy: Evidence,
) -> None:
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
    summary = summarize(corpus.survey, corpus.dialogues, about, manifests, training(workspace))
    summary = replace(summary, privacy=privacy)
    drawn = charts(snapshot)
    write_json(job.folder / SUMMARY_FILE, summary)
    write_plots(job.output("data/validate/plots"), drawn, manifests)
    write_data_docs(results, reports)
    page = render_report(
        workspace,
        results=results,
        snapshot=snapshot,
        dialogues=corpus.dialogues,
        summary=summary,
        charts=drawn,
        manifests=manifests,
        ledgers=_ledgers(job),
    )
    (reports / "index.html").write_text(page, "utf-8")
    job.metrics = key_figures(results, summary)
