"""The tables with which a pack turns vague values and wishes into ranges and constraints."""

from re import Pattern

from turnmill.section import Section


class ValueRule(Section):
    """Values of these slots that hold the pattern mean `to`, in which `\\1` is its first group."""

    slots: tuple[str, ...]
    pattern: Pattern[str]
    to: str


class Wish(Section):
    """A subjective expression, the intent behind it, and the constraint that follows."""

    slot: str
    pattern: Pattern[str]
    intent: str
    constraint: str


class Normalization(Section):
    calendar: tuple[str, ...] = ()
    """Slots whose values are days and times of day."""
    amounts: tuple[str, ...] = ()
    """Slots whose values are amounts or limits on one."""
    rules: tuple[ValueRule, ...] = ()
    """Tried in order, before the calendar and the amounts."""
    wishes: tuple[Wish, ...] = ()
