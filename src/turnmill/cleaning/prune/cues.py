"""What a turn's words say that it does: it asks, proposes, dictates or only listens."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from turnmill.cleaning.columns import matches
from turnmill.cleaning.prune.wording import NUMERAL
from turnmill.corpus.records import Turn
from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import group, word_lists
from turnmill.language.noise import GAP
from turnmill.language.numbers import DIGIT_WORD
from turnmill.language.spoken import DIGIT
from turnmill.language.text import PAUSES, STOPS, sentences

# With ASCII, \b falls between a word and Chinese too.
CUES = Grammar(word_lists("prune"), re.IGNORECASE | re.ASCII, numeral=NUMERAL)
MARK = rf"[\s{STOPS}{PAUSES}、…~～_-]"
CLAUSE_CHARACTERS = 48
"""How far a clause is taken to reach where no mark ends it."""

_PLATE = "".join(group(word_lists("plates"), "provinces"))
# 0013, 幺三八, 京A, X, four one five, J-O-H-N
_PIECE = re.compile(
    rf"[{_PLATE}]?(?:{DIGIT}|[\W_]|(?<![a-z])(?:{DIGIT_WORD}|[a-z])(?![a-z])|(?-i:[A-Z]))++",
    re.IGNORECASE,
)
_SPOKEN_DIGIT = rf"(?:{DIGIT}[ -]?|\b{DIGIT_WORD}\b[ ,-]*)"
_ENDS_IN_DIGITS = re.compile(rf"{_SPOKEN_DIGIT}{{3}}\W*$", re.IGNORECASE)
_LONG_NUMBER = re.compile(rf"{_SPOKEN_DIGIT}{{7}}", re.IGNORECASE)
_HESITATION = CUES.compile(rf"(?:{MARK}|{{hesitations}})*")
_PAUSE = re.compile(f"[{PAUSES}]")


@dataclass(frozen=True)
class MarkedTurn:
    """A turn, with what its words alone say about it."""

    turn: Turn
    index: int
    latest: str
    """Its last part, where it was joined from several."""
    passive: bool = False
    asks_again: bool = False
    puzzled: bool = False

    @property
    def text(self) -> str:
        return self.turn.text


class Context(NamedTuple):
    """What was said before the three turns that are judged."""

    asked: str
    """The last words of the middle turn's speaker."""
    own: str
    """The last words of the other speaker."""
    recent: str


def marks(texts: pa.Array) -> np.ndarray:
    """For each turn, whether it is passive, asks to hear something again, or sounds puzzled."""
    mark = r"[\s，。、！…~～,.!_-]"
    word = r"(?:[^a-z]|[a-z']+\b[ ,]*)"
    patterns = [
        rf"^{mark}*(?:(?:{{hums}}|{{continuers}}|{{yes}}|{{agreement}}){mark}*)+$",
        "{repeat_requests}",
        rf"^{word}{{0,6}}{{puzzlement}}{word}{{0,4}}$",
    ]
    # What was not understood may have been anything. Nor is [听不清] a request to repeat.
    clear = ~matches(texts, f"{GAP}|{CUES.source('refusals')}")
    return np.stack([clear & matches(texts, CUES.fill(each)) for each in patterns], axis=1)


def says(text: str, *names: str) -> bool:
    """Whether the text holds an entry of one of these lists of `prune.yaml`."""
    return any(CUES[name].search(text) for name in names)


def opens_with(text: str, name: str) -> bool:
    hesitation = _HESITATION.match(text)
    return bool(CUES[name].match(text, hesitation.end() if hesitation else 0))


def is_piece(text: str) -> bool:
    """Whether it is nothing but a part of a number or a code."""
    rest = CUES["piece_leads"].sub("", text).strip()
    return any(map(str.isalnum, rest)) and bool(_PIECE.fullmatch(rest))


def ends_in_digits(text: str) -> bool:
    return bool(_ENDS_IN_DIGITS.search(text))


def is_dictation(text: str, context: Context) -> bool:
    """Whether it gives a number, a code or the characters of a name."""
    if _LONG_NUMBER.search(text) or says(text, "described", "spelling"):
        return True
    if ends_in_digits(text) and (says(text, "dictated") or says(context.asked, "dictated")):
        return True
    return is_piece(text) and (says(context.recent, "dictated") or is_piece(context.own))


def waits_for_answer(said: MarkedTurn) -> bool:
    prompts = said.turn.speaker == "system" and says(said.latest, "prompts")
    return said.asks_again or prompts or says(said.latest, "questions")


def proposes_action(text: str) -> bool:
    """那我帮您取消了, but not 已经帮您取消了 or 我帮您查一下."""
    for sentence in sentences(text):
        done = CUES["done"].search(sentence)
        for offer in CUES["offers"].finditer(sentence, 0, done.start() if done else len(sentence)):
            clause = _PAUSE.split(sentence[offer.end() : offer.end() + CLAUSE_CHARACTERS])[0]
            if says(clause, "actions") and not says(clause, "inquiries"):
                return True
    return False
