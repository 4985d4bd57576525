"""From a description to the character that it means.

A candidate is any character that sounds like the one heard. Its score adds up, as rough log odds:
how usual it is in names, whether it makes a word of the phrase that was said, whether the parts
that were named compose it, how well it goes with its neighbours in a phrase that no dictionary
lists, and how close the description is to a stored one.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from turnmill.language.zh.characters import (
    affinity,
    character,
    commonness,
    given_name_characters,
    homophones,
    is_headword,
    is_homophone,
    is_simplified,
    similar_sounding,
    sounds_like,
    surname_ranks,
)
from turnmill.language.zh.describing import Files, own_descriptions
from turnmill.language.zh.descriptions import (
    USUAL_WORD,
    find_descriptions,
)
from turnmill.language.zh.hints import Hints, read_hints
from turnmill.language.zh.retrieval import Index
from turnmill.language.zh.script import to_simplified
from turnmill.language.zh.shapes import (
    SAYINGS,
    Parts,
    canonical,
    components,
    read_parts,
    shape_fit,
)

# Evidence, in rough log odds.
SOME_EVIDENCE = 1.0
"""With less for every candidate, the character stays as it was heard."""
TELLING = 3
ENOUGH_UNHEARD = 10
"""What it takes to name a character whose sound was not given."""
MOST_PARTS = 5
"""A text that names more, and gives no sound, is ordinary talk."""
ANY_WORD, NOT_RARE, HEADWORD, PER_COMMONNESS, PER_EXTRA_CHARACTER = 4.5, 0.9, 0.9, 0.65, 4.0
PER_LOG_IN_PAIRS = -0.33
"""A character that is in many words makes one by chance, and is seldom described by just that."""
PART_OF_PHRASE = 0.9
"""The share of its weight that a word has if the phrase is longer."""
AS_WRITTEN, MISHEARD_TWICE = 2.5, -7.5
PHRASE_AS_PARTS, MOST_AS_PARTS = -6, 9
WORD_GIVES_A_PART, GOOD_SHAPE = 6, 4
CLOSE_TO_STORED, PER_CLOSENESS = 0.8, 70

# What the choice among the candidates adds, on the same scale.
SHARE_OF_SHAPES = 0.72
"""Parts that are named together are not independent signs, so their sum overstates them."""
PER_AFFINITY, PER_AFFINITY_IN_A_WORD = 0.8, 0.3
PER_LOG_IN_NAMES, MOST_FOR_NAMES, ALSO_A_SURNAME = 0.8, 5.6, 0.6
SIMPLIFIED, TRADITIONAL = 1.3, -2.0
PER_LOG_IN_PAIRS_BY_WORD, PER_LOG_IN_PAIRS_BY_SHAPE = -0.45, -0.05
PER_LOG_IN_TEXT, LOG_COMMON_IN_TEXT = 0.5, 10
AS_SURNAME, PER_LOG_RANK, RANK_OFFSET = 8, -0.8, 10
SAME_TONE, SAME_USUAL_SYLLABLE, SAME_SYLLABLE, WRITTEN_AS_HEAD = 0.8, 3.0, 1.5, 1.2

LONGEST_WORD = 4
HOMOPHONES_TRIED = 20


class Guess(NamedTuple):
    char: str
    evidence: float
    """What the description alone says for it."""


@cache
def _stored(files: Files) -> Index:
    known = [*SAYINGS.items(), *own_descriptions(files).items()]
    return Index((char, text) for char, texts in known for text in texts)


def _windows(phrase: str, at: int) -> Iterator[tuple[int, int]]:
    for length in range(LONGEST_WORD, 1, -1):
        for start in range(max(0, at - length + 1), min(at, len(phrase) - length) + 1):
            yield start, start + length


def _word_weight(word: str, char: str) -> float:
    level = commonness(word)
    if level < 0:
        return 0.0
    by_use = NOT_RARE * (level > 0) + HEADWORD * is_headword(word) + PER_COMMONNESS * level
    by_chance = PER_LOG_IN_PAIRS * log(1 + character(char).in_pairs)
    return ANY_WORD + by_use + by_chance + PER_EXTRA_CHARACTER * (len(word) - 2)


def _word_evidence(
    phrase: str, candidates: tuple[str, ...], heard: str, heads: str
) -> dict[str, float]:
    """For each candidate, the best word that it makes of the phrase, or of a part of it."""
    best: dict[str, float] = {}

    def offer(char: str, weight: float) -> None:
        if weight > best.get(char, 0):
            best[char] = weight

    for at, written in enumerate(phrase):
        if not sounds_like(written, heard):
            continue
        for start, end in _windows(phrase, at):
            share = 1.0 if end - start == len(phrase) else PART_OF_PHRASE
            for char in candidates:
                offer(char, share * _word_weight(phrase[start:end].replace(written, char), char))
        # A usual word that writes the character unlike the name was most likely heard right.
        stands = commonness(phrase) >= USUAL_WORD
        if stands and written != heard and written in (heads or written):
            offer(written, _word_weight(phrase, written) + AS_WRITTEN)
        if len(phrase) <= LONGEST_WORD and (stands or max(best.values(), default=0) < TELLING):
            # The recognizer may have got the rest of the word wrong too: 严厉 for 艳丽.
            for char in {heard} - {written} if stands else candidates[:HOMOPHONES_TRIED]:
                for word in _mended(phrase[:at] + char + phrase[at + 1 :], at):
                    is_backed = heard in heads and commonness(word) >= USUAL_WORD
                    extra = AS_WRITTEN * is_backed if stands else MISHEARD_TWICE
                    offer(char, _word_weight(word, char) + extra)
    return best


def _mended(phrase: str, keep: int) -> Iterator[str]:
    for at, wrong in enumerate(phrase):
        for right in homophones(wrong)[:HOMOPHONES_TRIED] if at != keep else ():
            yield phrase[:at] + right + phrase[at + 1 :]


def _neighbours(phrase: str, heard: str) -> tuple[str, str]:
    """What stands on either side of the character in a phrase, where that is another one."""
    written = heard if heard in phrase else next((c for c in phrase if sounds_like(c, heard)), "")
    before, *_, after = phrase.split(written) if written else ("", "")
    return before[-1:], after[:1]


@lru_cache(maxsize=1024)
def _priors(heard: str, surname: bool, in_word: bool) -> dict[str, float]:
    return {char: _prior(char, heard, surname, in_word) for char in _candidates(heard)}


@lru_cache(maxsize=1024)
def _candidates(heard: str) -> tuple[str, ...]:
    if heard:
        return similar_sounding(heard)
    return tuple(each for each in (*surname_ranks(), *given_name_characters()) if len(each) == 1)


@cache
def _holders() -> dict[str, set[str]]:
    """The characters of names that have each part, at most two splits down."""
    holders = defaultdict[str, set[str]](set)
    for char in _candidates(""):
        for part in (part for part, depth in components(char).items() if depth < 3):
            holders[part].add(char)
    return dict(holders)


def _made_of(parts: Parts) -> tuple[str, ...]:
    """With no sound to go by: the characters that have a part that was named, or are in one."""
    if len(named := set(parts.present)) > MOST_PARTS:
        return ()
    found = {char for part in named for char in _holders().get(part, ())}
    found.update(char for part in named if parts.derived for char in components(part))
    return tuple(char for char in _candidates("") if char in found)


def _prior(char: str, heard: str, surname: bool, in_word: bool) -> float:
    known = character(char)
    score = min(PER_LOG_IN_NAMES * log(1 + known.in_names), MOST_FOR_NAMES)
    score += SIMPLIFIED * is_simplified(char) + ALSO_A_SURNAME * (char in surname_ranks())
    score += TRADITIONAL * (char != heard and not is_simplified(char) and char in to_simplified())
    # A character with many words has many descriptions, each the less likely. Of the commonest
    # characters, which are in any number of words, that is less true.
    per_log = PER_LOG_IN_PAIRS_BY_WORD if in_word else PER_LOG_IN_PAIRS_BY_SHAPE
    score += per_log * log(1 + known.in_pairs)
    score += PER_LOG_IN_TEXT * max(0, log(1 + known.in_text) - LOG_COMMON_IN_TEXT)
    if surname and char in surname_ranks():
        score += AS_SURNAME + PER_LOG_RANK * log(surname_ranks()[char] + RANK_OFFSET)
    mine, theirs = known.readings[:1], character(heard).readings[:1]
    usual = [each[:-1] for each in mine] == [each[:-1] for each in theirs]
    score = score + SAME_TONE * (mine == theirs) + SAME_USUAL_SYLLABLE * usual
    return score + SAME_SYLLABLE * is_homophone(char, heard)


@lru_cache(maxsize=4096)
def guess(text: str, heard: str, surname: bool = False, files: Files = ()) -> Guess:
    """The character that a description means, among those that sound like `heard`, if given."""
    hints = read_hints(text, heard)
    if not (candidates := _candidates(heard) if heard else _made_of(hints.parts)):
        return Guess("", 0.0)
    words = [_word_evidence(phrase, candidates, heard, hints.heads) for phrase in hints.phrases]
    # A phrase that is no word may be a list of parts: 王里的理.
    phrases = list(zip(words, map(read_parts, hints.phrases), strict=True))
    closeness = dict(_stored(files).search(text))
    evidence = {c: _evidence(c, hints, phrases, closeness.get(c, 0.0)) for c in candidates}
    support = _support(evidence, hints, words, heard)
    if heard and max(support.values()) < SOME_EVIDENCE:
        return Guess(hints.heads[-1:] or heard, 0.0)
    prior = _priors(heard, surname, not hints.parts.present)
    best = max(support, key=lambda c: support[c] + prior[c] + WRITTEN_AS_HEAD * (c in hints.heads))
    return Guess(best, evidence[best])


def _support(
    evidence: dict[str, float], hints: Hints, words: list[dict[str, float]], heard: str
) -> dict[str, float]:
    """What a description says for each candidate against the others, its neighbours included.

    Any talk has neighbours, so they are no evidence that it is a description at all.
    """
    support = {char: SHARE_OF_SHAPES * each for char, each in evidence.items()}
    for phrase, found in zip(hints.phrases, words, strict=True):
        if not hints.parts.present:
            for char in found.keys() & support.keys():
                support[char] += (1 - SHARE_OF_SHAPES) * found[char]
        before, after = _neighbours(phrase, heard)
        for char in support if before or after else ():
            weight = PER_AFFINITY_IN_A_WORD if char in found else PER_AFFINITY
            support[char] += weight * affinity(before, char, after)
    return support


def _evidence(
    char: str, hints: Hints, phrases: list[tuple[dict[str, float], Parts]], closeness: float
) -> float:
    """Each phrase is given as its evidence for each candidate as a word, and as parts."""
    by_shape = shape_fit(hints.parts, char) if hints.parts.present else 0.0
    total = by_shape + PER_CLOSENESS * max(0.0, closeness - CLOSE_TO_STORED)
    for as_word, parts in phrases:
        if parts.present in hints.parts.present:
            total += as_word.get(char, 0.0)
            continue
        as_parts = min(shape_fit(parts, char) + PHRASE_AS_PARTS, MOST_AS_PARTS)
        total += max(as_word.get(char, 0.0), as_parts)
        # 建设的建，单人旁的那个: the word gave only a part.
        if by_shape > GOOD_SHAPE and any(canonical(c) in _parts_of(char) for c in hints.heads):
            total += WORD_GIVES_A_PART
    return total


def _parts_of(char: str) -> str:
    return canonical("".join(character(char).splits))


def resolve(text: str, heard: str = "", files: Files = ()) -> str:
    """The character that a description means, or "" if it tells nothing."""
    found = find_descriptions(text, heard)
    heard = heard or next((each.heard[0] for each in found if each.heard), "")
    best = guess(text, heard, False, files)
    return best.char if heard or best.evidence >= ENOUGH_UNHEARD else ""
