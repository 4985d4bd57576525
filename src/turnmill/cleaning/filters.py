"""Which dialogues are unusable, and why."""

import re

import numpy as np

from turnmill.cleaning.columns import Columns, matches
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.tokens import Tokens
from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import word_lists
from turnmill.language.noise import GAP, SOUND
from turnmill.language.text import TOKEN

# By code, with the ledger's detail. The first that applies is the reason.
FAULTS = (
    ("", ""),
    ("empty", "nobody says anything"),
    ("garbled", "too much of it is unintelligible or wrongly decoded"),
    ("one_sided", "only one party speaks"),
    ("missing_turns", "half or more of a speaker's turns have no text"),
    ("no_task", "the user says nothing but greetings and fillers"),
)
# An [UNK] or [inaudible] stands for about this many tokens.
TOKENS_IN_A_GAP = 2
FEWEST_MISSING_TURNS = 2

_SMALL_TALK = Grammar(word_lists("small_talk"))
_MARKS = rf"[\s\p{{Z}}\p{{P}}~～]|{GAP}|{SOUND}"


def _by_side(columns: Columns, values: np.ndarray | None = None) -> np.ndarray:
    """Sums over turns, as a row for each dialogue: the user's, then the system's."""
    return np.bincount(columns.sides, values, 2 * len(columns)).reshape(-1, 2)


def _missing_turns(raw: Columns) -> np.ndarray:
    """A blank beside other segments of its speaker is a pause, not a missing turn."""
    opens = np.diff(raw.sides, prepend=-1) != 0
    turn = np.cumsum(opens) - 1
    blank = matches(raw.texts, rf"^(?:{GAP}|[\s\p{{Z}}\p{{P}}])*$")
    missing = np.bincount(turn, ~blank)[turn] == 0
    lost = _by_side(raw, opens & missing)
    return np.asarray(
        ((lost >= FEWEST_MISSING_TURNS) & (2 * lost >= _by_side(raw, opens))).any(axis=1)
    )


def _garbled(tidy: Columns, tokens: Tokens) -> np.ndarray:
    """The share of each side's text that is unintelligible or wrongly decoded."""
    sizes = np.diff(tokens.bounds).astype(float)
    gaps = np.zeros(len(sizes))
    # The words of the marks themselves are no speech.
    marked = np.flatnonzero(matches(tidy.texts, GAP))
    for side, text in zip(tidy.sides[marked], tidy.texts.take(marked).to_pylist(), strict=True):
        marks = re.findall(GAP, text, re.IGNORECASE)
        gaps[side] += TOKENS_IN_A_GAP * len(marks)
        sizes[side] -= len(TOKEN.findall(" ".join(marks)))
    share = tokens.odd_share + gaps / np.maximum(gaps + np.maximum(sizes, 0), 1)
    return np.asarray(share.reshape(-1, 2))


def _only(tidy: Columns, *names: str) -> np.ndarray:
    """The turns that hold nothing but these kinds of small talk."""
    return matches(tidy.texts, f"^(?:{'|'.join(map(_SMALL_TALK.source, names))}|{_MARKS})*$")


def _has_task(tidy: Columns) -> np.ndarray:
    """Whether each user says more than small talk, or hums at something that an agent said."""
    on_task = ~_only(tidy, "hums", "courtesies")
    told = (tidy.sides % 2 == 1) & ~_only(tidy, "hums", "courtesies", "openings")
    hums = matches(tidy.texts, _SMALL_TALK.source("hums"))
    on_task[1:] |= hums[1:] & told[:-1] & (tidy.rows[1:] == tidy.rows[:-1])
    return np.asarray(_by_side(tidy, on_task)[:, 0] > 0)


def faults(
    raw: Columns, tidy: Columns, tokens: Tokens, labelled: np.ndarray, settings: CleanSettings
) -> np.ndarray:
    """Each dialogue's index in `FAULTS`, given it before and after normalization.

    Whoever labelled a dialogue could use it, and a rule about roles cannot judge unclear ones.
    """
    speaks = _by_side(tidy, ~matches(tidy.texts, rf"^(?:{GAP}|\s)*$")) > 0
    roles = ~tidy.noted("unclear_roles")
    found = [
        ~speaks.any(axis=1),
        (_garbled(tidy, tokens) > settings.max_garbled).any(axis=1) & ~labelled,
        ~speaks.all(axis=1) & roles & ~tidy.noted("excerpt"),
        _missing_turns(raw) & roles & ~labelled,
        ~_has_task(tidy) & roles & ~labelled,
    ]
    return np.select(found, range(1, len(FAULTS)))
