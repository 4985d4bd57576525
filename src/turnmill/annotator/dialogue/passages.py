"""The parts of a dialogue that a sentence encoder reads: the request, and the ending."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from turnmill.corpus.records import Dialogue
from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.text import PAUSES, STOPS, clauses, tokens

OPENING_TURNS = 5
"""The customer's turns in which a request is sought."""
ENOUGH_TOKENS = 5
ENDING_TURNS = 4
ENDING_CHARACTERS = 100
"""Of each turn, so that the last one is still within the encoder's reach."""


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(any_of(word_lists("requests")[name]), re.IGNORECASE)


def _substance(text: str) -> str:
    """The text less its clauses of greeting, introduction and bare numbers."""
    kept = (c for c in clauses(text) if re.search(r"[^\W\d_]", _pattern("preamble").sub("", c)))
    return " ".join(kept)


def request_of(dialogue: Dialogue) -> str:
    """Where the customer says what they want; empty if they say nothing of substance.

    It begins with their first turn that asks or complains, or is long enough to. A short one
    takes in those that follow, since people break a request over several messages.
    """
    said = (_substance(turn.text) for turn in dialogue.turns if turn.speaker == "user")
    opening = [text for text, _ in zip(filter(None, said), range(OPENING_TURNS), strict=False)]
    telling = (
        place
        for place, text in enumerate(opening)
        if _pattern("wants").search(text) or len(tokens(text)) > 2 * ENOUGH_TOKENS
    )
    request = ""
    for text in opening[next(telling, 0) :]:
        request = f"{request} {text}".strip()
        if len(tokens(request)) >= ENOUGH_TOKENS:
            break
    return request


def core_of(request: str) -> str:
    """What is to be done, less its details: "get a quote", of "Can I get a quote for my car?"."""
    for clause in clauses(request):
        if lead := _pattern("lead").search(clause):
            core = clause[lead.end() :].strip()
            while lead := _pattern("lead").match(core):
                core = core[lead.end() :].strip()
            if end := _pattern("object").search(core):
                core = core[: end.end()]
            if len(tokens(core)) > 1:
                return core.lower().strip(STOPS + PAUSES)
    return request


def _ending(dialogue: Dialogue) -> str:
    if len(dialogue.turns) == 1:
        return _opening(dialogue)
    return " ".join(turn.text[:ENDING_CHARACTERS] for turn in dialogue.turns[-ENDING_TURNS:])


def _opening(dialogue: Dialogue) -> str:
    return request_of(dialogue) or " ".join(turn.text for turn in dialogue.turns[:OPENING_TURNS])


PASSAGES: Mapping[str, Callable[[Dialogue], str]] = {"request": _opening, "ending": _ending}
"""A contact reason shows in the first, and an outcome in the second."""
