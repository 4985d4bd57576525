"""Gives the anonymized records their lasting ids, and joins the tickets that came in parts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import json

from turnmill.corpus.arrow import LEDGER_SCHEMA, read_parquet, to_parquet
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import FORMAT_VERSION, Dialogue, Origin
from turnmill.corpus.shards import Counts, Shard, ledger_table, pack_tables
from turnmill.identity import stored
from turnmill.identity.marks import SCHEMA
from turnmill.identity.register import enter, unregistered
from turnmill.identity.roll import Roll
from turnmill.identity.upgrade import claims
from turnmill.runner.cache import Entry
from turnmill.runner.job import Files, Job, shard_of
from turnmill.tasks.intake import placed_marks

Change = tuple[str, str, str]
"""A record's first id, its lasting one, and that of the ticket which it is a part of."""


def gather_marks(entries: Sequence[Entry]) -> tuple[pa.Table, list[int]]:
    """The marks of all shards, and where each shard's start."""
    tables = [read_parquet(each.folder / "marks") for each in entries]
    return joined_marks(tables), np.cumsum([0, *map(len, tables)]).tolist()


def joined_marks(tables: Sequence[pa.Table]) -> pa.Table:
    """With a number for each `file`."""
    marks = pa.concat_tables([*tables, placed_marks([], [])]).combine_chunks()
    files = pc.dictionary_encode(marks["file_key"].combine_chunks()).indices.to_numpy()
    # Only the start of a file shows whether it counts its records from one.
    numbering = np.zeros(len(marks), np.uint8)
    np.maximum.at(numbering, files, marks["numbering"].to_numpy())
    marks = marks.drop_columns("numbering").append_column("numbering", pa.array(numbering[files]))
    return marks.append_column("file", pa.array(files))


def register_with(root: Path, marks: pa.Table, former: pa.Table) -> pa.Table:
    file = root / stored.IDS / stored.REGISTER
    register = read_parquet(file) if file.is_file() else SCHEMA.empty_table()
    return enter(register, marks, claims(former, register, marks, unregistered(register, marks)))


def update_register(job: Job, marks: pa.Table, former: pa.Table) -> pa.Table:
    root, folder = job.workspace.root, job.output(stored.IDS)
    register = register_with(root, marks, former)
    versioned = register.replace_schema_metadata({"turnmill_format": str(FORMAT_VERSION)})
    (folder / stored.REGISTER).write_bytes(to_parquet(versioned))
    if len(former):
        (folder / stored.FORMER).write_bytes(to_parquet(former))
    stored.seal(folder, job.workspace.key)
    stored.check_rebuilt(root, stored.IDS, folder)
    return register


def name_shards(
    job: Job, entries: Sequence[Entry], marks: pa.Table, starts: list[int], roll: Roll
) -> list[Entry]:
    """Each shard with its lasting ids. Most have them already, and are not written again."""
    ids = roll.record_ids()
    leads = {each.places[0].part for each in roll.tickets}
    differs = pc.not_equal(ids, marks["first_id"]).to_numpy()
    changed = np.union1d(np.flatnonzero(differs), np.fromiter(leads, np.int64))

    by_shard = np.split(changed, np.searchsorted(changed, starts[1:-1]))

    def work(entry: Entry, rows: np.ndarray) -> tuple[list[Shard], int, list[Change]]:
        old, new = (each.take(rows).to_pylist() for each in (marks["first_id"], ids))
        changes = [
            (first, "" if row in leads else lasting, roll.parts.get(row, ""))
            for row, first, lasting in zip(rows.tolist(), old, new, strict=True)
        ]
        files = [shard_of(entry, "", x) for x in ("dialogues", "ledger") if x in entry.digests]
        return files, json.decode(entry.read("counts"), type=Counts).received, changes

    shards = list(zip(entries, by_shard, strict=False))
    renamed = iter(list(job.compute(rename, (work(*each) for each in shards if len(each[1])))))
    return [next(renamed) if len(rows) else entry for entry, rows in shards]


def _origins(dialogues: pa.Table, ledger: pa.Table) -> dict[str, Origin]:
    kept = dialogues.select(["id", "origin"]).to_pylist()
    listed = ledger.select(["id", "file", "row"]).to_pylist()
    origins = {each["id"]: Origin(each["file"], each["row"]) for each in listed}
    return origins | {each["id"]: Origin(**each["origin"]) for each in kept}


def rename(files: list[Shard], received: int, changes: list[Change]) -> Files:
    """A record with no lasting id is left out, as its whole ticket is counted in its place."""
    dialogues, ledger, *_ = *(each.table() for each in files), LEDGER_SCHEMA.empty_table()
    old, new, _ = (pa.array(each, pa.string()) for each in zip(*changes, strict=True))
    gone = pa.array([id for id, lasting, whole in changes if whole or not lasting], pa.string())
    origins = _origins(*(x.filter(pc.is_in(x["id"], gone)) for x in (dialogues, ledger)))

    def renamed(table: pa.Table) -> pa.Table:
        table = table.filter(pc.invert(pc.is_in(table["id"], gone)))
        ids = pc.coalesce(new.take(pc.index_in(table["id"], old)), table["id"])
        return table.set_column(0, "id", ids)

    parts = ledger_table(
        Outcome(Dialogue(lasting, (), origin=origins[id]), "rejected", "joined", whole)
        for id, lasting, whole in changes
        if whole
    )
    received -= sum(not lasting for _, lasting, _ in changes)
    return pack_tables(received, renamed(dialogues), pa.concat_tables([renamed(ledger), parts]))
