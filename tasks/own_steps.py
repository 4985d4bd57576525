"""Runs the steps of the user's own on each shard. They open the stage `standardize`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from turnmill.corpus.arrow import read_parquet, to_table
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.shards import Shard, ledger_table, pack_outcomes, pack_tables
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer, anonymizer_of
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.runner.cache import Entry
from turnmill.runner.job import Job, shard_of
from turnmill.steps import Step, read_steps, run_steps


class Stepped(NamedTuple):
    """What the steps made of one shard."""

    received: int
    kept: Shard
    entry: Entry

    def store(self, job: Job, outcomes: Sequence[Outcome]) -> None:
        """As one shard with one ledger, together with what became of the kept ones afterwards."""
        own = [read_parquet(self.entry.folder / "ledger")] if "ledger" in self.entry.digests else []
        ledger = pa.concat_tables([*own, ledger_table(outcomes)], promote_options="permissive")
        kept = to_table([each.dialogue for each in outcomes if each.verdict == "kept"])
        job.adopt(self.kept.name, job.store(pack_tables(self.received, kept, ledger)))


def step_shard(
    shard: Shard, steps: list[Step], settings: AnonymizeSettings, key: bytes, pack: Pack
) -> dict[str, bytes]:
    outcomes = list(run_steps(shard.dialogues(), steps, anonymizer(settings, key, pack)))
    kept = sum(each.verdict == "kept" for each in outcomes)
    return pack_outcomes(outcomes) | {"kept": str(kept).encode()}


def run_own_steps(job: Job, shards: Sequence[Shard]) -> list[Stepped]:
    steps = read_steps(job.params.steps, job.workspace.root)
    common = steps, anonymizer_of(job.workspace).settings, job.workspace.key, job.pack
    entries = job.compute(step_shard, [(shard, *common) for shard in shards])
    stepped = [
        Stepped(
            shard.rows, replace(shard_of(entry, shard.name), rows=int(entry.read("kept"))), entry
        )
        for shard, entry in zip(shards, entries, strict=True)
    ]
    if stepped and not any(each.kept.rows for each in stepped):
        raise TurnmillError(
            "Your steps rejected every dialogue. To keep one, a step returns it, or True."
        )
    return stepped
