"""Has a model rewrite system turns that lack guidance, and label seed dialogues, if asked to."""

from collections.abc import Sequence

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.llm.client import NO_ENDPOINT
from turnmill.runner.job import Job
from turnmill.synthesis.context import ModelContext, open_context
from turnmill.synthesis.rewrite.guidance import unguided_turns, with_guidance
from turnmill.synthesis.rewrite.rewording import rewording_request
from turnmill.synthesis.sample import train_sample
from turnmill.synthesis.seeds import needs_labels, seed_request, with_seed_labels


def run(job: Job) -> None:
    settings, shards = job.params.standardize, job.inputs()
    if not (job.params.llm.base_url and (settings.rewrite or settings.seed_labels)):
        job.skipped = "not asked for" if job.params.llm.base_url else NO_ENDPOINT
        job.carry(shards)
        return
    seeds = train_sample(shards, settings.seed_labels, needs_labels) if settings.seed_labels else []
    with open_context(job.workspace, job.stage) as context:
        requests = [seed_request(each, context) for each in seeds]
        context.client.announce(requests)
        labels = dict(zip((each.id for each in seeds), context.ask(requests), strict=True))
        for shard in shards:
            dialogues = shard.dialogues()
            if settings.rewrite:
                # The first shard stands for all of them in the estimate.
                times = sum(each.rows for each in shards) / shard.rows if shard is shards[0] else 0
                outcomes = _rewrite(dialogues, context, times)
            else:
                outcomes = [Outcome(each) for each in dialogues]
            for index, each in enumerate(dialogues):
                if each.id in labels:
                    outcomes[index] = with_seed_labels(outcomes[index], labels[each.id], job.pack)
            job.write(shard.name, outcomes)
        context.client.report(job.metrics)
    edits = job.counts.reasons.get("edited", {})
    job.metrics["rewritten_turns"] = edits.get("standardized", 0)
    job.metrics["seed_labelled"] = edits.get("seed_labelled", 0)


def _rewrite(dialogues: Sequence[Dialogue], context: ModelContext, times: float) -> list[Outcome]:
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
