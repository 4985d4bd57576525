"""How well the parts that a description names make up a character."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.language.lexicon import any_of, table
from turnmill.language.zh.characters import (
    HAN,
    character,
    given_name_characters,
    is_homophone,
    sounds_like,
    surnames,
)

_RADICALS, _WORDS = table("language/zh/radicals"), table("language/zh/describing")
_CANONICAL = str.maketrans({form: group[0] for group in _RADICALS["variants"] for form in group})
_NAMED = {name: part for part, names in _RADICALS["names"].items() for name in names}
_STROKES = "一丨丿丶"

RADICAL = f"(?:{any_of(_NAMED)}|{HAN}字[旁头底框边])"
TAKING_AWAY = any_of(_WORDS["removing"] + _WORDS["swapping"])
_TOKEN = re.compile(
    rf"""(?P<named>{any_of(_NAMED)}) | (?P<plain>{HAN})[字子][旁头底框边]
      | (?P<removing>{any_of(_WORDS["removing"])}) | (?P<swapping>{any_of(_WORDS["swapping"])})
      | (?P<adding>{any_of(_WORDS["adding"])})
      | {any_of(_WORDS["places"] + _WORDS["fillers"])} | [上左](?=.+[下右].) | (?<=.)[下右](?=.)
      | 一(?P<stroke>[横竖撇点])
      | (?P<count>[{"".join(_WORDS["counts"])}])个?(?P<counted>(?![字的]){HAN})
      | (?P<part>{HAN})""",
    re.VERBOSE,
)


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
    for token in _TOKEN.finditer(text):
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
            said *= _WORDS["counts"].get(token["count"], 1)
            if removing:
                absent += said
            else:
                present += said
                radicals += said if kind in ("named", "plain") else ""
    return Parts(
        present, radicals, absent, derived or bool(re.search("[左右上下半][边半侧面]", text))
    )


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
    return frozenset(canonical("".join(_RADICALS["names"])) + _STROKES + "木口日女")


def _part_fit(part: str, char: str, parts: Parts) -> tuple[float, str]:
    """The evidence that one named part gives, and the component that it accounts for."""
    own = components(char)
    if part in own:
        return (1.5 if part in _STROKES else (6.0, 4.5, 2.0)[own[part] - 1]), part
    if part == canonical(char):
        return 0.0, ""
    theirs = components(part)
    if parts.derived and canonical(char) in theirs:
        return (8.0 if theirs[canonical(char)] == 1 else 4.0), ""
    main = [each for each, depth in own.items() if depth == 1]
    if part not in parts.radicals:
        for each in main:
            if each not in _named_radicals() and theirs.get(each) == 1:
                return (5.0 if parts.derived else 2.0), each
    for each in main:
        if each not in _STROKES and is_homophone(each, part):
            return (1.0 if sounds_like(part, char) else 3.0), each
    return (-4.0 if part in parts.radicals else -0.5), ""


def shape_fit(parts: Parts, char: str) -> float:
    """Log odds, roughly, that these parts describe the character."""
    total, found = 0.0, Counter[str]()
    for part, count in Counter(parts.present).items():
        evidence, component = _part_fit(part, char, parts)
        total += evidence
        found[component] += count
    del found[""]
    total -= sum(2.0 for part in parts.absent if components(char).get(part) == 1)
    if len(parts.present) > 1:
        wholes = [Counter(split) for split in splits(char) if len(split) > 1]
        total += 5.0 if found in wholes else 3.0 if any(w <= found for w in wholes) else 0.0
    return total


@cache
def compositions() -> dict[str, str]:
    """The name characters that each bare list of parts spells: 口天 gives 吴, 双木 gives 林."""
    spelled: dict[str, str] = defaultdict(str)
    for char, sayings in _RADICALS["sayings"].items():
        for saying in sayings:
            spelled[canonical(saying[:-1])] += char
    for char in dict.fromkeys([*"".join(surnames()), *given_name_characters()]):
        for split in splits(char):
            if len(split) > 1 and set(split).isdisjoint(_STROKES):
                spelled[split] += char
                for word, count in _WORDS["counts"].items():
                    if split == split[0] * count:
                        spelled[word + split[0]] += char
    return dict(spelled)


@lru_cache(maxsize=4096)
def spoken_shapes(char: str) -> tuple[str, ...]:
    """Ways to describe a character by its parts. Each ends with the character."""
    if char in _RADICALS["sayings"]:
        return tuple(_RADICALS["sayings"][char][:1])
    known, names = character(char), _RADICALS["names"]

    def is_plain(part: str) -> bool:
        return character(part).in_text > 300 and part not in _STROKES + "个的字是"

    # Splits that name a radical by its own form come first: 氵青 before 水青.
    for split in sorted(known.splits, key=lambda split: -sum(part in names for part in split)):
        if len(split) > 1 and split == split[0] * len(split) and is_plain(split[0]):
            return (f"{'两三四'[min(len(split), 4) - 2]}个{split[0]}的{char}",)
        if len(split) != 2 or not all(is_plain(part) or part in names for part in split):
            continue
        first, second = (part if is_plain(part) else names[part][0] for part in split)
        ways = [f"{first}加{second}的{char}", f"一个{first}一个{second}的{char}"]
        if first + second == split and char in compositions().get(canonical(split), ""):
            ways.append(split + char)
        if split == known.splits[0] and known.layout != "-":
            here, there = ("左边", "右边") if known.layout == "a" else ("上面", "下面")
            ways.append(f"{here}一个{first}{there}一个{second}的{char}")
        return tuple(ways)
    radicals = [part for split in known.splits for part in split if part in names]
    return tuple(f"{names[part][0]}的{char}" for part in radicals[:1] if char not in names[part][0])
