"""E-mail addresses: lwei_88@example.org, "dana dot k at gmail dot com", 幺二三四艾特qq点com."""

import re

from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT
from turnmill.language.text import Span
from turnmill.privacy.wording import lower, phrases

_WORDS = word_lists("surrogates")
AT = re.compile(rf" ?(?:@|[(\[]at[)\]]|{phrases(_WORDS['at'])}) ?")
DOT = rf"(?:\.| ?{phrases(_WORDS['dot'])} ?)"
_PART = f"[a-z{DIGIT[1:-1]}]"
# A word, or one that is spelled out: j o h n, J. O. H. N.
_SEGMENT = rf"(?:(?:{_PART}[.,]?[ ](?={_PART}(?!{_PART})|\d)){{1,30}}+)?{_PART}{{1,64}}+"
_JOINT = rf"(?:[._%+-]{{1,3}}|'(?=[a-z]{{3}})|{DOT}| (?:under ?score|dash|hyphen) )"
_LOCAL = re.compile(rf"(?<![a-z0-9']){_SEGMENT}(?:{_JOINT}{_SEGMENT}){{0,8}}[._-]?\Z", re.ASCII)
_KNOWN_DOMAIN = (
    rf"(?:[a-z0-9-]{{1,40}}|{DIGIT}{{3}})(?:{DOT}[a-z0-9-]{{1,40}}){{0,3}}?"
    rf"(?:{DOT}(?:com|cn|net|org|edu|gov|co|io|uk|me|ac|hk|tw)\b){{1,2}}"
)
_DOMAIN = re.compile(
    rf"{_KNOWN_DOMAIN}|(?<=\S@)[a-z0-9-]{{1,40}}(?:\.[a-z0-9-]{{2,40}}){{0,3}}", re.ASCII
)
# A recognizer runs "at" into the words beside it: annleeatgmail.com, ann.leert gmail.com.
_HOST = any_of(word_lists("personal")["mail_hosts"]) + r"\.(?:com|net)\b"
_RUN_ON = re.compile(
    rf"(?<![\w.@/-])(?:\w{{3,64}}at|\w{{2,64}}(?:\.\w{{2,64}}){{1,3}}(?:at|(?<!\.com) )){_HOST}",
    re.ASCII,
)
# It also sets a mailbox's digits apart: "annlee 64 at", "Annlee. 64 at".
_BEFORE_DIGITS = re.compile(r"(?<![\w'.@])([a-z]{2,40}(?:\.[a-z]{2,40})?)[.,]? \Z", re.ASCII)
FEW_DIGITS = 4
LONGEST_LOCAL = 120
SIGN = f"@|{AT.pattern}{_KNOWN_DOMAIN}|{_HOST}"
"""A pattern that is found in the lower case of every text with an address."""


def _start(low: str, first: int, local: re.Match[str]) -> int:
    """A few digits are no mailbox, so the word before them belongs to it, if it may be a name."""
    is_few = local[0].isdigit() and len(local[0]) <= FEW_DIGITS
    word = _BEFORE_DIGITS.search(low, first, local.start()) if is_few else None
    if word and (word[1] in lexicon().first_names or word[1] not in lexicon().english_words):
        return word.start()
    return local.start()


def emails(text: str) -> list[Span]:
    low, found = lower(text), list[Span]()
    for at in AT.finditer(low):
        if not (domain := _DOMAIN.match(low, at.end())):
            continue
        first = max(at.start() - LONGEST_LOCAL, found[-1][1] if found else 0)
        if not (local := _LOCAL.search(low, first, at.start())):
            continue
        # "Find us at example.com" names no mailbox.
        if not (at[0].strip() in _WORDS["at"] and local[0] in lexicon().english_words):
            found.append((_start(low, first, local), domain.end()))
    run_on = (each.span() for each in _RUN_ON.finditer(low))
    return sorted(found + [(a, b) for a, b in run_on if all(b <= c or d <= a for c, d in found)])
