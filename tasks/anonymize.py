"""Read the sources and replace personal data. They are one stage, so raw text is never stored."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import json

from turnmill.audit.holding import holds, without_held
from turnmill.batching import batched
from turnmill.corpus.shards import Counts
from turnmill.identity.erased import Barrier, read_erased
from turnmill.identity.roll import call_roll
from turnmill.identity.stored import check_key
from turnmill.identity.upgrade import former_corpus
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.counting import values_replaced
from turnmill.runner.job import Job
from turnmill.runner.sources import reading_sources
from turnmill.tasks.intake import Barred, Bundle, Intake, kept_out, take_in, take_in_tickets
from turnmill.tasks.naming import gather_marks, name_shards, update_register
from turnmill.tasks.relating import write_relatives

SHARD_TICKETS = 500


def _with_barred(job: Job, bundles: Iterator[Bundle]) -> Iterator[tuple[Bundle, Barred]]:
    """The list is looked up apart, so that an erasure leaves the other shards in the cache."""
    key = job.workspace.key
    erased = read_erased(job.workspace.root, key)
    barrier, listed = Barrier(erased, key), json.encode(erased)

    def fill(bundle: Bundle, folder: Path) -> None:
        (folder / "barred").write_bytes(json.encode(kept_out(bundle, barrier, key)))

    for bundle in bundles:
        if erased.records or erased.values:
            entry = job.memo([bundle, listed, key], partial(fill, bundle))
            yield bundle, json.decode(entry.read("barred"), type=Barred)
        else:
            yield bundle, []


def run(job: Job) -> None:
    root, key = job.workspace.root, job.workspace.key
    check_key(root, key)
    former = former_corpus(root, key)
    common = anonymizer_of(job.workspace).settings, key, job.pack
    held = holds(job.workspace)
    with reading_sources(job.workspace) as sources:
        intake = Intake(sources, *common)
        bundles = _with_barred(job, intake.bundles())
        entries = list(job.compute(take_in, ((*each, *common) for each in bundles)))
        intake.check_kept([json.decode(each.read("counts"), type=Counts) for each in entries])
        marks, starts = gather_marks(entries)
        roll = call_roll(update_register(job, marks, former), marks)
        write_relatives(job, entries, roll.whole_ids())
        shards = name_shards(job, entries, marks, starts, roll)
        for name, entry in zip(intake.shard_names, shards, strict=True):
            job.adopt(name, without_held(job, entry, held))
        batches = batched(intake.tickets(roll.tickets, marks), SHARD_TICKETS)
        calls = ((each, *common) for each in batches)
        for number, entry in enumerate(job.compute(take_in_tickets, calls)):
            job.adopt(f"joined-{number:05}", without_held(job, entry, held))
    replaced = values_replaced(job.folder.glob("ledger/*"))
    job.metrics = {"files": intake.files, "replacements": replaced}
