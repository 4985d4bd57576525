"""What an utterance says about a Chinese name: characters stated, described or rejected."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from turnmill.language.lexicon import any_of, table
from turnmill.language.zh.characters import HAN, sounds_like, surname_ranks
from turnmill.language.zh.descriptions import CLAUSE, STRUCTURE, Description, find_descriptions
from turnmill.language.zh.name_odds import Stretch, likeliest, surname_length
from turnmill.subslot.cues import find_cues, mask, pattern

_WORDS = table("language/zh/describing")["naming"]
_CUE = re.compile("|".join(f"(?P<{k}>{any_of(_WORDS[k])})" for k in ("whole", "surname", "given")))
_BEFORE = re.compile(f"^{any_of(_WORDS['before'])}+")
_AFTER = re.compile(f"{any_of(_WORDS['after'])}+$")
_TALK = re.compile(any_of(_WORDS["talk"]))
_POSITION = re.compile(any_of(_WORDS["positions"]))
_QUESTION = re.compile("什么|啥|哪|多少|怎么")
_DENIED = re.compile("(?:不是|不要|而非|别写成?|听成了?|[写记]成了)(?:那个)?$")
# 艳是…, 艳字的话，…: the character that a description is about.
_TOPIC = re.compile(
    f"(?:[那这]个|其中)?(?![就不后该还而也都其得的字])({HAN})字?(?:的话|呢)?[，,]?"
    "(?:就是|应该是|是|写成|写作|(?<=的话[，,]))(?:那个)?$"
)
_REJECTED = re.compile(
    f"(?:不是|把)(?:[那这]个)?({HAN})字?(?=改|换|[，,]|是|而是|$)"
    f"|(?<!{HAN})(?:[那这]个)?({HAN})字?(?={pattern(table('subslot/cues')['words']['wrong'])}|要?[改换])"
)
# These introduce anything at all.
_LOOSE_CUES = ("我是", "本人")
LONGEST_CLAUSE = 16
_AND = re.compile(f"(?<={HAN}{{2}})[和跟与](?={HAN}{{2,3}}(?!{HAN}))")
ASKS = re.compile(any_of(_WORDS["asks"]))
DOUBLED = re.compile(any_of(_WORDS["doubled"]))


class Statement(NamedTuple):
    """Characters said as a name or a part of one."""

    start: int
    text: str
    cue: str
    """`whole`, `surname`, `given`, or "" where nothing announced them."""
    odds: float
    """The log odds that they are a name and not talk, going by the characters alone."""
    denied: bool = False
    position: int | None = None


class Clue(NamedTuple):
    """A description, with what the words before it say that it is about."""

    start: int
    end: int
    text: str
    heard: str
    topic: str = ""
    denied: bool = False
    position: int | None = None
    loose: bool = False
    """Whether it is in no usual form, as 艳丽 on its own is, and so may be no description."""


def can_open(statement: Statement, expected: bool) -> bool:
    """Whether characters can be the start of a name, when none has been given yet."""
    if statement.cue == "surname" or (expected and statement.cue):
        return True
    return statement.odds > 1 if expected else statement.odds > 4 and len(statement.text) > 1


def position_in(text: str) -> int | None:
    """The index that words such as 第二个字 give. The last character is -1."""
    said = _POSITION.findall(text.replace("姓名", ""))
    return _WORDS["positions"][said[-1]] if said else None


def _context(text: str, start: int) -> tuple[bool, int | None]:
    """Whether what starts here is being denied, and which position it is said to have."""
    before = re.split(r"\W", text[:start])[-1]
    return bool(_DENIED.search(before)), position_in(before)


def _announced(text: str, clause: re.Match[str]) -> Iterator[Statement]:
    cues = list(_CUE.finditer(text, *clause.span()))
    for cue, following in zip_longest(cues, cues[1:]):
        said = text[cue.end() : following.start() if following else clause.end()][:LONGEST_CLAUSE]
        kind = cue.lastgroup or ""
        if not said or _QUESTION.match(said):
            continue
        odds, _, end = likeliest(said, kind != "given", at_start=True)
        short = _AFTER.sub("", said)
        if kind == "surname" and (odds < 9 or end > surname_length(said) + 2):
            end = surname_length(said)
        elif kind != "surname" and len(said) < 4 and not cue[0].startswith(_LOOSE_CUES):
            # So little after so clear a cue is the name, however unlikely it looks.
            end = len(short) if len(short) > (kind == "whole") else len(said)
        if not cue[0].startswith(_LOOSE_CUES) or (odds > 2 and end > 1):
            yield Statement(cue.end(), said[:end], kind, odds, _context(text, cue.start())[0])


def _is_a_verdict(clause: str) -> bool:
    cue = next(find_cues(clause, "words"), None)
    is_all = cue and cue.start() == 0 and len(clause) - len(cue[0]) < 2
    return bool(cue and is_all and cue.lastgroup in ("agree", "wrong"))


def _bare(clause: str, missing: str) -> Stretch | None:
    """What may be a name in a clause with no cue."""
    if _is_a_verdict(clause) or len(clause) > LONGEST_CLAUSE:
        return None
    start = len(clause) - len(_BEFORE.sub("", clause))
    said = _AFTER.sub("", clause[start:])
    if missing and not _QUESTION.search(clause):
        skip = 0 if missing == "whole" and clause[0] in surname_ranks() else start
        rest = clause[skip:] or clause
        odds, first, last = likeliest(rest, missing == "whole")
        # Amid other words it takes more, most of all for a single character.
        needed = 1 if rest[first:last] in (rest, said) else 1.5 + 4 * (last - first == 1)
        if odds > needed and clause[skip:] and not (odds < 8 and _TALK.fullmatch(rest[first:last])):
            return Stretch(odds, skip + first, skip + last)
    if not 0 < len(said) < 5 or _TALK.fullmatch(said) or STRUCTURE.search(said):
        return None
    wholes = (likeliest(said, each, at_start=True) for each in (True, False))
    odds = max((each.odds for each in wholes if each.end == len(said)), default=-9)
    return Stretch(odds, start, start + len(said))


def find_statements(text: str, missing: str = "") -> Iterator[Statement]:
    """`missing` is `whole` or `given` where that is awaited, and may then come amid any words."""
    for clause in CLAUSE.finditer(text):
        announced = list(_announced(text, clause))
        yield from announced
        beside = text[max(0, clause.start() - 1) : clause.start()] + text[clause.end() :][:1]
        if not announced and not re.search("[0-9A-Za-z]", beside):
            found = _bare(clause[0], missing)
            if found:
                start, said = clause.start() + found.start, clause[0][found.start : found.end]
                # 莫急，我找一下: other talk in the turn makes this likelier to be talk as well.
                odds = found.odds - 2.0 * (len(re.sub(r"\W", "", text)) > len(clause[0]) + 3)
                yield Statement(start, said, "", odds, *_context(text, start))


def is_introduced(text: str, start: int) -> bool:
    """Whether a cue such as 我姓 comes right before this place."""
    return any(0 <= start - cue.end() < 2 for cue in _CUE.finditer(text))


def _is_talk(text: str, found: Description) -> bool:
    """Whether this only shares a word with shape descriptions: 李加明, 还有一个华."""
    said = text[found.start : found.end]
    if len(said) < 4 and said[0] in surname_ranks() and said[1:2] in ("加", "带"):
        return True
    is_bare = not found.heard and STRUCTURE.findall(said) in (["一个"], ["一点"])
    return is_bare or said.endswith("都是")


def find_clues(text: str, name: str) -> tuple[list[Clue], str]:
    """The descriptions in an utterance, and the utterance without them."""
    clues, rest = [], text
    for found in find_descriptions(text, name):
        if _is_talk(text, found):
            continue
        topic = _TOPIC.search(rest, 0, found.start)
        said = text[found.start : found.end]
        denied, position = _context(text, found.start)
        clues.append(
            Clue(*found[:2], said, found.heard, topic[1] if topic else "", denied, position)
        )
        # In 我叫张艳是艳丽的艳 the topic is also the end of the name.
        stands_alone = topic and not CLAUSE.match(rest[max(0, topic.start() - 1) : topic.start()])
        rest = mask(rest, topic.start() if topic and stands_alone else found.start, found.end)
        if topic and not stands_alone:
            rest = mask(rest, topic.end(1), found.start)
    return clues, rest


def loose_clues(rest: str) -> list[Clue]:
    def may_describe(clause: str) -> bool:
        said = _BEFORE.sub("", clause)
        return 1 < len(said) < 20 and not (len(said) < 6 and _TALK.fullmatch(said))

    clauses = (each for each in CLAUSE.finditer(rest) if may_describe(each[0]))
    return [
        Clue(*each.span(), each[0], "", denied=each[0].startswith("不是"), loose=True)
        for each in clauses
    ]


def find_rejected(text: str, name: str) -> re.Match[str] | None:
    """The words that say which character of the name is wrong: 不是那个明."""
    found = _REJECTED.finditer(text)
    return next((m for m in found if any(sounds_like(m[m.lastindex or 0], c) for c in name)), None)


def _is_whole(statement: Statement) -> bool:
    is_name = len(statement.text) > 1 and statement.text[0] in surname_ranks()
    return is_name and statement.odds > 2 and not statement.denied


def whole_name(text: str) -> str:
    """The first whole name that an utterance gives, if any."""
    said = (each.text for each in find_statements(find_clues(text, "")[1]) if _is_whole(each))
    return next(said, "")


def split_names(text: str) -> list[str]:
    """An utterance that lists people (张三丰和李文静), as a text for each at the same offsets."""
    listed = _AND.sub("、", text)
    starts, names = [], [""]
    for each in find_statements(find_clues(listed, "")[1]):
        if _is_whole(each) and sum(map(sounds_like, each.text, names[-1])) < 2:
            starts.append(each.start - len(re.split(r"\W", listed[: each.start])[-1]))
            names.append(each.text)
    if len(starts) < 2:
        return [text]
    return [mask(listed[:end], 0, start) for start, end in pairwise([0, *starts[1:], len(text)])]
