from functools import partial

import numpy as np
import pytest

from devtools.recordings import RATE, Line, converse, hold_music, mixed, on_the_line, record
from tests.audio.calls import ENGLISH, VOICES, english
from turnmill.audio.decoding import FRAME
from turnmill.audio.decoding import RATE as HEARD_RATE
from turnmill.audio.settings import TranscribeSettings
from turnmill.audio.speakers import SPEAKER_MODEL, find_speakers
from turnmill.audio.voiceprints import speaker_model
from turnmill.errors import TurnmillError
from turnmill.formats.chunks import BadRecord

SIDES = [each.side for each in ENGLISH]


def timeline(tmp_path, channels, name="call.wav", codec="pcm_mulaw", **settings):
    file = record(tmp_path / name, channels, codec)
    return find_speakers(partial(file.open, "rb"), TranscribeSettings(**settings))


def times(found):
    return np.array([each[:2] for each in found.stretches]) * FRAME / HEARD_RATE


def turns(found):
    speakers = [each.speaker for each in found.stretches]
    return [a for a, b in zip(speakers, [-1, *speakers], strict=False) if a != b]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("call.wav", "pcm_mulaw"),
        ("call.wav", "pcm_alaw"),
        ("call.mp3", "libmp3lame"),
        ("call.opus", "libopus"),
        ("call.m4a", "aac"),
        ("call.flac", "flac"),
    ],
)
def test_two_channels_are_two_speakers_in_any_format(tmp_path, name, codec):
    found = timeline(tmp_path, on_the_line(english().sides), name, codec)
    assert (found.speakers_by, turns(found)) == ("channel", SIDES)
    assert times(found) == pytest.approx(np.array(english().times), abs=0.35)


@pytest.mark.parametrize(
    ("bleed", "delay", "quieter"), [(-99, 0, 1), (-10, 0, 1), (-14, 0.3, 1), (-30, 0.1, 0.05)]
)
def test_an_echo_is_no_turn(tmp_path, bleed, delay, quieter):
    sides = english().sides * [[1], [quieter]]
    assert turns(timeline(tmp_path, on_the_line(sides, bleed, delay, noise=-70))) == SIDES


def test_the_echo_of_a_long_tone_mutes_no_speech(tmp_path):
    time, call = np.arange(40 * RATE) / RATE, converse(ENGLISH[:2], VOICES)
    ringing = 0.2 * np.sin(2 * np.pi * 450 * time) * (time % 2 < 1)
    found = timeline(tmp_path, on_the_line(np.hstack([call.sides, [ringing, 0 * ringing]])))
    assert times(found)[:2] == pytest.approx(np.array(call.times), abs=0.35)


def test_a_lone_word_is_a_turn(tmp_path):
    lines = [
        *ENGLISH[:3],
        Line(1, "Great."),
        ENGLISH[2],
        ENGLISH[5],
        ENGLISH[6],
        Line(1, "Correct."),
    ]
    assert turns(timeline(tmp_path, on_the_line(converse(lines, VOICES).sides))) == SIDES


@pytest.mark.parametrize("second", [None, 1, -0.5, 0], ids=["mono", "copy", "inverted", "empty"])
def test_one_channel_is_told_apart_by_voice(tmp_path, second):
    channel = mixed(on_the_line(english().sides, -99))
    found = timeline(
        tmp_path, channel if second is None else np.vstack([channel, channel * second])
    )
    assert (found.speakers_by, turns(found)) == ("voice", SIDES)


def test_a_long_recording_is_told_apart_by_a_sample_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr("turnmill.audio.diarization.MOST_PIECES", 15)
    assert turns(timeline(tmp_path, np.tile(mixed(english().sides), 2))) == SIDES * 2


def test_a_named_model_tells_voices_apart(tmp_path):
    found = timeline(tmp_path, mixed(english().sides), speaker_model=SPEAKER_MODEL)
    assert turns(found) == SIDES


def test_one_voice_is_not_cut_in_two(tmp_path):
    found = timeline(tmp_path, on_the_line(english().sides, -99)[:1])
    assert (found.speakers_by, turns(found)) == ("nothing", [None])


def test_a_speaker_verification_model_gives_one_vector(tmp_path):
    from transformers import Wav2Vec2FeatureExtractor, WavLMConfig, WavLMForXVector

    sizes = {"hidden_size": 16, "intermediate_size": 16, "conv_dim": [8] * 7, "tdnn_dim": [8] * 5}
    config = WavLMConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    WavLMForXVector(config).save_pretrained(tmp_path)
    Wav2Vec2FeatureExtractor().save_pretrained(tmp_path)
    syllable = english().sides[0, RATE : RATE + 1000].astype(np.float32)
    assert speaker_model(str(tmp_path), "cpu")(syllable).shape == (1, 512)
    with pytest.raises(TurnmillError, match="Cannot load the speaker model"):
        speaker_model(str(tmp_path.parent), "cpu")


def test_hold_music_is_no_speech(tmp_path):
    sides, music = english().sides, hold_music(10)
    held = np.hstack([sides, np.vstack([music, 0 * music]), sides])
    found = timeline(tmp_path, on_the_line(held))
    start = sides.shape[1] / RATE
    assert turns(found) == SIDES * 2
    assert not any(start < end and begin < start + 10 for begin, end in times(found))
    with pytest.raises(BadRecord, match="silent_recording"):
        timeline(tmp_path, music[None])
