"""Simulate labelled dialogues by rule: from the pack's script, and for values given in pieces."""

from functools import partial
from pathlib import Path

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.shards import pack_outcomes
from turnmill.runner.cache import write_files
from turnmill.runner.job import Job
from turnmill.simulation.batches import Seed, asked_for, make
from turnmill.synthesis.rewrite.paraphrase import paraphrase
from turnmill.tasks.corpus_language import corpus_language

SHARD_DIALOGUES = 2000


def run(job: Job) -> None:
    settings = job.params.simulate
    language = corpus_language(job.inputs(), job.pack.language)
    seeds, job.skipped = asked_for(job.pack, settings, language)
    if seeds and settings.paraphrase and not job.params.llm.base_url:
        job.skipped = "paraphrase: no endpoint"
    for number, start in enumerate(range(0, len(seeds), SHARD_DIALOGUES)):
        name, batch = f"simulated-{number:05}", seeds[start : start + SHARD_DIALOGUES]
        if settings.paraphrase and job.params.llm.base_url:
            dialogues = [make(seed, job.pack, settings) for seed in batch]
            job.write(name, paraphrase(dialogues, settings.paraphrase, job.workspace, job.metrics))
        else:
            # The stage runs again for each week's new calls, which change none of this.
            parts = [batch, job.pack, settings, _own_files(job)]
            job.adopt(name, job.memo(parts, partial(_write, job, batch)))


def _own_files(job: Job) -> list[bytes]:
    subslot = job.params.simulate.subslot
    names = filter(None, [subslot.transitions, subslot.templates, *subslot.knowledge])
    return [file.read_bytes() for name in names if (file := job.workspace.root / name).is_file()]


def _write(job: Job, batch: list[Seed], folder: Path) -> None:
    dialogues = (make(seed, job.pack, job.params.simulate) for seed in batch)
    write_files(pack_outcomes([Outcome(each) for each in dialogues]), folder)
