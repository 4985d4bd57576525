"""Who speaks when: by channel where each side has one, and otherwise by voice."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from turnmill.audio.activity import cut, find_speech, joined, padded, speech_odds
from turnmill.audio.channels import Channels, study_channels
from turnmill.audio.decoding import Opener, Stretch, blocks, clips, frames_in
from turnmill.audio.diarization import Diarizer
from turnmill.audio.settings import TranscribeSettings
from turnmill.audio.voiceprints import speaker_model, timbre
from turnmill.formats.chunks import BadRecord
from turnmill.formats.recordings import SILENT, SpeakersBy

PAUSE = frames_in(0.7)
"""A shorter one does not end a speaker's stretch."""
MARGIN = frames_in(0.1)
LONGEST = frames_in(15)
SPEAKER_MODEL = "facebook/wav2vec2-base-960h"
PLAIN_BY_TIMBRE = 1.3
"""The clarity from which no model is asked, unless one is named."""


class Timeline(NamedTuple):
    channels: Channels
    stretches: list[Stretch]
    """In the order of their starts."""
    speakers_by: SpeakersBy


def read_clips(
    opener: Opener, channels: Channels, stretches: Sequence[Stretch]
) -> Iterator[np.ndarray]:
    return clips(channels.cleaned(blocks(opener)), stretches)


def _by_voice(
    opener: Opener, channels: Channels, speech: list[Stretch], settings: TranscribeSettings
) -> list[Stretch]:
    """The stretches have no speaker if two cannot be told apart."""
    attempt = partial(Diarizer, speech, channels.levels, partial(read_clips, opener, channels))
    name = settings.speaker_model
    attempts = [] if name else [attempt(timbre)]
    if name or attempts[0].clarity < PLAIN_BY_TIMBRE:
        # The model is loaded only if there is enough speech to give it.
        attempts.append(attempt(lambda x: speaker_model(name or SPEAKER_MODEL, settings.device)(x)))
    best = max(attempts, key=lambda each: each.clarity)
    found = best.stretches() if best.clarity >= 1 else []
    return found if any(each.speaker for each in found) else speech


def find_speakers(opener: Opener, settings: TranscribeSettings) -> Timeline:
    """Reads the recording several times, and keeps only a few numbers for each frame."""
    channels = study_channels(blocks(opener))
    odds = speech_odds(channels.cleaned(blocks(opener)), channels)
    sides = [own for n in range(len(odds)) if (own := find_speech(odds, channels, n))]
    by: SpeakersBy
    if len(sides) > 1:
        sides, by = [[e._replace(speaker=e.channel) for e in own] for own in sides], "channel"
    elif sides:
        sides = [_by_voice(opener, channels, sides[0], settings)]
        by = "nothing" if sides[0][0].speaker is None else "voice"
    else:
        raise BadRecord(SILENT, "nobody speaks in it")
    rough = [joined(own, PAUSE) for own in sides]
    whole: list[Stretch] = []
    for place, own in enumerate(sides):
        others = chain(*rough[:place], *rough[place + 1 :])
        whole += padded(joined(own, PAUSE, others), MARGIN, odds.shape[1])
    parts = (part for each in whole for part in cut(each, channels.levels, LONGEST))
    return Timeline(channels, sorted(parts), by)
