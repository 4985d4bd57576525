"""Has a model write dialogues from plans and exemplars, until enough of them pass screening."""

from functools import partial

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.batching import batched
from turnmill.console import say
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.errors import TurnmillError
from turnmill.language.text import language_of
from turnmill.llm.client import NO_ENDPOINT
from turnmill.runner.job import Job
from turnmill.synthesis.context import open_context
from turnmill.synthesis.generate.briefs import FOLDER, Briefs, Plans, read_plans, write_plans
from turnmill.synthesis.generate.generation import Generation
from turnmill.synthesis.generate.inherited import inherited_outcomes, keep_inherited
from turnmill.synthesis.generate.plans import SAMPLE
from turnmill.synthesis.generate.trace import write_trace
from turnmill.synthesis.sample import train_dialogues, train_sample
from turnmill.tasks.corpus_language import corpus_language
from turnmill.tasks.topics import give_topics, update_topics

SHARD_DIALOGUES = 2000


def run(job: Job) -> None:
    plans = read_plans(job.workspace.root)
    keep_inherited(job.workspace, job.output(FOLDER))
    if not job.params.llm.base_url:
        job.skipped = NO_ENDPOINT
    elif target := _target(job):
        plans = _generate(job, target, plans)
    else:
        job.skipped = "no dialogues asked for"
    write_plans(job.output(FOLDER), plans)


def _generate(job: Job, target: int, earlier: Plans) -> Plans:
    language = corpus_language(job.inputs(), job.pack.language)
    real, find = _real(job, language), partial(train_dialogues, job.inputs())
    with open_context(job.workspace, job.stage, language) as context:
        briefs = Briefs(earlier, real, find, context.pack, job.params.generate)
        inherited = inherited_outcomes(job.output(FOLDER), find, context, target)
        generation = Generation(context, briefs, real, target, inherited)
        for number, batch in enumerate(batched(generation.results(), SHARD_DIALOGUES)):
            outcomes, rows = zip(*batch, strict=True)
            job.write(f"generated-{number:05}", outcomes)
            write_trace(job.folder, f"generated-{number:05}", rows)
        if generation.has_failed():
            shortfall = f"generate has only {generation.shortfall()}"
            if context.client.is_failing or generation.was_never_answered():
                context.client.fail(shortfall)
            raise TurnmillError(f"{shortfall}. {generation.advice()}")
        job.metrics |= generation.metrics()
        context.client.report(job.metrics)
    if generation.shortfall():
        say(f"generate: only {generation.shortfall()}.")
    return briefs.kept


def _real(job: Job, language: str) -> list[Dialogue]:
    """Topics are found after this stage, so the sample is given its own if a plan aims at them."""
    real = [
        each
        for each in train_sample(job.inputs(), SAMPLE)
        if each.turns and language_of(" ".join(t.text for t in each.turns), language) == language
    ]
    if any(each.partition(":")[0] == TOPIC for each in job.params.generate.aim):
        return give_topics(real, *update_topics(job), job.params.annotate.device)
    return real


def _target(job: Job) -> int:
    settings = job.params.generate
    if settings.share is None:
        return settings.dialogues
    kinds = (each.table(["kind"])["kind"].to_pylist() for each in job.inputs())
    real = sum(kind not in SYNTHETIC for shard in kinds for kind in shard)
    return round(real * settings.share / (1 - settings.share))
