"""Runs one stage: gives it a draft to fill, writes its manifest, and moves its outputs in place."""

import shutil
from importlib import import_module
from typing import Any

from turnmill import __version__
from turnmill.corpus.arrow import spare_pandas
from turnmill.corpus.shards import Manifest
from turnmill.runner.cache import digest_file
from turnmill.runner.job import Job
from turnmill.runner.locks import hold
from turnmill.runner.stage import Stage
from turnmill.storage import replace_folder, write_json
from turnmill.tasks.pipeline import fingerprints
from turnmill.tasks.table import find_stage
from turnmill.workspace import Workspace


def run_stage(workspace: Workspace, name: str) -> Manifest:
    stage = find_stage(name)
    inputs = {each: _manifest_digest(workspace, each) for each in stage.after}
    draft = workspace.private / "draft"
    with hold(workspace.private / "stage.lock", "Another stage is running in this workspace."):
        shutil.rmtree(draft, ignore_errors=True)
        try:
            job = Job(name, workspace, fingerprints(workspace, [stage])[name], draft, stage.after)
            spare_pandas()
            import_module(stage.module).run(job)
            manifest = _manifest(stage, job, inputs)
            write_json(job.folder / "manifest.json", manifest)
            write_json(draft / "metrics.json", _metrics(manifest))
            for output in (*stage.outputs, f"data/{name}"):
                replace_folder(job.output(output), workspace.root / output, draft / "old")
            (workspace.root / "metrics").mkdir(exist_ok=True)
            (draft / "metrics.json").replace(workspace.root / "metrics" / f"{name}.json")
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        job.cache.trim(workspace.params.run.cache_gb * 1e9)
    return manifest


def _manifest_digest(workspace: Workspace, stage: str) -> str:
    workspace.manifest(stage)
    return digest_file(workspace.folder(stage) / "manifest.json")


def _manifest(stage: Stage, job: Job, inputs: dict[str, str]) -> Manifest:
    # Source paths and the anonymizer's deny list can themselves be personal data.
    hidden: Any = {"sources": True, "anonymize": {"deny", "allow"}}
    settings = job.params.model_dump(mode="json", include=set(stage.params), exclude=hidden)
    return Manifest(
        stage.name,
        job.code,
        __version__,
        settings,
        inputs,
        job.counts,
        job.written,
        job.metrics,
        job.skipped,
    )


def _metrics(manifest: Manifest) -> dict[str, Any]:
    counts = manifest.counts
    flow = {"in": counts.received, "kept": counts.kept, "rejected": counts.rejected}
    skipped = {"skipped": manifest.skipped} if manifest.skipped else {}
    return flow | {"pending": counts.pending} | skipped | manifest.metrics
