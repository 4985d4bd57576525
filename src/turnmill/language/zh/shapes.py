"""How well the parts that a description names make up a character."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import any_of, group, meanings, table, word_lists
from turnmill.language.zh.characters import (
    character,
    given_name_characters,
    is_homophone,
    sounds_like,
    surnames,
)

_RADICALS = word_lists("radicals", "zh")
_CANONICAL = str.maketrans({form: forms[0] for forms in _RADICALS["variants"] for form in forms})
_NAMES, _NAMED = group(_RADICALS, "names"), meanings(_RADICALS, "names")
_STROKES = "".join(_RADICALS["strokes"])

SAYINGS = group(_RADICALS, "sayings")
TEMPLATES = table("language/zh/describing_templates")
GRAMMAR = Grammar(word_lists("describing", "zh"), radical_names=any_of(_NAMED))
RADICAL = GRAMMAR.source("radical")
_COUNTS = {word: int(count) for word, count in meanings(GRAMMAR.lists, "counts").items()}

# What one named part says for a character, in rough log odds.
OWN_PART = (6.0, 3.5, 0.5)
"""By how many splits down in the character it lies."""
OWN_STROKE = 0.5
TAKEN_FROM, TAKEN_FROM_DEEP = 8.0, 3.0
"""The character is a part of the one that was named, from which something is taken away."""
SHARED_PART, SHARED_PART_IF_DERIVED = 1.5, 3.0
MISHEARD_PART, MISHEARD_OR_THE_CHARACTER = 1.5, -0.5
WRONG_PART, WRONG_RADICAL, PART_SAID_ABSENT = -1.0, -4.0, -2.0
ITS_OWN_PART = -2.5
"""The character is named as a part, and so is likelier to be one: 竟 in 土加竟然的竟."""
# What all the parts together add.
EXACT_SPLIT, SPLIT_AND_MORE = 3.5, 2.0
FAMILIAR_COUNT = 300
"""A part that text has more often than this is called by its own sound."""


class Parts(NamedTuple):
    """The components that a description names, in canonical form."""

    present: str = ""
    radicals: str = ""
    """Those of them that were called by a radical's name, and so are surely meant as parts."""
    absent: str = ""
    derived: bool = False
    """Whether the character is described as another one with something taken away."""


def canonical(parts: str) -> str:
    return parts.translate(_CANONICAL)


def read_parts(text: str) -> Parts:
    present = radicals = absent = ""
    removing = derived = False
    for token in GRAMMAR["token"].finditer(text):
        kind = token.lastgroup
        if kind in ("removing", "adding"):
            removing = kind == "removing"
            derived |= removing
        elif kind == "swapping":
            # 绚的绞丝旁换成竖心旁: what was named last is what goes.
            if len(present) > 1:
                present, absent = present[:-1], absent + present[-1]
            removing, derived = False, True
        elif kind:
            said = canonical(_NAMED[token[kind]] if kind == "named" else token[kind])
            said *= _COUNTS.get(token["count"], 1)
            if removing:
                absent += said
            else:
                present += said
                radicals += said if kind in ("named", "plain") else ""
    return Parts(present, radicals, absent, derived or bool(GRAMMAR["side"].search(text)))


@cache
def splits(char: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(canonical, character(char).splits)))


@cache
def components(char: str) -> dict[str, int]:
    """Everything that a character is made of, with how many splits down each part lies."""
    depths: dict[str, int] = {}
    level = {char}
    for depth in (1, 2, 3):
        level = {part for each in level for split in character(each).splits for part in split}
        for part in level:
            depths.setdefault(canonical(part), depth)
    return depths


@cache
def _named_radicals() -> frozenset[str]:
    return frozenset((*canonical("".join(_NAMES)), *_STROKES, *_RADICALS["common"]))


def _part_fit(part: str, char: str, parts: Parts) -> tuple[float, str]:
    """The evidence that one named part gives, and the component that it accounts for."""
    own = components(char)
    if part in own:
        return (OWN_STROKE if part in _STROKES else OWN_PART[own[part] - 1]), part
    if part == canonical(char):
        return ITS_OWN_PART, ""
    theirs = components(part)
    if parts.derived and canonical(char) in theirs:
        return (TAKEN_FROM if theirs[canonical(char)] == 1 else TAKEN_FROM_DEEP), ""
    return _near_fit(part, char, parts)


def _near_fit(part: str, char: str, parts: Parts) -> tuple[float, str]:
    """The same for a part that the character lacks. It may share a part, or a sound, with one."""
    main = [each for each, depth in components(char).items() if depth == 1]
    if part not in parts.radicals:
        for each in main:
            if each not in _named_radicals() and components(part).get(each) == 1:
                return (SHARED_PART_IF_DERIVED if parts.derived else SHARED_PART), each
    for each in main:
        if each not in _STROKES and is_homophone(each, part):
            return (MISHEARD_OR_THE_CHARACTER if sounds_like(part, char) else MISHEARD_PART), each
    return (WRONG_RADICAL if part in parts.radicals else WRONG_PART), ""


@cache
def _wholes(char: str) -> tuple[Counter[str], ...]:
    """The lists of parts that make up a character, with one of them split again or not: 禾口王."""
    found = [split for split in splits(char) if len(split) > 1]
    finer = [s.replace(part, way) for s in found for part in s for way in splits(part) if way]
    return tuple(map(Counter, dict.fromkeys([*found, *finer])))


def shape_fit(parts: Parts, char: str) -> float:
    """Log odds, roughly, that these parts describe the character."""
    total, found = 0.0, Counter[str]()
    for part, count in Counter(parts.present).items():
        evidence, component = _part_fit(part, char, parts)
        total += evidence
        found[component] += count
    is_all_found = not found.pop("", 0)
    total += sum(PART_SAID_ABSENT for part in parts.absent if components(char).get(part) == 1)
    if found.total() > 1:
        wholes = _wholes(char)
        if any(whole <= found for whole in wholes):
            total += EXACT_SPLIT if is_all_found and found in wholes else SPLIT_AND_MORE
    return total


@cache
def compositions() -> dict[str, str]:
    """The name characters that each bare list of parts spells: 口天 gives 吴, 双木 gives 林."""
    spelled: dict[str, str] = defaultdict(str)
    for char, sayings in SAYINGS.items():
        for saying in sayings:
            spelled[canonical(saying[:-1])] += char
    for char in dict.fromkeys([*"".join(surnames()), *given_name_characters()]):
        for split in splits(char):
            if len(split) > 1 and set(split).isdisjoint(_STROKES):
                spelled[split] += char
                for word, count in _COUNTS.items():
                    if split == split[0] * count:
                        spelled[word + split[0]] += char
    return dict(spelled)


def _is_plain(part: str) -> bool:
    is_familiar = character(part).in_text > FAMILIAR_COUNT
    return is_familiar and part not in _STROKES + TEMPLATES["unspeakable"]


def _in_two_parts(char: str, split: str) -> tuple[str, ...]:
    known = character(char)
    first, second = (part if _is_plain(part) else _NAMES[part][0] for part in split)
    ways = [*TEMPLATES["two_parts"]]
    if first + second == split and char in compositions().get(canonical(split), ""):
        ways.append("{first}{second}{char}")
    if split == known.splits[0] and known.layout in TEMPLATES["laid_out"]:
        ways.append(TEMPLATES["laid_out"][known.layout])
    return tuple(way.format(first=first, second=second, char=char) for way in ways)


@lru_cache(maxsize=4096)
def spoken_shapes(char: str) -> tuple[str, ...]:
    """Ways to describe a character by its parts. Each ends with the character."""
    if char in SAYINGS:
        return SAYINGS[char][:1]
    known, repeated = character(char), TEMPLATES["repeated"]
    # Splits that name a radical by its own form come first: 氵青 before 水青.
    for split in sorted(known.splits, key=lambda split: -sum(part in _NAMES for part in split)):
        if len(split) > 1 and split == split[0] * len(split) and _is_plain(split[0]):
            return (repeated[min(len(split), max(repeated))].format(part=split[0], char=char),)
        if len(split) == 2 and all(_is_plain(part) or part in _NAMES for part in split):
            return _in_two_parts(char, split)
    return _by_radical(char)


def _by_radical(char: str) -> tuple[str, ...]:
    names = [_NAMES[part][0] for part in "".join(character(char).splits) if part in _NAMES]
    if not names or char in names[0]:
        return ()
    return (TEMPLATES["word"].format(word=names[0], char=char),)
