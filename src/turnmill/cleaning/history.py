"""What `clean` decided in earlier builds, and holds to: each split, and which copy was kept."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.cleaning.settings import CleanSettings
from turnmill.corpus.records import FORMAT_VERSION, SPLITS

SCHEMA = pa.schema(
    {"id": pa.string(), "split": pa.string(), "kept": pa.bool_(), "copy_of": pa.string()}
)
"""`kept` is of the last build that saw it, and `copy_of` of the last that dropped it as a copy."""
OPEN = -1


def _places(values: pa.ChunkedArray | pa.Array, among: pa.ChunkedArray | pa.Array) -> np.ndarray:
    return np.asarray(pc.index_in(values, among).fill_null(OPEN).to_numpy(), np.int64)


def _shares(settings: CleanSettings) -> str:
    return f"{settings.validation_share} {settings.test_share}"


@dataclass(frozen=True)
class Recalled:
    """For each dialogue of this build: its index in `SPLITS`, and the row that it was a copy of."""

    splits: np.ndarray
    kept: np.ndarray
    copy_of: np.ndarray


@dataclass(frozen=True)
class History:
    """A row for every usable dialogue that the corpus has ever held."""

    table: pa.Table = field(default_factory=SCHEMA.empty_table)

    def _noted(self, name: str, default: str) -> str:
        return bytes((self.table.schema.metadata or {}).get(name.encode(), b"")).decode() or default

    def holds_splits(self, settings: CleanSettings) -> bool:
        return self._noted("split_seed", "0") == str(settings.split_seed)

    def has_other_shares(self, settings: CleanSettings) -> bool:
        shares = _shares(settings)
        return self.holds_splits(settings) and self._noted("shares", shares) != shares

    def has_similarity(self, settings: CleanSettings) -> bool:
        """Whether its copies were as alike as these settings ask."""
        return float(self._noted("similarity", "0")) >= settings.similarity

    def recall(self, ids: pa.Array, settings: CleanSettings) -> Recalled:
        rows = self.table.take(pc.index_in(ids, self.table["id"]))
        splits = _places(rows["split"], pa.array(SPLITS if self.holds_splits(settings) else [""]))
        kept = rows["kept"].fill_null(False).to_numpy()
        return Recalled(splits, kept, np.where(kept, OPEN, _places(rows["copy_of"], ids)))

    def updated(self, decided: pa.Table, settings: CleanSettings) -> "History":
        """With this build's decisions, which are rows of `SCHEMA`, in place of earlier ones."""
        old = self.table.replace_schema_metadata()
        before = old["copy_of"].take(pc.index_in(decided["id"], old["id"]))
        decided = decided.set_column(3, "copy_of", pc.coalesce(decided["copy_of"], before))
        absent = old.filter(pc.invert(pc.is_in(old["id"], decided["id"])))
        if not self.holds_splits(settings):
            absent = absent.set_column(1, "split", pa.nulls(len(absent), pa.string()))
        notes = {
            "turnmill_format": str(FORMAT_VERSION),
            "split_seed": str(settings.split_seed),
            "shares": _shares(settings),
            "similarity": str(settings.similarity),
        }
        table = pa.concat_tables([absent, decided]).sort_by("id").combine_chunks()
        return History(table.replace_schema_metadata(notes))

    def copies(self, ids: list[str]) -> list[tuple[str, str]]:
        """Pairs of one of these dialogues and a copy, whichever of the two was kept."""
        wanted = pa.array(ids, pa.string())
        linked = self.table.filter(pc.is_valid(self.table["copy_of"]))
        return [
            (row[own], row[other])
            for own, other in (("id", "copy_of"), ("copy_of", "id"))
            for row in linked.filter(pc.is_in(linked[own], wanted)).to_pylist()
        ]
