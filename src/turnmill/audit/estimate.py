"""The anonymizer's recall on these calls, from the values that were seen and those planted.

Of the values that the second reading sees, each weighted by its chance of being one, a share was
replaced. Planted values show what share of all values it sees. Recall is the product of the two.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from turnmill.audit.planting import Trial
from turnmill.audit.shares import CONFIDENCE
from turnmill.personal.kinds import KINDS

DRAWS = 20_000
# With fewer values than this, the calls say too little.
FEWEST = 10

Tally = dict[str, tuple[float, float]]
"""By kind, the values that were replaced and those that were missed."""


class Recall(Struct, frozen=True):
    estimate: float
    low: float
    high: float
    values: int
    """About how many values the calls held."""


def tally(sightings: Iterable[tuple[str, float, bool]], into: Tally) -> None:
    for kind, chance, is_missed in sightings:
        replaced, missed = into.get(kind, (0.0, 0.0))
        into[kind] = replaced + chance * (not is_missed), missed + chance * is_missed


def mix(counts: Tally, size: int) -> list[str]:
    """About so many kinds, each as often as the calls have it."""
    sizes = {kind: sum(counts[kind]) for kind in KINDS if kind in counts}
    whole = sum(sizes.values())
    return [kind for kind in sizes if whole for _ in range(round(size * sizes[kind] / whole))]


def recall(counts: Tally, own: Sequence[Trial], new: Sequence[Trial]) -> Recall | None:
    """Values in the calls' `own` wordings stand where one was found before, which flatters. Those
    in `new` wordings do not, so the interval takes in what either gives."""
    replaced, missed = (sum(each[at] for each in counts.values()) for at in (0, 1))
    plantings = [[trial.seen for trial in each] for each in (own, new) if len(each) >= FEWEST]
    if replaced + missed < FEWEST or not plantings:
        return None
    estimate = replaced / (replaced + missed) * np.mean(plantings[0])
    sights = [(sum(each), len(each) - sum(each)) for each in plantings]
    random, tail = np.random.default_rng(0), (1 - CONFIDENCE) / 2
    shares = random.beta(replaced + 0.5, missed + 0.5, DRAWS)
    draws = [shares * random.beta(yes + 0.5, no + 0.5, DRAWS) for yes, no in sights]
    ends = [estimate, *np.quantile(draws, [tail, 1 - tail], axis=1).flat]
    value, low, high = (round(float(each), 4) for each in (estimate, min(ends), max(ends)))
    return Recall(value, low, high, values=round(replaced + missed))
