"""Days, times of day and amounts, as people say them, in a standard form.

The words are in each language's `data/calendar.yaml`. Code that finds times in another kind of text
builds its patterns from the atoms here.
"""

import re
from calendar import monthrange
from datetime import date, timedelta
from functools import cache, lru_cache

from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import LANGUAGES, any_of, meanings, word_lists
from turnmill.language.numbers import NUMERALS, figures

_MONTHS = meanings(word_lists("calendar"), "months")

CLOCK = re.compile(r"(\d{1,2})[:：](\d{2})")
"""Hours and minutes in figures: 9:30."""
MONTH_NAME = any_of(_MONTHS)
"""A pattern for a month's name in lower case, whole or short, with no boundaries."""

_NAMED_MONTH = re.compile(rf"\b{MONTH_NAME}\b")
_WEEKEND, _WEEK = (5, 6), (0, 6)
_NOON, _MIDNIGHT = 12, 24

Days = tuple[date, date]


@cache
def _words(language: str) -> Grammar:
    return Grammar(word_lists("calendar", language), numeral=f"[{NUMERALS}]")


@cache
def _each(name: str) -> list[re.Pattern[str]]:
    """A pattern for each entry of a list in any language, since each has its own groups."""
    languages = map(_words, LANGUAGES)
    return [words.compile(entry) for words in languages for entry in words.lists.get(name, ())]


def _search(name: str, text: str) -> re.Match[str] | None:
    return next(filter(None, (each.search(text) for each in _each(name))), None)


def _meaning(name: str, text: str) -> str:
    return next(filter(None, (_words(code).meaning(name, text) for code in LANGUAGES)), "")


def _count(name: str, text: str) -> int | None:
    meaning = _meaning(name, text)
    return int(meaning) if meaning else None


def _pair(name: str, text: str) -> tuple[int, int] | None:
    first, _, second = _meaning(name, text).partition("-")
    return (int(first), int(second)) if first else None


def _fold(text: str) -> str:
    """The text in lower case, with its numbers in figures."""
    text = text.lower()
    for words in map(_words, LANGUAGES):
        text = words["no_number"].sub("", text)
        if "rough_range" in words.lists:
            text = words["rough_range"].sub(r"\1\3-\2\3", text)
        text = words["number"].sub(lambda number: figures(number[0]), text)
        text = words["between_numbers"].sub(" ", text)
    return re.sub(r"(?<=\d),(?=\d{3})", "", text)


def _month(text: str, today: date) -> date | None:
    """The first day of the month that the text names, taking the next one to come."""
    ahead = _count("months_ahead", text)
    named = min((int(_MONTHS[name]) for name in _NAMED_MONTH.findall(text)), default=0)
    if number := _search("month_number", text):
        named = int(number[1])
    if 1 <= named <= 12:
        ahead = (named - today.month) % 12
    return None if ahead is None else _months_later(today, ahead)


def _months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _in_month(text: str, today: date) -> Days | None:
    month = _month(text, today)
    number = _search("day_of_month", text) or (_search("day_beside_month", text) if month else None)
    if number:
        day = int(number.groups()[-1])
        month = month or _months_later(today, day < today.day)
        return (month.replace(day=day),) * 2
    part = _pair("month_parts", text)
    if not (part or month):
        return None
    first, last = part or (1, 31)
    month = month or _months_later(today, last < today.day)
    last = min(last, monthrange(month.year, month.month)[1])
    return month.replace(day=first), month.replace(day=last)


def _in_week(text: str, today: date) -> Days | None:
    weeks, weekday = _count("weeks_ahead", text), _count("weekdays", text)
    if weekday is not None:
        first = last = weekday
    elif _search("weekend", text):
        first, last = _WEEKEND
    elif weeks is not None:
        first, last = _WEEK
    else:
        return None
    weeks = int(last < today.weekday()) if weeks is None else weeks
    monday = today + timedelta(days=7 * weeks - today.weekday())
    return monday + timedelta(days=first), monday + timedelta(days=last)


def _days(text: str, today: date) -> Days | None:
    ahead = _count("days_from_today", text)
    if count := _search("days_ahead", text):
        ahead = int(count[1])
    if ahead is not None:
        return (today + timedelta(days=ahead),) * 2
    if holiday := _pair("holidays", text):
        return (date(today.year + (holiday < (today.month, today.day)), *holiday),) * 2
    return _in_month(text, today) or _in_week(text, today)


def _hours(text: str) -> str:
    clock = CLOCK.search(text) or _search("hour", text)
    if not clock or int(clock[1]) > _MIDNIGHT:
        return _meaning("dayparts", text)
    hour = int(clock[1])
    if hour < _NOON and _search("afternoon", text):
        hour += _NOON
    return f"{hour:02}:{30 if clock.groupdict().get('half') else int(clock[2] or 0):02}"


def standard_time(value: str, today: date | None) -> str:
    """Such as `2026-03-05 06:00-09:00` or `before 2026-03-31`. Days need the dialogue's date."""
    text = _fold(value)
    try:
        days = _days(text, today) if today else None
    except (ValueError, OverflowError):  # a day that does not exist, such as 2月30号
        return ""
    hours = _hours(text)
    limit = _meaning("limits", text)
    if limit and "-" in hours:
        hours = hours.split("-")[limit == "after"]
    if days and limit:
        days = (days[limit == "before"],) * 2
    span = "/".join(dict.fromkeys(day.isoformat() for day in days or ()))
    return " ".join(filter(None, [limit, span, hours])) if span or hours else ""


@cache
def _joints() -> re.Pattern[str]:
    return Grammar(word_lists("calendar"))["joints"]


@lru_cache(maxsize=1 << 14)
def time_parts(value: str) -> tuple[str, ...]:
    """The month, the day and the time of day, where a value has several. Any other stays whole."""
    return tuple(_joints().split(value))


def standard_amount(value: str) -> str:
    """Such as `800`, `<=1000`, `~500` or `100-150`."""
    text = _fold(value)
    numbers = re.findall(r"\d+(?:\.\d+)?", text)
    if len(numbers) != 1:
        return "-".join(numbers) if len(numbers) == 2 else ""
    return _meaning("signs", text) + str(numbers[0])
