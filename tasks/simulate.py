"""Simulate labelled dialogues by rule: from the pack's script, and for values given in pieces."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.runner.job import Job
from turnmill.simulation.dictation import simulator as subslot
from turnmill.simulation.scripted import simulate
from turnmill.simulation.settings import SimulateSettings
from turnmill.synthesis.rewrite.paraphrase import paraphrase

SHARD_DIALOGUES = 2000
SEEDS_APART = 10**9


def _dialogues(pack: Pack, settings: SimulateSettings) -> Iterator[Dialogue]:
    first = settings.seed * SEEDS_APART
    for seed in range(first, first + settings.dialogues) if pack.script else ():
        dictates = Random(seed).random() < settings.dictation
        yield simulate(pack, seed, settings.subslot if dictates else None)
    for kind, count in settings.subslot.dialogues.items() if pack.language == "zh" else ():
        for seed in range(first, first + count):
            yield subslot.simulate(kind, seed, settings.subslot)


def run(job: Job) -> None:
    settings = job.params.simulate
    if settings.dialogues and not job.pack.script:
        job.skipped = "the domain pack has no script"
    if settings.paraphrase and not job.params.llm.base_url:
        job.skipped = "paraphrase: no endpoint"
    dialogues = _dialogues(job.pack, settings)
    for number, batch in enumerate(iter(lambda: list(islice(dialogues, SHARD_DIALOGUES)), [])):
        if settings.paraphrase and job.params.llm.base_url:
            outcomes = paraphrase(batch, settings.paraphrase, job.workspace, job.metrics)
        else:
            outcomes = [Outcome(dialogue) for dialogue in batch]
        job.write(f"simulated-{number:05}", outcomes)
