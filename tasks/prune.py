"""Removes redundant turns."""

from turnmill.cleaning.prune.removal import prune_shard
from turnmill.runner.job import Job


def run(job: Job) -> None:
    shards = job.inputs()
    pruned = job.compute(prune_shard, [(shard, job.params.prune) for shard in shards])
    turns = 0
    for shard, entry in zip(shards, pruned, strict=True):
        job.adopt(shard.name, entry)
        turns += int(entry.read("turns"))
    # Each edit leaves one turn in place of three.
    removed = 2 * sum(job.counts.reasons.get("edited", {}).values())
    job.metrics = {"turns_in": turns, "turns_removed": removed}
