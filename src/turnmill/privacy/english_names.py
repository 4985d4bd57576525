"""The names in Latin letters that one text holds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turnmill.language.names import lexicon
from turnmill.language.spoken import Span
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import REMEMBERED, either, opening

Name = tuple[Span, ...]
"""Where each of its words is."""

_CHINESE = table("names")
_WORDS = _CHINESE["english"]
STOP = frozenset(_WORDS["stop"].split())
NOT_NAMES = frozenset(_WORDS["not_names"].split())
_LETTER = "A-Za-zÀ-ÖØ-öø-ž"
WORD = re.compile(
    rf"(?<![{_LETTER}\d_@])(?:[OoDd]['’])?[{_LETTER}]{{2,30}}(?![{_LETTER}\d_@]|['’]t\b)"
)
_NEXT = re.compile(
    rf"(?:[ -]| [A-Z]\.? | (?:van|von|de|der|la|del|da|bin|al) (?:der |la )?)(?={WORD.pattern})"
)
_BEFORE = re.compile(
    opening(*(_WORDS[each] for each in ("introductions", "titles", "own", "leads")), "[一-鿿]")
    + rf"(?:(?<![a-z])(?:(?P<introduced>{either(_WORDS['introductions'])})"
    rf"|(?P<title>{either(_WORDS['titles'])}\.?)"
    rf"|(?P<own>{either(_WORDS['own'])})|{either(_WORDS['leads'])})(?![a-z'])"
    rf"|(?P<chinese>{either(_CHINESE['introductions'])}|{either(_CHINESE['parties'])}[是叫：:]"
    "|我[是姓]))"
    r"(?:[\s,:：]|\b(?:uh|um|er)\b){0,6}",
    re.IGNORECASE,
)
REQUEST = re.compile(
    rf"(?<![a-z]){either(_WORDS['requests'])}|{either(_CHINESE['requests'])}|拼", re.IGNORECASE
)
_PLACE_LEAD = re.compile(
    rf"\b{either(_WORDS['place_leads'] + ' ' + _WORDS['place_prefixes'])}\.? $", re.IGNORECASE
)
VENUE = re.compile(rf"(?:'s)?(?: [A-Z]\w+)? (?i:{either(_WORDS['venues'])})\b")
_DATE = re.compile(
    rf"(?i:{either(table('numbers')['months'])}) (?:the )?\d|(?<=\d )May"
    r"|(?<=(?:of|in|on) )(?:April|May|June|August)"
)
_AND = re.compile(r",? and |, | & ")
_ANSWER = re.compile(
    rf"(?:^|[.,!?;:，。是] ?)(?:{either(_WORDS['fillers'])}\b[ ,.]*)*", re.IGNORECASE
)
# What may follow a name in an answer. Any other word makes it a sentence.
_GOES_ON = re.compile(r" (?!and |speaking|here|that|spel|with|it'?s|[A-Z]\b|[a-z] [a-z]\b)[a-z]")


def _is_listed(word: str) -> bool:
    return word in lexicon().first_names or word in lexicon().last_names


def _fits(said: str, sure: bool) -> bool:
    """Whether a word can be part of a name. `sure` says that a name is expected here."""
    word = said.lower()
    if word in STOP or word in _WORDS["venues"].split():
        return False
    if re.search("[a-z]{3}[A-Z]", said):
        return False
    is_word = word in lexicon().english_words
    if said[0].isupper():
        return sure or word in lexicon().first_names or (_is_listed(word) and not is_word)
    return (
        (_is_listed(word) or not is_word) if sure else word in lexicon().first_names and not is_word
    )


def _name_from(text: str, start: int, sure: bool) -> list[Span]:
    """The words of the name that begins here."""
    words: list[Span] = []
    while len(words) < 4 and (match := WORD.match(text, start)):
        # After "Dana", a word with no capital is no surname.
        drops_capital = words and text[words[0][0]].isupper() and match[0].islower()
        ends = not re.match(r" ?[A-Za-z]", text[match.end() : match.end() + 2])
        last_word = sure and len(words) == 1 and ends and match[0].lower() not in STOP
        if not (_fits(match[0], sure or bool(words)) or last_word):
            break
        if drops_capital and match[0] in lexicon().english_words:
            break
        words.append(match.span())
        if not (joint := _NEXT.match(text, match.end())):
            break
        start = joint.end()
    return words


def _is_place(text: str, words: list[Span]) -> bool:
    (start, _), (_, end) = words[0], words[-1]
    if any(VENUE.match(text, each) for _, each in words) or _DATE.match(text, start):
        return True
    said = text[start:end].lower()
    if said.split()[0] in _WORDS["place_prefixes"].split() or said in lexicon().english_places:
        return True
    lead = _PLACE_LEAD.search(text, max(0, start - 12), start)
    return bool(lead) and (len(words) == 1 or text[:start].endswith((" at ", " in ")))


def _is_expected(cue: re.Match[str]) -> bool:
    """Whether the word after a cue is a name even if no list has it."""
    first = WORD.match(cue.string, cue.end())
    if not first:
        return False
    if cue["title"] and (cue["title"] == "miss" or cue["title"].lower() == "dr"):
        return first[0][0].isupper()
    if cue["own"] and first[0].istitle():
        # "This is Kwame" gives a name. "It's Kwame" needs a second word, as it could be a brand.
        is_word = first[0].lower() in lexicon().english_words or first[0].lower() in NOT_NAMES
        goes_on = _NEXT.match(cue.string, first.end())
        return not is_word and (cue["own"].lower() != "it's" or bool(goes_on))
    return bool(cue["introduced"] or cue["title"] or cue["chinese"])


@lru_cache(REMEMBERED)
def cued_words(text: str, strict: bool = False) -> tuple[Name, ...]:
    """The names that the wording points to."""
    found = []
    for match in _BEFORE.finditer(text) if WORD.search(text) else ():
        if strict and not match["introduced"]:
            continue
        words = _name_from(text, match.end(), _is_expected(match) and not strict)
        while words and (match["introduced"] or match["title"] or not _is_place(text, words)):
            found.append(tuple(words))
            joint = _AND.match(text, words[-1][1])
            words = _name_from(text, joint.end(), False) if joint else []
    return tuple(found)


def guess_words(text: str) -> list[Span]:
    """Words that are names by the lists alone: a first name, and whatever goes on from it."""
    found: list[Span] = []
    for match in WORD.finditer(text):
        word = match[0].lower()
        if word not in lexicon().first_names or (found and match.start() < found[-1][1]):
            continue
        words = _name_from(text, match.start(), False)
        if not words or _is_place(text, words):
            continue
        usual = (word in lexicon().women or word in lexicon().men) and word not in NOT_NAMES
        family = len(words) > 1 and text[slice(*words[-1])].lower()
        if family and (
            family in lexicon().last_names or (usual and family not in lexicon().english_words)
        ):
            found.append((words[0][0], words[-1][1]))
        elif usual and word not in lexicon().english_words and len(word) > 2:
            found.append(words[0])
    return found


def answers(text: str) -> Iterator[Name]:
    for match in _ANSWER.finditer(text):
        words = _name_from(text, match.end(), True)
        while words:
            said = [text[slice(*each)].lower() for each in words]
            unusual = any(_is_listed(each) or each not in lexicon().english_words for each in said)
            goes_on = _GOES_ON.match(text, words[-1][1])
            if not unusual or (goes_on and len(words) == 1):
                break
            yield tuple(words)
            joint = _AND.match(text, words[-1][1])
            words = _name_from(text, joint.end(), False) if joint else []
