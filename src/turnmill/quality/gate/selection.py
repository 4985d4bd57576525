"""The dialogues that `validate` leaves out: for personal data, as copies, or by resampling."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.audit.holding import with_leftovers
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import SPLITS, Dialogue, Origin
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard, ledger_table, pack_tables
from turnmill.quality.gate.distributions import needs_finished
from turnmill.quality.profile import REAL
from turnmill.quality.settings import GateSettings

# The share of the wanted dialogues that may be lacking, in strata that have too few.
SHORTFALL = 0.15
LENGTH_QUANTILES = (0.25, 0.5, 0.75, 0.95, 1)
ANOMALY_LEVELS = 3

Dropped = dict[str, tuple[str, str]]
"""The reason and detail for each id."""


def _strata(frame: pd.DataFrame, real: pd.DataFrame) -> pd.Series:
    """Bands of length, crossed with none, few and many anomalies.

    Dialogues that are shorter or longer than any real one get bands of their own.
    """
    edges = [real["turns"].min() - 1, *np.quantile(real["turns"], LENGTH_QUANTILES)]
    rate, real_rate = (each["anomalies"] / each["turns"] for each in (frame, real))
    many = real_rate[real_rate > 0].median()
    level = (rate > 0).astype(int) + (rate > many).astype(int)
    return ANOMALY_LEVELS * np.searchsorted(edges, frame["turns"]) + level


def _quotas(shares: pd.Series, available: pd.Series) -> pd.Series:
    """How many to keep of each stratum: the largest sample that nearly has the wanted shares."""
    available = available.reindex(shares.index, fill_value=0)
    sizes = np.arange(1, available.sum() / (1 - SHORTFALL) + 1)
    filled = np.minimum(np.outer(sizes, shares), available.to_numpy()).sum(axis=1)
    size = sizes[filled >= (1 - SHORTFALL) * sizes].max(initial=0)
    return (shares * size).round()


def resample(dialogues: pa.Table, settings: GateSettings) -> Dropped:
    """Synthetic dialogues to leave out so that the rest match the real ones.

    A kind stays whole if too few would be left to judge, so that resampling cannot hide a fault.
    """
    frame = dialogues.filter(~pc.field("excerpt")).to_pandas()
    dropped: Dropped = {}
    for kind in settings.compare:
        group = frame[frame["kind"] == kind].sort_values("id", key=lambda ids: ids.map(stable_hash))
        real = frame[frame["kind"].isin(REAL)]
        if needs_finished(group["finished"].mean(), real["finished"].mean()):
            real = real[real["finished"]]
        if min(len(real), len(group)) < settings.min_dialogues:
            continue
        shares, strata = _strata(real, real).value_counts(normalize=True), _strata(group, real)
        quota = strata.map(_quotas(shares, strata.value_counts())).fillna(0)
        keep = strata.groupby(strata).cumcount() < quota
        if keep.sum() >= settings.min_dialogues:
            detail = "its length and anomalies are commoner than in the real dialogues"
            dropped |= dict.fromkeys(group["id"][~keep], ("resampled", detail))
    return dropped


def late_copies(leaking: pa.Table, edited: Collection[str]) -> Dropped:
    """Copies across splits that `clean` could not see: made, or made equal, by a later stage.

    The copy in the most held-out split stays. Any other leak is left to fail the gate.
    """
    dropped: Dropped = {}
    for _, group in leaking.to_pandas().groupby("content"):
        if any(id in edited for id in group["id"]) or not group["from_source"].all():
            split = next(each for each in reversed(SPLITS) if each in set(group["split"]))
            detail = f"the same as {group['id'][group['split'] == split].iloc[0]}, in {split}"
            dropped |= dict.fromkeys(group["id"][group["split"] != split], ("split_leak", detail))
    return dropped


def ids_with(ledgers: Iterable[Path], column: str, value: str) -> set[str]:
    """The dialogues that have a ledger row with this value."""
    tables = (read_parquet(path, ["id", column]) for path in ledgers)
    return {id for t in tables for id in t.filter(pc.field(column) == value)["id"].to_pylist()}


def to_leave_out(dialogues: pa.Table, ledgers: Iterable[Path], settings: GateSettings) -> Dropped:
    """`ledgers` are those of the stages that may have made two dialogues alike."""
    held, dialogues = with_leftovers(dialogues), dialogues.filter(pc.field("leftovers") == "")
    leaking = dialogues.filter(pc.field("leaks"))
    dropped = late_copies(leaking, ids_with(ledgers, "event", "edited")) if len(leaking) else {}
    return held | dropped | (resample(dialogues, settings) if settings.resample else {})


def leave_out(shard: Shard, dropped: Dropped) -> dict[str, bytes]:
    table = shard.table()
    gone = pc.is_in(table["id"], pa.array(list(dropped), pa.string()))
    outcomes = [
        Outcome(
            Dialogue(row["id"], (), origin=Origin(**row["origin"])), "rejected", *dropped[row["id"]]
        )
        for row in table.select(["id", "origin"]).filter(gone).to_pylist()
    ]
    return pack_tables(table.num_rows, table.filter(pc.invert(gone)), ledger_table(outcomes))
