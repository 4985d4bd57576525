"""What a speaker's label tells: a role, a name, or that the message is no speech."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.corpus.records import Speaker
from turnmill.formats.chunks import MARK, PART, Role
from turnmill.formats.words import fold, speaker_words
from turnmill.language.lexicon import any_of, word_lists

ROLES: tuple[Speaker, Speaker] = ("system", "user")
LONGEST_LABEL = 200

_NAME = re.compile(r"[^\W\d_]+(?:[ ·.'][^\W\d_]+)*")
_SURNAME_FIRST = re.compile(r"([^\W\d_][^\d,()]*), ([^\W\d_][^\d,()]*?)( ?\(.*)?")
# An address, or an account such as wxid_lu55 or b7ef. The anonymizer finds those by their form.
_ACCOUNT = re.compile(r"[\w.+-]+@[\w.-]+|\b(?=[a-z_-]*\d)[a-z\d_-]+\b", re.ASCII)
_BRACKETED = re.compile(r"[\[(【]([^\])】]+)[\])】]")
_LAST_CAPITAL = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]+$)")  # KettleHelp

Given = tuple[tuple[str, Role], ...]
"""The source's `roles`, folded."""


class Reading(NamedTuple):
    """`客服-王芳` gives a role and a name, `SPEAKER_00` neither."""

    role: Speaker | None
    name: str = ""
    numbered: bool = False
    word: str = ""
    """The folded word that gives the role."""
    removal: str = ""
    """Why its messages are no part of the conversation, if they are not."""
    firm: bool = False


class Voice(NamedTuple):
    """All that the parts of a label, and the settings, say of one speaker."""

    key: str
    """Labels with one key are one speaker, or one side."""
    role: Speaker | None = None
    word: str = ""
    """The usual word that gives the role. It is empty where a layout or a setting does."""
    removal: str = ""
    names: tuple[str, ...] = ()
    diarized: bool = False
    firm: bool = False


def _inside(words: Iterable[str]) -> re.Pattern[str]:
    patterns = (
        rf"(?<![a-z]){word.replace(' ', '[ _-]?')}(?![a-z])" if word.isascii() else word
        for word in sorted(words, key=len, reverse=True)
    )
    return re.compile("|".join(patterns), re.IGNORECASE)


@cache
def _words(*names: str) -> re.Pattern[str]:
    return _inside(word for name in names for word in word_lists("speakers")[name])


@cache
def _numbered() -> re.Pattern[str]:
    prefix, numeral, alone = (any_of(speaker_words(n)) for n in ("numbered", "numerals", "unnamed"))
    return re.compile(rf"{prefix}?(?:\d+|[a-z]|{numeral})|{alone}")


@cache
def _before_firm() -> re.Pattern[str]:
    return re.compile(rf"[:()|]| - | {any_of(word_lists('speakers')['of a firm'])} ")


def role_of(word: str) -> Speaker | None:
    """The role of a word that is nothing but a role's name."""
    return next((role for role in ROLES if fold(word) in speaker_words(role)), None)


def _name_in(label: str) -> str:
    if turned := _SURNAME_FIRST.fullmatch(label):
        label = f"{turned[2]} {turned[1]}"
    # A shop's name and a member of its staff: 木棉旗舰店:小棠
    parts = [part for part in _before_firm().split(label) if not _words("firms").search(part)]
    rest = _words(*ROLES, "staff numbers").sub("|", _ACCOUNT.sub("|", "|".join(parts)))
    name = max(_NAME.findall(rest), key=len, default="")
    return name if len(name) > 1 else ""


@lru_cache(maxsize=4096)
def read_label(label: str) -> Reading:
    label = unicodedata.normalize("NFKC", label[:LONGEST_LABEL])
    folded = fold(label).strip("[]【】()<>")
    if folded in speaker_words("notices"):
        return Reading(None, removal="event")
    if any(fold(each) in speaker_words("private") for each in [label, *_BRACKETED.findall(label)]):
        return Reading(None, removal="private_note")
    for role in ROLES:
        if folded in speaker_words(role) or folded in speaker_words(f"alone.{role}"):
            return Reading(role, word=folded)
    if _numbered().fullmatch(folded):
        return Reading(None, numbered=True)
    label = label if " " in label else _LAST_CAPITAL.sub(" ", label)
    words = _words(*ROLES).findall(label)
    roles = list(set(map(role_of, words)))
    firm = bool(_words("firms").search(label))
    if len(roles) != 1:
        return Reading(None, _name_in(label), firm=firm)
    word = next((w for w in map(fold, words) if w in speaker_words("bots")), fold(words[0]))
    return Reading(roles[0], "" if word in speaker_words("bots") else _name_in(label), word=word)


def full_label(role: Role | None, side: str, speaker: str, person: str) -> str:
    """One label from a layout's verdict, the source's word for the side, the speaker and a name."""
    return PART.join([role or "", *(each.replace(PART, " ") for each in (side, speaker, person))])


def _setting(parts: list[str], given: Given) -> Role | None:
    """What `roles` says: of the name first, then of the speaker, the side, and a word in them."""
    roles = dict(given)
    words = [read_label(part).word for part in parts]
    bots = ["bot"] if any(word in speaker_words("bots") for word in words) else []
    keys = [*map(fold, reversed(parts)), *bots, *reversed(words)]
    return next((roles[key] for key in keys if key in roles), None)


@lru_cache(maxsize=4096)
def voice(label: str, given: Given) -> Voice:
    if label.startswith(MARK):
        return Voice(label, removal=label[1:])
    stated, side, speaker, person = (
        label.split(PART) if label.count(PART) == 3 else ("", "", label, "")
    )
    parts = [each for each in (side, speaker, person) if each]
    readings = [read_label(each) for each in parts]
    names = tuple(name for each in (speaker, person) if each and (name := read_label(each).name))
    key = fold(parts[0]) if parts else ""
    role = _setting(parts, given) if given else None
    removal = next((each.removal for each in readings[bool(stated) :] if each.removal), "")
    if role == "drop" or (not role and stated == "drop"):
        return Voice(key, removal="dropped_role", names=names)
    if removal and not role:
        return Voice(key, removal=removal)
    if role or stated:
        return Voice(key, "user" if (role or stated) == "user" else "system", names=names)
    bots = [each for each in readings if each.word in speaker_words("bots")]
    told = next((each for each in readings if each.role), Reading(None))
    told = bots[0] if bots and told.role == "system" else told
    # A longer number is an account's.
    diarized = bool(readings) and readings[0].numbered and not (key.isdigit() and len(key) > 1)
    return Voice(key, told.role, told.word, "", names, diarized, any(e.firm for e in readings))
