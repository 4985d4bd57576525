"""How many dialogues came, went and changed since the last release."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from turnmill.corpus.arrow import read_parquet
from turnmill.quality.index import INDEX_FILE, PARTS


class Turnover(Struct, frozen=True, kw_only=True):
    added: int
    removed: dict[str, int]
    """By the reason in a ledger, which is empty for a dialogue that no stage saw."""
    changed: int
    changed_parts: dict[str, int]
    unchanged: int
    splits: dict[str, int]
    """Their sizes in the last release."""


def _reasons(ids: pa.ChunkedArray, ledgers: Iterable[Path]) -> dict[str, int]:
    reasons = dict.fromkeys(ids.to_pylist(), "")
    for path in ledgers if reasons else ():
        ledger = read_parquet(path, ["id", "event", "reason"])
        lost = ledger.filter(pc.field("event").isin(["rejected", "pending"])).to_pylist()
        reasons |= {row["id"]: row["reason"] for row in lost if row["id"] in reasons}
    return dict(sorted(Counter(reasons.values()).items(), key=lambda each: (-each[1], each[0])))


def turnover(release: Path, new: pa.Table, ledgers: Iterable[Path]) -> Turnover | None:
    """`new` is the index of the corpus that would follow the release."""
    if not (release / INDEX_FILE).is_file():
        return None
    old = pa.ipc.open_file((release / INDEX_FILE).read_bytes()).read_all()
    places = pc.index_in(new["id"], old["id"])
    now, then = new.filter(places.is_valid()), old.take(places.drop_null())
    differ = {
        part: pc.not_equal(now[part], then[part]).fill_null(True).to_numpy() for part in PARTS
    }
    changed = int(np.any([*differ.values()], axis=0).sum())
    return Turnover(
        added=len(new) - len(now),
        removed=_reasons(old["id"].filter(pc.invert(pc.is_in(old["id"], new["id"]))), ledgers),
        changed=changed,
        changed_parts={part: int(flags.sum()) for part, flags in differ.items() if flags.any()},
        unchanged=len(now) - changed,
        splits=dict(sorted(Counter(old["split"].to_pylist()).items())),
    )
