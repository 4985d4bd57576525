"""Normalizes, drops unusable and duplicate dialogues, and assigns splits."""

from turnmill.cleaning.steps import finish_shard, plan_shards, search, searches, survey_shard
from turnmill.runner.job import Job, shard_of


def run(job: Job) -> None:
    shards, settings = job.inputs(), job.params.clean
    if not shards:
        return
    surveys = list(job.compute(survey_shard, [(shard, settings) for shard in shards]))
    signatures = [shard_of(each, "signatures", "signatures") for each in surveys]
    names = [shard_of(each, "names", "names") for each in surveys]

    calls = [(signatures, bands, settings) for bands in searches(sum(s.rows for s in shards))]
    found = [
        each.read("pairs")
        for each in job.compute(search, calls, most=1 if len(shards) == 1 else None)
    ]
    plans = plan_shards(signatures, names, found, settings)

    edits = (each.read("edits") for each in surveys)
    finished = job.compute(finish_shard, zip(shards, edits, plans, strict=True))
    for shard, entry in zip(shards, finished, strict=True):
        job.adopt(shard.name, entry)
