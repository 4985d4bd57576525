"""The Chinese names that the wording of one text points to."""

import re
from collections.abc import Iterator
from functools import lru_cache

import rjieba

from turnmill.language.names import lexicon
from turnmill.language.spoken import Span
from turnmill.privacy.lexicon import table
from turnmill.privacy.odds import COMMON_SURNAME, is_venue, may_begin, surname_at, weigh
from turnmill.privacy.patterns import HAN, REMEMBERED, either, is_han, opening

# The odds that a name needs after each kind of wording.
INTRODUCED, LIKELY, POSSIBLE, CERTAIN = -14.0, -6.0, -2.5, 2.0

_WORDS = table("names")
_PAUSE = r"(?:[\s,，:：、\"“「_]|嗯|呃|那个|就是){0,4}"
TITLE = re.compile(either(_WORDS["titles"]))
SHORT_TITLE = re.compile(f"{either(_WORDS['short_titles'])}")
REQUEST = re.compile(either(_WORDS["requests"]))
FILLER = either(_WORDS["fillers"])
_BEFORE = re.compile(
    opening(_WORDS["introductions"], _WORDS["parties"], _WORDS["leads"])
    + rf"(?:(?P<introduced>{either(_WORDS['introductions'])})"
    rf"|(?P<party>{either(_WORDS['parties'])})(?P<linked>分?别?[就是叫为：:]+|[写填改换]成?)?"
    rf"|{either(_WORDS['leads'])}){_PAUSE}"
)
_DETAILS = re.compile(rf"[\s,，、的(（]*(?:{either(_WORDS['details'])}|[0-9幺]{{7}})")
_SURNAMED = re.compile(
    rf"(?<![{''.join(_WORDS['not_surname'].split())}])姓(?!名)氏?[是：:]?{_PAUSE}|免贵姓?{_PAUSE}"
)
_GIVEN = re.compile(
    rf"[\s,，]*(?:单名|名字?)(?:叫|是|一个|就){{0,3}}(?P<given>{HAN}{{1,2}}?)(?:字|{FILLER})?(?!{HAN})"
)
_FAMILIAR = re.compile(f"{either(_WORDS['familiar'])}(?={HAN})")
_NAMING = re.compile(".*(?:是|[^个本]人|主|客)")
_AND = re.compile(r"\s*(?:[、,，和跟与及]|还有|以及)\s*")
_WHOLE = re.compile(
    rf"{HAN}{{2,6}}(?:[·•.]{HAN}{{2,6}})+|{HAN}{{1,4}}?(?={FILLER}{{0,2}}(?!{HAN}))"
)
_IN_THE_NAME = re.compile(
    rf"[用以写留填是]((?!{either(_WORDS['parties'])}|[用以写]|自己|[别他本]人|公司|单位|个人){HAN}{{2,3}})的名[字义]"
)
_CLAUSE_START = re.compile(rf"(?<!{HAN})(?={HAN}{{2,4}}{_DETAILS.pattern})")


def word_at(text: str, at: int) -> Span:
    """The dictionary word that holds this place."""
    start = max(0, at - 4)
    for word in rjieba.cut(text[start : at + 5], False):
        if at < start + len(word):
            return start, start + len(word)
        start += len(word)
    return at, at


def is_common_word(text: str) -> bool:
    return lexicon().words.get(text, 99) < 12.5 or text in lexicon().not_names


def is_landmark(word: str) -> bool:
    return len(word) > 2 and word[-1] in _WORDS["landmarks"]


def _whole_name(text: str, start: int) -> int:
    """Where the clause ends, if all of it could be a name: even 高峰, or 阿依古丽. Otherwise 0."""
    match = _WHOLE.match(text, start)
    if not match or re.fullmatch(f"{FILLER}+", match[0]) or re.search(_WORDS["never"], match[0]):
        return 0
    if TITLE.search(text, start, match.end() + 1) or match[0][-1] in "总哥姐":
        return 0
    model, said, surname = lexicon(), match[0], surname_at(text, start)
    given = [model.given.get(each, 14) for each in said[len(surname) :]]
    if re.search("[·•.]", said):
        return match.end()
    words = rjieba.cut(said, False)
    if any(
        is_common_word(word) if len(word) < 4 else word not in model.words
        for word in words
        if word[1:]
    ):
        # A word is a name only if its characters are as usual in names as those of 高峰.
        is_name = len(given) < 3 and model.surnames.get(surname, 99) + max(given, default=0) < 15
    elif surname and len(given) < 3:
        is_name = sum(model.words.get(word, 99) < 7.5 for word in words) < 2 or max(given) < 9
    else:
        known = sum(each in model.foreign or model.given.get(each, 99) < 10 for each in said)
        grammar = any(model.words.get(word, 99) < 6.5 for word in words)
        is_name = len(said) > 1 and known >= max(2, len(said) - 1) and not grammar
    return match.end() if is_name else 0


def name_at(text: str, start: int, needed: float) -> Span | None:
    """The name that begins here, if its odds are those needed."""
    if not is_han(text[start : start + 1]) or (
        needed == POSSIBLE and not may_begin(text, start) and not _DETAILS.match(text, start + 2)
    ):
        return None
    odds, _, end = weigh(text, start)
    whole = _whole_name(text, start) if needed <= INTRODUCED else 0
    # 我叫王者荣 ends with its clause, and 我叫李强订票 where the odds say.
    if whole and (odds < LIKELY or whole - start != 4 or whole == end):
        return start, whole
    if _DETAILS.match(text, end):
        odds += 3
    if needed <= INTRODUCED:
        needed = -9 if surname_at(text, start) else POSSIBLE
    elif (
        is_venue(text, end)
        or (needed == POSSIBLE and text[start:end] in lexicon().places)
        or (odds < CERTAIN and text[end - 1] in _WORDS["endings"] + _WORDS["rare_endings"])
    ):
        return None
    elif not surname_at(text, start):
        needed = max(needed, 0)
    return (start, end) if odds >= needed else None


def listed_from(text: str, start: int, needed: float) -> Iterator[Span]:
    """A name, and those that are joined to it: 张三、李四和王五."""
    while span := name_at(text, start, needed):
        yield span
        if not (joint := _AND.match(text, span[1])):
            return
        start, needed = joint.end(), POSSIBLE if joint[0].strip() in ",，" else max(needed, LIKELY)


def _announced(text: str, strict: bool) -> Iterator[Span]:
    for match in _BEFORE.finditer(text):
        if strict:
            needed = POSSIBLE if match["introduced"] else CERTAIN if match["linked"] else 99
        elif match["introduced"] or (
            match["linked"] and (match["party"][-1] in "人主" or "叫" in match["linked"])
        ):
            needed = INTRODUCED
        else:
            needed = LIKELY if match["linked"] or _NAMING.match(match[0]) else POSSIBLE
        if needed < 99:
            yield from listed_from(text, match.end(), needed)


def _surname_before(text: str, end: int, short: bool) -> Span | None:
    model = lexicon()
    if end > 1 and text[end - 2 : end] in model.surnames:
        return end - 2, end
    cost = model.surnames.get(text[end - 1], 99)
    # 那, 和 and 都 are surnames, but hardly ever before 先生.
    is_grammar = model.words.get(text[end - 1], 99) < 7.5 and cost > COMMON_SURNAME + 1
    if cost == 99 or is_grammar or (short and cost > COMMON_SURNAME + 2):
        return None
    left, right = word_at(text, end - 1)
    # 任何先生 names nobody, and 您好于先生 does, although 好于 is a word too.
    in_word = left < end - 1 and cost > 3.5 and is_common_word(text[left:end])
    if in_word and (
        left != end - 2 or not is_common_word(text[max(0, end - 3) : end - 1].rjust(2))
    ):
        return None
    if short:
        if is_venue(text, end + 1):
            return None
        after, last = word_at(text, end)
        if last > end + 1 or (after < end and is_common_word(text[left:right])) or left < end - 1:
            return None
        if (
            re.match(_WORDS["counted"], text[max(0, end - 2) : end])
            or cost > model.words.get(text[end - 1], 99) - 1
        ):
            return None
    return None if text[left:right] in model.not_names else (end - 1, end)


def _titled(text: str) -> Iterator[Span]:
    for pattern in (TITLE, SHORT_TITLE):
        for match in pattern.finditer(text, 1):
            end = match.start()
            if pattern is TITLE:
                readings = (weigh(text[:end], start) for start in range(max(0, end - 4), end - 1))
                full = max((each for each in readings if each.end == end), default=None)
                if full and full.odds > POSSIBLE and word_at(text, full.start)[0] == full.start:
                    if full.odds > CERTAIN + 4 or not is_venue(text, match.end()):
                        yield full.start, end
                    continue
            span = _surname_before(text, end, pattern is SHORT_TITLE)
            # 羊大爷涮肉 is a restaurant.
            is_sign = match[0] in _WORDS["signboards"].split() and is_venue(text, match.end())
            if span and not (is_sign and lexicon().surnames[text[slice(*span)]] > COMMON_SURNAME):
                yield span


def _surnamed(text: str) -> Iterator[Span]:
    """我姓林，名海峰, and 小王."""
    for match in _SURNAMED.finditer(text):
        start = match.end()
        if not is_han(text[start : start + 1]) or re.match(_WORDS["never"], text[start]):
            continue
        end = start + len(surname_at(text, start))
        if end > start or not is_han(text[start + 1 : start + 2]):
            yield start, max(end, start + 1)
            if given := _GIVEN.search(text, start, start + 20):
                yield given.span("given")
    for match in _FAMILIAR.finditer(text):
        start = match.end()
        left, right = word_at(text, start)
        alone = right == start + 1 and word_at(text, start - 1)[0] == start - 1 <= left
        usual = lexicon().surnames.get(text[start], 99)
        if alone and not is_venue(text, right) and not re.match("[\\d号]", text[right : right + 1]):
            needed = 4.5 if is_common_word(text[start - 1 : right]) else COMMON_SURNAME + 1
            if usual < needed and text[start] not in _WORDS["adjectives"]:
                yield start, right


def _end_where_due(text: str, start: int, cue: re.Match[str] | None) -> int:
    """Where a name ends that follows a cue or opens a clause, even if it is a word. Otherwise 0."""
    whole, (left, right) = _whole_name(text, start), word_at(text, start)
    given = text[start + 1 : right]
    cost = max((lexicon().given.get(each, 99) for each in given), default=99)
    if given and text[start:right] not in lexicon().places:
        is_answer = len(text) < 5 and cost < 9
        if is_answer or _DETAILS.match(text, right):
            return right
    if whole > start + 1 and (cue or not is_common_word(text[start:whole])):
        return whole
    if cue and len(given) < 3 and cost < (12 if cue["party"] else 9):
        return right
    odds, _, end = weigh(text, start)
    return end if odds > INTRODUCED and not (given and is_common_word(text[left:right])) else 0


def with_surname(text: str, surname: str) -> Iterator[Span]:
    """A name that shows only in that someone has its surname: 我是夏天, and later 夏先生."""
    cues = {match.end(): match for match in _BEFORE.finditer(text)}
    for start in (match.start() for match in re.finditer(surname, text)):
        odds, _, end = weigh(text, start)
        left, right = word_at(text, start)
        if TITLE.match(text, start + 1) or is_venue(text, end) or is_landmark(text[left:right]):
            continue
        if end > start and (start in cues or not is_han(text[start - 1 : start])):
            if end := _end_where_due(text, start, cues.get(start)):
                yield start, end
        elif odds > LIKELY and left == start and not is_common_word(text[start:end]):
            yield start, end


@lru_cache(REMEMBERED)
def cued_names(text: str, strict: bool = False) -> tuple[Span, ...]:
    """Full names, and surnames that stand alone. They may overlap."""
    found = list(_announced(text, strict))
    if not strict:
        found += [*_titled(text), *_surnamed(text)]
        found += (
            each.span(1)
            for each in _IN_THE_NAME.finditer(text)
            if not re.search(_WORDS["never"], each[1])
        )
        starts = (each.start() for each in _CLAUSE_START.finditer(text))
        starts = (each for each in starts if surname_at(text, each) or may_begin(text, each))
        spans = (name_at(text, start, POSSIBLE + 1) for start in starts)
        found += [span for span in spans if span and _DETAILS.match(text, span[1])]
    return tuple(found)
