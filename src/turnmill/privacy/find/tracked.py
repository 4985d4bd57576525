"""The sub-slot tracker as a finder. It also knows where each piece stands in its value."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from turnmill.corpus.records import Turn
from turnmill.language.spoken import Run
from turnmill.language.text import LETTER, is_han
from turnmill.personal.kinds import is_symbolic
from turnmill.privacy.find.numerals import ANNOUNCED, LONG, numbers
from turnmill.privacy.findings import WEAK, Finding, Piece, Sign, Talk
from turnmill.subslot.cues import find_cues, stance
from turnmill.subslot.mentions import Mention, Tracked
from turnmill.subslot.tracker import follow

# The kinds that people dictate and correct, and the most characters that a piece of one takes.
DICTATED = ("phone", "id", "plate", "card", "account", "order", "number")
LONGEST_PIECE = 10
# Within so many turns of a number or a word for one, its dictation begins.
REACH = 6
# A turn of no more characters has room for little besides a piece.
SHORT_TURN = 24

_TOPICS = {"name": Sign.NAMING, "plate": Sign.PLATE}


def _is_about_a_number(talk: Talk, turn: int) -> bool:
    text, signs = talk.texts[turn], talk.signs[turn]
    if len(text) <= SHORT_TURN or signs & Sign.BRIEF:
        return True
    return bool(signs & Sign.MENDING) and (
        stance(text) == "wrong" or any(find_cues(text, "places"))
    )


def _may_give(talk: Talk, turn: int, topics: int, found: Sequence[Finding]) -> bool:
    """Whether the customer may be giving a part of a value here, or mending one.

    `topics` are the signs of the kinds that were just spoken of.
    """
    text = talk.texts[turn]
    if topics & Sign.NAMING:
        return True
    if topics & Sign.PLATE and len(text) <= SHORT_TURN and re.search(LETTER, text):
        return True
    if not talk.signs[turn] & Sign.NUMBER or not topics & Sign.CODE:
        return False
    if not talk.signs[turn] & Sign.DIGITS and not _is_about_a_number(talk, turn):
        return False
    whole = [each for each in found if each.turn == turn and each.finder == "certain"]
    sizes = [
        len(run.text)
        for run, _, apart in numbers(text).others
        if apart and len(run.text) < LONGEST_PIECE
        if not any(each.start <= run.start < each.end for each in whole)
    ]
    return bool(sizes) and (max(sizes) >= ANNOUNCED or _is_about_a_number(talk, turn))


def _opening(talk: Talk, found: Sequence[Finding]) -> int | None:
    """With no tagger to ask: the first turn that may lead to a value in pieces."""
    topics = [own & (Sign.NAMING | Sign.PLATE | Sign.CODE) for own in talk.signs]
    for each in found:
        topics[each.turn] |= _TOPICS.get(each.kind, 0) | Sign.CODE * is_symbolic(each.kind)
    if (first := next((turn for turn, own in enumerate(topics) if own), None)) is None:
        return None
    for turn in range(first, len(talk.speakers)):
        if talk.speakers[turn] == "user":
            near = reduce(or_, topics[max(0, turn - REACH + 1) : turn + 1])
            if near and _may_give(talk, turn, near, found):
                return max(0, first - REACH)
    return None


def _start(talk: Talk, found: Sequence[Finding]) -> int | None:
    """Where to follow a dialogue from. That is slow, and a value said whole needs none of it."""
    if talk.scores is None:
        return _opening(talk, found)
    pieces = [each for each in found if each.kind in DICTATED and each.turn < len(talk.speakers)]
    is_spread = len({each.turn for each in pieces}) > 1
    return (
        0 if is_spread and any(each.end - each.start < LONGEST_PIECE for each in pieces) else None
    )


def _is_believed(talk: Talk, mention: Mention, value: str, kind: str) -> bool:
    turn, start, end = mention.turn, mention.start, mention.end
    if talk.evidence(turn, start, end) >= WEAK:
        return True
    # The end of a plate can look like a flight.
    harmless = numbers(talk.texts[turn]).harmless if kind != "plate" else ()
    if any(a <= start and end <= b for a, b in harmless):
        return False
    if len(mention.text) >= ANNOUNCED and (talk.scores is None or mention.text in value):
        return True
    # In "I found 3 flights" the 3 mends no number, though one was just given.
    return talk.scores is None and bool(
        talk.signs[turn] & Sign.CUE or _is_about_a_number(talk, turn)
    )


def _pieces(talk: Talk, tracked: Tracked) -> Iterator[Finding]:
    """Less a plate's province, which stays."""
    skipped = 0 if tracked.value[:1].isascii() else 1
    value = tracked.value[skipped:]
    for each in tracked.mentions if value.isascii() else ():
        said = [
            (symbol, span, None if at is None or at < skipped else at - skipped)
            for symbol, span, at in zip(each.text, each.spans, each.positions, strict=True)
            if symbol.isascii()
        ]
        if said and _is_believed(talk, each, value, tracked.kind):
            text, spans, places = zip(*said, strict=True)
            run = Run("".join(text), spans)
            piece = Piece(run, value, places)
            yield Finding(each.turn, run.start, run.end, tracked.kind, "tracker", piece=piece)


def _names(talk: Talk, tracked: Tracked) -> Iterator[Finding]:
    for each in tracked.mentions:
        said = talk.texts[each.turn][each.start : each.end]
        described = each.role == "description"
        # Talk can sound like a description of a character that it does not hold.
        if not described or each.text in said:
            spelled = described or (not is_han(said) and len(said.split()[0].strip(",-")) == 1)
            yield Finding(each.turn, each.start, each.end, "name", "tracker", spelled=spelled)


def tracked(talk: Talk, found: Sequence[Finding]) -> Iterator[Finding]:
    """With the tagger on, names are left to it."""
    if (start := _start(talk, found)) is None:
        return
    turns = {each.turn for each in found if is_symbolic(each.kind)}
    for each in follow([*map(Turn, talk.speakers, [*[""] * start, *talk.texts[start:]])]):
        if each.kind == "name":
            yield from _names(talk, each) if talk.scores is None else ()
        elif len(each.value) >= LONG or any(mention.turn in turns for mention in each.mentions):
            yield from _pieces(talk, each)
