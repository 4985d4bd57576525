"""How the dialogues divide by each layer and kept column, and each of those by topic."""

from collections.abc import Mapping
from itertools import pairwise
from math import floor, log10
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.kept_columns import FORMS
from turnmill.quality.facts import FACTS
from turnmill.quality.profile import REAL
from turnmill.quality.summary import Breakdown, Content

MOST_COLUMNS, MOST_VALUES = 24, 40
FEWEST_IN_A_COLUMN = 3
"""A value that fewer dialogues have may point at one customer, and is not named."""
NAMED_SHARE = 0.5
"""A column with less in its named values is one of ids or free text."""
MOST_NUMBERS, BANDS, TAIL = 11, 6, 0.05
DECIMALS = 4
CROSSED_GROUPS, CROSSED_VALUES = 10, 6


def _read(paths: Mapping[Path, int], counted: np.ndarray) -> pd.DataFrame:
    """The facts of the counted dialogues, with rows numbered through the corpus."""
    seen = pd.Series(dtype=float)
    for path in paths:
        names = read_parquet(path, ["is_column", "name"]).filter(pc.field("is_column"))["name"]
        seen = seen.add(names.to_pandas().value_counts(), fill_value=0)
    columns = pa.array(list(seen.sort_index().nlargest(MOST_COLUMNS).index), pa.string())
    tables = [FACTS.empty_table()]
    for path, start in zip(paths, np.cumsum([0, *paths.values()]), strict=False):
        table = read_parquet(path).filter(~pc.field("is_column") | pc.field("name").isin(columns))
        rows = table["row"].to_numpy() + start
        tables.append(table.set_column(0, "row", [rows]).filter(counted[rows]))
    return pa.concat_tables(tables).to_pandas()


def _figure(number: float) -> str:
    return f"{number:,.{DECIMALS}f}".rstrip("0").rstrip(".")


def _round_edges(low: float, high: float) -> list[float]:
    """Even steps of 1, 2 or 5 times a power of ten, such as 2, 4, 6, 8."""
    least = max((high - low) / BANDS, 10**-DECIMALS)
    step = next(x for m in (1, 2, 5, 10) if (x := m * 10 ** floor(log10(least))) >= least)
    first = floor(low / step) + 1
    return [round(n * step, DECIMALS) for n in range(first, max(first, floor(high / step)) + 1)]


def _bands(numbers: pd.Series) -> pd.Categorical:
    """Each number by itself where there are few, as in a rating, and otherwise in round bands."""
    if numbers.nunique() <= MOST_NUMBERS:
        names = dict.fromkeys(map(_figure, sorted(numbers.unique())))
        return pd.Categorical(numbers.map(_figure), list(names))
    edges = _round_edges(*numbers.quantile([TAIL, 1 - TAIL]))
    marks = list(map(_figure, edges))
    between = [f"{low} to under {high}" for low, high in pairwise(marks)]
    bands = [f"under {marks[0]}", *between, f"{marks[-1]} or more"]
    return pd.Categorical.from_codes(np.searchsorted(edges, numbers, "right"), bands)


def _counts(values: pd.Series, fewest: int) -> dict[str, int]:
    counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return {str(k): int(n) for k, n in counts[counts >= fewest].head(MOST_VALUES).items()}


def _breakdown(name: str, is_column: bool, facts: pd.DataFrame, lead: pd.DataFrame) -> Breakdown:
    """`lead` has the `row` and `group` of each dialogue in the commonest topics."""
    filled = facts[facts["value"] != ""]
    found = Breakdown(
        name=name,
        is_column=is_column,
        filled=filled["row"].nunique(),
        withheld=int((~facts.loc[facts["withheld"], "row"].isin(filled["row"])).sum()),
        different=filled["value"].nunique(),
    )
    if is_column and filled["value"].str.fullmatch(FORMS["double"], na=False).all():
        numbers = filled["value"].astype(float)
        bands = pd.Series(_bands(numbers)).value_counts(sort=False)
        means = filled.assign(value=numbers).merge(lead).groupby("group")["value"].mean()
        found.counts = {str(band): int(count) for band, count in bands.items() if count}
        found.mean = round(float(numbers.mean()), DECIMALS)
        found.means_by_lead = means.round(DECIMALS).to_dict()
        return found
    counts = _counts(filled["value"], FEWEST_IN_A_COLUMN if is_column else 1)
    if not is_column or sum(counts.values()) >= NAMED_SHARE * found.filled:
        found.counts = counts
    if found.counts and 1 < found.different <= CROSSED_VALUES:
        for group, own in filled.merge(lead).groupby("group"):
            crossed = own["value"].value_counts()
            found.by_lead[str(group)] = {value: int(crossed.get(value, 0)) for value in counts}
    return found


def _lead(facts: pd.DataFrame) -> str:
    """The topics, or else the layer that divides the dialogues most finely."""
    named = facts[~facts["is_column"] & (facts["value"] != "")]
    sizes = named.groupby("name")["value"].nunique()
    ranked = sorted(sizes.index, key=lambda x: (x != TOPIC, -sizes[x], x))
    return str(ranked[0]) if ranked else ""


def content(paths: Mapping[Path, int], kinds: pa.ChunkedArray) -> Content:
    """`paths` hold the `facts_of` each shard. Synthetic dialogues count only if none is real."""
    real = pc.is_in(kinds, pa.array(REAL)).to_numpy()
    counted = real if real.any() else ~real
    facts = _read(paths, counted)
    name = _lead(facts)
    own = facts[~facts["is_column"] & (facts["name"] == name) & (facts["value"] != "")]
    groups = list(_counts(own["value"], 1))[:CROSSED_GROUPS]
    lead = own.loc[own["value"].isin(groups), ["row", "value"]].rename(columns={"value": "group"})
    found = [
        _breakdown(str(layer), bool(is_column), group, lead)
        for (is_column, layer), group in facts.groupby(["is_column", "name"])
    ]
    first = next((each for each in found if each.name == name and not each.is_column), None)
    return Content(
        dialogues=int(counted.sum()),
        are_real=bool(real.any()),
        lead=first,
        others=[each for each in found if each is not first and (each.filled or each.withheld)],
    )
