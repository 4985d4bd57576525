"""The sub-slot tracker as a finder. It also knows where each piece stands in its value."""

from collections.abc import Iterator, Sequence

from turnmill.corpus.records import Turn
from turnmill.language.spoken import Run
from turnmill.language.text import is_han
from turnmill.personal.kinds import is_symbolic
from turnmill.privacy.find.numerals import LONG, numbers
from turnmill.privacy.findings import WEAK, Finding, Piece, Talk
from turnmill.privacy.wording import cues
from turnmill.subslot.mentions import Mention, Tracked
from turnmill.subslot.tracker import follow

# The kinds that people dictate and correct, and the most characters that a piece of one takes.
DICTATED = ("phone", "id", "plate", "card", "account", "order", "number")
LONGEST_PIECE = 10


def _is_needed(talk: Talk, found: Sequence[Finding]) -> bool:
    """Following a dialogue is slow, and a value that is said whole needs none of it."""
    turns = talk.texts[: len(talk.speakers)]
    if talk.scores is None:
        kinds = {kind for text in turns for _, kind in cues(text)} | {each.kind for each in found}
        has_pieces = any(each.apart for text in turns for each in numbers(text).others)
        return bool(kinds & {"name", "plate"}) or (has_pieces and any(map(is_symbolic, kinds)))
    pieces = [each for each in found if each.kind in DICTATED and each.turn < len(turns)]
    return len({each.turn for each in pieces}) > 1 and any(
        each.end - each.start < LONGEST_PIECE for each in pieces
    )


def _is_believed(talk: Talk, mention: Mention, value: str, kind: str) -> bool:
    turn, start, end = mention.turn, mention.start, mention.end
    if talk.evidence(turn, start, end) >= WEAK:
        return True
    # The end of a plate can look like a flight.
    harmless = numbers(talk.texts[turn]).harmless if kind != "plate" else ()
    if any(a <= start and end <= b for a, b in harmless):
        return False
    return talk.scores is None or (len(mention.text) > 2 and mention.text in value)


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
    if not _is_needed(talk, found):
        return
    turns = {each.turn for each in found if is_symbolic(each.kind)}
    for each in follow([*map(Turn, talk.speakers, talk.texts)]):
        if each.kind == "name":
            yield from _names(talk, each) if talk.scores is None else ()
        elif len(each.value) >= LONG or any(mention.turn in turns for mention in each.mentions):
            yield from _pieces(talk, each)
