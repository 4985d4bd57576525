"""Birth dates. A date is one if something says so; days of travel stay."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turnmill.corpus.edits import Replacement, splice
from turnmill.language.spoken import DIGIT, concatenate, find_runs, fold
from turnmill.privacy.cues import cues
from turnmill.privacy.draft import BLANK, Change, Draft, chance
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import NUMBER_WORD, either, plain
from turnmill.privacy.symbols import ENGLISH, in_places, voice

PATIENCE = 6

_WORDS = table("contacts")
_MONTHS: list[str] = table("numbers")["months"].split()
_ORDINALS: list[str] = _WORDS["ordinals"].split()
BIRTH = re.compile(f"{either(_WORDS['birth'])}|[年月日号]{either(_WORDS['born'])}", re.ASCII)
_BORN = re.compile(f"的?{either(_WORDS['born'])}")

_SMALL = rf"(?:{DIGIT}|十){{1,3}}"
_YEAR = rf"(?P<year>{DIGIT}{{4}}|{DIGIT}{{2}}) ?年"
_MONTH = rf"\b(?P<month>{either([*_MONTHS, 'sept', *(each[:3] for each in _MONTHS)])})\b\.?"
_DAY = (
    rf"(?P<day>\d\d?(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?{either(_ORDINALS)}|{NUMBER_WORD})\b"
)
_SPOKEN_YEAR = rf"(?:nineteen|twenty|two thousand)(?:(?: and)?[ -]{NUMBER_WORD}){{1,2}}"
_ENGLISH_YEAR = rf"(?:,? (?:of )?(?P<year>(?:19|20)\d\d|'?\d\d\b|{_SPOKEN_YEAR}))?"
_FORMS = [
    re.compile(rf"(?<!{DIGIT}){form}", re.ASCII)
    for form in (
        rf"(?:{_YEAR}[的,， ]?)?(?P<month>{_SMALL}) ?月份?[的 ]?(?:初?(?P<day>{_SMALL}) ?[日号]?)?",
        _YEAR,
        r"(?P<year>(?:19|20)?\d\d)[-/. ](?P<month>[01]?\d)[-/. ](?P<day>[0-3]?\d)(?!\d)",
        r"(?P<month>[0-3]?\d)[-/.](?P<day>[0-3]?\d)[-/.](?P<year>(?:19|20)?\d\d)(?!\d)",
        rf"(?P<year>[12一幺二][90九零]{DIGIT}{{2}})(?P<month>[01零一幺]{DIGIT})"
        rf"(?P<day>{DIGIT}{{2}})(?![ -]?{DIGIT})",
        rf"\b{_DAY} (?:of )?{_MONTH}{_ENGLISH_YEAR}",
        rf"{_MONTH} (?:the )?{_DAY}{_ENGLISH_YEAR}",
        rf"(?<=born in )(?P<year>(?:19|20)\d\d|{_SPOKEN_YEAR})",
    )
]
_LONE_DAY = re.compile(rf"^\W*(?P<day>{_SMALL})[日号]\W*$")


@lru_cache(1024)
def _dates(text: str) -> list[re.Match[str]]:
    low, found = plain(text), list[re.Match[str]]()
    matches = (match for form in (*_FORMS, _LONE_DAY) for match in form.finditer(low))
    for match in sorted(matches, key=lambda each: (each.start(), -each.end())):
        if not found or match.start() >= found[-1].end():
            found.append(match)
    return found


def _fields(date: re.Match[str]) -> dict[str, int]:
    def read(said: str) -> int:
        last = re.split("[ -]", said)[-1]
        if month := [n for n, each in enumerate(_MONTHS, 1) if each.startswith(said)]:
            return month[0]
        if last in _ORDINALS:
            return (30 if last == "thirtieth" else _ORDINALS.index(last) + 1) + int(fold(said) or 0)
        return int(fold(said)[-4:] or 0)

    return {name: read(said) for name, said in date.groupdict().items() if said}


def _birth_dates(draft: Draft) -> Iterator[tuple[int, re.Match[str]]]:
    until, wanted, for_id = -1, set[str](), -1
    for index, text in enumerate(draft.texts):
        if index >= len(draft.speakers):
            until = for_id = -1
        if cue := BIRTH.search(plain(text)):
            until, wanted = index + PATIENCE, {"year", "month", "day"}
        if any(kind == "id" for _, kind in cues(text)):
            for_id = index + PATIENCE
        for date in _dates(text) if index <= max(until, for_id) else ():
            fields = _fields(date)
            long_ago = 1900 < fields.get("year", 0) < 2015 or 40 < fields.get("year", 0) < 100
            asked = index <= until and (not cue or cue.start() < date.start() or long_ago)
            answers = asked and (long_ago or wanted >= fields.keys()) and not _is_travel(date)
            # The middle of an ID number may be read out as a date.
            in_id = index <= for_id and long_ago and "年" in date[0]
            if draft.strict and not (cue and long_ago and len(fields) == 3):
                continue
            if answers or in_id or _BORN.match(text, date.end()):
                wanted -= fields.keys()
                yield index, date
        if BLANK in text:
            wanted = set()


def _is_travel(date: re.Match[str]) -> bool:
    return bool(re.match(either(_WORDS["travel"]), date.string[date.end() : date.end() + 8]))


def _write(field: str, number: int, like: str) -> str:
    """A year, month or day in the manner of the old one."""
    low = plain(like)
    if any(each.startswith(low) for each in _MONTHS):
        name = _MONTHS[number - 1][: None if low in _MONTHS else 3]
        return name if like.islower() else name.capitalize()
    if field == "day" and re.search("(?:st|nd|rd|th)$", low):
        if low[0].isdigit():
            return f"{number}{_ORDINALS[number - 1 if number <= 20 else number - 21][-2:]}"
        return _ORDINALS[number - 1] if number <= 20 else f"twenty-{_ORDINALS[number - 21]}"
    if low[0].isalpha() and low.isascii():
        return ENGLISH[number] if number < 10 else str(number)
    run = concatenate(find_runs(like))
    if field != "year" and not low.isascii() and ("十" in like or len(like) == 1):
        return in_places(number)
    symbols = f"{number:0{len(run.text)}}"[-len(run.text) :] if field == "year" else f"{number:02}"
    if len(symbols) != len(run.text):
        return str(number)
    return like[: run.start] + voice(like, run, symbols).replace(
        "幺", "幺" if "幺" in like else "一"
    )


def _moved(draft: Draft, field: str, number: int) -> int:
    rng = chance(draft.key, "birth", draft.salt, field, str(number % 100))
    if field == "year":
        # A few years back, so that a child is still a child and nobody is yet to be born.
        return (number if number > 999 else 2000 + number) - rng.randint(1, 5)
    return rng.choice([each for each in range(1, 13 if field == "month" else 29) if each != number])


def replace_births(draft: Draft) -> None:
    births = list(_birth_dates(draft))
    known = [_fields(date) for _, date in births]
    whole = {field: number for fields in reversed(known) for field, number in fields.items()}
    for index, text in enumerate(draft.texts) if births else ():
        for date in _dates(text):
            fields = _fields(date)
            is_part = any(fields.items() <= each.items() for each in (whole, *known[:20]))
            if len(fields) > 1 and is_part and not _is_travel(date):
                births.append((index, date))
    for index, date in births:
        text, fields = draft.texts[index], _fields(date)
        if not draft.is_free(index, *date.span()):
            continue
        parts = sorted(
            Replacement(
                date.start(field) - date.start(),
                date.end(field) - date.start(),
                _write(field, _moved(draft, field, number), text[slice(*date.span(field))]),
            )
            for field, number in fields.items()
        )
        new = splice(text[slice(*date.span())], parts)[0]
        draft.claim(index, Change(*date.span(), new, "birth_date", str(sorted(fields.items()))))
