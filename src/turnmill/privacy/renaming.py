"""Chinese names across a dialogue: bare answers, descriptions of characters, and later mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnmill.corpus.records import Turn
from turnmill.language.names import lexicon
from turnmill.language.spoken import Span
from turnmill.language.zh.descriptions import Style
from turnmill.privacy.cast import Cast
from turnmill.privacy.chinese_names import (
    FILLER,
    INTRODUCED,
    LIKELY,
    POSSIBLE,
    REQUEST,
    SHORT_TITLE,
    TITLE,
    cued_names,
    is_common_word,
    is_landmark,
    listed_from,
    with_surname,
    word_at,
)
from turnmill.privacy.draft import Change, Draft, Sign, blank
from turnmill.privacy.lexicon import table
from turnmill.privacy.odds import is_venue, surname_at, weigh
from turnmill.privacy.patterns import HAN, either, is_han
from turnmill.privacy.spelling import (
    MAY_DESCRIBE,
    SHORT,
    Described,
    descriptions,
    is_plausible,
    trimmed,
)
from turnmill.subslot.tracker import follow

# A name is still the topic for this many turns after the last word about it.
PATIENCE = 4

_WORDS = table("names")
_CLAUSE = re.compile(f"{HAN}+(?:[·•]{HAN}+)*")
_LEAD = re.compile(FILLER)
_FILLERS = re.compile(f"{FILLER}{{0,6}}")
_NO_ANSWER = re.compile(f"^(?:{FILLER}|{either(_WORDS['replies'])}){{1,6}}$|{REQUEST.pattern}")
_ONLY = re.compile(f"{FILLER}{{0,4}}?(?P<said>{HAN}{{1,2}}?){FILLER}{{0,3}}")
_PHRASE = re.compile(f"{HAN}{{3}}(?<!电话[是号])")
_YOU = re.compile("[你您贵姓]|称呼")
_VOCATIVE = re.compile(f"(?!{HAN})|{either(_WORDS['after_given'])}|{TITLE.pattern}")


class Mention(NamedTuple):
    turn: int
    start: int
    end: int
    said: str
    """The name or the part of it. For a description, the characters that it describes."""
    style: Style | None = None


def _is_given_name(said: str) -> bool:
    model = lexicon()
    usual = all(model.given.get(each, 99) < 9 for each in said)
    grammar = sum(model.words.get(each, 99) < 7.5 for each in said)
    return (
        usual and grammar < 2 and said not in model.places and not re.search(_WORDS["never"], said)
    )


def _bare(text: str, surnamed: bool, direct: bool) -> Iterator[Span]:
    """The names in an answer that says little else. After a surname, a given name will do."""
    for number, clause in enumerate(_CLAUSE.finditer(text)):
        start, end = clause.span()
        if _NO_ANSWER.search(clause[0]) or text[max(0, start - 1) : start].isdigit():
            continue
        if clause[0] in lexicon().places and lexicon().surnames.get(text[start], 99) > 5:
            continue
        while (lead := _LEAD.match(text, start, end)) and weigh(text, start).odds < -2:
            # 那 and 和 are surnames too.
            if (
                end - start == 3
                and surname_at(text, start)
                and _is_given_name(text[start + 1 : end])
                and not surname_at(text, start + 1)
            ):
                break
            start = lead.end()
        # Only the answer that follows the request at once can be a word such as 高峰.
        is_word = not direct and is_common_word(text[start:end])
        needed = POSSIBLE if number > 2 or is_word else INTRODUCED if end - start < 7 else LIKELY
        short = _ONLY.fullmatch(text, *clause.span())
        if names := list(listed_from(text, start, needed)):
            yield from names
        elif short and surnamed and _is_given_name(short["said"]):
            yield short.span("said")


def _apart(spans: list[Span]) -> list[Span]:
    """Of spans that overlap, the one found first, unless it is a mere part of a later one."""
    owners: dict[int, Span] = {}
    for start, end in spans:
        clashes = {owners[at] for at in range(start, end) if at in owners}
        if all(
            right <= end and (start == left or start < left == right - 1) for left, right in clashes
        ):
            owners |= dict.fromkeys(range(start, end), (start, end))
    return sorted(set(owners.values()))


def _in_text(draft: Draft, turn: int, known: str, asked: int, topical: bool) -> list[Mention]:
    """`asked` is how many turns ago the other speaker asked for a name, or 0."""
    text = draft.texts[turn]
    spans = list(cued_names(text))
    heard = (known + "".join(text[start:end] for start, end in spans))[-12:]
    rest = _without(text, spans)
    signed = draft.signs[turn] & Sign.SPELLING
    hinted = (topical and MAY_DESCRIBE.search(text)) or not set(heard).isdisjoint(rest)
    is_worth = len(text) < 200 and (signed or hinted or (asked and _PHRASE.search(rest)))
    described = descriptions(text, heard, topical or bool(spans)) if is_worth else []
    rest = _without(text, [each[:2] for each in described])
    spans = list(cued_names(rest))
    spans += _bare(rest, bool(known or described), asked == 1) if asked else ()
    spans += draft.guess(rest, draft.touring) if draft.guess and turn < len(draft.speakers) else ()
    return [Mention(turn, *each) for each in described] + [
        Mention(turn, start, end, text[start:end])
        for start, end in _apart([_plain_surname(text, *span) for span in spans])
        if is_han(text[start]) and not draft.is_allowed(turn, start, end)
    ]


def _without(text: str, spans: list[Span]) -> str:
    for start, end in spans:
        text = blank(text, start, end)
    return text


def _plain_surname(text: str, start: int, end: int) -> Span:
    """In 小李 only the surname changes."""
    is_familiar = end - start == 2 and text[start] in "小老阿" and surname_at(text, start + 1)
    return (start + 1 if is_familiar else start), end


def _mentions(draft: Draft) -> tuple[list[Mention], set[int]]:
    """The mentions, and the turns in which a name is being given bit by bit."""
    found: list[Mention] = []
    spelling = set[int]()
    known, asker, asked_at, asked_until, topic_until = "", "", -1, -1, -1
    for turn, (text, signs) in enumerate(zip(draft.texts, draft.signs, strict=True)):
        speaker = draft.speakers[turn] if turn < len(draft.speakers) else ""
        # A customer who asks what something is called asks for no one's name.
        if speaker and signs & Sign.NAME_CUE and (speaker == "system" or _YOU.search(text)):
            asker, asked_at, asked_until = speaker, turn, turn + PATIENCE
        elif speaker and signs & Sign.SPELLING and turn > asked_until:
            asker, asked_at, asked_until = "", turn - 2, turn + PATIENCE
        is_open = bool(speaker) and turn <= asked_until
        topical = is_open or (bool(speaker) and turn <= topic_until)
        if not (topical or signs & Sign.NAME or not set(known).isdisjoint(text)):
            continue
        asked = turn - asked_at if is_open and speaker != asker else 0
        new = _in_text(draft, turn, known, asked, topical)
        if is_open or any(each.style for each in new):
            spelling.add(turn)
        if new:
            known = "".join(dict.fromkeys(known + "".join(each.said for each in new)))[-24:]
            topic_until = turn + PATIENCE
            if turn in spelling and speaker != asker:
                is_whole = all(len(each.said) > 2 for each in new)
                asked_until = turn + (0 if is_whole else PATIENCE)
        found += new
    return found, spelling


def _completed(draft: Draft, names: list[str]) -> list[Mention]:
    full = {name[0] for name in names if len(name) > 1}
    lone = [name for name in dict.fromkeys(names) if len(name) == 1 and name not in full]
    return [
        Mention(turn, start, end, text[start:end])
        for surname in lone[:8]
        for turn, text in enumerate(draft.texts)
        if surname in text
        for start, end in with_surname(text, surname)
    ]


def _tracked(draft: Draft) -> tuple[list[str], list[Mention]]:
    """The names that the tracker puts together, and their mentions."""
    names, mentions = [], []
    for kind, value, said, _ in follow([*map(Turn, draft.speakers, draft.texts)]):
        if kind != "name" or not is_han(value) or not (surname_at(value, 0) or len(said) > 2):
            continue
        if len(said) == 1 and said[0].role != "description":
            continue
        names.append(value)
        for each in said:
            text, start, end = draft.texts[each.turn], each.start, each.end
            if each.role == "description":
                style: Style = "word" if each.text in text[start : end - 1] else "shape"
                if is_plausible(text, found := Described(start, end, each.text, style), value):
                    mentions.append(Mention(each.turn, *trimmed(text, found)))
            elif (
                is_han(each.text)
                and word_at(text, start)[1] <= end
                and not TITLE.search(text, start, end + 1)
            ):
                mentions.append(Mention(each.turn, start, end, text[start:end]))
    return names, mentions


def _is_character(text: str, at: int, spelling: bool) -> bool:
    """Whether one character of a known name means it here: 小王, 王总, 哪个雨."""
    before, said, after = text[max(0, at - 1) : at], text[at], text[at + 1 : at + 2]
    if spelling and text[:at].endswith(("哪个", "那个", "什么")):
        return not is_common_word(said + after)
    if before in ("小", "老", "阿", "姓"):
        return before == "姓" or not is_common_word(said + after)
    if TITLE.match(text, at + 1) or SHORT_TITLE.match(text, at + 1):
        return bool(TITLE.match(text, at + 1)) or word_at(text, at + 1)[1] == at + 2
    if before.isdigit() or after == "姓" or _LEAD.fullmatch(said):
        return False
    if lexicon().words.get(said, 99) < 7.5 and not spelling:
        return False
    if spelling and len(text) <= SHORT and lexicon().words.get(said, 99) > 7.5:
        return word_at(text, at) == (at, at + 1) and not re.match(_WORDS["counted"], before + said)
    clause = next(
        each for each in _CLAUSE.finditer(text, max(0, at - 9), at + 9) if each.end() > at
    )
    return bool(_FILLERS.fullmatch(text[clause.start() : at] + text[at + 1 : clause.end()]))


def _is_part(text: str, start: int, end: int, whole: bool) -> bool:
    """Whether a known name or given name means the person here, and not 建设银行 or 王府井."""
    said = text[start:end]
    if len(said) > 2:
        return True
    around = (text[at : at + 3] for at in (max(0, start - 1), start))
    if any(len(each) == 3 and each in lexicon().not_names for each in around):
        return False
    left, right = word_at(text, start)
    if not is_common_word(said):
        return not is_landmark(text[left:right])
    is_inside = (left, right) != (start, end) and is_common_word(text[left:right]) and right > end
    return not is_venue(text, end) and not is_inside and (whole or bool(_VOCATIVE.match(text, end)))


def _spread(draft: Draft, cast: Cast, names: list[str], spelling: set[int]) -> None:
    """Replace the names and their parts wherever else they stand."""
    parts = set(names)
    for name in names:
        surname = surname_at(name, 0) if len(name) < 5 else ""
        parts |= {surname, name[len(surname) :], *re.split("[·•.]", name), *name[:4]}
    # A given name can be heard in two halves, and read back as one.
    parts |= {one + other for one in names[-6:] for other in names[-6:] if len(one + other) == 2}
    whole, sizes = set(names), sorted({len(each) for each in parts if each}, reverse=True)
    first = re.compile(f"[{''.join({each[0] for each in parts if is_han(each)})}]")
    for turn, match in draft.everywhere(first):
        text, start = draft.texts[turn], match.start()
        for said in (text[start : start + size] for size in sizes):
            end = start + len(said)
            title = TITLE.search(text, start, end + 2)
            if (
                said in parts
                and not (title and title.start() < end)
                and (
                    _is_part(text, start, end, said in whole)
                    if len(said) > 1
                    else _is_character(text, start, turn in spelling)
                )
            ):
                new = cast.add(said) if said in whole or len(said) > 2 else cast.part(said)
                draft.claim(turn, Change(start, end, new, "name", cast.owners.get(said, said)))
                break


def replace_chinese_names(draft: Draft) -> None:
    if draft.strict:
        for turn, text in enumerate(draft.texts):
            for start, end in cued_names(text, strict=True):
                draft.claim(turn, Change(start, end, "", "name", text[start:end]))
        return
    mentions, spelling = _mentions(draft)
    mentions += _completed(draft, [each.said for each in mentions])
    names: list[str] = []
    if any(
        each.turn in spelling and (each.style or len(each.said) < 2 or not surname_at(each.said, 0))
        for each in mentions
    ):
        names, tracked = _tracked(draft)
        # Of two mentions that overlap, a description wins, and then the longer.
        mentions += tracked
        mentions.sort(key=lambda each: (not each.style, 0 if each.style else each.start - each.end))
    names = list(dict.fromkeys(names + [each.said for each in mentions]))
    if not any(map(is_han, names)):
        return
    cast = Cast(draft, set(names))
    for name in sorted(names, key=lambda each: -len(each)):
        cast.add(name)
    for turn, start, end, said, style in mentions:
        if draft.is_free(turn, start, end):
            old = draft.texts[turn][start:end]
            new = cast.describe(said, style, old) if style else cast.add(said)
            draft.claim(turn, Change(start, end, new, "name", cast.owners[said]))
    _spread(draft, cast, names, spelling)
