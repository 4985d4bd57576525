"""The numbers in one text, and which of them are personal on their face."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from turnmill.language.spoken import DIGIT, Run, Span, concatenate, find_runs, join_runs
from turnmill.language.zh.characters import surnames
from turnmill.personal.values import PROVINCES, has_shape
from turnmill.privacy.amounts import HARMLESS
from turnmill.privacy.cues import announced, cues
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import NUMBER_WORD, REMEMBERED, either, plain

LONG = 7
"""From this many digits on, a number that is no amount, date or hotline identifies someone."""

_WORDS = table("numbers")
_SYMBOL = rf"(?:{DIGIT}|[两十妖腰]|{NUMBER_WORD})"
_HAS_NUMBER = re.compile(
    rf"(?={DIGIT}|[两十妖腰a-z])"
    rf"(?:[0-9幺]|{_SYMBOL}(?:[ ,，、个-]{{0,2}}{_SYMBOL}|\W*$|[吧吗啊，,]))"
)
_MAY_BE_WHOLE = re.compile(rf"(?={DIGIT}|[两妖腰a-z])(?:{_SYMBOL}.{{0,3}}?){{6}}")
_FILLER = re.compile(rf"{either(_WORDS['fillers'])}|[^0-9a-z㐀-鿿]|[{PROVINCES}]", re.ASCII)
_MAY_BE_BARE = re.compile(
    rf"(?:{_FILLER.pattern}|{DIGIT}|[a-z两十百千俩仨妖腰叉]){{0,6}}+", re.ASCII
)
_AFTER_PIECE = re.compile(rf"$|[^㐀-鿿]|{_WORDS['after_piece']}")
_HOTLINE = re.compile(either(_WORDS["hotlines"]))
# Its digits alone would be a Chinese mobile number.
_TOLL_FREE = re.compile(r"1[ .-]\(?8\d\d\)?[ .-]\d{3}[ .-]\d{4}")
_RECENT_DAY = re.compile(r"20[2-4]\d(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d)?")
_FLIGHT = re.compile(r"(?:[A-Z]{2}|\d[A-Z]) ?\d{3,4}")
_ACRONYM = re.compile(rf"(?<![A-Za-z]){either(_WORDS['acronyms'])}(?![A-Za-z])")
# The commonest case by far, and the one in which a numeral beside it is a word: 张三13800138000.
_WRITTEN_PHONE = re.compile(
    rf"[01](?<![0-9A-Za-z].)(?<!{DIGIT}{{2}}.)(?<![0-9][ -].)"
    rf"(?:(?<=1)[3-9][0-9]{{9}}|(?<=0)(?:10|2[0-9])-?[0-9]{{8}})(?![0-9Xx]|[ -]?{DIGIT}{{2}})"
)
_HESITATION = re.compile(rf"{DIGIT}[ ,，]?{either(_WORDS['hesitations'])}[ ,，]?(?={DIGIT}{{2}})")
_PLATE_START = re.compile(f"[{PROVINCES}] ?(?=[A-Za-zＡ-Ｚ])")
_NUMERAL_NAME = re.compile(f"(?<=[{''.join(surnames()[:60])}])[一二三四五六七八九](?!{DIGIT}|个)")


class Said(NamedTuple):
    """A number as one text says it."""

    run: Run
    kind: str
    """What its shape or the words before it show it to be, or "" if only the dialogue can tell."""
    public: bool = False
    """It looks like a hotline, a flight or a day of travel."""
    apart: bool = True
    """No noun follows it, as one does in 798艺术区."""


class Numbers(NamedTuple):
    wholes: tuple[Said, ...] = ()
    """Phone, ID and card numbers and plates, which no word beside them can make harmless."""
    others: tuple[Said, ...] = ()
    bare: bool = False
    """The text says nothing else."""
    harmless: tuple[Span, ...] = ()


def passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(d) * (1 + i % 2), 10)) for i, d in enumerate(reversed(digits)))
    return sum(doubled) % 10 == 0


def kind_by_shape(value: str) -> str:
    if len(value) < 11:
        return ""
    if has_shape("phone", value[-11:] if value[:-11] in ("86", "0086") else value):
        return "phone"
    if has_shape("id", value):
        return "id"
    is_card = len(value) in (16, 19) and value.isdigit() and value[0] in "3456"
    return "card" if is_card and passes_luhn(value) else ""


def likely_kind(text: str, run: Run) -> str:
    """What a long number that nothing announces looks like."""
    if re.fullmatch(r"[EGDSPHK][A-Z]?\d{7,8}", text[max(0, run.start - 1) : run.end]):
        return "passport"
    if re.fullmatch(r"1[3-9]\d{8,10}|0\d{9,11}|1?[2-9]\d{9}", run.text):
        return "phone"
    return "id" if run.text.endswith("X") and len(run.text) > 14 else "number"


def _written_phones(text: str) -> Iterator[Run]:
    for match in _WRITTEN_PHONE.finditer(text):
        spans = tuple(pairwise(range(match.start(), match.end() + 1)))
        if "-" in match[0]:
            spans = spans[:3] + spans[4:]
        yield Run(match[0].replace("-", ""), spans)


def _well_formed(text: str) -> Iterator[Run]:
    runs, first = find_runs(text), 0
    while first < len(runs):
        whole, taken, value = None, 1, ""
        for last in range(first, len(runs)):
            value += runs[last].text
            if len(value) > 19:
                break
            group = runs[first : last + 1]
            if kind_by_shape(value) and len(join_runs(text, group)) == 1:
                whole, taken = concatenate(group), len(group)
        if whole and not _TOLL_FREE.fullmatch(text, whole.start, whole.end):
            yield whole
        first += taken


def _plates(text: str) -> Iterator[Run]:
    for match in _PLATE_START.finditer(text):
        ahead = re.sub("[a-z]", lambda each: each[0].upper(), text[match.end() : match.end() + 16])
        ahead = ahead.replace("·", " ").replace("•", " ")
        run = next(iter(join_runs(ahead, find_runs(ahead, letters=True))), None)
        in_city = text[max(0, match.start() - 1) : match.start() + 1] in _WORDS["cities"].split()
        if not run or run.start or in_city or run.text[:6].isalpha():
            continue
        # A trailer's, a school's or a police plate ends in a character.
        length = 5 if ahead[run.end :].startswith(tuple("挂学警港澳")) else 6
        if len(run.text) < length:
            continue
        length += len(run.text) > 6 and run.spans[6][0] == run.spans[5][1]
        if len(run.text) == length or run.spans[length][0] > run.spans[length - 1][1]:
            spans = tuple((a + match.end(), b + match.end()) for a, b in run.spans[:length])
            yield Run(run.text[:length], spans)


def _judged(text: str, run: Run) -> Said:
    value, said = run.text, text[run.start : run.end]
    kind = announced(text, run.start)
    apart = bool(_AFTER_PIECE.match(text, run.end))
    if (
        _HOTLINE.fullmatch(value)
        or _RECENT_DAY.fullmatch(value)
        or (not kind and _FLIGHT.fullmatch(said))
    ):
        return Said(run, kind if kind != "phone" and len(value) > 3 else "", True, apart)
    digits = sum(map(str.isdigit, value))
    if kind and (len(value) > 3 or (apart and len(value) == 3) or text[run.start - 1] == "："):
        return Said(run, kind if digits or len(value) > 4 else "")
    # 980、1280 is a list, unless it is as long as a phone number.
    if digits >= (10 if re.search("[,，、]", said) else LONG) or ("幺" in said and digits > 4):
        before = [kind for end, kind in cues(text) if end <= run.start]
        return Said(run, before[-1] if before else "number")
    return Said(run, "", False, apart)


def _without(text: str, spans: list[Span]) -> str:
    parts, cursor = [], 0
    for start, end in spans:
        parts += [text[cursor:start], "|" * (end - start)]
        cursor = end
    return "".join(parts) + text[cursor:]


def _runs(text: str, letters: bool) -> list[Run]:
    words = (*_NUMERAL_NAME.finditer(text), *(_ACRONYM.finditer(text) if letters else ()))
    text = _without(text, sorted(each.span() for each in words))
    runs = join_runs(text, find_runs(text, letters))
    return [run for run in runs if run.text not in ("I", "A") or len(text) < 4]


def _bare_runs(text: str, letters: bool) -> list[Run]:
    """The runs of a text that says nothing else."""
    opening = _MAY_BE_BARE.match(plain(text))
    if len(text) > 120 or not opening or opening.end() < min(2, len(text)):
        return []
    if re.search(r"\d[:：/]\d|[$¥￥%]|\d\.\d\d?(?![\d.])", text):
        return []
    runs = _runs(text, letters)
    rest = _without(text, [(run.start, run.end) for run in runs])
    return [] if _FILLER.sub("", plain(rest)) else runs


def _is_flight(text: str, start: int, end: int) -> bool:
    """Not "is 5438" or "ID 5438", and nothing that is announced as something else."""
    code, space, _ = text[start:end].partition(" ")
    is_word = space and (not code.isupper() or _ACRONYM.fullmatch(code))
    return not is_word and announced(text, start) in ("", "phone")


def _others(text: str, rest: str, letters: bool) -> Numbers:
    """The numbers of `rest`, which is the text less its whole values."""
    spans, harmless, flights = list[Span](), list[Span](), list[Said]()
    for match in HARMLESS.finditer(plain(rest)):
        start, end = match.span()
        if match["flight"] and not _is_flight(text, start, end):
            continue
        if match["flight"] and letters:
            # It may yet be the end of a plate.
            runs = _runs("|" * start + rest[start:end], letters) if end < 200 else []
            flights += [Said(run, "", public=True) for run in runs if match[0].isalnum()]
        spans.append((start, end))
        harmless += [] if match["places"] else [(start, end)]
    left = _without(rest, spans)
    has_more = letters or _HAS_NUMBER.search(plain(left))
    if (has_more or len(harmless) < len(spans) or len(text) < 12) and (
        bare := _bare_runs(rest, letters)
    ):
        return Numbers((), tuple(_judged(text, run) for run in bare), True)
    others = [_judged(text, run) for run in _runs(left, letters)] if has_more else []
    return Numbers(
        (), tuple(sorted(others + flights, key=lambda each: each.run.start)), False, tuple(harmless)
    )


@lru_cache(REMEMBERED)
def numbers(text: str, letters: bool = False) -> Numbers:
    """The numbers of a text that are no amount, date, time or flight. Codes too, with `letters`."""
    rest, wholes = (
        _HESITATION.sub(lambda each: each[0][0] + "，" * (len(each[0]) - 1), text),
        list[Said](),
    )
    for find in (_written_phones, _plates, _well_formed):
        if not letters and not _HAS_NUMBER.search(plain(rest)):
            return Numbers(tuple(wholes))
        if find is _well_formed and not _MAY_BE_WHOLE.search(plain(rest)):
            continue
        if runs := list(find(rest)):
            rest = _without(rest, [(run.start, run.end) for run in runs])
            for run in runs:
                kind = "plate" if find is _plates else kind_by_shape(run.text)
                wholes.append(Said(run, "order" if announced(text, run.start) == "order" else kind))
    return _others(text, rest, letters)._replace(wholes=tuple(wholes))
