"""What only the holder of the sources can see. It is raw text, so it goes to a terminal alone."""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

import pyarrow.compute as pc

from turnmill.audit.calls import with_ids
from turnmill.batching import batched
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.sampling import stable_hash
from turnmill.errors import TurnmillError, withholding
from turnmill.formats.read import parse_with_removals, pieces
from turnmill.formats.sources import source_files
from turnmill.privacy.anonymizer import BATCH, Anonymizer, anonymizer_of
from turnmill.workspace import Workspace

CALLS, SHORTEST = 2000, 2


class Replaced(NamedTuple):
    value: str
    kind: str
    dialogues: int


def _raw(workspace: Workspace, private: Anonymizer, file: str = "") -> Iterator[Dialogue]:
    """Those of every file, or of the one that the corpus knows by this name."""
    earlier = set[str]()
    for number, source in enumerate(workspace.params.sources, 1):
        files = source_files(source, workspace.root)
        for each in files:
            prefix = f"source-{number}/" * (each.name in earlier)
            try:
                for piece in pieces(each, source):
                    if file in ("", prefix + private.name(piece.file)):
                        records = (record for record, _ in parse_with_removals(piece))
                        yield from (x for x in records if isinstance(x, Dialogue))
            except TurnmillError as error:
                raise TurnmillError(f"{private.name(each.name)}: {error}") from None
        earlier.update(each.name for each in files)


@withholding()
def most_replaced(workspace: Workspace, count: int) -> tuple[list[Replaced], int]:
    """The values that were replaced in several of a sample of the calls, and the sample's size."""
    private, counts, kinds = anonymizer_of(workspace), Counter[str](), dict[str, str]()
    calls = nsmallest(CALLS, _raw(workspace, private), key=lambda x: stable_hash(x.origin, x.id))
    for batch in batched(calls, BATCH):
        for reading, found in private.find(batch):
            own = {reading.talk.said(x): x.kind for x in found if x.end - x.start >= SHORTEST}
            counts.update(own.keys())
            kinds |= own
    often = [Replaced(value, kinds[value], n) for value, n in counts.most_common(count) if n > 1]
    return often, len(calls)


def _origin(workspace: Workspace, id: str) -> tuple[Origin, Dialogue | None]:
    if stored := with_ids(workspace.shards("anonymize"), [id]).get(id):
        return stored.origin, stored
    for path in workspace.ledgers("anonymize"):
        rows = read_parquet(path, ["id", "file", "row"]).filter(pc.field("id") == id)
        for row in rows.to_pylist():
            return Origin(row["file"], row["row"]), None
    raise TurnmillError("No dialogue of the sources has that id. `turnmill audit` lists some.")


@withholding()
def before_and_after(workspace: Workspace, id: str) -> tuple[Dialogue, Dialogue]:
    """The record as its source has it now, and as the present settings anonymize it."""
    private, (origin, stored) = anonymizer_of(workspace), _origin(workspace, id)
    for before in _raw(workspace, private, origin.file):
        if before.origin.row == origin.row:
            [outcome] = private.anonymize([before])
            if outcome.verdict != "kept":
                raise TurnmillError(f"The anonymizer rejects it ({outcome.reason}).")
            if stored is None or outcome.dialogue.origin.id == origin.id:
                return before, outcome.dialogue
    raise TurnmillError("Its source no longer has it in the same place. Build again first.")
