"""Finding the places where someone says which character they mean: 艳丽的艳, 口天吴."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from turnmill.language.text import HAN
from turnmill.language.zh.characters import commonness, homophones, is_homophone, sounds_like
from turnmill.language.zh.shapes import GRAMMAR, canonical, compositions, read_parts

Style = Literal["word", "shape"]

LONGEST_PHRASE = 8
LONGEST_DESCRIPTION = 100
MOST_BARE_PARTS = 5
MOST_PARTS = 8
USUAL_WORD = 3
"""The least `commonness` of a word that everybody knows."""

HAN_RUN = re.compile(f"[{HAN}]+")
# A longer run is taken in parts, so that time stays linear in its length.
_STRETCH = re.compile(f"[{HAN}]{{1,{LONGEST_DESCRIPTION}}}")
STRUCTURE, HEAD, GOES_ON = GRAMMAR["structure"], GRAMMAR["head"], GRAMMAR["goes_on"]
_LEAD_IN = GRAMMAR["lead_in"]


class Description(NamedTuple):
    start: int
    end: int
    style: Style
    heard: str
    """The character as it is written there (two for 业精于勤的业勤), or "" if it is not said."""


def _is_word_as_heard(word: str, head: str) -> bool:
    """Whether this is a word, if need be with a homophone in the place of `head`: 盛气陵人."""
    return head in word and any(
        commonness(word.replace(head, char)) >= 0 for char in (head, *homophones(head))
    )


def whole_word(clause: str, name: str) -> str:
    """The word, if a clause is just a word, 的 and its character, and that is of the name.

    It is then no matter that it holds words of the grammar: 加油的加, 左右的右.
    """
    word, head = clause[:-2], clause[-1:]
    is_of_name = len(word) > 1 and head in name and GRAMMAR["bare_link"].fullmatch(clause[-2])
    return word if is_of_name and _is_word_as_heard(word, head) else ""


def phrase_before(body: str, head: str) -> str:
    """The word or saying that ends `body` and holds a character that sounds like `head`."""
    for length in (4, 3, 2):
        word = body[-length:]
        # Any two sounds make a word, so those must be one as they are written.
        is_likely = len(word) == length and (length > 2 or commonness(word) >= 0)
        if is_likely and _is_word_as_heard(word, head):
            whole = len(body) <= length + 1 and not _LEAD_IN.match(body)
            return body if whole and not STRUCTURE.search(body) else word
    cuts = [match.end() for match in (*STRUCTURE.finditer(body), _LEAD_IN.match(body)) if match]
    phrase = GRAMMAR["article"].sub("", body[max(cuts, default=0) :])[-LONGEST_PHRASE:]
    if len(phrase) > 1 and any(sounds_like(char, head) for char in phrase):
        return phrase
    return ""


def _in_name(char: str, name: str) -> bool:
    return any(sounds_like(char, each) for each in name)


def _compact(text: str, start: int, end: int) -> Iterator[Description]:
    """Parts and then the character, with nothing between: 弓长张, 双木林."""
    plain, at = canonical(text[start:end]), 0
    while at < len(plain) - 2:
        for length in range(min(MOST_BARE_PARTS, len(plain) - at - 1), 1, -1):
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
        opening = _LEAD_IN.match(text, start, max(start, first_cue) + 2)
        yield Description(opening.end() if opening else start, end, "shape", head)


def _is_word(phrase: str, head: str, name: str) -> bool:
    # With no name to go by, a mere likeness of sound is too common in ordinary talk.
    return bool(phrase) and (
        head in phrase or _in_name(head, name) or (not name and commonness(phrase) >= USUAL_WORD)
    )


def _phrase(body: str, heads: str) -> str:
    """The longest phrase that ends `body` and could describe one of these characters."""
    return max((phrase_before(body, char) for char in heads), key=len, default="")


def _by_word(text: str, head: re.Match[str], phrase: str, end: int) -> Description:
    """A phrase and its head. At the end of a clause the head may be two: 业精于勤的业勤."""
    heard, stop = head["head"] or "", head.end()
    if heard and stop + 1 == end and _in_name(text[stop], phrase):
        heard, stop = heard + text[stop], end
    return Description(head.start() - len(phrase), stop, "word", heard)


def _may_be_shape(body: str, head: str, name: str) -> bool:
    if STRUCTURE.search(body):
        return True
    return len(body) > 1 and _in_name(head, name) and not GRAMMAR["pronoun"].search(body)


def _heads(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Where a description may end. A bare 的 can end one only at the end of its clause."""
    for match in HEAD.finditer(text, start, end):
        if match.end() == end or not GRAMMAR["bare_link"].fullmatch(match[0]):
            yield match


def _in_clause(text: str, start: int, end: int, name: str) -> Iterator[Description]:
    # Whether a description has begun whose parts are described in their turn.
    inner = False
    for match in _heads(text, start, end):
        if match.start() < start:
            continue
        body, head, stop = text[start : match.start()], match["head"] or "", match.end()
        if head and GRAMMAR["names_a_part"].match(text, match.start("head")):
            inner |= bool(STRUCTURE.search(text, start, end))
            continue
        phrase = _phrase(body, head or name)
        phrase_start = match.start() - len(phrase)
        found = list(_compact(text, start, phrase_start))
        shaped = inner or STRUCTURE.search(text[found[-1].end if found else start : phrase_start])
        if phrase and head and (shaped or GOES_ON.match(text, stop, end)):
            inner = True
            continue
        if not shaped and _is_word(phrase, head, name):
            found.append(_by_word(text, match, phrase, end))
            stop = found[-1].end
        elif shaped or _may_be_shape(body, head, name):
            found = list(_shape(text, start, stop, head))
        yield from found
        start, inner = stop, False
    is_shape = inner or STRUCTURE.search(text[start:end])
    yield from _shape(text, start, end, "") if is_shape else _compact(text, start, end)


def _described(text: str, clause: re.Match[str], name: str) -> Iterable[Description]:
    if whole_word(clause[0], name):
        return [Description(*clause.span(), "word", clause[0][-1])]
    end = clause.start() + len(GRAMMAR["particles"].sub("", clause[0]))
    request = GRAMMAR["request"].match(text, clause.start(), end)
    return _in_clause(text, request.end() if request else clause.start(), end, name)


def _continues(text: str, one: Description, other: Description) -> bool:
    """Whether two neighbours are halves of one shape: 左边一个木，右边一个同."""
    is_adjacent = GRAMMAR["between_halves"].fullmatch(text[one.end : other.start])
    if other.end - one.start > LONGEST_DESCRIPTION or not is_adjacent:
        return False
    first, second = text[one.start : one.end], text[other.start : other.end]
    starts_anew = GRAMMAR["first_half"].match(second)
    if one.style == "word":
        return other.style == "shape" and bool(GOES_ON.match(second)) and not starts_anew
    if one.heard or (starts_anew and GRAMMAR["second_half"].search(first)):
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
    if spells and len(parts) <= MOST_PARTS:
        return True
    return not STRUCTURE.search(said) or bool(GRAMMAR["radical"].search(said))


def find_descriptions(text: str, name: str = "") -> list[Description]:
    """The descriptions in a text. The name as heard so far lets looser ones be found too."""
    found: list[Description] = []
    for clause in _STRETCH.finditer(text):
        for each in _described(text, clause, name):
            if found and _continues(text, found[-1], each):
                head = each.heard if each.style == "shape" else ""
                found[-1] = Description(found[-1].start, each.end, "shape", head)
            else:
                found.append(each)
    return [each for each in found if name or each.style == "word" or _is_telling(text, each)]
