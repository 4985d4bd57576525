"""Surrogates for addresses. Each name and number in one is replaced on its own.

So a street has the same surrogate wherever it stands, and a door wherever it is read back.
"""

import re

from turnmill.language.lexicon import group, meanings, word_lists
from turnmill.language.names import lexicon
from turnmill.language.numbers import NUMBER_WORD, say
from turnmill.language.spoken import DIGIT, concatenate, find_runs
from turnmill.language.text import HAN, LETTER, is_han
from turnmill.privacy.find.public_numbers import NUMERAL
from turnmill.privacy.surrogates.dates import ordinal
from turnmill.privacy.surrogates.draws import Source, cased, seeded
from turnmill.privacy.surrogates.symbols import invent
from turnmill.privacy.surrogates.voice import voice
from turnmill.privacy.wording import WORD, lower, phrases

_WORDS = word_lists("surrogates")
_TYPES, _ORDINALS = meanings(_WORDS, "address_types"), meanings(_WORDS, "ordinals")
_GENERIC = phrases(_WORDS["address_words"])
_SPOKEN = rf"(?:{NUMBER_WORD}|oh|double|triple)\b"
_PART = re.compile(
    rf"(?P<rank>\d{{1,3}})(?:st|nd|rd|th)\b"
    rf"|(?P<number>{NUMERAL}+|(?<![a-z]){_SPOKEN}(?:[ -]{_SPOKEN})*)"
    rf"|(?P<kept>{_GENERIC}(?<!\d[a-z]))"
    rf"|(?P<name>(?:(?!{_GENERIC}|{NUMERAL})[{HAN}])+|{LETTER}+(?:'s)?)"
)
_REGION = re.compile(f"[{HAN}]{{2,3}}?{phrases(_WORDS['regions'])}")


def _number(source: Source, said: str) -> str:
    if not (runs := find_runs(said)):
        return said
    run = concatenate(runs)
    new = invent(source.key, source.salt, run.text, "address")
    if is_han(said) and not re.fullmatch(f"{DIGIT}+", said):
        return say(int(new[:3]), "zh")
    spoken = voice(said, run, new)
    if is_han(said) and len(said) == 1:
        spoken = say(int(new), "zh")
    return said[: run.start] + spoken + said[run.end :]


def _name(source: Source, said: str, whole: str) -> str:
    low = lower(said)
    if low in _TYPES:
        pool = group(_WORDS, "address_types")[_TYPES[low]]
    elif low in _ORDINALS:
        pool = tuple(each for each in _ORDINALS if " " not in each)
    elif len(low) == 1 and not is_han(low):
        pool = tuple("abcdefgh")
    else:
        pool = word_lists("surrogates", "zh" if is_han(low) else "en")["streets"]
    options = seeded(source.key, "street", low).sample(pool, len(pool))
    taken = set(whole if is_han(low) else WORD.findall(whole))
    apart = (each for each in options if taken.isdisjoint(each if is_han(each) else [each]))
    new = next(apart, options[0])
    return new[: len(said)] if is_han(new) else cased(new, said)


def address(source: Source, said: str) -> str:
    low, cursor = lower(said), 0
    while (region := _REGION.match(low, cursor)) and {region[0], region[0][:-1]} & lexicon().places:
        cursor = region.end()
    # A finding that is nothing but a region is still replaced.
    cursor = cursor if cursor < len(low) else 0
    parts, whole = [said[:cursor]], low[:200]
    for match in _PART.finditer(low, cursor):
        old = new = said[match.start() : match.end()]
        if match["rank"]:
            new = ordinal(int(invent(source.key, source.salt, match["rank"], "address")))
        elif match["number"]:
            new = _number(source, old)
        elif match["name"] and is_han(old):
            # In pairs from the right, as it is not always clear where a name begins.
            pairs = [old[max(0, end - 2) : end] for end in range(len(old), 0, -2)]
            new = "".join(_name(source, each, whole) for each in reversed(pairs))
        elif match["name"]:
            new = _name(source, old, whole)
        parts += [said[cursor : match.start()], new]
        cursor = match.end()
    return "".join(parts) + said[cursor:]
