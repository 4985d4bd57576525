"""Which numbers of a dialogue are personal, given what was asked and said before them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnmill.corpus.records import Speaker
from turnmill.language.spoken import Run
from turnmill.privacy.cues import cues
from turnmill.privacy.draft import NUMBER_BLANK, Draft, Sign
from turnmill.privacy.lexicon import table
from turnmill.privacy.numerals import LONG, Numbers, Said, likely_kind
from turnmill.privacy.patterns import either

# A request stays open for this many turns after the last word about it.
PATIENCE = 7

_WORDS = table("numbers")
REVISION = re.compile(either(_WORDS["revisions"]), re.ASCII | re.IGNORECASE)
_MONEY = re.compile(either(f"{_WORDS['amounts']} {_WORDS['money']}"), re.IGNORECASE)
_HOTLINE_WORD = re.compile(either(_WORDS["hotline_words"]), re.IGNORECASE)
_OTHER_QUESTION = re.compile(
    rf"{either(_WORDS['other_questions'])}(?![^,，.。?？]*[,，.。?？].*{either(_WORDS['going_on'])})",
    re.ASCII | re.IGNORECASE,
)


class Secret(NamedTuple):
    turn: int
    run: Run
    kind: str
    value: str = ""
    """The value that the tracker took it to be part of."""
    positions: tuple[int | None, ...] = ()


def answers_something_else(draft: Draft, index: int) -> bool:
    """Whether the other speaker has just asked for an amount, a date or a choice."""
    if not index or draft.speakers[index - 1] == draft.speakers[index]:
        return False
    question = _OTHER_QUESTION.search(before := draft.texts[index - 1])
    return bool(question and all(end < question.start() for end, _ in cues(before)))


def _unasked(draft: Draft, found: list[Numbers]) -> set[int]:
    """The turns that dictate a long number although nobody said what it is."""
    chains: dict[str, list[list[tuple[int, int]]]] = {"user": [], "system": []}
    for index, (speaker, (_, others, bare, _)) in enumerate(
        zip(draft.speakers, found, strict=False)
    ):
        loose = (each.run for each in others if each.apart and not each.public)
        text = draft.texts[index]
        pieces = (
            [each.run for each in others] if bare else [r for r in loose if not is_priced(text, r)]
        )
        size = sum(len(run.text) for run in pieces if run.text.isdigit())
        if not (1 if bare else 2) < size < 11 or answers_something_else(draft, index):
            continue
        mine, is_short = chains[speaker], len(text) < size + 12
        if mine and (bare or is_short) and index - mine[-1][-1][0] < PATIENCE:
            mine[-1].append((index, size))
        elif size > 2:
            mine.append([(index, size)])
    every = (series for each in chains.values() for series in each if len(series) > 1)
    return {
        index
        for series in every
        if sum(size for _, size in series) >= (LONG if found[series[-1][0]].bare else 10)
        for index, _ in series
    }


def _follows_address(draft: Draft, index: int) -> bool:
    before = (draft.changes.get(each, ()) for each in (index - 1, index - 2))
    return any(change.kind == "address" for changes in before for change in changes)


class _Request(NamedTuple):
    """The value that is being asked for."""

    kind: str = ""
    until: int = -1
    given: tuple[int, int] = (0, 0)
    """How many of its symbols the user has said, and the agent."""
    in_pieces: bool = False
    """It last came as a piece. Repeats and restarts make the count too high, so more may follow."""

    @property
    def heard(self) -> bool:
        return any(self.given)

    @property
    def waiting(self) -> bool:
        return bool(max(self.given) < _WORDS["lengths"].get(self.kind, 10))

    def after(self, speaker: Speaker, symbols: int) -> "_Request":
        user, agent = self.given
        given = (user + symbols, agent) if speaker == "user" else (user, agent + symbols)
        return self._replace(given=given)


def is_priced(text: str, run: Run) -> bool:
    """Whether a short number stands in a clause about money or a plan: 这个月账单是136吧."""
    before = re.split("[,，。.?？!！;；]", text[max(0, run.start - 14) : run.start])[-1]
    after = re.split("[,，。.?？!！;；]", text[run.end : run.end + 8])[0]
    return len(run.text) < 5 and bool(_MONEY.search(f"{before} {after}")) and not cues(before)


def _is_piece(each: Said, text: str, bare: bool, request: _Request) -> bool:
    size, heard, waiting = len(each.run.text), request.heard, request.waiting
    unfinished = waiting or request.in_pieces
    if each.public and not each.run.text.isdigit():
        # What looks like a flight is as likely the end of a plate that is under way.
        return request.kind in ("plate", "passport", "order") and unfinished and (bare or heard)
    if each.public and not unfinished:
        return False
    if bare:
        return waiting or heard or size > 2
    if each.public:
        return bool(heard or REVISION.search(text)) and not _HOTLINE_WORD.search(text)
    if each.run.text.isalpha() or is_priced(text, each.run):
        return False
    if heard and each.apart and REVISION.search(text):
        return True
    return waiting and (size > 3 or (each.apart and size > 2 - heard))


def _renewed(draft: Draft, index: int, request: _Request, dictated: bool, bare: bool) -> _Request:
    """The request after a turn's own words."""
    asked = [kind for _, kind in cues(draft.texts[index])]
    if named := [kind for kind in asked if kind != "number"]:
        goes_on = named[-1] == request.kind and index <= request.until
        if goes_on and (request.waiting or request.in_pieces):
            return request._replace(
                until=index + PATIENCE, given=request.given if request.waiting else (1, 0)
            )
        return _Request(named[-1], index + PATIENCE)
    if bare and request.in_pieces and index <= request.until + PATIENCE:
        return request._replace(until=index + PATIENCE)
    if index <= request.until:
        return request._replace(until=index + PATIENCE) if asked else request
    if asked or dictated:
        return _Request("number", index + PATIENCE)
    return _Request("address", index) if bare and _follows_address(draft, index) else request


def in_turns(draft: Draft, found: list[Numbers]) -> Iterator[Secret]:
    """Walk the turns, with the value that is being asked for and how much of it was given."""
    unasked, request, named = _unasked(draft, found), _Request(), set[str]()
    for index, (speaker, text) in enumerate(zip(draft.speakers, draft.texts, strict=False)):
        wholes, others, bare, _ = found[index]
        if others or draft.signs[index] & Sign.CUE:
            request = _renewed(draft, index, request, index in unasked, bare)
        if NUMBER_BLANK in text:
            request = request.after(speaker, text.count(NUMBER_BLANK))
        if not wholes and not others:
            continue
        # In the middle of a value, only a round number can be the answer to something else.
        insists = request.waiting and request.heard and any(e.run.text[-1] != "0" for e in others)
        listening = index <= request.until and (insists or not answers_something_else(draft, index))
        before = request
        for each in sorted(wholes + others, key=lambda each: each.run.start):
            is_piece = (
                listening and each.run.text not in named and _is_piece(each, text, bare, before)
            )
            if each.kind or is_piece or (index in unasked and each.apart and not each.public):
                is_own = each.kind not in ("", "number") or index > request.until
                kind = (each.kind or "number") if is_own else request.kind
                size = len(each.run.text)
                request = _Request(
                    kind,
                    index + PATIENCE,
                    request.given,
                    size < LONG and each not in wholes and kind != "order",
                )
                request = request.after(speaker, size)
                before = request if each in wholes else before
                is_vague = kind == "number" and size >= LONG
                yield Secret(index, each.run, likely_kind(text, each.run) if is_vague else kind)
            elif each.public:
                # A hotline that was named as one is still one when it is repeated.
                named.add(each.run.text)
