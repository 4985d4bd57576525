"""Has a model write dialogues from plans and exemplars, until enough of them pass screening."""

from turnmill.batching import batched
from turnmill.console import say
from turnmill.corpus.records import SYNTHETIC
from turnmill.llm.client import NO_ENDPOINT
from turnmill.runner.job import Job
from turnmill.synthesis.context import open_context
from turnmill.synthesis.generate.generation import Generation
from turnmill.synthesis.generate.plans import SAMPLE
from turnmill.synthesis.generate.trace import write_trace
from turnmill.synthesis.sample import train_sample
from turnmill.tasks.corpus_language import corpus_language

SHARD_DIALOGUES = 2000


def run(job: Job) -> None:
    if not job.params.llm.base_url:
        job.skipped = NO_ENDPOINT
        return
    if not (target := _target(job)):
        job.skipped = "no dialogues asked for"
        return
    real = train_sample(job.inputs(), SAMPLE)
    language = corpus_language(job.inputs(), job.pack.language)
    with open_context(job.workspace, job.stage, language) as context:
        generation = Generation(context, real, target)
        for number, batch in enumerate(batched(generation.results(), SHARD_DIALOGUES)):
            outcomes, rows = zip(*batch, strict=True)
            job.write(f"generated-{number:05}", outcomes)
            write_trace(job.folder, f"generated-{number:05}", rows)
        job.metrics |= generation.metrics()
        context.client.report(job.metrics)
    if generation.shortfall():
        say(f"generate: only {generation.shortfall()}.")


def _target(job: Job) -> int:
    settings = job.params.generate
    if settings.share is None:
        return settings.dialogues
    kinds = (each.table(["kind"])["kind"].to_pylist() for each in job.inputs())
    real = sum(kind not in SYNTHETIC for shard in kinds for kind in shard)
    return round(real * settings.share / (1 - settings.share))
