"""What each speaker says, as hashed tokens: a Chinese character, a digit or a word each.

Punctuation, letter case, fillers and the breaks between a speaker's turns leave no trace.
"""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from turnmill.cleaning.columns import Columns, code_points, matches, places, sums, unnest
from turnmill.language.lexicon import word_lists
from turnmill.language.text import is_han

# The kinds of character. Those from SYLLABLE on make tokens.
UNSEEN, SKIPPED, SYLLABLE, LETTER, NUMERAL, DIGIT, SURROGATE = range(7)
FILLERS, NUMERALS = (word_lists("copies")[name] for name in ("fillers", "numerals"))
# From here on in Unicode, scripts do not part their words with spaces.
FIRST_UNSPACED = "\u0e00"
LONG_SURROGATE = 7
# Characters taken as sound in each side, so that a bare $5 is not garbled.
BENEFIT_OF_DOUBT = 4
STEP = np.uint64(0x9E3779B97F4A7C15)

# Filled as characters turn up: classifying all of Unicode would take a second.
_kinds = np.zeros(0x110000, np.uint8)
_folded = np.zeros(0x110000, np.uint32)
_odd = np.zeros(0x110000, bool)


def mix(values: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each value, equal on every machine. Splits depend on it: never change it."""
    values = values.astype(np.uint64, copy=False) * np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> np.uint64(31)
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> np.uint64(29)
    return values


def in_order(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Hashes whose sum over a run stands for the run, order included."""
    return mix(values + places(bounds).view(np.uint64) * STEP)


def _is_odd(character: str) -> bool:
    """Whether it is typical of text decoded wrongly, such as 鎮ㄥソ, æ‚¨å¥½ or \ufffd."""
    if is_han(character):
        common = character.encode("gb2312", "ignore") or (
            b"\xa4" <= character.encode("big5", "ignore") < b"\xc7"
        )
        return character in "锟斤拷烫屯" or not common
    symbol = character in "$%&@^|\\\ufffd" or "\x80" <= character <= "\xff"
    return symbol or "─" <= character <= "◿" or unicodedata.category(character) == "Co"


def _kind(character: str) -> int:
    if character in FILLERS or not character.isalnum():
        return SKIPPED
    if character.isdecimal():
        return DIGIT
    if character in NUMERALS:
        return NUMERAL
    return LETTER if character < FIRST_UNSPACED else SYLLABLE


def _classify(codes: np.ndarray) -> np.ndarray:
    kinds = _kinds.take(codes)
    unseen = np.flatnonzero(np.bincount(codes[kinds == UNSEEN]))
    for code in unseen.tolist():
        plain = unicodedata.normalize("NFKC", chr(code)).lower()
        plain = plain if len(plain) == 1 else chr(code)
        _folded[code], _odd[code], _kinds[code] = ord(plain), _is_odd(chr(code)), _kind(plain)
    return _kinds.take(codes) if len(unseen) else kinds


def _join_words(values: np.ndarray, kinds: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Put each word's hash on its first letter and skip the others. Returns the first letters."""
    letters = np.flatnonzero(kinds == LETTER)
    opens_turn = np.zeros(len(kinds) + 1, bool)
    opens_turn[bounds] = True
    starts = np.flatnonzero((np.diff(letters, prepend=-2) > 1) | opens_turn[letters])
    words = np.append(starts, len(letters))
    values[letters[starts]] = sums(in_order(values[letters], words), words) >> np.uint64(32)
    kinds[letters] = SKIPPED
    kinds[letters[starts]] = LETTER
    return letters[starts]


@cache
def _filler_words() -> np.ndarray:
    words = " ".join(each for each in FILLERS if each.isascii())
    values = np.array([ord(each) for each in words], np.uint32)
    kinds = np.where(values == ord(" "), SKIPPED, LETTER)
    return values[_join_words(values, kinds, np.array([0]))]


def _skip_fillers(values: np.ndarray, kinds: np.ndarray, words: np.ndarray) -> None:
    kinds[words[np.isin(values[words], _filler_words())]] = SKIPPED
    for filler in FILLERS:
        if len(filler) == 2 and not filler.isascii():
            starts = np.flatnonzero(values[:-1] == ord(filler[0]))
            starts = starts[values[starts + 1] == ord(filler[1])]
            kinds[starts] = kinds[starts + 1] = SKIPPED


def _surrogates(turns: pa.Array, turn_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each surrogate starts, and its length."""
    labels, owners = unnest(turns.field("labels"))
    chosen = np.flatnonzero(matches(labels.field("layer"), "^surrogate$"))
    start, end = (
        labels.field(name).to_numpy(zero_copy_only=False)[chosen] for name in ("start", "end")
    )
    spanned = end > start
    starts = start[spanned].astype(np.int64) + turn_starts[owners[chosen[spanned]]]
    return starts, (end - start)[spanned].astype(np.int64)


def _covered(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.repeat(starts, sizes) + places(np.append(0, np.cumsum(sizes)))


@dataclass(frozen=True)
class Tokens:
    """The tokens of a table, side after side. A surrogate is one token, always the same."""

    values: np.ndarray
    bounds: np.ndarray
    """Where each side starts."""
    turn_bounds: np.ndarray
    turn_order: np.ndarray
    """The index in the table of each of those turns."""
    details: np.ndarray
    """For each dialogue, hashes of its numbers, its long surrogates and its short ones.

    The anonymizer draws short surrogates, such as names, anew for each dialogue. They count only
    where no long one says whose call it is.
    """
    odd_share: np.ndarray
    """For each side, the share of characters that look wrongly decoded."""

    @cached_property
    def in_order(self) -> np.ndarray:
        return in_order(self.values, self.bounds)


def _digest(values: np.ndarray, chosen: np.ndarray, dialogues: np.ndarray) -> np.ndarray:
    bounds = np.searchsorted(chosen, dialogues)
    return sums(in_order(values[chosen], bounds), bounds)


def _details(
    values: np.ndarray,
    kinds: np.ndarray,
    surrogates: tuple[np.ndarray, np.ndarray],
    dialogues: np.ndarray,
) -> np.ndarray:
    starts, sizes = surrogates
    long = sizes >= LONG_SURROGATE
    firm, loose = (np.sort(_covered(starts[each], sizes[each])) for each in (long, ~long))
    # A lone numeral is mostly no number: 一下, 十分抱歉.
    numeral = kinds == NUMERAL
    pair = numeral[1:] & numeral[:-1]
    number = kinds == DIGIT
    number[1:] |= pair
    number[:-1] |= pair
    number[firm] = number[loose] = False
    parts = np.flatnonzero(number), firm[kinds[firm] != SKIPPED], loose
    details = np.stack([_digest(values, chosen, dialogues) for chosen in parts], axis=1)
    details[details[:, 1] != 0, 2] = 0
    return details


def tokenize(columns: Columns) -> Tokens:
    order = np.argsort(columns.sides, kind="stable")
    codes, turns = code_points(columns.texts.take(order))
    side_turns = np.searchsorted(columns.sides[order], np.arange(2 * len(columns) + 1))
    sides = turns[side_turns]
    kinds, values, odd = _classify(codes), _folded.take(codes), _odd.take(codes)
    odd_share = sums(odd, sides) / (sums(odd | (kinds >= SYLLABLE), sides) + BENEFIT_OF_DOUBT)

    surrogates = _surrogates(columns.turns, turns[np.argsort(order)])
    details = _details(values, kinds, surrogates, sides[::2])
    kinds[_covered(*surrogates)] = SKIPPED
    _skip_fillers(values, kinds, _join_words(values, kinds, turns))
    kinds[surrogates[0]], values[surrogates[0]] = SURROGATE, 1

    kept = np.flatnonzero(kinds >= SYLLABLE)
    turn_bounds = np.searchsorted(kept, turns)
    tokens = values[kept].astype(np.uint64)
    return Tokens(tokens, turn_bounds[side_turns], turn_bounds, order, details, odd_share)
