"""Dictated replies that a recognizer has given the look of something else."""

import re
from collections.abc import Iterator

from turnmill.personal.kinds import is_symbolic
from turnmill.privacy.find.numerals import is_acronym
from turnmill.privacy.findings import Finding, Sign, Talk
from turnmill.privacy.wording import REACH, cues

# The most characters in a reply besides the value.
AROUND = 24
SHORTEST_SPELLING = 4

# No amount has so many decimals: $7.956, 2.6019.
_DECIMAL = re.compile(r"(?<![\d.])\d{1,6}\.\d{3,6}(?!\.?\d| ?%)", re.ASCII)
# Spelled letters that were run into groups: "IEL, SCN".
_GROUPS = re.compile(r"\b[A-Z]{1,12}(?:[ ,.-]{1,2}[A-Z]{1,12}\b(?!')){1,20}", re.ASCII)


def _is_spelling(said: str) -> bool:
    groups = re.findall("[A-Z]+", said)
    is_run_together = any(each[1:] and not is_acronym(each) for each in groups)
    return is_run_together and sum(map(len, groups)) >= SHORTEST_SPELLING


def misheard(talk: Talk) -> Iterator[Finding]:
    """Only in a short reply to a turn of the agent that ends by naming a kind of personal data."""
    for asking, question in talk.having(Sign.CUE):
        if list(talk.speakers[asking : asking + 2]) != ["system", "user"]:
            continue
        turn, text = asking + 1, talk.texts[asking + 1]
        decimal, groups = _DECIMAL.search(text), _GROUPS.search(text)
        named = cues(question) if decimal or groups else ()
        kinds = [kind for end, kind in named if len(question) - end <= REACH]
        if decimal and len(text) - len(decimal[0]) <= AROUND and any(map(is_symbolic, kinds)):
            yield Finding(turn, *decimal.span(), "number", "likely")
        is_brief = groups and len(text) - len(groups[0]) <= AROUND and not text.isupper()
        if groups and is_brief and kinds[-1:] == ["name"] and _is_spelling(groups[0]):
            yield Finding(turn, *groups.span(), "name", "cue", spelled=True)
