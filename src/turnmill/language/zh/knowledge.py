"""From a description to the character that it means, and back.

A candidate is any character that sounds like the one heard. Its score adds up, as rough log odds:
how usual it is in names, whether it makes a word of the phrase that was said, whether the parts
that were named compose it, and how close the description is to a stored one.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from math import log
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml

from turnmill.errors import TurnmillError
from turnmill.language.zh.characters import (
    character,
    commonness,
    familiarity,
    given_name_characters,
    homophones,
    is_homophone,
    similar_sounding,
    sounds_like,
    surname_ranks,
)
from turnmill.language.zh.descriptions import (
    GOES_ON,
    HAN_RUN,
    HEAD,
    STRUCTURE,
    USUAL_WORD,
    Style,
    find_descriptions,
    phrase_before,
)
from turnmill.language.zh.retrieval import Index
from turnmill.language.zh.shapes import (
    GRAMMAR,
    SAYINGS,
    TEMPLATES,
    Parts,
    canonical,
    read_parts,
    shape_fit,
    spoken_shapes,
)

Files = tuple[str, ...]

# Evidence, in rough log odds.
SOME_EVIDENCE = 1.5
"""With less for every candidate, the character stays as it was heard."""
TELLING = 3
ENOUGH_UNHEARD = 10
"""What it takes to name a character whose sound was not given."""
ANY_WORD, NOT_RARE, PER_COMMONNESS, PER_EXTRA_CHARACTER = 2.5, 1.2, 0.85, 0.8
PART_OF_PHRASE = 0.65
"""The share of its weight that a word has if the phrase is longer."""
AS_WRITTEN, MISHEARD_TWICE = 2.5, -7.5
PHRASE_AS_PARTS, MOST_AS_PARTS = -6, 9
WORD_GIVES_A_PART, GOOD_SHAPE = 6, 4
CLOSE_TO_STORED, PER_CLOSENESS = 0.8, 70

# The prior, on the same scale.
PER_LOG_IN_NAMES, MOST_FOR_NAMES, PER_FAMILIARITY = 0.9, 6, 0.05
PER_LOG_IN_TEXT, LOG_COMMON_IN_TEXT = -0.4, 7
AS_SURNAME, PER_LOG_RANK, RANK_OFFSET = 8, -0.8, 10
SAME_TONE, SAME_USUAL_SYLLABLE, SAME_SYLLABLE, WRITTEN_AS_HEAD = 2.0, 2.5, 1.5, 0.7

LONGEST_WORD = 4
HOMOPHONES_TRIED = 20
OWN_DESCRIPTION_RATE = 0.5


class Hints(NamedTuple):
    phrases: tuple[str, ...]
    """Words that should hold the character."""
    parts: Parts
    heads: str
    """The character as the description itself writes it."""


class Guess(NamedTuple):
    char: str
    evidence: float
    """What the description alone says for it."""


def by_word(word: str, char: str) -> str:
    """The description of a character by a word that holds it: 艳丽的艳."""
    return str(TEMPLATES["word"].format(word=word, char=char))


def read_entries(file: str) -> list[tuple[str, str]]:
    """Read `character: [descriptions]` from YAML or JSON, or the SSD database's own form."""
    try:
        data = yaml.load(Path(file).read_bytes(), yaml.CSafeLoader)
        entries = [
            (char, by_word(word, char) if char in word[:-1] and not HEAD.search(word) else word)
            for char, known in data.get("nameDict", data).items()
            for word in _listed(char, known)
        ]
    except OSError as error:
        raise TurnmillError(f"Cannot read {file}: {error.strerror}.") from None
    except (yaml.YAMLError, AttributeError, TypeError):
        entries = []
    if not entries or any(len(char) != 1 for char, _ in entries):
        raise TurnmillError(f"{file} must map single characters to lists of descriptions.")
    return entries


def _listed(char: str, known: list[str] | dict[str, list[str]]) -> list[str]:
    if isinstance(known, dict):
        return [by_word(word, char) for word in known.get("word", [])] + known.get("pack", [])
    return [by_word(word, char) if commonness(word) >= 0 else word for word in list.copy(known)]


@cache
def _added(files: Files) -> dict[str, list[str]]:
    added: dict[str, list[str]] = {}
    for file in files:
        for char, text in read_entries(file):
            added.setdefault(char, []).append(text)
    return added


@cache
def _stored(files: Files) -> Index:
    known = [*SAYINGS.items(), *_added(files).items()]
    return Index((char, text) for char, texts in known for text in texts)


def shipped_entries() -> list[tuple[str, str]]:
    """Every description that `describe` can give of a character that names use."""
    chars = dict.fromkeys([*"".join(surname_ranks()), *given_name_characters()])
    return [(char, text) for char in chars for text in _spoken_words(char) + spoken_shapes(char)]


@lru_cache(maxsize=4096)
def _spoken_words(char: str) -> tuple[str, ...]:
    words = character(char).words
    short = [word for word in words if len(word) == 2 and not STRUCTURE.search(word)]
    return tuple(by_word(word, char) for word in short or words[:1])


def describe(char: str, style: Style, rng: Random, files: Files = ()) -> str:
    """A description that ends with the character, in the other style if this one has none."""
    added = [text for text in _added(files).get(char, ()) if text.endswith(char)]
    if added and rng.random() < OWN_DESCRIPTION_RATE:
        return rng.choice(added)
    words, shapes = _spoken_words(char), spoken_shapes(char)
    known = (words or shapes) if style == "word" else (shapes or words)
    return rng.choice(known or (says_nothing(char),))


def says_nothing(char: str) -> str:
    """What `describe` gives for a character of which nothing is known."""
    return str(TEMPLATES["unknown"].format(char=char))


class _Piece(NamedTuple):
    """What a stretch of a description adds to each of the hints."""

    phrase: str = ""
    shape: str = ""
    head: str = ""


def _up_to_head(body: str, match: re.Match[str], heard: str) -> _Piece:
    head = match["head"] or ""
    phrase = phrase_before(body, head or heard)
    before = body[: len(body) - len(phrase)]
    is_meant = (not head or sounds_like(head, heard)) and not GOES_ON.match(
        match.string, match.end()
    )
    if phrase and is_meant and not STRUCTURE.search(before):
        return _Piece(phrase, before, head)
    if phrase and head:
        part = head if head in phrase else next(c for c in phrase if sounds_like(c, head))
        return _Piece(shape=before + part)
    if head and is_meant:
        return _Piece(body if len(body) > 1 else "", body, head)
    return _Piece(shape=body + match[0])


def _after_heads(rest: str, heard: str) -> _Piece:
    """The end of a clause, whose last character may be the one that is meant: 口天吴."""
    phrase, head = "" if STRUCTURE.search(rest) else rest, ""
    may_be_head = len(rest) > 2 and sounds_like(rest[-1], heard)
    if may_be_head and not GRAMMAR["before_a_part"].search(rest[:-1]):
        head = rest[-1]
        rest = rest[:-1] if head == heard or len(read_parts(rest).present) > 2 else rest
    return _Piece(phrase, rest + "，", head)


def _hints(text: str, heard: str) -> Hints:
    pieces = []
    for clause in HAN_RUN.finditer(text):
        start, end = clause.span()
        topic = GRAMMAR["topic"].match(text, start, end)
        if topic and sounds_like(topic[1], heard):
            start = topic.end()
        for match in HEAD.finditer(text, start, end):
            pieces.append(_up_to_head(text[start : match.start()], match, heard))
            start = match.end()
        pieces.append(_after_heads(text[start:end], heard))
    return Hints(
        tuple(each.phrase for each in pieces if each.phrase),
        read_parts("".join(each.shape for each in pieces)),
        "".join(each.head for each in pieces),
    )


def _windows(phrase: str, at: int) -> Iterator[tuple[int, int]]:
    for length in range(LONGEST_WORD, 1, -1):
        for start in range(max(0, at - length + 1), min(at, len(phrase) - length) + 1):
            yield start, start + length


def _word_weight(word: str) -> float:
    level = commonness(word)
    if level < 0:
        return 0.0
    by_use = ANY_WORD + NOT_RARE * (level > 0) + PER_COMMONNESS * level
    return by_use + PER_EXTRA_CHARACTER * (len(word) - 2)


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
                offer(char, share * _word_weight(phrase[start:end].replace(written, char)))
        # A usual word that is written as it stands was most likely heard right.
        stands = commonness(phrase) >= USUAL_WORD
        if stands and written in (heads or written):
            offer(written, _word_weight(phrase) + AS_WRITTEN)
        if len(phrase) <= LONGEST_WORD and (stands or max(best.values(), default=0) < TELLING):
            # The recognizer may have got the rest of the word wrong too: 严厉 for 艳丽.
            for char in {heard} - {written} if stands else candidates[:HOMOPHONES_TRIED]:
                for word in _mended(phrase[:at] + char + phrase[at + 1 :], at):
                    offer(char, _word_weight(word) + (0.0 if stands else MISHEARD_TWICE))
    return best


def _mended(phrase: str, keep: int) -> Iterator[str]:
    for at, wrong in enumerate(phrase):
        for right in homophones(wrong)[:HOMOPHONES_TRIED] if at != keep else ():
            yield phrase[:at] + right + phrase[at + 1 :]


def _prior(char: str, heard: str, surname: bool) -> float:
    known = character(char)
    score = min(PER_LOG_IN_NAMES * log(1 + known.in_names), MOST_FOR_NAMES)
    score += PER_FAMILIARITY * familiarity(char)
    # The commonest characters make words with almost anything, which proves little.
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
    hints = _hints(text, heard)
    candidates = similar_sounding(heard) if heard else (*surname_ranks(), *given_name_characters())
    words = [_word_evidence(phrase, candidates, heard, hints.heads) for phrase in hints.phrases]
    # A phrase that is no word may be a list of parts: 王里的理.
    phrases = list(zip(words, map(read_parts, hints.phrases), strict=True))
    closeness = dict(_stored(files).search(text))
    guesses = [
        Guess(char, _evidence(char, hints, phrases, closeness.get(char, 0.0)))
        for char in candidates
        if len(char) == 1
    ]
    if heard and all(each.evidence < SOME_EVIDENCE for each in guesses):
        return Guess(hints.heads[-1:] or heard, 0.0)

    def score(each: Guess) -> float:
        prior = _prior(each.char, heard, surname)
        return each.evidence + prior + WRITTEN_AS_HEAD * (each.char in hints.heads)

    return max(guesses, key=score)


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
