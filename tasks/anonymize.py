"""Read the sources and replace personal data. They are one stage, so raw text is never stored."""

from msgspec import json

from turnmill.batching import batched
from turnmill.corpus.shards import Counts
from turnmill.identity.roll import call_roll
from turnmill.identity.stored import check_key
from turnmill.identity.upgrade import former_corpus
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.counting import values_replaced
from turnmill.runner.job import Job
from turnmill.runner.sources import reading_sources
from turnmill.tasks.intake import Intake, take_in, take_in_tickets
from turnmill.tasks.naming import gather_marks, name_shards, update_register
from turnmill.tasks.relating import write_relatives

SHARD_TICKETS = 500


def run(job: Job) -> None:
    root, key = job.workspace.root, job.workspace.key
    check_key(root, key)
    former = former_corpus(root, key)
    common = anonymizer_of(job.workspace).settings, key, job.pack
    with reading_sources(job.workspace) as sources:
        intake = Intake(sources, *common)
        entries = list(job.compute(take_in, ((each, *common) for each in intake.bundles())))
        intake.check_kept([json.decode(each.read("counts"), type=Counts) for each in entries])
        marks, starts = gather_marks(entries)
        roll = call_roll(update_register(job, marks, former), marks)
        write_relatives(job, entries, roll.whole_ids())
        shards = name_shards(job, entries, marks, starts, roll)
        for name, entry in zip(intake.shard_names, shards, strict=True):
            job.adopt(name, entry)
        batches = batched(intake.tickets(roll.tickets, marks), SHARD_TICKETS)
        calls = ((each, *common) for each in batches)
        for number, entry in enumerate(job.compute(take_in_tickets, calls)):
            job.adopt(f"joined-{number:05}", entry)
    replaced = values_replaced(job.folder.glob("ledger/*"))
    job.metrics = {"files": intake.files, "replacements": replaced}
