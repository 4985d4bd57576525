"""Street addresses. The street, the estate and every number change; the district and city stay."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import rjieba

from turnmill.corpus.edits import Replacement, splice
from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT, concatenate, find_runs
from turnmill.privacy.draft import Change, Draft, Sign, chance
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import NUMBER_WORD, REMEMBERED, either, is_han, plain
from turnmill.privacy.symbols import in_places, invent, voice

_WORDS = table("contacts")
_NUMBER = rf"(?:{DIGIT}|[十百两]){{1,6}}"
_BUILDING, _FLOOR = either(_WORDS["buildings"]), either(_WORDS["floors"])
_STREET, _ESTATE = either(_WORDS["streets"]), either(_WORDS["estates"])
_PLOT = rf"[甲乙丙丁附]?[a-z]?{_NUMBER}(?:-{_NUMBER}){{0,2}}"
_PLOT_PART = re.compile(f"{_NUMBER}|[a-z]")
_STEP = rf"(?:{_PLOT}|(?<![a-z])[a-z]) ?(?:{_BUILDING}|{_FLOOR})"
_ROOM = rf"[a-z]?{DIGIT}{{3,4}}(?!{DIGIT}|[元块米年:：]|[ -]{DIGIT}{{3}})"
_DASHED = r"\d{1,3}[-杠]\d{1,2}[-杠]\d{3,4}(?!\d)|\d{1,2}[-杠]\d{3,4}(?![-\d元块米])"
# 88号, 7栋2单元1403, 3-2-501
_DOOR = re.compile(
    rf"(?=[甲乙丙丁附十百两a-z]|{DIGIT})(?<!{DIGIT})"
    rf"(?:{_STEP}(?:[ ,，的]?{_STEP}){{0,6}}(?:[ 的-]?(?:{_DASHED}|{_ROOM}))?|{_DASHED})",
    re.ASCII,
)
_NAME = rf"(?:(?![{_WORDS['before_street']}])[一-鿿])"
_PLACE = re.compile(rf"(?P<name>{_NAME}{{1,6}}?)(?:(?P<street>{_STREET})|{_ESTATE})[ ,，的]?$")
_DAY = re.compile(rf"(?:[0-3]?\d|[一二三四五六七八九十]{{1,3}})号{either(_WORDS['days'])}")
_ANY_NAME = re.compile(rf"{_NAME}{{2,8}}")
_HOME = re.compile(r"栋|幢|单元|室|\d[-杠]\d+[-杠]")

_FIGURE = rf"(?:\d{{1,6}}[a-z]?|{NUMBER_WORD}(?:[ -]{NUMBER_WORD}){{0,4}})"
_FLAT = (
    r"(?:\b(?:apt|apartment|suite|unit|flat)\b\.?|\#)\s?(?:number\s)?"
    r"(?P<flat>\d{1,5}[a-z]?|[a-z]\d{0,4})\b"
)
_ENGLISH = re.compile(
    rf"""(?<![\w$:.-])(?P<number>{_FIGURE}),?\s(?P<name>(?:[a-z0-9.']{{1,20}}\s){{1,3}}?)
    (?:{either(_WORDS["english_streets"])}|(?P<way>{either(_WORDS["english_ways"])}))\b
    (?:\.?,?\s{_FLAT})?
    (?:\.?(?:,?\s{{1,2}}[a-z]{{2,15}}){{0,4}},?\s
        (?P<zip>\d{{5}}(?:-\d{{4}})?|[a-z]{{1,2}}\d\w?\s\d[a-z]{{2}})\b)?""",
    re.VERBOSE | re.ASCII,
)
_LONE_FLAT = re.compile(
    rf"(?=[af]|unit){_FLAT}|\bp\.?\s?o\.?\sbox\s(?P<number>\d{{1,6}})", re.ASCII
)
_CHINESE_HINT = re.compile(r"[号栋幢室弄座楼层组杠]|单元|-\d{3,4}(?!\d)")
_ENGLISH_HINT = re.compile(
    rf" (?:{either(_WORDS['english_streets'])}|{either(_WORDS['english_ways'])}|box)\b"
    r"|apt|apartment|unit|flat",
    re.ASCII,
)
_STREET_FIRST = re.compile(rf"(?P<name>{_NAME}{{2,4}}?){_STREET}(?={_NAME}{{3}})")
_NOT_STREETS = {*table("names")["english"]["stop"].split(), "minute", "hour", "mile"} - {"first"}


class Part(NamedTuple):
    start: int
    end: int
    is_name: bool = False


class Address(NamedTuple):
    parts: tuple[Part, ...]
    """The names and numbers that are to change."""
    end: int


def _name(low: str, start: int, end: int) -> Part:
    """The name of a street, less a city or an everyday word before it: 上海, 预订."""
    for word in rjieba.cut(low[start:end], False):
        plain_word = word in lexicon().not_names or lexicon().words.get(word, 99) < 6 + 3 * len(
            word[1:2]
        )
        if not plain_word or end - start - len(word) < 2:
            break
        start += len(word)
    return Part(start, end, True)


def _places(low: str, done: int, door: re.Match[str], numbers: int) -> list[Part] | None:
    """The names before some numbers, or None if the numbers are no address."""
    start = door.start()
    place = _PLACE.search(low, max(done, start - 11), start)
    is_building = bool(re.search(_BUILDING, door[0]))
    is_detailed = is_building or numbers > 1
    is_plot = bool(re.search(r"[号弄]|\d组", door[0]))
    if _DAY.match(low, start):
        return None
    if place and place["street"] and (is_plot or is_detailed):
        named = [_PLACE.search(low, max(done, place.start() - 11), place.start()), place]
    elif place and (is_detailed or (is_plot and len(place[0]) > 3)):
        # 建设路阳光小区: the street comes first.
        street = _STREET_FIRST.search(low, max(done, place.start() - 4), place.end("name") + 2)
        estate = _PLACE.search(low, street.end(), start) if street else None
        named = [street, estate] if estate else [place]
    elif done and is_detailed and _ANY_NAME.fullmatch(low, done, start):
        return [Part(done, start, True)]
    else:
        # 一栋楼 counts buildings.
        counts = re.fullmatch("[一二两三四五六七八九十][栋幢]", door[0]) and is_han(
            low[door.end() :]
        )
        is_door = is_building or re.search(r"[楼座层].*\d{3}", door[0])
        return [] if is_door and not counts else None
    return [_name(low, *each.span("name")) for each in named if each]


def _chinese(low: str) -> Iterator[Address]:
    done = 0
    for door in _DOOR.finditer(low):
        numbers = [Part(*each.span()) for each in _PLOT_PART.finditer(low, *door.span())]
        if (names := _places(low, done, door, len(numbers))) is not None:
            done = door.end()
            yield Address((*names, *numbers), done)


def _english(text: str, low: str) -> Iterator[Address]:
    done = 0
    for match in _ENGLISH.finditer(low):
        start, end = match.span("name")
        is_prose = match["way"] and not text[start].isupper() and match["number"].isalpha()
        if not is_prose and _NOT_STREETS.isdisjoint(match["name"].split()):
            numbers = [Part(*match.span(each)) for each in ("number", "flat", "zip") if match[each]]
            done = match.end()
            yield Address(tuple(sorted([Part(start, end - 1, True), *numbers])), done)
    for match in _LONE_FLAT.finditer(low, done):
        if re.search(r"\d", match[0]):
            yield Address((Part(*match.span("flat" if match["flat"] else "number")),), match.end())


@lru_cache(REMEMBERED)
def addresses(text: str) -> tuple[Address, ...]:
    low = plain(text)
    chinese = _chinese(low) if _CHINESE_HINT.search(low) else ()
    return (*chinese, *(_english(text, low) if _ENGLISH_HINT.search(low) else ()))


@lru_cache(REMEMBERED)
def _street(key: bytes, name: str) -> str:
    pool = _WORDS["english_street_names" if name.isascii() else "street_names"].split()
    # Its last two characters stand for a name, as it is not always clear where one begins.
    options = chance(key, "street", name.lower()[-12 if name.isascii() else -2 :]).sample(pool, 6)
    new = next(each for each in options if each.lower() not in name.lower())
    return new.lower() if name.islower() else new


def _figure(key: bytes, salt: str, said: str) -> str:
    if said.isascii() and said.isdigit():
        return invent(key, salt, said, "address")
    capitals = said if re.search("[a-z]{3}", said.lower()) else said.upper()
    runs = find_runs(capitals, letters=True)
    if not runs:
        return said
    run = concatenate(runs)
    new = invent(key, salt, run.text, "address")
    if re.search("[十百]", said):
        return in_places(int(new[:3]))
    return (
        said[: run.start]
        + voice(said, run, new).replace("幺", "幺" if "幺" in said else "一")
        + said[run.end :]
    )


@lru_cache(REMEMBERED)
def _moved(key: bytes, salt: str, text: str, address: Address) -> str:
    new = [
        Replacement(
            start,
            end,
            _street(key, text[start:end]) if is_name else _figure(key, salt, text[start:end]),
        )
        for start, end, is_name in address.parts
    ]
    return splice(text[: address.end], new)[0][address.parts[0].start :]


def replace_addresses(draft: Draft) -> None:
    homes: dict[str, str] = {}
    for index, text in draft.showing(Sign.ADDRESS):
        for address in addresses(text):
            first = address.parts[0]
            said = text[first.start : address.end]
            is_home = bool(_HOME.search(said))
            if draft.strict and not (is_home and first.is_name):
                continue
            # The numbers of a home are often read back without its street.
            salt = text[first.end - 2 : first.end] if first.is_name and not is_home else draft.salt
            new = _moved(draft.key, salt, text, address)
            draft.claim(index, Change(first.start, address.end, new, "address", said))
            for start, end, is_name in address.parts if is_home else ():
                if is_name and end - start > 1:
                    homes[text[start : end + 1]] = _street(draft.key, text[start:end]) + text[end]
    # The street of someone's home is replaced even where it stands without a number.
    if homes:
        for index, match in draft.everywhere(re.compile(either(map(re.escape, homes)))):
            draft.claim(index, Change(*match.span(), homes[match[0]], "address", match[0]))
