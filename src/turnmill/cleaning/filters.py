"""Which dialogues are unusable, and why."""

import numpy as np
import pyarrow.compute as pc

from turnmill.cleaning.columns import Columns, matches
from turnmill.cleaning.lexicon import any_of
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.tokens import Tokens
from turnmill.language.noise import tag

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


def _by_side(columns: Columns, values: np.ndarray | None = None) -> np.ndarray:
    """Sums over turns, as a row for each dialogue: the user's, then the system's."""
    return np.bincount(columns.sides, values, 2 * len(columns)).reshape(-1, 2)


def _missing_turns(raw: Columns) -> np.ndarray:
    """A blank beside other segments of its speaker is a pause, not a missing turn."""
    opens = np.diff(raw.sides, prepend=-1) != 0
    turn = np.cumsum(opens) - 1
    blank = matches(raw.texts, rf"^(?:{tag('unintelligible')}|[\s\p{{Z}}\p{{P}}])*$")
    missing = np.bincount(turn, ~blank)[turn] == 0
    lost = _by_side(raw, opens & missing)
    return np.asarray(((lost >= 2) & (2 * lost >= _by_side(raw, opens))).any(axis=1))


def faults(
    raw: Columns, tidy: Columns, tokens: Tokens, labelled: np.ndarray, settings: CleanSettings
) -> np.ndarray:
    """Each dialogue's index in `FAULTS`, given it before and after normalization.

    Whoever labelled a dialogue could use it, and a rule about roles cannot judge unclear ones.
    """
    sizes = np.diff(tokens.bounds).reshape(-1, 2)
    marks = pc.count_substring_regex(raw.texts, tag("unintelligible"), ignore_case=True)
    gaps = TOKENS_IN_A_GAP * _by_side(raw, marks.to_numpy())
    garbled = tokens.odd_share.reshape(-1, 2) + gaps / np.maximum(gaps + sizes, 1)
    small_talk = rf"^(?:{any_of('speech', 'fillers', 'courtesies')}|[\s\p{{P}}~～])*$"
    on_task = _by_side(tidy, ~matches(tidy.texts, small_talk))
    speaks = _by_side(tidy, pc.binary_length(tidy.texts).to_numpy()) > 0
    roles = ~tidy.noted("unclear_roles")
    found = [
        ~speaks.any(axis=1),
        (garbled > settings.max_garbled).any(axis=1) & ~labelled,
        ~speaks.all(axis=1) & roles & ~tidy.noted("excerpt"),
        _missing_turns(raw) & roles & ~labelled,
        (on_task[:, 0] == 0) & roles & ~labelled,
    ]
    return np.select(found, range(1, len(FAULTS)))
