"""From speaker labels to roles: by the label where it names one, else by what the speaker says."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.corpus.records import Dialogue, Note, Speaker, Turn, notes
from turnmill.formats.chunks import SPEAKER_NAME, BadRecord, Call
from turnmill.formats.words import data, fold, listed

ROLES: tuple[Speaker, Speaker] = ("system", "user")
# How far the evidence for one casting must lead. One strong phrase is enough, one 您 is not.
MARGIN = 3

_NUMBERED = re.compile(
    r"(speaker|spk|说话人|說話人|发言人|讲话人|角色|声道|channel|ch|participant|s)?(\d+|[a-z甲乙一二])"
    r"|[左右]声道|left|right|unknown"
)
_NAME = re.compile(r"[^\W\d_]+(?:[ ·.'][^\W\d_]+)*")


class Reading(NamedTuple):
    """What a label tells: `客服-王芳` gives a role and a name, `SPEAKER_00` neither."""

    role: Speaker | None
    name: str = ""
    numbered: bool = False


@cache
def _role_words() -> re.Pattern[str]:
    words = sorted((w for role in ROLES for w in data("words")["roles"][role]), key=len)
    patterns = (
        rf"(?<![a-z]){word.replace(' ', '[ _-]?')}(?![a-z])" if word.isascii() else word
        for word in reversed(words)
    )
    return re.compile("|".join(patterns), re.IGNORECASE)


def role_of(word: str) -> Speaker | None:
    """The role of a word that is nothing but a role's name."""
    return next((role for role in ROLES if fold(word) in listed("roles", role)), None)


@lru_cache(maxsize=4096)
def read_label(label: str) -> Reading:
    folded = fold(label).strip("[]【】()<>")
    if role := role_of(folded):
        return Reading(role)
    if _NUMBERED.fullmatch(folded):
        return Reading(None, numbered=True)
    label = unicodedata.normalize("NFKC", label)
    words = _role_words().findall(label)
    roles = list(set(map(role_of, words)))
    rest = _NAME.findall(re.sub("工号|编号", "|", _role_words().sub("|", label)))
    name = max(rest, key=len, default="")
    return Reading(roles[0] if len(roles) == 1 else None, name if len(name) > 1 else "")


@cache
def _cues() -> list[tuple[int, re.Pattern[str]]]:
    return [
        (weight if role == "system" else -weight, re.compile("|".join(patterns)))
        for role in ROLES
        for weight, patterns in data("cues")[role].items()
    ]


def _leaning(texts: Sequence[str]) -> int:
    """Above zero for a speaker who talks like an agent, below it for one who talks like a user."""
    texts = [text.lower() for text in texts]
    return sum(weight for text in texts for weight, cue in _cues() if cue.search(text))


def _cast(said: Mapping[str, list[str]], known: dict[str, Speaker]) -> tuple[list[Speaker], bool]:
    """Roles for the speakers in `said`, and whether they are clear."""
    open_roles = [role for role in ROLES if role not in known.values()]
    if len(said) == len(open_roles) == 1:
        return open_roles, True
    leanings = [_leaning(texts) for texts in said.values()]
    if len(said) == len(open_roles) == 2:
        first, second = leanings
        # Two agents, or two users, can be far apart and still on one side.
        clear = abs(first - second) >= MARGIN and max(leanings) >= 0 and min(leanings) < MARGIN
        return list(ROLES if first >= second else ROLES[::-1]), clear
    roles: list[Speaker] = ["system" if each > 0 else "user" for each in leanings]
    return roles, all(abs(each) >= MARGIN for each in leanings)


def assign_roles(
    segments: Sequence[tuple[str, str]], given: Mapping[str, Speaker]
) -> tuple[dict[str, Speaker], bool]:
    """The role of each label, and whether all are clear."""
    given = {fold(label): role for label, role in given.items()}
    known: dict[str, Speaker] = {}
    said: dict[str, list[str]] = {}
    for label, text in segments:
        if label and label not in known:
            if role := (given and given.get(fold(label))) or read_label(label).role:
                known[label] = role
            else:
                said.setdefault(label, []).append(text)
    if not said:
        return known, True
    roles, clear = _cast(said, known)
    return known | dict(zip(said, roles, strict=True)), clear


def from_call(call: Call, given: Mapping[str, Speaker]) -> Dialogue:
    """A segment with no label stays with the speaker before it, and a note counts those."""
    if not call.segments:
        raise BadRecord("empty", "the dialogue has no turns")
    spellings: dict[str, str] = {}
    segments = [(spellings.setdefault(fold(label), label), text) for label, text in call.segments]
    roles, clear = assign_roles(segments, given)
    if not roles:
        raise BadRecord("no_speakers", "no turn says who speaks")
    speaker = roles[next(label for label, _ in segments if label)]
    turns = [Turn(speaker := roles.get(label, speaker), text) for label, text in segments]
    unlabelled = sum(not label for label, _ in segments)
    unclear = not clear or unlabelled * 2 > len(turns)
    marks = notes(unclear_roles="true" if unclear else "", unattributed_segments=unlabelled or "")
    names = (Note(SPEAKER_NAME, name) for label in roles if (name := read_label(label).name))
    all_notes = tuple(dict.fromkeys((*call.notes, *marks, *names)))
    return Dialogue(call.id, tuple(turns), date=call.date, notes=all_notes)
