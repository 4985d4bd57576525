"""Holding back the dialogues in which the gate finds personal data.

The gate leaves such a dialogue out of the release. The stages before it still have its text, so a
build then notes its id in `reviews/marked/held`, and `anonymize` rejects it from there on.
"""

import hmac
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.arrow import LEDGER_SCHEMA, read_parquet
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import MADE, Dialogue, Origin
from turnmill.corpus.shards import Counts, Shard, ledger_table, pack_tables
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.find.marked import MARKED
from turnmill.runner.cache import Entry
from turnmill.runner.job import Files, Job, shard_of
from turnmill.storage import encode_json, read_versioned, replace_file
from turnmill.workspace import Workspace

HELD = f"{MARKED}/held"
REASON = "personal_data"
FORMAT = 1


class Hold(msgspec.Struct, frozen=True):
    id: str
    detail: str
    under: str
    """A keyed digest of the anonymizer's settings. Under others the dialogue is tried again."""
    format: int = FORMAT


class Held(msgspec.Struct, frozen=True):
    """A row of the ledger."""

    id: str
    file: str
    row: int
    detail: str


def with_leftovers(dialogues: pa.Table) -> dict[str, tuple[str, str]]:
    """The reason and detail for each id, from the gate's table of dialogues."""
    rows = dialogues.filter(pc.field("leftovers") != "").select(["id", "leftovers"]).to_pylist()
    return {each["id"]: (REASON, f"the gate found: {each['leftovers']}") for each in rows}


def settings_digest(workspace: Workspace) -> str:
    """A model's path differs between machines, and a new mark is no reason to try again."""
    settings = anonymizer_of(workspace).settings.model_dump_json(exclude={"name_model", "marks"})
    return hmac.digest(workspace.key, f"held {settings}".encode(), "sha256").hex()[:32]


def _stored(workspace: Workspace) -> dict[Path, Hold]:
    paths = sorted((workspace.root / HELD).glob("*.json"))
    return {each: read_versioned(each, Hold, FORMAT, workspace.root) for each in paths}


def holds(workspace: Workspace) -> dict[str, str]:
    """The detail for each id that is held under the present settings."""
    stored = _stored(workspace).values()
    under = settings_digest(workspace) if stored else ""
    return {each.id: each.detail for each in stored if each.under == under}


def _rejected(ledgers: Iterable[Path]) -> list[dict[str, str]]:
    is_held = (pc.field("event") == "rejected") & (pc.field("reason") == REASON)
    return [row for path in ledgers for row in read_parquet(path).filter(is_held).to_pylist()]


def held_back(workspace: Workspace) -> list[Held]:
    """The dialogues that the last build held back, at the gate or before it."""
    rows = _rejected([*workspace.ledgers("anonymize"), *workspace.ledgers("validate")])
    return [msgspec.convert(each, Held) for each in rows]


def note_holds(workspace: Workspace) -> int:
    """Note what the gate newly held back of the sources, and count it. Lapsed notes go."""
    found = [each for each in _rejected(workspace.ledgers("validate")) if each["file"] not in MADE]
    if not found:
        return 0
    under, known, folder = settings_digest(workspace), holds(workspace), workspace.root / HELD
    for path, each in _stored(workspace).items():
        if each.under != under:
            path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    for row in (new := [each for each in found if each["id"] not in known]):
        hold = encode_json(Hold(row["id"], row["detail"], under))
        replace_file(folder / f"{quote(row['id'], safe='')}.json", hold)
    return len(new)


def _reject(files: list[Shard], received: int, held: dict[str, str]) -> Files:
    dialogues, ledger, *_ = *(each.table() for each in files), LEDGER_SCHEMA.empty_table()
    is_held = pc.field("id").isin(list(held))
    rows = ledger_table(
        Outcome(
            Dialogue(x["id"], (), origin=Origin(**x["origin"])), "rejected", REASON, held[x["id"]]
        )
        for x in dialogues.filter(is_held).select(["id", "origin"]).to_pylist()
    )
    ledger = pa.concat_tables([ledger.filter(~is_held), rows])
    return pack_tables(received, dialogues.filter(~is_held), ledger)


def without_held(job: Job, entry: Entry, held: Mapping[str, str]) -> Entry:
    """A finished shard of `anonymize`, less the dialogues that are held."""
    ids = shard_of(entry, "").table(["id"])["id"].to_pylist() if held else []
    if not (own := {id: held[id] for id in ids if id in held}):
        return entry
    files = [shard_of(entry, "", each) for each in ("dialogues", "ledger") if each in entry.digests]
    received = msgspec.json.decode(entry.read("counts"), type=Counts).received
    return job.store(_reject(files, received, own))
