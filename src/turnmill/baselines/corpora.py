"""The dialogues that baselines train and are tested on, and telling the two apart."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash
from msgspec import msgpack
from msgspec.structs import replace

from turnmill.batching import batched
from turnmill.cleaning.duplicates.search import content_keys
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.steps import clean_all
from turnmill.corpus.arrow import from_table, read_parquet, to_table
from turnmill.corpus.records import SPLITS, Dialogue, note
from turnmill.errors import withholding
from turnmill.raw_files import anonymized, key_of, read_dialogues, say_left_out
from turnmill.workspace import Workspace

BATCH = 2000


class Corpus(NamedTuple):
    dialogues: list[Dialogue]
    is_release: bool = True

    def split(self, name: str) -> list[Dialogue]:
        return [each for each in self.dialogues if each.split == name]

    def as_test_set(self) -> list[Dialogue]:
        """A release's test split, or all of a source that was named as the test set."""
        return self.split("test") if self.is_release else self.dialogues


def is_release(folder: Path) -> bool:
    return any(any((folder / split).glob("*.parquet")) for split in SPLITS)


def read_release(folder: Path) -> Corpus:
    files = [file for split in SPLITS for file in sorted((folder / split).glob("*.parquet"))]
    return Corpus([each for file in files for each in from_table(read_parquet(file))])


def read_raw(source: str, domain: Path, workspace: Workspace | None = None) -> Corpus:
    """A source, anonymized, cleaned and split in memory. A model must never learn raw text."""
    params = workspace.root / "params.yaml" if workspace else None
    cleaning = workspace.params.clean if workspace else CleanSettings()
    with withholding():
        raw = read_dialogues([source])
        split = _with_splits(raw, cleaning)
        kept = anonymized(split, key_of(raw), domain, params, then=["clean", "track"])
    usable = [each for each in kept if not note(each, "unclear_roles")]
    say_left_out(Counter(unclear_roles=len(kept) - len(usable)))
    named = [replace(each, id=f"{_digest(each.turns):016x}") for each in usable]
    return Corpus(named, is_release=False)


def _with_splits(raw: list[Dialogue], settings: CleanSettings) -> list[Dialogue]:
    """Splits by the raw words, so that they do not depend on the surrogates.

    A source that is all one split, such as a data set's training file, is split anew.
    """
    if len({each.split for each in raw}) == 1:
        raw = [replace(each, split=None) for each in raw]
    outcomes = zip(raw, clean_all(raw, settings), strict=True)
    return [replace(each, split=outcome.dialogue.split) for each, outcome in outcomes]


def _digest(value: object) -> int:
    return xxhash.xxh3_64_intdigest(msgpack.encode(value))


def fingerprints(dialogues: Sequence[Dialogue]) -> np.ndarray:
    """Three hashes a dialogue. One that shares any with another is a version of it.

    They are of its id, of its words, and of its id in the source with the user's longest turn,
    which outlasts both pruning and a new key.
    """
    keys = (key for batch in batched(dialogues, BATCH) for key in content_keys(to_table(batch)))
    rows = []
    for dialogue, key in zip(dialogues, keys, strict=True):
        said = (turn.text for turn in dialogue.turns if turn.speaker == "user")
        source = dialogue.origin.id or dialogue.id, max(said, key=len, default=key)
        rows.append([_digest(dialogue.id), _digest(key), _digest(source)])
    return np.array(rows, np.uint64).reshape(-1, 3)


def unseen(dialogues: Sequence[Dialogue], seen: np.ndarray) -> list[Dialogue]:
    overlaps = map(any, np.isin(fingerprints(dialogues), seen).tolist())
    return [each for each, overlap in zip(dialogues, overlaps, strict=True) if not overlap]
