"""Times as sources write them: to put turns in order, to date a call, and to see its pauses."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from operator import le

from turnmill.formats.words import either, pattern

HOUR = 3600
DAY = 24 * HOUR
# A spreadsheet counts days, and most servers seconds or milliseconds. These are 2000 to 2069.
SERIAL_ORIGIN = date(1899, 12, 30)
SERIAL_DAYS = (36_526, 62_000)
EPOCH_SECONDS = (946_684_800, 3_155_760_000)
# Longer than this, a call that seems to pass noon on a 12-hour clock is taken as it is written.
NOON_CALL_SECONDS = 3 * HOUR
SHORTEST_DAY, LONGEST_STAMP = 5, 80

HALF_DAY = f"(?:{either('morning')}|{either('afternoon')})"
_NUMBER = re.compile(r"-?\d{1,20}(?:[.,]\d{1,20})?s?")
_PLAIN_NUMBERS = re.compile(r"(?:[0-9]{1,20}+(?:\.[0-9]{1,20})?+(?: |$))++")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]")
_CLOCK = re.compile(
    rf"T?({HALF_DAY})?\s*(\d{{1,3}})(?::|{either('hour')})(\d\d?)"
    rf"(?:(?::|{either('minute')})(\d\d?(?:[.,]\d+)?){either('second')}?)?{either('minute')}?"
    rf"\s*({HALF_DAY})?\s*(?:Z|UTC|GMT)?(?:\(?[+-]\d\d:?\d\d\)?)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[date, ...]:
    """Each day that the text can mean: two for 01/02/2024."""
    from dateutil.parser import parse

    text = pattern("month").sub("-", pattern("year").sub("-", pattern("weekdays").sub("", text)))
    text = pattern("day").sub("", text).strip(" ,[]()")
    if not re.search(r"(?<!\d)(19|20)\d\d|^\d\d?([/.])\d\d?\2\d\d$", text) or len(text) > 40:
        return ()
    # Two different defaults show whether the text gives the month and the day itself.
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    try:
        days = [
            [
                parse(text, default=datetime(2000, n, n), dayfirst=order, ignoretz=True).date()
                for n in (1, 3)
            ]
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        return ()
    return tuple(dict.fromkeys(first for first, second in days if first == second))


def _split(text: str) -> tuple[str, float]:
    """The part that names the day, and the seconds into it."""
    text = unicodedata.normalize("NFKC", text)
    clock = _CLOCK.search(text[:LONGEST_STAMP])
    if not clock:
        return text.strip(), 0
    before, hour, minute, second, after = clock.groups("")
    hours = int(hour)
    if half := before or after:
        hours = hours % 12 + (0 if pattern("morning").match(half) else 12)
    seconds = hours * HOUR + int(minute) * 60 + float(second.replace(",", ".") or 0)
    return f"{text[: clock.start()]} {text[clock.end() :]}".strip(), seconds


def _number(stamp: str) -> float:
    return float(stamp.replace(",", ".").removesuffix("s"))


def _since_1970(number: float) -> float | None:
    low, high = EPOCH_SECONDS
    if number < low:
        return None
    return next((number / unit for unit in (1, 1e3, 1e6) if low <= number / unit < high), None)


def _is_serial(number: float) -> bool:
    return SERIAL_DAYS[0] <= number < SERIAL_DAYS[1]


def day_of(text: str, is_date: bool = False) -> str | None:
    """`YYYY-MM-DD`, where the text names one day beyond doubt.

    A whole number such as 45413 is a spreadsheet's day only with `is_date`: it may be an offset.
    """
    if len(text) < SHORTEST_DAY:
        return None
    day = text[:10] if _ISO.match(text) else _split(text)[0]
    if _NUMBER.fullmatch(day) and not (day.isdigit() and len(day) in (8, 14)):
        number = _number(day)
        if _is_serial(number) and (is_date or not number.is_integer()):
            return (SERIAL_ORIGIN + timedelta(int(number))).isoformat()
        seconds = _since_1970(number)
        return datetime.fromtimestamp(seconds, UTC).date().isoformat() if seconds else None
    days = _days(day) if day else ()
    return days[0].isoformat() if len(days) == 1 else None


def _rises(moments: Sequence[float]) -> bool:
    return all(map(le, moments, moments[1:]))


def _past_noon(moments: list[float]) -> list[float]:
    """On a 12-hour clock that does not say AM or PM, 12:59 is followed by 01:00."""
    hours = [each % DAY // HOUR for each in moments]
    if max(hours) != 12 or min(hours) == 0:
        return moments
    later = [each + 12 * HOUR * (hour < 6) for each, hour in zip(moments, hours, strict=True)]
    return later if max(later) - min(later) < NOON_CALL_SECONDS else moments


def _written_moments(stamps: Sequence[str]) -> list[float] | None:
    try:
        times = [datetime.fromisoformat(stamp) for stamp in stamps]
        midnight = times[0].replace(hour=0, minute=0, second=0, microsecond=0)
        return [(time - midnight).total_seconds() for time in times]
    except (ValueError, TypeError, OverflowError):
        parts = [_split(stamp) for stamp in stamps]
    seconds = [each for _, each in parts]
    if len({day for day, _ in parts}) == 1:
        # With no date, a call that runs from 23:59 to 00:01 has passed midnight.
        late = not parts[0][0] and 23 * HOUR <= max(seconds) < DAY
        wraps = late and not any(HOUR <= each < 22 * HOUR for each in seconds)
        return [each + DAY * (wraps and each < HOUR) for each in seconds]
    if not all(_days(day) for day, _ in parts):
        return None
    # Day first or month first: a call is short, so the reading that keeps it so is right.
    readings = [[_days(day)[side].toordinal() * DAY + s for day, s in parts] for side in (0, -1)]
    return min(readings, key=lambda moments: max(moments) - min(moments))


def moments(stamps: Sequence[str]) -> list[float] | None:
    """Numbers that sort as the stamps do, or None if some is unclear. Dated ones give seconds."""
    if not stamps or not all(stamps):
        return None
    plain = _PLAIN_NUMBERS.fullmatch(" ".join(stamps)) and " " not in "".join(stamps)
    if plain or all(map(_NUMBER.fullmatch, stamps)):
        numbers = list(map(float if plain else _number, stamps))
        if _is_serial(min(numbers)) and _is_serial(max(numbers)):
            return [each * DAY for each in numbers]
        seconds = _since_1970(numbers[0])
        return [each * seconds / numbers[0] for each in numbers] if seconds else numbers
    found = _written_moments(stamps)
    return _past_noon(found) if found and not _rises(found) else found


def is_newest_first(keys: Sequence[object]) -> bool:
    return keys[0] > keys[-1] and all(a >= b for a, b in pairwise(keys))  # type: ignore[operator]


def order_of(count: int, *columns: Sequence[float] | None) -> Sequence[int]:
    """The places of so many rows, sorted by those columns that there are. Ties keep their order."""
    usable = [column for column in columns if column]
    if not usable or all(map(_rises, usable)):
        return range(count)
    keys = list(zip(*usable, strict=True))
    return sorted(range(count)[:: -1 if is_newest_first(keys) else 1], key=keys.__getitem__)
