"""Which channels of a recording are speakers of their own, and what is only another's echo.

This works on loudness alone, which a codec keeps where it does not keep the waveform.
"""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from turnmill.audio.decoding import frames_in

# Levels are in decibels below full scale.
SILENCE = -75.0
TARGET = -24.0
"""What the loud frames of each channel are brought to."""
MOST_GAIN = 35.0
ABOVE_NOISE = 10.0
SEPARATION = 12.0
"""How much the balance of two channels must swing for them to be two speakers."""
ABOVE_ECHO = 7.0
ECHO_SPREAD = 3.0
LONGEST_DELAY = frames_in(0.6)
SUSTAINED = 5
"""Frames for which a level must last to be no click."""


class Channels(NamedTuple):
    levels: np.ndarray
    """Of each channel in each frame."""
    own: np.ndarray
    """Where a channel has sound that is neither an echo nor a copy of another channel."""
    echo: np.ndarray
    """Where it has another's echo and nothing else."""
    gains: np.ndarray

    def cleaned(self, blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """The recording at an even level, and without its echoes."""
        first = 0
        for block in blocks:
            heard = ~self.echo[:, first : first + block.shape[1]]
            first += block.shape[1]
            yield block[:, : heard.shape[1]] * (heard * self.gains[:, None])[..., None]


class Leak(NamedTuple):
    gain: float
    delay: int


def around(values: np.ndarray, before: int, after: int) -> np.ndarray:
    """A row for each value, of it and its neighbours."""
    return sliding_window_view(np.pad(values, (before, after), "edge"), before + after + 1)


def near(flags: np.ndarray, before: int, after: int) -> np.ndarray:
    return np.asarray(around(flags, before, after).any(axis=1))


def _sustained(values: np.ndarray) -> np.ndarray:
    return np.median(around(values, SUSTAINED // 2, SUSTAINED // 2), axis=1)


def _peaks(levels: np.ndarray, reach: int) -> np.ndarray:
    """The highest level near each frame, which hardly depends on where the frames are cut."""
    return around(levels, reach, reach).max(axis=1)


def _later(levels: np.ndarray, delay: int) -> np.ndarray:
    return np.pad(levels, (delay, 0), "edge")[: len(levels)]


def _leak(source: np.ndarray, target: np.ndarray, echo: np.ndarray) -> Leak:
    """How loud and how late one channel is heard on another, from where it speaks alone.

    `echo` is where the source is known to be an echo itself.
    """
    steps = np.diff(source), np.diff(target)
    delays = range(min(LONGEST_DELAY, len(source)))
    delay = max(delays, key=lambda n: steps[0][: len(steps[0]) - n] @ steps[1][n:])
    late = _later(source, delay)
    lasting = _sustained(late)
    loud = lasting > max(lasting.max() - 25, np.quantile(lasting, 0.05) + ABOVE_NOISE)
    loud &= ~_later(echo, delay)
    if loud.sum() <= SUSTAINED:
        return Leak(0, 0)
    ratios = np.sort(_sustained(_peaks(target, 2) - _peaks(late, 2))[loud])
    # An echo keeps one ratio. A second crowd, higher up, is of the echo in the other direction.
    crowds = np.searchsorted(ratios, ratios + ECHO_SPREAD) - np.arange(len(ratios))
    lowest = ratios[np.argmax(crowds >= crowds.max() / 4)]
    first = np.argmax(crowds * (ratios < lowest + SEPARATION))
    return Leak(float(np.median(ratios[first : first + crowds[first]])), delay)


def _swing(first: np.ndarray, second: np.ndarray) -> float:
    """How far the balance of two channels moves while either is loud. A copy's stays still."""
    first, second = _peaks(first, 7), _peaks(second, 7)
    loud = (first > first.max() - 15) | (second > second.max() - 15)
    low, high = np.quantile((first - second)[loud], (0.005, 0.995))
    return float(high - low)


def study_channels(blocks: Iterable[np.ndarray]) -> Channels:
    parts = [10 * np.log10(block.var(axis=2) + 1e-10) for block in blocks]
    levels = np.concatenate(parts or [np.full((1, 1), SILENCE, np.float32)], axis=1)
    peaks = [_sustained(each).max() for each in levels]
    distinct: list[int] = []
    for channel in np.argsort(np.negative(peaks), kind="stable"):
        if all(_swing(levels[channel], levels[other]) >= SEPARATION for other in distinct):
            distinct.append(channel)
    own, echo = np.zeros(levels.shape, bool), np.zeros(levels.shape, bool)
    own[distinct] = levels[distinct] > SILENCE

    def leak(pair: tuple[int, int]) -> Leak:
        return _leak(levels[pair[0]], levels[pair[1]], echo[pair[0]])

    # The faintest first: a side that says little would pass for the source of what it echoes.
    for source, target in sorted(permutations(distinct, 2), key=leak):
        gain, delay = leak((source, target))
        expected = around(_later(levels[source], delay), 2, 1).max(axis=1) + gain
        audible = expected > np.quantile(levels[target], 0.05) - ABOVE_ECHO
        echo[target] |= audible & (levels[target] < expected + ABOVE_ECHO)
    own &= ~echo
    for channel in distinct:
        # Under an interruption, the soft sounds between a speaker's loud ones are still theirs.
        echo[channel] &= ~near(own[channel] & (_sustained(own[channel].view(np.uint8)) > 0), 4, 4)
    loud = [
        np.quantile(a[b], 0.98) if b.any() else TARGET for a, b in zip(levels, own, strict=True)
    ]
    gains = 10 ** (np.minimum(TARGET - np.array(loud), MOST_GAIN) / 20)
    return Channels(levels, own, echo, gains.astype(np.float32))
