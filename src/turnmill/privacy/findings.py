"""What the anonymizer's steps hand to each other."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from turnmill.corpus.records import Speaker
from turnmill.language.spoken import Run
from turnmill.language.text import language_of

if TYPE_CHECKING:
    from turnmill.privacy.tagger.model import Scores

# Where findings overlap, the earlier finder here has the say.
Finder = Literal[
    "listed", "certain", "column", "tagger", "model", "likely", "cue", "tracker", "link", "policy"
]
RANKS = {finder: rank for rank, finder in enumerate(get_args(Finder))}
# What is a surrogate already is masked with this, so that offsets hold.
MASK = "█"
# The tagger's scores at which other evidence is believed: the very text of a known value; and a
# part of one, or a request just before.
WEAK, SUSPECT = 0.02, 0.1
# Its score from which it is believed against a list of brands, or a pack's values.
SURE = 0.97
# How much of a dialogue tells its language.
SAMPLE = 200
_language_of = lru_cache(512)(language_of)


class Sign:
    """What a text may hold, as bits. `signs.py` finds them. An `IntFlag` would be far slower."""

    UNTIDY = 1 << 0
    """Something that its view resolves, folds or masks."""
    WRITTEN = 1 << 1
    """A value in a fixed form, or after words that leave no doubt."""
    EMAIL = 1 << 2
    CUE = 1 << 3
    """A word for a kind of personal data."""
    ANNOUNCED = 1 << 4
    """Such a word, with a number or Latin letters after it."""
    NAMING, PLATE, CODE = 1 << 5, 1 << 6, 1 << 7
    """A word for a name, for a plate, and for any kind that is digits and letters."""
    NUMBER = 1 << 8
    """The signs below are only given together with this one."""
    LONG = 1 << 9
    """A long number, or a plate."""
    DIGITS = 1 << 10
    """A few digits in a row."""
    SPOKEN = 1 << 11
    """Digits in a row that are not all in figures."""
    MENDING = 1 << 12
    """Words with which a dictated value is corrected, or a place in it is named."""
    BRIEF = 1 << 13
    """Little besides numbers."""


class Piece(NamedTuple):
    """The symbols of a finding, and where they stand in a value that was given in pieces."""

    run: Run
    value: str = ""
    positions: tuple[int | None, ...] = ()


class Finding(NamedTuple):
    turn: int
    start: int
    end: int
    kind: str
    finder: Finder
    score: float = 1.0
    spelled: bool = False
    """It spells or describes a name."""
    piece: Piece | None = None


class Talk(NamedTuple):
    """One dialogue as the finders see it."""

    texts: Sequence[str]
    """The views of the turns, and after them those of labels and columns."""
    speakers: Sequence[Speaker]
    """Of the turns alone."""
    signs: Sequence[int]
    """Of each text."""
    scores: Mapping[int, "Scores"] | None = None
    """The tagger's, if it is on, for the texts in which any reaches `WEAK`."""

    @property
    def language(self) -> str:
        return _language_of("".join(self.texts[:8])[:SAMPLE])

    def having(self, signs: int) -> list[tuple[int, str]]:
        """The texts that have any of these signs, with their places."""
        return [(at, self.texts[at]) for at, own in enumerate(self.signs) if own & signs]

    def said(self, finding: Finding) -> str:
        return self.texts[finding.turn][finding.start : finding.end]

    def evidence(self, turn: int, start: int, end: int) -> float:
        """The tagger's highest score in a stretch."""
        if not self.scores or (scores := self.scores.get(turn)) is None:
            return 0.0
        first = scores.spans[:, 1].searchsorted(start, "right")
        return float(scores.personal[first : scores.spans[:, 0].searchsorted(end)].max(initial=0))


class Change(NamedTuple):
    start: int
    end: int
    text: str
    kind: str
    value: str
    """The original, folded. All the mentions of one value have the same."""
