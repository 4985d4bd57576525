"""Applies the rule checks, the model reviewer and people's decisions."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from turnmill.cleaning.history import History
from turnmill.console import say
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.shards import Shard, pack_outcomes
from turnmill.identity.stored import HISTORY, SPLITS
from turnmill.llm.client import NO_ENDPOINT
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.review.decisions import Decisions, load_decisions
from turnmill.runner.job import Files, Job
from turnmill.storage import write_json
from turnmill.synthesis.context import open_context
from turnmill.synthesis.generate.trace import judgements
from turnmill.synthesis.screen.reviewer import Judgement
from turnmill.synthesis.screen.screening import is_untouched, review_shard, screen

UNMATCHED = "unmatched_decisions.json"

Work = tuple[Shard, dict[str, Judgement], Decisions]


def run(job: Job) -> None:
    params = job.params
    decisions = load_decisions(job.workspace.root / "reviews")
    shards = list(_judged_shards(job, _with_copies(job, decisions)))
    _report_unmatched(job, decisions, shards)
    # A shard that nothing concerns is copied, and the cache spares the others that are unchanged.
    needed = [
        bool(judged or own.by_id) or not is_untouched(shard, params.screen)
        for shard, judged, own in shards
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


def _with_copies(job: Job, decisions: Decisions) -> Decisions:
    """A rejected call does not come back as a copy that `clean` had dropped for it."""
    file = job.workspace.root / SPLITS / HISTORY
    if not (rejected := decisions.rejected()) or not file.is_file():
        return decisions
    return decisions.with_copies(History(read_parquet(file)).copies(rejected))


def _report_unmatched(job: Job, decisions: Decisions, shards: list[Work]) -> None:
    matched = {each.id for *_, own in shards for each in own.latest()}
    if unmatched := sorted(decisions.by_id.keys() - matched):
        job.metrics["unmatched_decisions"] = len(unmatched)
        write_json(
            job.folder / UNMATCHED, {id: decisions.history(id)[-1].verdict for id in unmatched}
        )
        say(
            f"Review decisions that match no dialogue: {len(unmatched):,}, such as {unmatched[0]}. "
            f"data/screen/{UNMATCHED} lists them. Each applies again if its dialogue comes back."
        )


def _judged_shards(job: Job, everyone: Decisions) -> Iterator[Work]:
    """Generated dialogues met the reviewer in `generate`, which needed to count the accepted."""
    workspace = job.workspace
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
                    yield shard, judgements(workspace, shard.name), decisions
                else:
                    yield (
                        shard,
                        review_shard(shard, decisions, context) if context else {},
                        decisions,
                    )
        if context:
            if context.client.is_failing:
                context.client.fail("screen cannot have its dialogues reviewed")
            context.client.report(job.metrics)
        else:
            job.skipped = f"model reviewer: {NO_ENDPOINT}"
