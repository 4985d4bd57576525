"""A recording as a stream of samples, so that no more than half a minute of it is in memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

import av
import numpy as np

from turnmill.formats.chunks import BadRecord
from turnmill.formats.containers.archives import DAMAGE
from turnmill.formats.recordings import DAMAGED, SILENT

RATE = 16_000
FRAME = 512
"""Samples in the unit of time of this package, which is the voice detector's: 32 ms."""
BLOCK = 1000 * FRAME
LONGEST_HOURS = 4
MOST_CHANNELS = 8
MOST_DAMAGE = 0.05
"""The share of a recording's packets that may be lost."""
# FFmpeg also follows playlists, to other files and to the network.
CONTAINERS = "wav,w64,mp3,ogg,mov,amr,flac,aac,asf,matroska,avi,au,aiff,caf,sox,gsm,g729,mulaw,alaw"

Opener = Callable[[], IO[bytes]]


class Stretch(NamedTuple):
    """Speech of one speaker, between two frames."""

    start: int
    end: int
    channel: int
    speaker: int | None = None


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


def _damaged() -> BadRecord:
    return BadRecord(DAMAGED, "it is damaged, or in a format that cannot be decoded")


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise BadRecord("too_long", f"the recording is longer than {LONGEST_HOURS} hours")


def _decoded(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    good = lost = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
            good += 1
        except av.FFmpegError:
            lost += 1
    # A file that was cut off ends in half a packet.
    if lost > 1 + MOST_DAMAGE * good:
        raise _damaged()


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[np.ndarray]:
    resampler, form, layout = av.AudioResampler(), None, None
    for frame in frames:
        # Files that were joined end to end can change their rate on the way.
        if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
            if layout:
                yield from map(_samples, resampler.resample(None))
            elif frame.layout.nb_channels > MOST_CHANNELS:
                raise BadRecord(DAMAGED, f"it has over {MOST_CHANNELS} channels")
            layout = layout or frame.layout
            resampler = av.AudioResampler("flt", layout, RATE, frame_size=BLOCK // 10)
        frame.pts = None
        yield from map(_samples, resampler.resample(frame))
    if layout:
        yield from map(_samples, resampler.resample(None))


def _samples(frame: av.AudioFrame) -> np.ndarray:
    return frame.to_ndarray().reshape(frame.samples, -1).T


def _parts(opener: Opener) -> Iterator[np.ndarray]:
    options = {"format_whitelist": CONTAINERS}
    try:
        with (
            opener() as stream,
            av.open(stream, "r", options=options, metadata_errors="ignore") as container,
        ):
            if not container.streams.audio:
                raise BadRecord(SILENT, "it has no sound track")
            yield from _resampled(_decoded(container))
    except (av.FFmpegError, OSError, ValueError, *DAMAGE):
        raise _damaged() from None


def blocks(opener: Opener) -> Iterator[np.ndarray]:
    """Arrays of channels by frames by samples. Raises `BadRecord`."""
    waiting: list[np.ndarray] = []
    length = 0
    for part in _parts(opener):
        waiting.append(part)
        length += part.shape[1]
        _check_length(length / RATE)
        if sum(each.shape[1] for each in waiting) >= BLOCK:
            whole = np.concatenate(waiting, axis=1)
            waiting = [whole[:, BLOCK:]]
            yield _framed(whole[:, :BLOCK])
    if length % BLOCK:
        rest = np.concatenate(waiting, axis=1)
        yield _framed(np.pad(rest, ((0, 0), (0, -length % FRAME))))


def _framed(samples: np.ndarray) -> np.ndarray:
    return np.nan_to_num(samples, posinf=0, neginf=0).reshape(len(samples), -1, FRAME)


def clips(sound: Iterator[np.ndarray], stretches: Iterable[Stretch]) -> Iterator[np.ndarray]:
    """The samples of each stretch. They must come in the order of their starts."""
    held, first = next(sound), 0
    for start, end, channel, _ in stretches:
        while first + held.shape[1] < end:
            if (block := next(sound, None)) is None:
                raise _damaged()
            past = min(start - first, held.shape[1])
            held, first = np.concatenate([held[:, past:], block], axis=1), first + past
        yield held[channel, start - first : end - first].flatten()
