"""How much a stretch of Chinese looks like a person's name, whatever stands around it.

The stretch is read twice: as a name, character by character, and as dictionary words. Its odds are
the log ratio of the two likelihoods.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from turnmill.language.names import lexicon
from turnmill.language.text import is_han

# What it costs to read a first and a second character after a surname, a given name with no
# surname, a doubled character, and a transcription.
SHAPE = (6.0, 5.0)
NO_SURNAME, DOUBLED, FOREIGN = 9.0, 2.0, 5.5
# Marks on the scale of costs.
TYPICAL_GIVEN, RARE_GIVEN = 9.0, 15.5
COMMON_WORD, SURE_WORD, RARE_WORD = 10.5, 12.0, 17.0
COMMON_SURNAME = 6.5
LONGEST, LONGEST_NATIVE = 9, 4


class Candidate(NamedTuple):
    odds: float
    start: int
    end: int


def surname_at(text: str, start: int) -> str:
    options = text[start : start + 2], text[start : start + 1]
    return next((each for each in options if each in lexicon().surnames), "")


def _words(text: str) -> list[str]:
    # Importing it loads its dictionary, which English text never needs.
    import rjieba

    return rjieba.cut(text, False)


def _word_cost(word: str) -> float:
    return lexicon().words.get(word, RARE_WORD if len(word) < 4 else SURE_WORD)


def _as_words(words: Sequence[str], length: int) -> float:
    """What a name of this length saves: the words that it covers, less the part it cuts off."""
    cost = 0.0
    for word in words:
        if length <= 0:
            break
        # After a surname, a place or a plain word can be a given name: 张秀英, 李光明.
        if word in lexicon().not_names and not (cost and len(word) == length):
            return -RARE_WORD
        cost += _word_cost(word)
        if rest := word[length:]:
            cost -= lexicon().words.get(rest) or sum(map(_word_cost, rest))
        length -= len(word)
    return cost


def _as_names(ahead: str) -> Iterator[tuple[float, int]]:
    """The cost and the length of each name that a text can begin with."""
    model = lexicon()
    for surname in {ahead[0], ahead[:2]} & model.surnames.keys():
        cost, end = model.surnames[surname], len(surname)
        for character, shape in zip(ahead[end : end + 2], SHAPE, strict=False):
            if not is_han(character):
                break
            cost += model.given.get(character, RARE_GIVEN)
            end += 1
            yield cost + shape, end
    pair = [model.given.get(each, RARE_GIVEN) for each in ahead[:2]]
    if len(pair) == 2 and max(pair) < TYPICAL_GIVEN:
        yield NO_SURNAME + pair[0] + (DOUBLED if ahead[0] == ahead[1] else pair[1]), 2
    cost = FOREIGN
    for end, character in enumerate(ahead, 1):
        if character not in model.foreign:
            break
        cost += model.foreign[character]
        if end > 1:
            yield cost, end


@lru_cache(2**16)
def _likeliest(ahead: str, words: tuple[str, ...]) -> tuple[float, int]:
    readings = ((_as_words(words, length) - cost, length) for cost, length in _as_names(ahead))
    return max(readings, default=(-RARE_WORD, 0))


def _best(text: str, start: int, words: list[str]) -> Candidate:
    # Only a transcription is longer, and less of the text is more often one that is remembered.
    foreign = lexicon().foreign
    is_long = all(each in foreign for each in text[start : start + LONGEST_NATIVE])
    size = LONGEST if is_long else LONGEST_NATIVE
    covering = bisect_left(list(accumulate(map(len, words[:size]))), size) + 1
    odds, length = _likeliest(text[start : start + size], tuple(words[:covering]))
    return Candidate(odds, start, start + length)


def name_at(text: str, start: int) -> Candidate:
    """The likeliest name that begins at this place."""
    ahead = text[start : start + LONGEST + 3]
    return _best(text, start, _words(ahead)) if ahead else Candidate(-RARE_WORD, 0, 0)


@cache
def _openings() -> re.Pattern[str]:
    """The pairs of characters with which a name can begin."""
    model = lexicon()
    typical = [each for each, cost in model.given.items() if cost < TYPICAL_GIVEN]
    seconds = {*model.given, *(each[1:] for each in model.surnames)}
    firsts = {each[0] for each in model.surnames}
    pairs = [(firsts, seconds), (model.foreign, model.foreign), (typical, typical)]
    return re.compile("|".join(f"[{''.join(a)}](?=[{''.join(b)}])" for a, b in pairs))


def _inside_word(text: str, start: int) -> Candidate:
    """A name whose surname the dictionary gave to the word before: 得主张继科 holds 主张."""
    pair = text[start - 1 : start + 1]
    if lexicon().surnames.get(text[start], RARE_WORD) > COMMON_SURNAME:
        return Candidate(-RARE_WORD, start, start)
    odds, _, end = name_at(text, start)
    return Candidate(odds + _word_cost(pair) - sum(map(_word_cost, pair)), start, end)


def candidates(text: str, least: float) -> list[Candidate]:
    """The likeliest stretches that have at least these odds, with no two overlapping."""
    starts = [each.start() for each in _openings().finditer(text)]
    words = _words(text) if starts else []
    indexes = {at: index for index, at in enumerate(accumulate(map(len, words), initial=0))}
    found: list[Candidate] = []
    for start in starts:
        index = indexes.get(start)
        if index is None and start - 1 in indexes and start + 1 in indexes:
            best = _inside_word(text, start)
        elif index is None or (len(words[index]) > 1 and _word_cost(words[index]) < COMMON_WORD):
            continue
        else:
            best = _best(text, start, words[index : index + LONGEST])
        if best.odds < least:
            continue
        if not found or start >= found[-1].end:
            found.append(best)
        elif best.odds > found[-1].odds:
            found[-1] = best
    return found
