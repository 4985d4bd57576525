"""The messages of one call, column by column, as segments. Tables and JSON records share this."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from turnmill.formats import findings
from turnmill.formats.chunks import DOUBT, MARK, Segment
from turnmill.formats.layouts import Layout
from turnmill.formats.speakers import full_label, read_label
from turnmill.formats.words import fold, header_word, listed, speaker_words
from turnmill.language.text import is_han

Columns = Mapping[str, Sequence[str]]
Marks = Sequence[tuple[str, Sequence[str]]]
"""Columns that say something of each message, each with its kind."""

# What a mark means where it says yes, and where it says no.
FLAGS = {
    "private": ("private_note", ""),
    "public": ("", "private_note"),
    "event": ("event", ""),
    "inbound": ("user", "system"),
    "outbound": ("system", "user"),
}
_VALUES = {"private": "private_note", "event": "event", "inbound": "user", "outbound": "system"}
_SIDES = ("user", "system")
# In front of a mark's value that is itself a word for a role.
_WORD = "="


def _mark_kind(cell: str) -> str | None:
    word = header_word(cell)
    kinds = ("private", "public", "inbound", "outbound", "kind", *_SIDES)
    may_be = (
        word.endswith(tuple(listed("marks.maybe")))
        and word not in listed("speaker.1")
        and word not in listed("speaker.3")
    )
    return next((k for k in kinds if word in listed(f"marks.{k}")), "maybe" if may_be else None)


def find_marks(header: Sequence[str]) -> tuple[tuple[str, int], ...]:
    return tuple((kind, place) for place, cell in enumerate(header) if (kind := _mark_kind(cell)))


@lru_cache(maxsize=4096)
def meaning(kind: str, value: str) -> str:
    """A side, a reason for removal, `speaker` for a word that is a speaker's label, or nothing."""
    word = fold(value)
    if kind in FLAGS:
        for means, answer in zip(FLAGS[kind], ("yes", "no"), strict=True):
            if word in listed(f"values.{answer}"):
                return means
    if kind in _SIDES:
        return ""
    means = next((m for name, m in _VALUES.items() if word in listed(f"values.{name}")), "")
    if kind == "maybe":
        return "" if means in _SIDES else means
    return means or ("speaker" if word and read_label(value).word == word else "")


def _usable(marks: Marks, speakers: Sequence[str], layout: Layout | None) -> list[list[str]]:
    """What each mark means for each message, less what the layout says itself."""
    paths = layout.paths if layout else {}
    own = {"private": {"private_note"}, "event": {"event"}, "role": {*_SIDES, "speaker"}}
    ignored = {means for kind, each in own.items() if kind in paths for means in each}
    usable = []
    for kind, values in marks:
        if kind in _SIDES:
            # A column that names each row's own author says nothing.
            same = [bool(a) and a == b for a, b in zip(values, speakers, strict=True)]
            useful = any(same) and not all(same) and kind not in ignored
            usable += [[kind * each for each in same]] if useful else []
            continue
        means = {value: meaning(kind, value) for value in set(values)}
        if kind == "maybe" and len(means) == 1:
            continue
        unheard = set(ignored)
        # "inbound" on every row of two speakers says who dialled.
        if len(set(means.values()) & set(_SIDES)) < 2 and len(set(speakers)) > 1:
            unheard.update(_SIDES)
        if len(means) == 1 and len(set(speakers)) > 1:
            unheard.update(("speaker", "event"))
        heard = {
            v: _WORD + v if m == "speaker" else m for v, m in means.items() if m not in unheard
        }
        usable += [[heard.get(value, "") for value in values]] if any(heard.values()) else []
    return usable


@lru_cache(maxsize=4096)
def _label(parts: tuple[str, ...], layout: Layout | None) -> str:
    private, event, side, speaker, person, *means = parts
    if private or "private_note" in means:
        return MARK + "private_note"
    if event or "event" in means:
        return MARK + "event"
    role = layout.roles.get(fold(side or speaker)) if layout else None
    told = read_label(speaker)
    # A direction is somebody's point of view, so a plain word for the role counts for more.
    if not told.role or told.word in speaker_words("ambiguous"):
        role = role or ("user" if "user" in means else "system" if "system" in means else None)
    if not told.role:
        side = side or next((each[1:] for each in means if each.startswith(_WORD)), "")
    return full_label(role, side, speaker, person) if role or side or person else speaker


def _speakers(columns: Columns, blank: Sequence[str]) -> Sequence[str]:
    """On a recording with a side on each channel, the diarizer's numbers add nothing."""
    speakers, channels = columns.get("speaker", blank), columns.get("channel", ())
    if (
        channels
        and len(set(channels)) == 2
        and all(read_label(e).numbered for e in {*channels, *speakers} if e)
    ):
        return channels
    return speakers


def _sentences(words: list[Segment]) -> list[Segment]:
    def spaced(word: str) -> str:
        return f" {word}" if word[0].isalnum() and not is_han(word) else word

    runs = groupby(words, itemgetter(0))
    return [(label, "".join(spaced(w) for _, w in run if w).strip()) for label, run in runs]


def segments_of(columns: Columns, marks: Marks, layout: Layout | None) -> list[Segment]:
    """One for each message, even if it has no text."""
    texts = columns["text"]
    blank = [""] * len(texts)
    labels = _speakers(columns, blank)
    means = _usable(marks, labels, layout) if marks else []
    if layout or means or "person" in columns:
        kinds = ("private", "event", "role")
        own = (*(columns.get(kind, blank) for kind in kinds), labels, columns.get("person", blank))
        labels = [_label(parts, layout) for parts in zip(*own, *means, strict=True)]
    segments = list(zip(labels, texts, strict=True))
    return _sentences(segments) if layout and layout.entries.get("words") else segments


def unknown_types(segments: list[Segment], marks: Marks, layout: Layout | None) -> list[Segment]:
    """A doubt, if beside plain messages stand some of a type that may be no speech."""
    if not marks or (layout and layout.paths.keys() & {"event", "private"}):
        return []
    kept = [n for n, (label, text) in enumerate(segments) if text and not label.startswith(MARK)]
    for kind, values in marks:
        types = {values[place] for place in kept} if kind == "kind" else set()
        others = {each for each in types if fold(each) not in listed("values.speech")}
        unknown = {each for each in others if each and not meaning(kind, each)}
        if unknown and others != types:
            findings.report("types", unknown)
            return [(DOUBT, DOUBT)]
    return []
