"""The parts of a dialogue that a sentence encoder reads: the request, and the ending."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import filterfalse, islice

from turnmill.annotator.dialogue.words import word_spans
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


def is_preamble(clause: str) -> bool:
    """Whether it is only a greeting, a courtesy, an introduction or a number."""
    return not re.search(r"[^\W\d_]", _pattern("preamble").sub("", clause))


def _substance(dialogue: Dialogue) -> Iterator[tuple[int, str]]:
    for place, turn in enumerate(dialogue.turns):
        kept = filterfalse(is_preamble, clauses(turn.text)) if turn.speaker == "user" else ()
        if text := " ".join(kept):
            yield place, text


def request_turns(dialogue: Dialogue) -> dict[int, str]:
    """The words of the request, by the place of their turn.

    It begins with the customer's first turn that opens the dialogue, asks or complains, or is long
    enough to. A short one takes in those that follow, since people break a request into messages.
    """
    opening = list(islice(_substance(dialogue), OPENING_TURNS))
    telling = (
        number
        for number, (place, text) in enumerate(opening)
        if not place or _pattern("wants").search(text) or len(word_spans(text)) > ENOUGH_TOKENS
    )
    found: dict[int, str] = {}
    for place, text in opening[next(telling, 0) :]:
        found[place] = text
        if len(tokens(" ".join(found.values()))) >= ENOUGH_TOKENS:
            break
    return found


def request_of(dialogue: Dialogue) -> str:
    """Where the customer says what they want; empty if they say nothing of substance."""
    return " ".join(request_turns(dialogue).values())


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


def _last_word(dialogue: Dialogue) -> str:
    said = [turn.text for turn in dialogue.turns if turn.speaker == "user"]
    return said[-1] if len(said) > 1 else _opening(dialogue)


PASSAGES: Mapping[str, Callable[[Dialogue], str]] = {
    "request": _opening,
    "ending": _ending,
    "last_word": _last_word,
}
"""A contact reason shows in the first, an outcome in the second, and satisfaction in the third."""
