"""Runs the user's own steps. Has a model label a sample, and rewrite system turns, if asked to."""

from collections.abc import Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from turnmill.corpus.ledger import Outcome
from turnmill.llm.client import NO_ENDPOINT
from turnmill.runner.job import Job
from turnmill.synthesis.context import ModelContext, open_context
from turnmill.synthesis.labelling.labeller import Labeller
from turnmill.synthesis.labelling.paid import LABELS, read_paid, write_paid
from turnmill.synthesis.rewrite.guidance import unguided_turns, with_guidance
from turnmill.synthesis.rewrite.rewording import rewording_request
from turnmill.tasks.own_steps import run_own_steps


def run(job: Job) -> None:
    params, shards = job.params, job.inputs()
    stepped = run_own_steps(job, shards) if params.steps else []
    shards = [each.kept for each in stepped] or shards
    filled = [each for each in shards if each.rows]
    labeller = Labeller(filled, read_paid(job.workspace.root), params.label, job.pack)
    with ExitStack() as stack:
        context = None
        if params.llm.base_url and (params.standardize.rewrite or params.label.dialogues):
            context = stack.enter_context(open_context(job.workspace, job.stage))
            if params.label.dialogues:
                labeller.ask(context)
        rewriter = context if params.standardize.rewrite else None
        for number, shard in enumerate(shards):
            if not (shard.rows and (rewriter or labeller.concerns(shard))):
                if stepped:
                    job.adopt(shard.name, stepped[number].entry)
                else:
                    job.carry([shard])
                continue
            outcomes = list(map(labeller.label, shard.dialogues()))
            if rewriter:
                # The first shard stands for all of them in the estimate.
                times = sum(each.rows for each in filled) / shard.rows * (shard is filled[0])
                outcomes = _rewrite(outcomes, rewriter, times)
            if stepped:
                stepped[number].store(job, outcomes)
            else:
                job.write(shard.name, outcomes)
        if context:
            _report(job, context)
    write_paid(job.output(LABELS), list(labeller.rows.values()))
    if params.label.dialogues:
        job.metrics |= labeller.metrics()
    if not (context or stepped or labeller.sample):
        job.skipped = "not asked for" if params.llm.base_url else NO_ENDPOINT


def _rewrite(outcomes: Sequence[Outcome], context: ModelContext, times: float) -> list[Outcome]:
    requests = {
        each.dialogue.id: rewording_request("standardize", each.dialogue, turns, context)
        for each in outcomes
        if (turns := unguided_turns(each.dialogue))
    }
    if times:
        context.client.announce([*requests.values()], times)
    replies = dict(zip(requests, context.ask([*requests.values()]), strict=True))

    def rewritten(old: Outcome) -> Outcome:
        new = with_guidance(old.dialogue, replies[old.dialogue.id], context.pack)
        explained = old if old.reason else new
        return replace(explained, dialogue=new.dialogue, edits=(*old.edits, *new.edits))

    return [rewritten(each) if each.dialogue.id in replies else each for each in outcomes]


def _report(job: Job, context: ModelContext) -> None:
    context.client.report(job.metrics)
    if job.params.standardize.rewrite:
        count = job.counts.reasons.get("edited", {}).get("standardized", 0)
        job.metrics["rewritten_turns"] = count
        if context.client.is_failing:
            context.client.fail(f"Only {count:,} turns were rewritten")
