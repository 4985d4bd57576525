"""Where each channel has speech, by the Silero voice detector."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from faster_whisper.vad import get_vad_model

from turnmill.audio.channels import ABOVE_NOISE, Channels, around, near
from turnmill.audio.decoding import Stretch, frames_in

# Speech reaches the first probability, and lasts while it is above the second. They are low because
# some voices score little on a telephone line, and music scores next to nothing.
SURE, LIKELY = 0.3, 0.12
REACH = frames_in(0.2)
"""How far a sound may begin before the detector notices it."""
SHORTEST = frames_in(0.1)
REPLY = frames_in(1.5)
LEAD = frames_in(0.4)
"""The detector needs this much before a sound, and after it."""


def runs(flags: np.ndarray) -> list[list[int]]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def _audible(channels: Channels, channel: int) -> np.ndarray:
    levels = channels.levels[channel]
    noise, loud = np.quantile(levels, (0.05, 0.99))
    return channels.own[channel] & (levels > min(noise + ABOVE_NOISE / 2, loud - 20))


def _odds(frames: np.ndarray, wanted: np.ndarray, sounding: np.ndarray) -> np.ndarray:
    """After long speech the detector is deaf to a lone "No", so it hears short sounds afresh."""
    detect, odds = get_vad_model(), np.zeros(len(frames), np.float32)
    if wanted.any():
        odds[wanted] = detect(frames[wanted].ravel()).ravel()
    for start, end in runs(sounding):
        if 2 * SHORTEST < end - start < REPLY and odds[start:end].max() <= SURE:
            first = max(0, start - REACH)
            odds[start:end] = detect(frames[first:end].flatten()).ravel()[start - first :]
    return odds


def speech_odds(sound: Iterable[np.ndarray], channels: Channels) -> np.ndarray:
    """The probability of speech, by channel and frame."""
    odds, first = np.zeros(channels.own.shape, np.float32), 0
    wanted = [near(each, LEAD, LEAD) for each in channels.own]
    sounding = [near(_audible(channels, n), 1, 1) for n in range(len(odds))]
    for block in sound:
        span = slice(first, first := first + block.shape[1])
        for n, frames in enumerate(block):
            odds[n, span] = _odds(frames, wanted[n][span], sounding[n][span])
    return odds


def find_speech(odds: np.ndarray, channels: Channels, channel: int) -> list[Stretch]:
    """The detector says what is speech, and the level where exactly it begins and ends."""
    audible, chances = _audible(channels, channel), odds[channel]
    found = []
    for start, end in runs(near(chances > LIKELY, 1, REACH)):
        heard = start + np.flatnonzero(audible[start:end])
        if len(heard) >= SHORTEST and chances[heard].max() > SURE:
            parts = np.split(heard, 1 + np.flatnonzero(np.diff(heard) > REACH))
            found += [Stretch(int(e[0]), int(e[-1]) + 1, channel) for e in parts if len(e) > 1]
    return found


def joined(
    stretches: Iterable[Stretch], pause: int, others: Iterable[Stretch] = ()
) -> list[Stretch]:
    """Of one channel. A speaker's stretches become one where less than `pause` parts them.

    They stay apart if one of the `others` fits a short reply into the pause.
    """
    replies = sorted(
        (each.start + each.end) // 2 for each in others if each.end - each.start < REPLY
    )

    def is_one(before: Stretch, after: Stretch) -> bool:
        answered = bisect(replies, before.end - SHORTEST) < bisect(replies, after.start + SHORTEST)
        return before.speaker == after.speaker and after.start - before.end < pause and not answered

    whole: list[Stretch] = []
    for each in stretches:
        if whole and is_one(whole[-1], each):
            whole[-1] = whole[-1]._replace(end=each.end)
        else:
            whole.append(each)
    return whole


def padded(stretches: list[Stretch], margin: int, length: int) -> list[Stretch]:
    """Of one channel. Each gets a margin for its soft first and last sounds, if there is room."""
    limits = [0, *((a.end + b.start) // 2 for a, b in pairwise(stretches)), length]
    return [
        each._replace(start=max(low, each.start - margin), end=min(high, each.end + margin))
        for each, (low, high) in zip(stretches, pairwise(limits), strict=False)
    ]


def cut(stretch: Stretch, levels: np.ndarray, longest: int) -> Iterator[Stretch]:
    """Parts of at most `longest` frames, that meet where the channel is quietest."""
    start, shortest = stretch.start, longest // 3
    while stretch.end - start > longest:
        low, high = start + shortest, min(start + longest, stretch.end - shortest)
        end = low + int(around(levels[stretch.channel, low:high], 1, 1).sum(axis=1).argmin())
        yield stretch._replace(start=start, end=end)
        start = end
    yield stretch._replace(start=start)
