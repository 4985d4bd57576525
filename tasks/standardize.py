"""Runs the user's own steps. Has a model rewrite system turns, and label seeds, if asked to."""

from collections.abc import Sequence

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Shard
from turnmill.llm.client import NO_ENDPOINT
from turnmill.llm.records import Reply
from turnmill.runner.job import Job
from turnmill.synthesis.context import ModelContext, open_context
from turnmill.synthesis.rewrite.guidance import unguided_turns, with_guidance
from turnmill.synthesis.rewrite.rewording import rewording_request
from turnmill.synthesis.sample import train_sample
from turnmill.synthesis.seeds import needs_labels, seed_request, with_seed_labels
from turnmill.tasks.own_steps import Stepped, run_own_steps


def run(job: Job) -> None:
    settings, shards = job.params.standardize, job.inputs()
    stepped = run_own_steps(job, shards) if job.params.steps else []
    if job.params.llm.base_url and (settings.rewrite or settings.seed_labels):
        _ask_the_model(job, [each.kept for each in stepped] or shards, stepped)
    elif stepped:
        for each in stepped:
            job.adopt(each.kept.name, each.entry)
    else:
        job.skipped = "not asked for" if job.params.llm.base_url else NO_ENDPOINT
        job.carry(shards)


def _ask_the_model(job: Job, shards: Sequence[Shard], stepped: Sequence[Stepped]) -> None:
    filled = [each for each in shards if each.rows]
    with open_context(job.workspace, job.stage) as context:
        labels = _seed_labels(filled, context)
        total = sum(each.rows for each in shards)
        for number, shard in enumerate(shards):
            # The first shard stands for all of them in the estimate.
            times = total / shard.rows if shard is filled[0] else 0
            outcomes = _rewrite(shard.dialogues(), context, times)
            for index, each in enumerate(outcomes):
                if reply := labels.get(each.dialogue.id):
                    outcomes[index] = with_seed_labels(each, reply, job.pack)
            if stepped:
                stepped[number].store(job, outcomes)
            else:
                job.write(shard.name, outcomes)
        context.client.report(job.metrics)
    edits = job.counts.reasons.get("edited", {})
    job.metrics["rewritten_turns"] = edits.get("standardized", 0)
    job.metrics["seed_labelled"] = edits.get("seed_labelled", 0)


def _seed_labels(shards: Sequence[Shard], context: ModelContext) -> dict[str, Reply]:
    count = context.params.standardize.seed_labels
    seeds = train_sample(shards, count, needs_labels) if count else []
    requests = [seed_request(each, context) for each in seeds]
    context.client.announce(requests)
    return dict(zip((each.id for each in seeds), context.ask(requests), strict=True))


def _rewrite(dialogues: Sequence[Dialogue], context: ModelContext, times: float) -> list[Outcome]:
    if not context.params.standardize.rewrite:
        return [Outcome(each) for each in dialogues]
    requests = {
        each.id: rewording_request("standardize", each, turns, context)
        for each in dialogues
        if (turns := unguided_turns(each))
    }
    if times:
        context.client.announce([*requests.values()], times)
    replies = dict(zip(requests, context.ask([*requests.values()]), strict=True))
    return [
        with_guidance(each, replies[each.id], context.pack) if each.id in replies else Outcome(each)
        for each in dialogues
    ]
