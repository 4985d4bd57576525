"""Applies the rule checks, the model reviewer and people's decisions."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from turnmill.corpus.shards import Shard, pack_outcomes
from turnmill.llm.client import NO_ENDPOINT
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.review.decisions import Decisions, load_decisions
from turnmill.runner.job import Files, Job
from turnmill.synthesis.context import open_context
from turnmill.synthesis.generate.trace import borderline
from turnmill.synthesis.screen.reviewer import Judgement
from turnmill.synthesis.screen.screening import is_untouched, review_shard, screen

Work = tuple[Shard, dict[str, Judgement], Decisions]


def run(job: Job) -> None:
    params = job.params
    shards = list(_judged_shards(job))
    # A shard that nothing concerns is copied, and the cache spares the others that are unchanged.
    needed = [
        bool(judgements or decisions.by_id) or not is_untouched(shard, params.screen)
        for shard, judgements, decisions in shards
    ]
    common = (
        params.screen,
        job.pack,
        anonymizer_of(job.workspace).settings,
        job.workspace.key,
    )
    calls = [(*each, *common) for each, is_needed in zip(shards, needed, strict=True) if is_needed]
    entries = iter(list(job.compute(_screen_shard, calls)))
    for (shard, _, _), is_needed in zip(shards, needed, strict=True):
        if is_needed:
            job.adopt(shard.name, next(entries))
        else:
            job.carry([shard])


def _screen_shard(shard: Shard, *arguments: Any) -> Files:
    return pack_outcomes(list(screen(shard.dialogues(), *arguments)))


def _judged_shards(job: Job) -> Iterator[Work]:
    """Generated dialogues met the reviewer in `generate`, which needed to count the accepted."""
    workspace = job.workspace
    everyone = load_decisions(workspace.root / "reviews")
    with ExitStack() as stack:
        context = (
            stack.enter_context(open_context(workspace, job.stage))
            if job.params.llm.base_url
            else None
        )
        for stage in job.after:
            for shard in workspace.shards(stage):
                ids = shard.table(["id"])["id"].to_pylist() if everyone.by_id else []
                decisions = everyone.only(ids)
                if stage == "generate":
                    yield shard, borderline(workspace, shard.name), decisions
                else:
                    yield (
                        shard,
                        review_shard(shard, decisions, context) if context else {},
                        decisions,
                    )
        if context:
            context.client.report(job.metrics)
        else:
            job.skipped = f"model reviewer: {NO_ENDPOINT}"
