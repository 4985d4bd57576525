"""The real dialogues that a writer is shown, and how much of each."""

from collections.abc import Sequence
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from turnmill.annotator.dialogue.passages import request_of
from turnmill.corpus.records import Dialogue, note
from turnmill.corpus.sampling import Sampler
from turnmill.domains.pack import Pack
from turnmill.synthesis.cues import cue
from turnmill.synthesis.screen.rules import check

FITTING_TURNS = range(6, 41)
FEWEST = 5
EXEMPLAR_BYTES = 520
"""About 140 tokens, in Chinese and in English."""
TURN_CHARACTERS, THEME_CHARACTERS = 200, 100
LEFT_OUT = "{…}"


class Excerpt(NamedTuple):
    first: str
    """Who has the first of the texts. The speakers then alternate."""
    texts: list[str]


def whole_dialogues(real: Sequence[Dialogue], pack: Pack) -> list[Dialogue]:
    """Those of a fitting length that come to an end, and that no rule doubts."""
    fitting = (each for each in real if len(each.turns) in FITTING_TURNS)
    return [each for each in fitting if not note(each, "excerpt") and not check(each, pack)]


def exemplar_sampler(real: Sequence[Dialogue], whole: Sequence[Dialogue]) -> Sampler[Dialogue]:
    fitting = [each for each in real if len(each.turns) in FITTING_TURNS]
    best = whole if len(whole) >= FEWEST else fitting or real
    return Sampler((each.id, each) for each in best)


def _shown(text: str, most: int) -> str:
    """A log can have a call or a mask in place of what was said, which a writer would copy."""
    text = cue("blank").sub(LEFT_OUT, text)
    return text if len(text) <= most else text[:most] + LEFT_OUT


def excerpt(dialogue: Dialogue, from_end: bool) -> Excerpt:
    """As many turns as fit, from the start or up to the end."""
    runs = [(who, [*run]) for who, run in groupby(dialogue.turns, lambda turn: turn.speaker)]
    lines = [_shown(" ".join(turn.text for turn in run), TURN_CHARACTERS) for _, run in runs]
    sizes = accumulate(len(line.encode()) for line in (lines[::-1] if from_end else lines))
    count = max(2, sum(1 for _ in takewhile(lambda size: size <= EXEMPLAR_BYTES, sizes)))
    start = max(0, len(lines) - count) if from_end else 0
    return Excerpt(runs[start][0], lines[start : start + count])


def theme(dialogue: Dialogue) -> str:
    """What the customer came for."""
    return _shown(request_of(dialogue), THEME_CHARACTERS)
