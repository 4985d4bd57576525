"""SRT and WebVTT, with speakers as `[SPEAKER_00]: `, `客服：` or `<v Name>`."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping

from turnmill.corpus.records import Speaker
from turnmill.formats import limits
from turnmill.formats.chunks import Call, Unreadable
from turnmill.formats.readers.lines import read_line, speaker_labels

TIMING = re.compile(r"^[ \t]*[\d:]+[.,]\d+[ \t]*-->", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^ >]{1,80})? ([^>]{1,80})>")
_MARKUP = re.compile(r"</?(?:[biucv]|font|ruby|rt|lang|\d[\d:.]+)(?:[ .][^<>]*)?>|\{\\[^{}]*\}")
_HIGHLIGHT = re.compile(r"</?u>")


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


def read_subtitles(
    file: str, lines: Iterable[str], roles: Mapping[str, Speaker]
) -> Call | Unreadable:
    cues, before, size = [], None, 0
    for cue in _cues(lines):
        # With word highlighting, a sentence has one cue for each of its words.
        bare = [_HIGHLIGHT.sub("", line) for line in cue]
        if not (before and before[1] == bare and (bare != cue or bare != before[0])):
            voiced = "\n".join(_VOICE.sub(r"\n\1: ", line) for line in cue)
            texts = html.unescape(_MARKUP.sub("", voiced)).split("\n")
            cues.append([read_line(text) for each in texts if (text := each.strip("- "))])
            size += sum(map(len, texts))
        before = cue, bare
        if size > 2 * limits.DIALOGUE_CHARACTERS or len(cue) > limits.DIALOGUE_TURNS:
            return Unreadable(file, 1, "too_long", limits.LONG_DIALOGUE)
    speakers = speaker_labels([line for cue in cues for line in cue], roles)
    segments: list[tuple[str, str]] = []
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
    return Call(1, "", [segment for segment in segments if segment[1]])
