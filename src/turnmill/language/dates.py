"""Days, times of day and amounts, as people say them, in a standard form."""

import re
from calendar import monthrange
from collections.abc import Mapping
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Any

from turnmill.language.lexicon import table

DIGITS = dict(zip("零一二两三四五六七八九", [0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9], strict=True))
UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
# 二十八, 一千五, 1千5; the bare digit of 周三 stands alone, so that 周三十点 is Wednesday at ten.
NUMERAL = re.compile(
    r"(?:(?<=[周期拜])[一二三四五六]|(?:\d(?=[百千万])|[零一二两三四五六七八九十百千万])+(?:(?<=[百千万])\d)?)"
)
# 七八百
ROUGH_RANGE = re.compile("([一两二三四五六七八])([两三四五六七八九])([十百千万])")
# 早一点 and 便宜一些 hold no number, but 下午一点 does.
A_LITTLE = re.compile("(?<=[早晚宜贵低高少多快])一点|一些")

Days = tuple[date, date]


@cache
def _words() -> dict[str, Any]:
    return dict(table("language/calendar"))


def _number(numeral: str) -> int:
    total, digit, unit = 0, 0, 10
    for character in numeral:
        if character in UNITS:
            unit = UNITS[character]
            total = (total + digit) * unit if 0 < total < unit else total + (digit or 1) * unit
            digit = 0
        else:
            digit = DIGITS[character] if character in DIGITS else int(character)
            unit = unit if digit else 10
    # A last digit takes the next unit down: 一千五 is 1500.
    return total + digit * (unit // 10)


def _fold(text: str) -> str:
    folded = NUMERAL.sub(lambda match: str(_number(match[0])), A_LITTLE.sub("", text.lower()))
    return re.sub(r"(?<=[周期拜]\d)(?=\d)", " ", re.sub(r"(?<=\d),(?=\d{3})", "", folded))


def _lookup(table: Mapping[str, Any], text: str) -> Any:
    return next((value for pattern, value in table.items() if re.search(pattern, text)), None)


def _search(name: str, text: str) -> re.Match[str] | None:
    patterns = _words()[name]
    found = (
        re.search(each, text) for each in ([patterns] if isinstance(patterns, str) else patterns)
    )
    return next(filter(None, found), None)


def _month(text: str, today: date) -> date | None:
    """The first day of the month that the text names, taking the next one to come."""
    words = _words()
    ahead = _lookup(words["months_ahead"], text)
    named = _lookup({rf"\b{name}\b": n for n, name in enumerate(words["month_names"], 1)}, text)
    if number := _search("month_number", text):
        named = int(number[1])
    if named and 1 <= named <= 12:
        ahead = (named - today.month) % 12
    return None if ahead is None else _months_later(today, ahead)


def _months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _in_month(text: str, today: date) -> Days | None:
    month = _month(text, today)
    number = _search("month_and_day", text) or _search("day_of_month", text)
    number = number or (re.search(r"[a-z] (\d{1,2})\b(?!:| ?[ap]\.?m)", text) if month else None)
    if number:
        day = int(number.groups()[-1])
        month = month or _months_later(today, day < today.day)
        return (month.replace(day=day),) * 2
    part = _lookup(_words()["month_parts"], text)
    if not (part or month):
        return None
    first, last = part or (1, 31)
    month = month or _months_later(today, last < today.day)
    last = min(last, monthrange(month.year, month.month)[1])
    return month.replace(day=first), month.replace(day=last)


def _in_week(text: str, today: date) -> Days | None:
    weeks = _lookup(_words()["weeks_ahead"], text)
    weekday = _lookup({name: n for n, name in enumerate(_words()["weekdays"])}, text)
    if weekday is not None:
        first = last = weekday
    elif _search("weekend", text):
        first, last = 5, 6
    elif weeks is not None:
        first, last = 0, 6
    else:
        return None
    weeks = int(last < today.weekday()) if weeks is None else weeks
    monday = today + timedelta(days=7 * weeks - today.weekday())
    return monday + timedelta(days=first), monday + timedelta(days=last)


def _days(text: str, today: date) -> Days | None:
    ahead = _lookup(_words()["days_from_today"], text)
    if count := _search("days_ahead", text):
        ahead = int(count[1])
    if ahead is not None:
        return (today + timedelta(days=ahead),) * 2
    if holiday := _lookup(_words()["holidays"], text):
        return (date(today.year + (tuple(holiday) < (today.month, today.day)), *holiday),) * 2
    return _in_month(text, today) or _in_week(text, today)


def _hours(text: str) -> str:
    clock = _search("clock", text)
    if not clock or int(clock[1]) > 24:
        return str(_lookup(_words()["dayparts"], text) or "")
    hour = int(clock[1]) + 12 * (int(clock[1]) < 12 and bool(_search("afternoon", text)))
    return f"{hour:02}:{30 if clock.groupdict().get('half') else int(clock[2] or 0):02}"


def standard_time(value: str, today: date | None) -> str:
    """Such as `2026-03-05 06:00-09:00` or `before 2026-03-31`. Days need the dialogue's date."""
    text = _fold(value)
    try:
        days = _days(text, today) if today else None
    except (ValueError, OverflowError):  # a day that does not exist, such as 2月30号
        return ""
    hours = _hours(text)
    limit = next((each for each in ("before", "after") if _search(each, text)), "")
    if limit and "-" in hours:
        hours = hours.split("-")[limit == "after"]
    if days and limit:
        days = (days[limit == "before"],) * 2
    span = "/".join(dict.fromkeys(day.isoformat() for day in days or ()))
    return " ".join(filter(None, [limit, span, hours])) if span or hours else ""


@lru_cache(maxsize=1 << 14)
def time_parts(value: str) -> tuple[str, ...]:
    """The month, the day and the time of day, where a value has several. Any other stays whole."""
    return tuple(re.split(_words()["joints"], value))


def standard_amount(value: str) -> str:
    """Such as `800`, `<=1000`, `~500` or `100-150`."""
    text = _fold(ROUGH_RANGE.sub(r"\1\3-\2\3", value))
    numbers = re.findall(r"\d+(?:\.\d+)?", text)
    if len(numbers) != 1:
        return "-".join(numbers) if len(numbers) == 2 else ""
    signs = {"at_most": "<=", "at_least": ">=", "about": "~"}
    return next((sign for name, sign in signs.items() if _search(name, text)), "") + str(numbers[0])
