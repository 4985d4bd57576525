"""SRT and WebVTT, with speakers as `[SPEAKER_00]: `, `客服：` or `<v Name>`."""

import html
import re
from collections.abc import Iterable, Iterator

from turnmill.formats import limits
from turnmill.formats.chunks import Call, Options, Segment, Unreadable
from turnmill.formats.readers.lines import Line, read_line, speaker_labels

TIMING = re.compile(r"^[ \t]*[\d:]+[.,]\d+[ \t]*-->", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^ >]{1,80})? ([^>]{1,80})>")
_MARKUP = re.compile(r"</?(?:[biucv]|font|ruby|rt|lang|\d[\d:.]+)(?:[ .][^<>]*)?>|\{\\[^{}]*\}")
_HIGHLIGHT = re.compile(r"</?u>")
_VOICED = "<v>"


def _cues(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines of each cue. A number or name before the timing, and comments, are not text."""
    cue: list[str] | None = None
    for line in map(str.strip, lines):
        if TIMING.match(line):
            if cue:  # no blank line came between, so the last line can be this cue's number
                yield cue[:-1] if cue[-1].isdigit() else cue
            cue = []
        elif cue is not None and line:
            cue += [line] if len(cue) <= limits.DIALOGUE_TURNS else []
        elif cue:
            yield cue
            cue = None
    if cue:
        yield cue


def _read_cue(cue: list[str]) -> list[Line]:
    """A voice's name is a label whatever it holds, and gets a mark in `time` that says so."""
    lines: list[Line] = []
    for place, part in enumerate(parts := _VOICE.split("\n".join(cue))):
        if place % 2 == 0:
            texts = (each.strip("- ") for each in html.unescape(_MARKUP.sub("", part)).split("\n"))
            first, *rest = [text for text in texts if text] or [""]
            name = html.unescape(parts[place - 1]).strip() if place else ""
            lines += (
                [Line(first, name, first, _VOICED)]
                if name
                else map(read_line, filter(None, [first]))
            )
            lines += map(read_line, rest)
    return lines


def _sentences(lines: Iterable[str]) -> Iterator[list[str]]:
    """With word highlighting, a sentence has a cue for each word, and one for each pause."""
    held: list[str] = []
    words, highlighted = "", False
    for cue in _cues(lines):
        own, marked = _HIGHLIGHT.subn("", "".join("".join(cue).split()))
        if own != words or not (marked or highlighted):
            yield from [held] if held else []
            held = cue
        elif not marked:
            held = cue  # In Chinese, only these lack a space between all characters.
        words, highlighted = own, bool(marked)
    yield from [held] if held else []


def read_subtitles(
    file: str, lines: Iterable[str], options: Options
) -> Iterator[Call | Unreadable]:
    cues, size = [], 0
    for cue in _sentences(lines):
        size += sum(map(len, cue))
        if size > 3 * limits.DIALOGUE_CHARACTERS or len(cue) > limits.DIALOGUE_TURNS:
            yield Unreadable(file, 1, "too_long", limits.LONG_DIALOGUE)
            return
        cues.append(_read_cue(cue))
    every = [line for cue in cues for line in cue]
    voiced = {line.label for line in every if line.time == _VOICED}
    speakers = voiced or speaker_labels(every, options.roles)
    segments: list[Segment] = []
    for read in cues:
        for place, line in enumerate(read):
            if line.label in speakers:
                segments.append((line.label, line.text))
            elif place == 0:
                segments.append(("", line.whole))
            else:
                label, text = segments[-1]
                space = " " if text and text[-1].isascii() and line.whole[0].isascii() else ""
                segments[-1] = label, text + space + line.whole
    yield Call(1, "", [segment for segment in segments if segment[1]])
