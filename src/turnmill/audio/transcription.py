"""From recordings to their segments. The windows of short recordings share a batch."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from turnmill.audio.decoding import FRAME, RATE, Opener, Stretch
from turnmill.audio.recognition import Hearing, Recognizer, Work
from turnmill.audio.settings import TranscribeSettings
from turnmill.audio.speakers import find_speakers, read_clips
from turnmill.audio.windows import Clip, pack
from turnmill.formats.chunks import BadRecord
from turnmill.formats.recordings import SILENT, Segment, SpeakersBy
from turnmill.language.text import is_han

Key = TypeVar("Key")


@dataclass
class Result(Generic[Key]):
    key: Key
    hearing: Hearing = field(default_factory=Hearing)
    speakers_by: SpeakersBy | None = None
    fault: BadRecord | None = None
    segments: list[Segment] = field(default_factory=list)


def _seconds(frame: int) -> float:
    return round(frame * FRAME / RATE, 2)


def _segments(texts: dict[Stretch, str]) -> list[Segment]:
    """A speaker's segment lasts until another speaks."""
    segments: list[Segment] = []
    for (start, end, _, number), text in texts.items():
        if not any(map(str.isalnum, text)):
            continue
        speaker = None if number is None else f"SPEAKER_{number:02}"
        if speaker and segments and (last := segments[-1]).speaker == speaker:
            unspaced = is_han(text.strip()[0]) and not last.text[-1].isalnum()
            last.end, last.text = _seconds(end), last.text + " " * (not unspaced) + text.strip()
        else:
            start_end = {"start": _seconds(start), "end": _seconds(end)}
            segments.append(Segment(**start_end, speaker=speaker, text=text.strip()))
    return segments


def _finished(result: Result[Key]) -> Result[Key]:
    if not result.fault:
        result.segments = _segments(result.hearing.texts)
        if not result.segments:
            result.fault = BadRecord(SILENT, "no word can be made out in it")
    return result


def transcribe(
    recordings: Iterable[tuple[Key, Opener]],
    settings: TranscribeSettings,
    advance: Callable[[float], None] = lambda _: None,
) -> Iterator[Result[Key]]:
    """A result for each recording, in order. `advance` is given shares of a recording."""
    recognizer = Recognizer(settings)
    waiting: deque[Result[Key]] = deque()
    batch: list[Work] = []
    for key, opener in recordings:
        result, left = Result(key), 1.0
        try:
            channels, stretches, result.speakers_by = find_speakers(opener, settings)
            for window in pack(map(Clip, stretches, read_clips(opener, channels, stretches))):
                batch.append((result.hearing, window))
                if len(batch) == recognizer.batch_size:
                    recognizer.hear(batch)
                    batch = []
                    while waiting:
                        yield _finished(waiting.popleft())
                advance(share := len(window.clips) / len(stretches))
                left -= share
        except BadRecord as fault:
            result.fault = fault
        advance(left)
        waiting.append(result)
        while waiting and not batch:
            yield _finished(waiting.popleft())
    if batch:
        recognizer.hear(batch)
    yield from map(_finished, waiting)
