"""Whisper always hears 30 seconds. Stretches of speech share such a window, and then its words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from turnmill.audio.decoding import FRAME, RATE, Stretch

WINDOW = 30 * RATE
GAP = int(0.4 * RATE)
"""The silence between two stretches."""
# In seconds of overlap: what one word can weigh, and what a change of stretch gains at a stop.
WORD, AT_STOP, AT_COMMA = 0.3, 0.35, 0.15
USUAL_WORD, LONGEST_WORD = 0.5, 2.5
SLOWEST_SPEECH = 1.0
"""Characters a second."""

_STOP = re.compile(r"[.?!。？！…]\W*$")
_COMMA = re.compile(r"[,，、;；:]\W*$")


class Clip(NamedTuple):
    stretch: Stretch
    samples: np.ndarray


class Word(NamedTuple):
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Window:
    clips: Sequence[Clip]

    def starts(self) -> list[int]:
        starts = [0]
        for before, after in zip(self.clips, self.clips[1:], strict=False):
            starts.append(starts[-1] + len(before.samples) + _gap(before, after))
        return starts

    def __len__(self) -> int:
        return self.starts()[-1] + len(self.clips[-1].samples)

    def halves(self) -> list["Window"]:
        half = (len(self.clips) + 1) // 2
        return [Window(each) for each in (self.clips[:half], self.clips[half:]) if each]

    def samples(self) -> np.ndarray:
        samples = np.zeros(WINDOW, np.float32)
        for clip, start in zip(self.clips, self.starts(), strict=True):
            samples[start : start + len(clip.samples)] = clip.samples
        return samples

    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The seconds at which the clips start, and those at which they end."""
        starts = np.array(self.starts()) / RATE
        return starts, starts + np.array([len(each.samples) for each in self.clips]) / RATE

    def passed_over(self, words: Sequence[Word], texts: Sequence[str]) -> list[bool]:
        """Which clips have next to no text, or a long part in which no word starts."""
        onsets = np.array([each.start for each in words])
        return [
            sum(map(str.isalnum, text)) < SLOWEST_SPEECH * (end - start)
            or np.diff([start, *onsets.clip(start, end), end]).max() > LONGEST_WORD
            for start, end, text in zip(*self.bounds(), texts, strict=True)
        ]

    def texts(self, words: Sequence[Word]) -> list[str]:
        """What was said in each clip. The words keep their order, and their times are rough."""
        if not words:
            return [""] * len(self.clips)
        starts, ends = self.bounds()
        places, scores, steps = np.arange(len(starts)), np.zeros(len(starts)), []
        for before, word in zip(["", *(each.text for each in words)], words, strict=False):
            bonus = AT_STOP if _STOP.search(before) else AT_COMMA if _COMMA.search(before) else 0
            # Whisper often ends a number with no stop.
            bonus = AT_STOP if before[-1:].isdigit() and word.text.istitle() else bonus
            ahead = places - places[:, None]
            options = scores[:, None] + np.select([ahead == 0, ahead > 0], [0, bonus], -np.inf)
            steps.append(options.argmax(axis=0))
            # A word's time takes in the silence before it.
            start = max(word.start, word.end - USUAL_WORD)
            overlaps = np.minimum(ends, word.end) - np.maximum(starts, start)
            scores = options.max(axis=0) + overlaps.clip(-1, WORD)
        texts, place = [""] * len(starts), scores.argmax()
        for word, step in zip(reversed(words), reversed(steps), strict=True):
            texts[place], place = word.text + texts[place], step[place]
        return texts


def _gap(before: Clip, after: Clip) -> int:
    """What follows on one channel stays as close as it was, since a word may span the two."""
    if before.stretch.channel != after.stretch.channel:
        return GAP
    return min(GAP, (after.stretch.start - before.stretch.end) * FRAME)


def pack(clips: Iterable[Clip]) -> Iterator[Window]:
    """In the order of speaking, so that the model hears each answer after its question."""
    taken: list[Clip] = []
    for clip in clips:
        if taken and len(Window([*taken, clip])) > WINDOW:
            yield Window(taken)
            taken = []
        taken.append(clip)
    if taken:
        yield Window(taken)
