"""The signs of a text, which tell each finder the few turns that are worth its search.

Each sign is made from the finder's own patterns, and is set wherever they can match. So the signs
save time, and change no finding.
"""

import re
from collections.abc import Sequence
from functools import cache

from turnmill.language.sieve import Sieve, loosened
from turnmill.language.spoken import PART_OF_RUN, PAUSE, REPEATING, run_of, spoken_run
from turnmill.personal.kinds import is_symbolic
from turnmill.privacy import view
from turnmill.privacy.find import emails, numerals, patterns
from turnmill.privacy.findings import Sign
from turnmill.privacy.wording import ANNOUNCEMENT, ANY_CUE, CUE_WORDS, PLACEHOLDER, phrases
from turnmill.subslot.cues import CORRECTING, GRAMMAR


def _lower_case(*each: re.Pattern[str] | str) -> list[str]:
    return [loosened(pattern, re.IGNORECASE) for pattern in each]


@cache
def _by_words() -> Sieve:
    codes = (word for kind, words in CUE_WORDS.items() if is_symbolic(kind) for word in words)
    written = [loosened(pattern) for _, pattern in patterns.WRITTEN]
    return Sieve(
        {
            Sign.UNTIDY: map(loosened, [*view.patterns(), PLACEHOLDER]),
            Sign.WRITTEN: [*written, *_lower_case(*patterns.WORDED)],
            Sign.EMAIL: _lower_case(emails.SIGN),
            Sign.CUE: _lower_case(ANY_CUE),
            Sign.ANNOUNCED: _lower_case(f"{ANNOUNCEMENT}(?:{PART_OF_RUN}|[a-z])"),
            Sign.NAMING: _lower_case(GRAMMAR.source("kinds.name"), phrases(CUE_WORDS["name"])),
            Sign.PLATE: _lower_case(phrases(CUE_WORDS["plate"])),
            Sign.CODE: _lower_case(phrases(codes)),
            Sign.NUMBER: _lower_case(numerals.HAS_NUMBER),
        }
    )


@cache
def _by_numbers() -> Sieve:
    """These count, and in one sieve with the words each would multiply the other's states."""
    pause = f"(?:{PAUSE}|{numerals.HESITATION})"
    mending = map(GRAMMAR.source, ("places", *(f"words.{each}" for each in CORRECTING)))
    run = f"(?:{PART_OF_RUN}|{REPEATING}|{pause})"
    dictated, plate = loosened(numerals.DICTATED_DIGITS), loosened(numerals.PLATE_START)
    return Sieve(
        {
            Sign.LONG: [*_lower_case(run_of(numerals.LONG, pause)), dictated, plate],
            Sign.DIGITS: [*_lower_case(run_of(numerals.ANNOUNCED, pause)), dictated],
            Sign.SPOKEN: _lower_case(spoken_run(pause)),
            Sign.MENDING: _lower_case(f"(?<![a-z])(?:{'|'.join(mending)})(?![a-z])"),
            Sign.BRIEF: _lower_case(rf"\A{run}*(?:.{run}*){{0,{patterns.AROUND_PIECE}}}\Z"),
        }
    )


def signs_of(texts: Sequence[str]) -> list[int]:
    words, numbers = _by_words(), _by_numbers()
    pairs = zip(map(words, texts), texts, strict=True)
    return [own | numbers(text) if own & Sign.NUMBER else own for own, text in pairs]
