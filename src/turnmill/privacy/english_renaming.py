"""Names in Latin letters across a dialogue: answers, spellings and later mentions."""

import re
from functools import cache
from typing import NamedTuple

from turnmill.language.names import lexicon
from turnmill.language.spoken import Run, find_runs, join_runs
from turnmill.privacy.draft import Change, Draft, Sign, chance
from turnmill.privacy.english_names import (
    NOT_NAMES,
    REQUEST,
    STOP,
    VENUE,
    WORD,
    Name,
    answers,
    cued_words,
)
from turnmill.privacy.lexicon import table
from turnmill.privacy.symbols import Stand, voice

# For how many turns a request waits for its answer, and a name for its spelling.
PATIENCE, SPELLING_PATIENCE = 3, 6
# How many names are compared with each other. It keeps the work linear.
RECALLED = 50

_SPELLED = re.compile(
    r"(?<![\w'])[A-Za-z](?:[ ,.-]{1,2}[A-Za-z](?![\w'])|,? (?:as in|for) )|^\W*[A-Za-z]\W*$"
)


class StandIn(NamedTuple):
    word: str
    owner: str
    """The whole name that the original word belongs to."""


def _spellings(text: str) -> list[Run]:
    if not _SPELLED.search(text):
        return []
    # A word in capitals would read as letters too, and is dealt with as a word.
    hidden = re.sub(r"\b[A-Z]{2,}\b|\d", lambda each: "|" * len(each[0]), text)
    runs = join_runs(hidden, find_runs(hidden, letters=True))
    return [run for run in runs if run.text.isalpha() and run.text not in ("AM", "PM")]


def _in_text(draft: Draft, index: int, asked: bool) -> list[Name]:
    text = draft.texts[index]
    found = list(cued_words(text, draft.strict))
    found += answers(text) if asked else ()
    for span in draft.guess(text, False) if draft.guess and index < len(draft.speakers) else ():
        found.append(tuple(each.span() for each in WORD.finditer(text, *span)))
    return [each for each in found if each and not draft.is_allowed(index, each[0][0], each[-1][1])]


def _mentions(draft: Draft) -> tuple[list[tuple[int, Name]], list[int]]:
    """The names with their turns, and the turns that spell one."""
    names, spelling = [], []
    asker, asked_until, named_until = "", -1, -1
    for index, text in enumerate(draft.texts):
        speaker = draft.speakers[index] if index < len(draft.speakers) and not draft.strict else ""
        asked = index <= asked_until and speaker not in ("", asker)
        if found := _in_text(draft, index, asked) if draft.signs[index] & Sign.LATIN else []:
            names += [(index, each) for each in found]
            # After one word, the other may yet follow.
            asked_until = min(asked_until, index + 1) if len(found[0]) == 1 else -1
            named_until = index + SPELLING_PATIENCE
        if speaker and REQUEST.search(text):
            asker, asked_until, named_until = speaker, index + PATIENCE, index + SPELLING_PATIENCE
        if speaker and index <= named_until and _spellings(text):
            spelling.append(index)
            named_until = index + SPELLING_PATIENCE
    return names, spelling


@cache
def _pool(kind: str, length: int) -> list[str]:
    ambiguous = {*NOT_NAMES, *table("numbers")["months"].split()}
    names = sorted(getattr(lexicon(), kind) - lexicon().english_words - STOP - ambiguous)
    return [each for each in names if len(each) == length]


def _stand_in(draft: Draft, word: str, name: tuple[str, ...], taken: set[str]) -> str:
    """A name of the same length, so that a spelling of it in pieces still fits."""
    first = word == name[0] and (len(name) > 1 or word in lexicon().first_names)
    kind = "families" if not first else "men" if word in lexicon().men else "women"
    rng = chance(draft.key, "english name", word, *(name if len(name) > 1 else [draft.salt]))
    pool = _pool(kind, len(word))
    if len(pool) < 12:
        pool = _pool("first_names" if first else "last_names", len(word))
    for option in rng.sample(pool, min(len(pool), 12)):
        if not any(each in option or option in each for each in taken):
            return option
    while True:
        made = "".join(rng.choice(("bdklmnrstv", "aeiou")[at % 2]) for at in range(len(word)))
        if made != word:
            return made


def _cast(draft: Draft, names: list[tuple[str, ...]], letters: list[str]) -> dict[str, StandIn]:
    heard = "".join(word for name in names for word in name)
    # A name that is only spelled, perhaps in pieces, may be read back as a word.
    pieces = [each for each in letters[:RECALLED] if len(each) > 1 and each not in heard]
    spelled = "".join(pieces)
    taken = {word for name in names[:RECALLED] for word in name}
    cast: dict[str, StandIn] = {}
    for name in sorted([*names, (spelled,)] if len(spelled) > 3 else names, key=len, reverse=True):
        for word in name:
            if word not in cast:
                cast[word] = StandIn(_stand_in(draft, word, name, taken), " ".join(name))
    for piece in (each for each in pieces if len(each) > 3):
        at = spelled.index(piece)
        cast.setdefault(piece, StandIn(cast[spelled].word[at : at + len(piece)], spelled))
    return cast


def _is_mention(match: re.Match[str]) -> bool:
    """Whether a word of a known name means the person here: not "will you" or "Grace Hotel"."""
    text, said = match.string, match[0]
    before, after = (
        text[max(0, match.start() - 5) : match.start()],
        text[match.end() : match.end() + 8],
    )
    if VENUE.match(text, match.end()):
        return False
    if said.lower() not in lexicon().english_words:
        return True
    if said.islower():
        return not re.match(" [a-z]", after) and not re.search(
            r"(?i)\b(?:the|a|i|we|it|is|your|my) $", before
        )
    return not re.match(r" (?:(?:you|I|we|it|the|that|this)\b|\d)", after)


def _like(new: str, old: str) -> str:
    return new.upper() if old.isupper() else new if old.islower() else new.capitalize()


def _claim_spellings(draft: Draft, expected: list[int], cast: dict[str, StandIn]) -> None:
    stand = Stand(draft)
    for word, (surrogate, owner) in cast.items():
        stand.learn(word.upper(), surrogate.upper())
        whole = owner.split()
        stand.learn("".join(whole).upper(), "".join(cast[each].word for each in whole).upper())
    known = " ".join(cast).upper()
    for index, text in draft.showing(Sign.LATIN):
        for run in _spellings(text):
            # One letter is a spelling only on its own, or as in "K as in kilo".
            is_spelled = len(run.text) > 1 or len(text) < 4 or run.end - run.start > 5
            if (index in expected and is_spelled) or (len(run.text) > 2 and run.text in known):
                symbols, value = stand.rewrite(run.text, "name")
                owner = cast[value.lower()].owner if value.lower() in cast else value
                new = voice(text, run, symbols)
                draft.claim(index, Change(run.start, run.end, new, "name", owner))


def replace_english_names(draft: Draft) -> None:
    names, spelling = _mentions(draft)
    if not names and not spelling:
        return
    said = [tuple(draft.texts[at][slice(*span)].lower() for span in name) for at, name in names]
    letters = [run.text.lower() for index in spelling for run in _spellings(draft.texts[index])]
    cast = _cast(draft, said, letters)
    _claim_spellings(draft, spelling, cast)
    sure = {(index, span) for index, name in names for span in name}
    for index, match in draft.everywhere(WORD):
        new = cast.get(match[0].lower())
        if new and ((index, match.span()) in sure or _is_mention(match)):
            draft.claim(index, Change(*match.span(), _like(new.word, match[0]), "name", new.owner))
