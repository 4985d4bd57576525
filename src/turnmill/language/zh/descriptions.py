"""Finding the places where someone says which character they mean: 艳丽的艳, 口天吴."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from turnmill.language.lexicon import any_of, table
from turnmill.language.zh.characters import HAN, commonness, is_homophone, sounds_like
from turnmill.language.zh.shapes import RADICAL, TAKING_AWAY, canonical, compositions, read_parts

Style = Literal["word", "shape"]

_WORDS = table("language/zh/describing")
_PLACE, _ADDING = any_of(_WORDS["places"]), any_of(_WORDS["adding"])
CLAUSE = re.compile(f"{HAN}+")
# A longer clause is taken in parts, so that time stays linear in its length.
_STRETCH = re.compile(f"{HAN}{{1,100}}")
LEAD_IN = re.compile(f".*{any_of(_WORDS['lead_ins'])}(?=..)")
STRUCTURE = re.compile(
    f"{RADICAL}|{_PLACE}|{TAKING_AWAY}|(?<=.)加(?=[^的])|^加[个上一]|带|[一两三四俩]个(?!字)"
    "|[一两三四][横竖撇点]|上.{1,3}下.|左.{1,3}右."
)
# 的, 的那个 or 里面的, and then the character that is meant, if it is said.
HEAD = re.compile(
    f"(?:(?:(?<=..)(?:里面|里边|里头|当中))?的(?!话)(?:[那这]一?个)?|(?<=[^是就写用])那个(?!\\w{{2,4}}的))"
    f"(?P<head>(?![吗吧呢啊呀嘛]|字(?!{HAN})|才对|是{HAN}){HAN})?(?:字(?![旁头底]))?"
)
# What shows that the character just described is only a part: 台湾的台加个竖心旁.
GOES_ON = re.compile(
    rf"的(?!话)|[，, ]?(?:再|然后|把)?(?:{_ADDING}|{TAKING_AWAY}|{_PLACE}再?(?:加|多|少|换|去))"
    rf"|{_PLACE}|把?{RADICAL}{TAKING_AWAY}"
)
_NAMES_A_PART = re.compile(f"{_PLACE}|{RADICAL}")
_SECOND_HALF = re.compile("[下右里底][半边面侧下]|加")
_FIRST_HALF = re.compile("[上左外][半边面侧]")
_PARTICLES = re.compile("(?<![的个])(?:[啊呀哈呗嘛吧呢啦哦吗]|就[行成好对]了?|才对)$")
# 要改成… asks for a change, where 木字旁改成… describes one.
_REQUEST = re.compile(f"[^的旁头底边]{{0,4}}{any_of(_WORDS['swapping'])}|.{{1,4}}个字是")
LONGEST_PHRASE = 8


class Description(NamedTuple):
    start: int
    end: int
    style: Style
    heard: str
    """The character as it is written there (two for 业精于勤的业勤), or "" if it is not said."""


def phrase_before(body: str, head: str) -> str:
    """The word or saying that ends `body` and holds a character that sounds like `head`."""
    for length in (4, 3, 2):
        word = body[-length:]
        if head in word and len(word) == length and commonness(word) >= 0:
            whole = len(body) <= length + 1 and not LEAD_IN.match(body)
            return body if whole and not STRUCTURE.search(body) else word
    cuts = [match.end() for match in (*STRUCTURE.finditer(body), LEAD_IN.match(body)) if match]
    phrase = body[max(cuts, default=0) :].removeprefix("一个").removeprefix("个")[-LONGEST_PHRASE:]
    if len(phrase) > 1 and any(sounds_like(char, head) for char in phrase):
        return phrase
    return ""


def _in_name(char: str, name: str) -> bool:
    return any(sounds_like(char, each) for each in name)


def _compact(text: str, start: int, end: int) -> Iterator[Description]:
    """Parts and then the character, with nothing between: 弓长张, 双木林."""
    plain, at = canonical(text[start:end]), 0
    while at < len(plain) - 2:
        for length in range(min(5, len(plain) - at - 1), 1, -1):
            head = text[start + at + length]
            spelled = compositions().get(plain[at : at + length], "")
            if any(is_homophone(head, char) for char in spelled):
                yield Description(start + at, start + at + length + 1, "shape", head)
                at += length
                break
        at += 1


def _shape(text: str, start: int, end: int, head: str) -> Iterator[Description]:
    """A shape description that ends at `end`, and any compact ones that come before it."""
    cue = STRUCTURE.search(text[start:end])
    first_cue = start + (cue.start() if cue else 0)
    for found in _compact(text, start, end):
        if found.end <= first_cue or found.start <= first_cue < found.end == end:
            yield found
            start = found.end
    if start < end:
        opening = LEAD_IN.match(text, start, max(start, first_cue) + 2)
        yield Description(opening.end() if opening else start, end, "shape", head)


def _is_word(phrase: str, head: str, name: str) -> bool:
    # With no name to go by, a mere likeness of sound is too common in ordinary talk.
    return bool(phrase) and (
        head in phrase or _in_name(head, name) or (not name and commonness(phrase) > 2)
    )


def _in_clause(text: str, start: int, end: int, name: str) -> Iterator[Description]:
    inner = False
    for match in HEAD.finditer(text, start, end):
        if match.start() < start:
            continue
        body, head, stop = text[start : match.start()], match["head"] or "", match.end()
        if not head and match[0] == "的" and stop < end:
            continue
        if head and _NAMES_A_PART.match(text, match.start("head")):
            inner |= bool(STRUCTURE.search(text, start, end))
            continue
        phrases = [phrase_before(body, char) for char in head or name]
        phrase = max(phrases, key=len, default="")
        before = body[: len(body) - len(phrase)]
        compact = list(_compact(text, start, start + len(before)))
        shaped = inner or STRUCTURE.search(before[compact[-1].end - start if compact else 0 :])
        if phrase and head and (shaped or GOES_ON.match(text, stop, end)):
            inner = True
            continue
        if not shaped and _is_word(phrase, head, name):
            second = text[stop : min(stop + 1, end)]
            if head and second and stop + 1 == end and _in_name(second, phrase):
                head, stop = head + second, end
            yield from compact
            yield Description(start + len(before), stop, "word", head)
        elif (
            shaped
            or STRUCTURE.search(body)
            or (len(body) > 1 and _in_name(head, name) and body[-1] not in "我你您他她")
        ):
            yield from _shape(text, start, stop, head)
        else:
            yield from compact
        start, inner = stop, False
    if inner or STRUCTURE.search(text[start:end]):
        yield from _shape(text, start, end, "")
    else:
        yield from _compact(text, start, end)


def _continues(text: str, one: Description, other: Description) -> bool:
    """Whether two neighbours are halves of one shape: 左边一个木，右边一个同."""
    if other.end - one.start > 100 or text[one.end : other.start].strip("，,、 再然后是就"):
        return False
    first, second = text[one.start : one.end], text[other.start : other.end]
    if one.style == "word":
        return (
            other.style == "shape" and bool(GOES_ON.match(second)) and not _FIRST_HALF.match(second)
        )
    if one.heard or (_SECOND_HALF.search(first) and _FIRST_HALF.match(second)):
        return False
    if other.style == "word" or not STRUCTURE.search(second):
        return len(read_parts(first).present) == 1
    return True


def _is_telling(text: str, found: Description) -> bool:
    """Whether a shape description is one even where no name is being given."""
    said = text[found.start : found.end]
    parts = read_parts(said).present
    spells = any(parts[at : at + n] in compositions() for at in range(len(parts)) for n in (2, 3))
    spells |= canonical(said[:-1]) in compositions()
    return (
        not STRUCTURE.search(said) or bool(re.search(RADICAL, said)) or (spells and len(parts) < 9)
    )


def find_descriptions(text: str, name: str = "") -> list[Description]:
    """The descriptions in a text. The name as heard so far lets looser ones be found too."""
    found: list[Description] = []
    for clause in _STRETCH.finditer(text):
        end = clause.start() + len(_PARTICLES.sub("", clause[0]))
        request = _REQUEST.match(text, clause.start(), end)
        for each in _in_clause(text, request.end() if request else clause.start(), end, name):
            if found and _continues(text, found[-1], each):
                head = each.heard if each.style == "shape" else ""
                found[-1] = Description(found[-1].start, each.end, "shape", head)
            else:
                found.append(each)
    return [each for each in found if name or each.style == "word" or _is_telling(text, each)]
