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
from turnmill.language.lexicon import table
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
    CLAUSE,
    GOES_ON,
    HEAD,
    STRUCTURE,
    Style,
    find_descriptions,
    phrase_before,
)
from turnmill.language.zh.retrieval import Index
from turnmill.language.zh.shapes import Parts, canonical, read_parts, shape_fit, spoken_shapes

Files = tuple[str, ...]

_BEFORE_A_PART = re.compile("[个加是边面下上右带掉成和跟]$")


class Clues(NamedTuple):
    phrases: tuple[str, ...]
    """Words that should hold the character."""
    parts: Parts
    heads: str
    """The character as the description itself writes it."""


class Guess(NamedTuple):
    char: str
    evidence: float
    """What the description alone says for it; 3 and over is telling."""


def read_entries(file: str) -> list[tuple[str, str]]:
    """Read `character: [descriptions]` from YAML or JSON, or the SSD database's own form."""
    try:
        data = yaml.load(Path(file).read_bytes(), yaml.CSafeLoader)
        entries = [
            (char, f"{word}的{char}" if char in word[:-1] and not HEAD.search(word) else word)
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
        return [f"{word}的{char}" for word in known.get("word", [])] + known.get("pack", [])
    return [f"{word}的{char}" if commonness(word) >= 0 else word for word in list.copy(known)]


@cache
def _added(files: Files) -> dict[str, list[str]]:
    added: dict[str, list[str]] = {}
    for file in files:
        for char, text in read_entries(file):
            added.setdefault(char, []).append(text)
    return added


@cache
def _stored(files: Files) -> Index:
    sources = (table("language/zh/radicals")["sayings"], _added(files))
    return Index((char, text) for known in sources for char in known for text in known[char])


def shipped_entries() -> list[tuple[str, str]]:
    """Every description that `describe` can give of a character that names use."""
    chars = dict.fromkeys([*"".join(surname_ranks()), *given_name_characters()])
    return [(char, text) for char in chars for text in _spoken_words(char) + spoken_shapes(char)]


@lru_cache(maxsize=4096)
def _spoken_words(char: str) -> tuple[str, ...]:
    words = character(char).words
    short = [word for word in words if len(word) == 2 and not STRUCTURE.search(word)]
    return tuple(f"{word}的{char}" for word in short or words[:1])


def describe(char: str, style: Style, rng: Random, files: Files = ()) -> str:
    """A description that ends with the character, in the other style if this one has none."""
    added = [text for text in _added(files).get(char, ()) if text.endswith(char)]
    if added and rng.random() < 0.5:
        return rng.choice(added)
    first, second = (_spoken_words, spoken_shapes)[:: 1 if style == "word" else -1]
    return rng.choice(first(char) or second(char) or (f"那个{char}",))


def _clues(text: str, heard: str) -> Clues:
    phrases, shape, heads = [], "", ""
    for clause in CLAUSE.finditer(text):
        start, end = clause.span()
        if end - start > 3 and text[start + 1] == "是" and sounds_like(text[start], heard):
            start += 2
        for match in HEAD.finditer(text, start, end):
            body, head = text[start : match.start()], match["head"] or ""
            phrase = phrase_before(body, head or heard)
            before = body[: len(body) - len(phrase)]
            is_meant = not head or sounds_like(head, heard)
            if (
                phrase
                and is_meant
                and not (STRUCTURE.search(before) or GOES_ON.match(text, match.end()))
            ):
                phrases.append(phrase)
                shape, heads = shape + before, heads + head
            elif phrase and head:
                shape += before + (
                    head if head in phrase else next(c for c in phrase if sounds_like(c, head))
                )
            elif head and is_meant and not GOES_ON.match(text, match.end()):
                phrases += [body] if len(body) > 1 else []
                shape, heads = shape + body, heads + head
            else:
                shape += body + match[0]
            start = match.end()
        rest = text[start:end]
        if rest and not STRUCTURE.search(rest):
            phrases.append(rest)
        if len(rest) > 2 and sounds_like(rest[-1], heard) and not _BEFORE_A_PART.search(rest[:-1]):
            heads += rest[-1]
            rest = rest[:-1] if rest[-1] == heard or len(read_parts(rest).present) > 2 else rest
        shape += rest + "，"
    return Clues(tuple(phrases), read_parts(shape), heads)


def _windows(phrase: str, at: int) -> Iterator[tuple[int, int]]:
    for length in (4, 3, 2):
        for start in range(max(0, at - length + 1), min(at, len(phrase) - length) + 1):
            yield start, start + length


def _word_weight(word: str) -> float:
    level = commonness(word)
    return 0.0 if level < 0 else 2.5 + 1.2 * (level > 0) + 0.85 * level + 0.8 * (len(word) - 2)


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
            share = 1.0 if end - start == len(phrase) else 0.65
            for char in candidates:
                offer(char, share * _word_weight(phrase[start:end].replace(written, char)))
        # A usual word that is written as it stands was most likely heard right.
        stands = commonness(phrase) > 2
        offer(written, (stands and written in (heads or written)) * (_word_weight(phrase) + 2.5))
        if len(phrase) <= 4 and (stands or max(best.values(), default=0) < 3):
            # The recognizer may have got the rest of the word wrong too: 严厉 for 艳丽.
            for char in {heard} - {written} if stands else candidates[:20]:
                for word in _mended(phrase[:at] + char + phrase[at + 1 :], at):
                    offer(char, _word_weight(word) - (0.0 if stands else 7.5))
    return best


def _mended(phrase: str, keep: int) -> Iterator[str]:
    for at, wrong in enumerate(phrase):
        for right in homophones(wrong)[:20] if at != keep else ():
            yield phrase[:at] + right + phrase[at + 1 :]


def _prior(char: str, heard: str, surname: bool) -> float:
    known = character(char)
    score = min(0.9 * log(1 + known.in_names), 6) + 0.05 * familiarity(char)
    # The commonest characters make words with almost anything, which proves little.
    score -= 0.4 * max(0, log(1 + known.in_text) - 7)
    if surname and char in surname_ranks():
        score += 8 - 0.8 * log(surname_ranks()[char] + 10)
    mine, theirs = known.readings[:1], character(heard).readings[:1]
    usual = [each[:-1] for each in mine] == [each[:-1] for each in theirs]
    return score + 2.0 * (mine == theirs) + 2.5 * usual + 1.5 * is_homophone(char, heard)


@lru_cache(maxsize=4096)
def guess(text: str, heard: str, surname: bool = False, files: Files = ()) -> Guess:
    """The character that a description means, among those that sound like `heard`, if given."""
    clues = _clues(text, heard)
    candidates = similar_sounding(heard) if heard else (*surname_ranks(), *given_name_characters())
    words = [_word_evidence(phrase, candidates, heard, clues.heads) for phrase in clues.phrases]
    # A phrase that is no word may be a list of parts: 王里的理.
    as_parts = [read_parts(phrase) for phrase in clues.phrases]
    stored = {char: score for char, score in _stored(files).search(text) if score > 0.8}

    def evidence(char: str) -> float:
        by_shape = shape_fit(clues.parts, char) if clues.parts.present else 0.0
        total = by_shape + 70 * (stored.get(char, 0.8) - 0.8)
        for found, parts in zip(words, as_parts, strict=True):
            if parts.present in clues.parts.present:
                total += found.get(char, 0.0)
            else:
                total += max(found.get(char, 0.0), min(shape_fit(parts, char) - 6, 9))
                # 建设的建，单人旁的那个: the word gave only a part.
                if by_shape > 4 and any(canonical(head) in _parts_of(char) for head in clues.heads):
                    total += 6
        return total

    guesses = [Guess(char, evidence(char)) for char in candidates if len(char) == 1]
    if heard and all(each.evidence < 1.5 for each in guesses):
        return Guess(clues.heads[-1:] or heard, 0.0)
    return max(
        guesses,
        key=lambda each: (
            each.evidence + _prior(each.char, heard, surname) + 0.7 * (each.char in clues.heads)
        ),
    )


def _parts_of(char: str) -> str:
    return canonical("".join(character(char).splits))


def resolve(text: str, heard: str = "", files: Files = ()) -> str:
    """The character that a description means, or "" if it tells nothing."""
    found = find_descriptions(text, heard)
    heard = heard or next((each.heard[0] for each in found if each.heard), "")
    best = guess(text, heard, False, files)
    return best.char if heard or best.evidence >= 10 else ""
