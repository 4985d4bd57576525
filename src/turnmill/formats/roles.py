"""From labelled messages to a dialogue: who has which role, and what is no part of it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from operator import itemgetter

from turnmill.corpus.records import Dialogue, Note, Speaker, Turn, notes
from turnmill.formats import findings
from turnmill.formats.chunks import DOUBT, REMOVED, SPEAKER_NAME, BadRecord, Call, Role, Segment
from turnmill.formats.speakers import ROLES, Voice, voice
from turnmill.formats.trimming import LONGEST_LINE, bare, may_hold_more, trim
from turnmill.formats.words import finder, fold, pattern, speaker_words
from turnmill.language.lexicon import group, word_lists

# How far the evidence for one casting must lead. One strong phrase is enough, one 您 is not.
MARGIN = 3
NO_SPEAKERS = (
    "no turn says who speaks: name the key in `columns.speaker`, or have the recognizer tell the "
    "speakers apart (diarization)"
)

Voices = dict[str, Voice]

_LATIN_WORD = re.compile("[a-z]{2}")
_has_courtesy = finder(word_lists("speakers")["courtesies"])


@cache
def _cues(latin: bool, other: bool) -> list[tuple[int, Callable[[str], object]]]:
    """Those that a text in these scripts can match."""
    lists = (
        (int(weight) * sign, [each for each in patterns if (latin if each.isascii() else other)])
        for role, sign in zip(ROLES, (1, -1), strict=True)
        for weight, patterns in group(word_lists("speakers"), f"cues.{role}").items()
    )
    return [(weight, re.compile("|".join(own)).search) for weight, own in lists if own]


def _leaning(texts: Iterable[str]) -> int:
    """Above zero for a speaker who talks like an agent, below it for one who talks like a user."""
    return sum(
        weight
        for text in map(str.lower, texts)
        for weight, cue in _cues(bool(_LATIN_WORD.search(text)), not text.isascii())
        if cue(text)
    )


def _leads(leanings: dict[str, int], open_roles: list[Speaker]) -> tuple[dict[str, Speaker], bool]:
    """The speakers who take the roles that no label gives, and whether that is clear."""
    ranked = sorted(leanings, key=lambda key: -leanings[key])
    top, bottom = leanings[ranked[0]], leanings[ranked[-1]]
    if len(ranked) < 2 or not open_roles:
        return {}, True
    if len(open_roles) == 2:
        # Two agents, or two users, can be far apart and still on one side.
        clear = top - bottom >= MARGIN and top >= 0 and bottom < MARGIN
        return {ranked[0]: "system", ranked[-1]: "user"}, clear
    if open_roles == ["user"]:
        return {ranked[-1]: "user"}, bottom < 0
    return {ranked[0]: "system"}, top > 0


def _cast(
    segments: Sequence[Segment], voices: Voices, known: dict[str, Speaker]
) -> tuple[dict[str, Speaker], bool]:
    """Roles, by key, for the speakers whose labels give none, and whether they are clear."""
    unknown = {each.key: each for label, each in voices.items() if label not in known}
    open_roles = [role for role in ROLES if role not in known.values()]
    if len(unknown) == len(open_roles) == 1:
        return dict(zip(unknown, open_roles, strict=True)), True
    said: dict[str, list[str]] = {key: [] for key in unknown}
    for label, text in segments:
        if label and label not in known:
            said[voices[label].key].append(text)
    leanings = {key: _leaning(said[key]) + MARGIN * unknown[key].firm for key in said}
    roles, clear = _leads(leanings, open_roles)
    if len(roles) == len(unknown):
        return roles, clear
    speakers = [known.get(label) or voices[label].key for label, _ in segments if label]
    for key in [each for each in unknown if each not in roles]:
        before = [roles.get(a, a) for a, b in pairwise(["", *speakers]) if b == key != a]
        # A further person who only ever answers the customer has taken the call over.
        took_over = not unknown[key].diarized and leanings[key] >= 0 and set(before) == {"user"}
        roles[key] = "system" if leanings[key] > 0 or took_over else "user"
        clear = clear and (took_over or abs(leanings[key]) >= MARGIN)
    return roles, clear


def _labelled_roles(voices: Voices) -> dict[str, Speaker]:
    """Beside `contact` or another `user`, and with no agent in sight, `user` may be the agent."""
    known = {label: each.role for label, each in voices.items() if each.role}
    if len({each.key for each in voices.values() if each.role == "user"}) < 2:
        return known
    if any(_is_staff(v) and v.word not in speaker_words("software") for v in voices.values()):
        return known
    return {
        k: role for k, role in known.items() if voices[k].word not in speaker_words("ambiguous")
    }


def _voices(segments: Sequence[Segment], given: Mapping[str, Role]) -> Voices:
    settings = tuple((fold(label), role) for label, role in given.items()) if given else ()
    labels = dict.fromkeys(map(itemgetter(0), segments))
    voices = {label: voice(label, settings) for label in labels if label}
    if any(e.removal for e in voices.values()) and any(
        e.key in speaker_words("outside") for e in voices.values()
    ):
        inside = (label for label, each in voices.items() if each.key in speaker_words("private"))
        voices |= {label: Voice(voices[label].key, "system") for label in inside}
    return voices


def _assign(segments: Sequence[Segment], voices: Voices) -> tuple[dict[str, Speaker], bool]:
    known = _labelled_roles(voices)
    if len(known) == len(voices):
        return known, True
    roles, clear = _cast(segments, voices, known)
    return {label: known.get(label) or roles[each.key] for label, each in voices.items()}, clear


def assign_roles(
    segments: Sequence[Segment], given: Mapping[str, Role]
) -> tuple[dict[str, Speaker], bool]:
    """The role of each label, and whether all are clear."""
    return _assign(segments, _voices(segments, given))


def _is_notice(text: str) -> bool:
    """Of a message from the software. It also greets and asks, and that is speech."""
    return bool(pattern("notices").search(text)) or (
        _leaning([text]) < 2 and text[-1:] not in "?？"
    )


def _is_staff(speaker: Voice) -> bool:
    return speaker.role == "system" and speaker.word not in speaker_words("bots")


def _software(voices: Voices) -> list[str]:
    """Labels such as `system`, where somebody else is the agent."""
    if len(voices) < 3:
        return []
    labels = [label for label, each in voices.items() if each.word in speaker_words("software")]
    others = [each for label, each in voices.items() if label not in labels and not each.removal]
    people = {each.key for each in others if each.role != "system"}
    unknown = len(people) > 1 and any(each.role is None for each in others)
    return labels if unknown or any(map(_is_staff, others)) else []


def _speech(segments: list[Segment], voices: Voices, removed: list[str]) -> list[Segment]:
    """Without the messages that their labels mark as notes or events, or that `roles` drops."""
    software = _software(voices)
    if not software and not any(each.removal for each in voices.values()):
        return segments
    kept = []
    for label, text in segments:
        reason = voices[label].removal if label else ""
        if reason or (label in software and _is_notice(text)):
            removed += [reason or "event"] if label != DOUBT else []
        else:
            kept.append((label, text))
    return kept


def _removal(turn: Turn) -> str:
    """Why a message's own words show that it is no speech, if they do."""
    start = turn.text[:LONGEST_LINE].strip("\u200e")
    text = bare(start)
    if turn.speaker == "system" and pattern("private").match(text):
        return "private_note"
    return "event" if any(map(pattern("events").fullmatch, {text, start})) else ""


def _trimmed(turns: list[Turn], removed: list[str], names: list[str]) -> list[Turn]:
    kept, earlier = [], list[str]()
    for turn in turns:
        if may_hold_more(turn.text):
            if reason := _removal(turn):
                removed.append(reason)
                continue
            text, reasons, name = trim(turn.text, turn.speaker == "system", earlier)
            removed += reasons
            names += [name] if name else []
            turn = Turn(turn.speaker, text)
        if turn.text:
            kept.append(turn)
            earlier.append(turn.text)
    return kept


def _is_swapped(turns: Sequence[Turn]) -> bool:
    """Whether the user talks like an agent, and the agent does not."""
    said = [turn.text for turn in turns if turn.speaker == "user"]
    if not _has_courtesy(" ".join(said)) or _leaning(filter(_has_courtesy, said)) <= 0:
        return False
    if (user := _leaning(said)) < MARGIN:
        return False
    agent = _leaning(turn.text for turn in turns if turn.speaker == "system")
    return agent < MARGIN and user - agent >= MARGIN


def from_call(
    call: Call, given: Mapping[str, Role], verbatim: bool = False, trusted: bool = False
) -> Dialogue:
    """A segment with no label stays with the speaker before it, and a note counts those.

    With `verbatim` no text is trimmed. With `trusted` each segment is a turn, as it is labelled.
    """
    voices, removed = _voices(call.segments, given), list[str]()
    names = [name for each in voices.values() for name in each.names]
    segments = _speech(call.segments, voices, removed)
    if not segments:
        raise BadRecord("empty", "it has only notes or events" if removed else "it has no turns")
    doubted = DOUBT in voices
    if segments is not call.segments:
        voices = {label: voices[label] for label, _ in segments if label}
    roles, clear = _assign(segments, voices)
    if not roles:
        raise BadRecord("no_speakers", NO_SPEAKERS)
    findings.report("roles", roles)
    speaker = next(iter(roles.values()))
    turns = [Turn(speaker := roles.get(label, speaker), text) for label, text in segments]
    unlabelled = list(map(itemgetter(0), segments)).count("")
    unclear = doubted or not clear or unlabelled * 2 > len(turns)
    if not trusted:
        if not verbatim and may_hold_more("\0".join(map(itemgetter(1), segments))):
            turns = _trimmed(turns, removed, names)
        # Roles that were cast from the words cannot contradict them.
        is_labelled = any(each.role for each in voices.values())
        unclear = unclear or (is_labelled and _is_swapped(turns))
    all_notes = call.notes
    if unclear or unlabelled or names or removed or all_notes:
        marks = notes(
            unclear_roles="true" if unclear else "", unattributed_segments=unlabelled or ""
        )
        people = (Note(SPEAKER_NAME, name) for name in names)
        all_notes = (
            *dict.fromkeys((*all_notes, *marks, *people)),
            *(Note(REMOVED, r) for r in removed),
        )
    return Dialogue(call.id, tuple(turns), date=call.date, notes=all_notes)
