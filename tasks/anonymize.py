"""Read the sources and replace personal data. They are one stage, so raw text is never stored."""

from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.runner.job import Job
from turnmill.runner.sources import reading_sources
from turnmill.tasks.intake import Intake, take_in


def run(job: Job) -> None:
    key = job.workspace.key
    settings = anonymizer_of(job.workspace).settings
    with reading_sources(job.workspace) as sources:
        intake = Intake(sources, settings, key, job.pack)
        calls = ((bundle, settings, key, job.pack) for bundle in intake.bundles())
        for number, entry in enumerate(job.compute(take_in, calls)):
            job.adopt(intake.shard_names[number], entry)
    job.metrics = {"files": intake.files, "replacements": job.counts.reasons.get("edited", {})}
