"""What a description says of its character: words that hold it, and its parts."""

import re
from typing import NamedTuple

from turnmill.language.zh.characters import (
    sounds_like,
)
from turnmill.language.zh.descriptions import (
    GOES_ON,
    HAN_RUN,
    HEAD,
    STRUCTURE,
    phrase_before,
    whole_word,
)
from turnmill.language.zh.shapes import (
    GRAMMAR,
    Parts,
    read_parts,
)


class Hints(NamedTuple):
    phrases: tuple[str, ...]
    """Words that should hold the character."""
    parts: Parts
    heads: str
    """The character as the description itself writes it."""


class _Piece(NamedTuple):
    """What a stretch of a description adds to each of the hints."""

    phrase: str = ""
    shape: str = ""
    head: str = ""


def _up_to_head(body: str, match: re.Match[str], heard: str) -> _Piece:
    head = match["head"] or ""
    phrase = phrase_before(body, head or heard)
    before = body[: len(body) - len(phrase)]
    is_meant = (not head or sounds_like(head, heard)) and not GOES_ON.match(
        match.string, match.end()
    )
    cue = STRUCTURE.search(body)
    if phrase and is_meant and not (cue and cue.start() < len(before)):
        return _Piece(phrase, before, head)
    if phrase and head:
        part = head if head in phrase else next(c for c in phrase if sounds_like(c, head))
        return _Piece(shape=before + part)
    if head and is_meant:
        return _Piece(body if len(body) > 1 and not cue else "", body, head)
    return _Piece(shape=body + match[0])


def _after_heads(rest: str, heard: str) -> _Piece:
    """The end of a clause, whose last character may be the one that is meant: 口天吴."""
    phrase, head = "" if STRUCTURE.search(rest) else rest, ""
    may_be_head = len(rest) > 2 and sounds_like(rest[-1], heard)
    if may_be_head and not GRAMMAR["before_a_part"].search(rest[:-1]):
        head = rest[-1]
        rest = rest[:-1] if head == heard or len(read_parts(rest).present) > 2 else rest
    return _Piece(phrase, rest + "，", head)


def read_hints(text: str, heard: str) -> Hints:
    pieces = []
    for clause in HAN_RUN.finditer(text):
        if word := whole_word(clause[0], heard):
            pieces.append(_Piece(word, "", heard))
            continue
        start, end = clause.span()
        topic = GRAMMAR["topic"].match(text, start, end)
        if topic and sounds_like(topic[1], heard):
            start = topic.end()
        for match in HEAD.finditer(text, start, end):
            pieces.append(_up_to_head(text[start : match.start()], match, heard))
            start = match.end()
        pieces.append(_after_heads(text[start:end], heard))
    return Hints(
        tuple(each.phrase for each in pieces if each.phrase),
        read_parts("".join(each.shape for each in pieces)),
        "".join(each.head for each in pieces),
    )
