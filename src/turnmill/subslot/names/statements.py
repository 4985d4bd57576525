"""What an utterance says about a Chinese name: characters stated, described or rejected."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import word_lists
from turnmill.language.zh.characters import sounds_like
from turnmill.language.zh.descriptions import HAN_RUN, STRUCTURE, Description, find_descriptions
from turnmill.language.zh.name_odds import (
    LONGEST_GIVEN_NAME,
    LONGEST_NAME,
    Stretch,
    is_surname,
    likeliest,
    surname_length,
)
from turnmill.subslot.cues import blank, find_cues, only

NAMING = Grammar(
    word_lists("subslot_names", "zh"),
    wrong=Grammar(word_lists("subslot", "zh")).source("words.wrong"),
)
_CUE = NAMING.compile("(?P<whole>{cues.whole})|(?P<surname>{cues.surname})|(?P<given>{cues.given})")
_BEFORE, _AFTER = NAMING.compile("^{before}+"), NAMING.compile("{after}+$")
_TALK = NAMING["talk"]

# The log odds that characters need to be taken as a name, from the least to the most.
PLAUSIBLE = 1
"""Where a name is awaited."""
AMID_WORDS, ONE_AMID_WORDS = 1.5, 5.5
"""The same, in a clause with other words."""
PROBABLE = 2
"""After a cue that introduces anything at all, or as one person's whole name."""
UNEXPECTED = 4
CONVINCING = 6
"""To take the place of what was heard before."""
DESPITE_TALK = 8
"""Where they are a usual phrase as well."""
DESPITE_SURNAME_CUE = 9
"""As a whole name, after a cue for the surname alone."""
UNLIKELY = -9
OTHER_TALK_COST, LEAST_OTHER_TALK = 2.0, 4

LONGEST_CLAUSE = 16
LONGEST_LOOSE_CLUE, LONGEST_TALK = 19, 5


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
    return (
        statement.odds > PLAUSIBLE
        if expected
        else statement.odds > UNEXPECTED and len(statement.text) > 1
    )


def position_in(text: str) -> int | None:
    """The index that words such as 第二个字 give. The last character is -1."""
    said = NAMING["positions"].findall(text)
    return int(NAMING.meaning("positions", said[-1]) or 0) if said else None


def _context(text: str, start: int) -> tuple[bool, int | None]:
    """Whether what starts here is being denied, and which position it is said to have."""
    before = re.split(r"\W", text[:start])[-1]
    return bool(NAMING["denied"].search(before)), position_in(before)


def _announced(text: str, clause: re.Match[str]) -> Iterator[Statement]:
    cues = list(_CUE.finditer(text, *clause.span()))
    for cue, following in zip_longest(cues, cues[1:]):
        said = text[cue.end() : following.start() if following else clause.end()][:LONGEST_CLAUSE]
        kind = cue.lastgroup or ""
        if not said or NAMING["question"].match(said):
            continue
        odds, _, end = likeliest(said, kind != "given", at_start=True)
        is_clear = not NAMING["loose_cues"].match(cue[0])
        if kind == "surname":
            is_whole = (
                odds >= DESPITE_SURNAME_CUE and end <= surname_length(said) + LONGEST_GIVEN_NAME
            )
            end = end if is_whole else surname_length(said)
        elif is_clear and len(said) < LONGEST_NAME:
            # So little after so clear a cue is the name, however unlikely it looks.
            short = _AFTER.sub("", said)
            end = len(short) if len(short) > (kind == "whole") else len(said)
        if is_clear or (odds > PROBABLE and end > 1):
            yield Statement(cue.end(), said[:end], kind, odds, _context(text, cue.start())[0])


def _is_a_verdict(clause: str) -> bool:
    cue = next(find_cues(clause, "words"), None)
    is_all = cue and cue.start() == 0 and len(clause) - len(cue[0]) < 2
    return bool(cue and is_all and cue.lastgroup in ("agree", "wrong"))


def _awaited(clause: str, start: int, core: str, is_whole: bool) -> Stretch | None:
    """The name that is awaited, amid any words. `core` is the clause less the usual ones."""
    skip = 0 if is_whole and is_surname(clause[0]) else start
    rest = clause[skip:]
    if not rest:
        return None
    odds, first, last = likeliest(rest, is_whole)
    name = rest[first:last]
    needed = PLAUSIBLE if name in (rest, core) else AMID_WORDS if name[1:] else ONE_AMID_WORDS
    if odds <= needed or (odds < DESPITE_TALK and _TALK.fullmatch(name)):
        return None
    return Stretch(odds, skip + first, skip + last)


def _bare(clause: str, missing: str) -> Stretch | None:
    """What may be a name in a clause with no cue."""
    if _is_a_verdict(clause) or len(clause) > LONGEST_CLAUSE:
        return None
    start = len(clause) - len(_BEFORE.sub("", clause))
    said = _AFTER.sub("", clause[start:])
    is_awaited = missing and not NAMING["question"].search(clause)
    if is_awaited and (found := _awaited(clause, start, said, missing == "whole")):
        return found
    if not 0 < len(said) <= LONGEST_NAME or _TALK.fullmatch(said) or STRUCTURE.search(said):
        return None
    wholes = (likeliest(said, each, at_start=True) for each in (True, False))
    odds = max((each.odds for each in wholes if each.end == len(said)), default=UNLIKELY)
    return Stretch(odds, start, start + len(said))


def find_statements(text: str, missing: str = "") -> Iterator[Statement]:
    """`missing` is `whole` or `given` where that is awaited, and may then come amid any words."""
    for clause in HAN_RUN.finditer(text):
        announced = list(_announced(text, clause))
        yield from announced
        beside = text[max(0, clause.start() - 1) : clause.start()] + text[clause.end() :][:1]
        if not announced and not re.search("[0-9A-Za-z]", beside):
            found = _bare(clause[0], missing)
            if found:
                start, said = clause.start() + found.start, clause[0][found.start : found.end]
                # 莫急，我找一下: other talk in the turn makes this likelier to be talk as well.
                other_talk = len(re.sub(r"\W", "", text)) - len(clause[0])
                odds = found.odds - OTHER_TALK_COST * (other_talk >= LEAST_OTHER_TALK)
                yield Statement(start, said, "", odds, *_context(text, start))


def is_introduced(text: str, start: int) -> bool:
    """Whether a cue such as 我姓 comes right before this place."""
    return any(0 <= start - cue.end() < 2 for cue in _CUE.finditer(text))


def _is_talk(text: str, found: Description) -> bool:
    """Whether this only shares a word with shape descriptions: 李加明, 还有一个华."""
    said = text[found.start : found.end]
    if len(said) < LONGEST_NAME and is_surname(said[0]) and said[1:2] in NAMING.lists["in_names"]:
        return True
    signs = STRUCTURE.findall(said)
    is_bare = not found.heard and len(signs) == 1 and signs[0] in NAMING.lists["weak_structure"]
    return is_bare or bool(NAMING["talk_ending"].search(said))


def find_clues(text: str, name: str) -> tuple[list[Clue], str]:
    """The descriptions in an utterance, and the utterance without them."""
    clues, rest = [], text
    for found in find_descriptions(text, name):
        if _is_talk(text, found):
            continue
        topic = NAMING["topic"].search(rest, 0, found.start)
        said = text[found.start : found.end]
        denied, position = _context(text, found.start)
        clues.append(
            Clue(*found[:2], said, found.heard, topic[1] if topic else "", denied, position)
        )
        # In 我叫张艳是艳丽的艳 the topic is also the end of the name.
        stands_alone = topic and not HAN_RUN.match(rest[max(0, topic.start() - 1) : topic.start()])
        rest = blank(rest, topic.start() if topic and stands_alone else found.start, found.end)
        if topic and not stands_alone:
            rest = blank(rest, topic.end(1), found.start)
    return clues, rest


def loose_clues(rest: str) -> list[Clue]:
    def may_describe(clause: str) -> bool:
        said = _BEFORE.sub("", clause)
        is_talk = len(said) <= LONGEST_TALK and _TALK.fullmatch(said)
        return 1 < len(said) <= LONGEST_LOOSE_CLUE and not is_talk

    clauses = (each for each in HAN_RUN.finditer(rest) if may_describe(each[0]))
    return [
        Clue(*each.span(), each[0], "", denied=bool(NAMING["is_not"].match(each[0])), loose=True)
        for each in clauses
    ]


def find_rejected(text: str, name: str) -> re.Match[str] | None:
    """The words that say which character of the name is wrong: 不是那个明."""
    found = NAMING["rejected"].finditer(text)
    return next((m for m in found if any(sounds_like(m[m.lastindex or 0], c) for c in name)), None)


def _is_whole(statement: Statement) -> bool:
    is_name = len(statement.text) > 1 and is_surname(statement.text[0])
    return is_name and statement.odds > PROBABLE and not statement.denied


def whole_name(text: str) -> str:
    """The first whole name that an utterance gives, if any."""
    said = (each.text for each in find_statements(find_clues(text, "")[1]) if _is_whole(each))
    return next(said, "")


def split_names(text: str) -> list[str]:
    """An utterance that lists people (张三丰和李文静), as a text for each at the same offsets."""
    listed = NAMING["conjunction"].sub("、", text)
    starts, names = [], [""]
    for each in find_statements(find_clues(listed, "")[1]):
        if _is_whole(each) and sum(map(sounds_like, each.text, names[-1])) < 2:
            starts.append(each.start - len(re.split(r"\W", listed[: each.start])[-1]))
            names.append(each.text)
    if len(starts) < 2:
        return [text]
    return [only(listed, start, end) for start, end in pairwise([0, *starts[1:], len(text)])]
