"""Shares of a count, with the exact intervals of Clopper and Pearson."""

from msgspec import Struct

CONFIDENCE = 0.95


def upper_bound(found: int, size: int, confidence: float = CONFIDENCE) -> float:
    """The highest share that a random sample leaves credible."""
    from scipy.special import betaincinv

    return (
        1.0 if found >= size else round(float(betaincinv(found + 1, size - found, confidence)), 6)
    )


class Share(Struct, frozen=True):
    caught: int
    planted: int
    share: float | None
    low: float
    high: float


def share(results: list[bool]) -> Share:
    caught, size, side = sum(results), len(results), (1 + CONFIDENCE) / 2
    low = round(1 - upper_bound(size - caught, size, side), 6)
    value = round(caught / size, 6) if size else None
    return Share(caught, size, value, low, upper_bound(caught, size, side))


def percent(value: float) -> str:
    """Never rounded to all or to none."""
    return f"{value:.0%}" if value in (0, 1) else f"{min(max(value, 0.001), 0.999):.1%}"
