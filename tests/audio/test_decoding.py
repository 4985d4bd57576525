import io
import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.recordings import RATE, record
from turnmill.audio import decoding
from turnmill.audio.channels import study_channels
from turnmill.audio.decoding import FRAME, Stretch, blocks, clips
from turnmill.audio.windows import WINDOW, Clip, Window, Word, pack
from turnmill.formats.chunks import BadRecord


def noise(path, seconds):
    samples = np.random.default_rng(0).normal(0, 0.1, (2, seconds * RATE))
    return partial(record(path, samples).open, "rb")


def test_amr():
    # Fifty frames of 20 ms at 12.2 kbit/s.
    content = b"#!AMR\n" + (b"\x3c" + bytes(range(31))) * 50
    [block] = blocks(partial(io.BytesIO, content))
    assert block.shape == (1, 32, FRAME)


def test_clips_cross_blocks_and_overlap(tmp_path):
    opener = noise(tmp_path / "a.wav", 100)
    whole = np.concatenate(list(blocks(opener)), axis=1)
    stretches = [
        Stretch(5, 9, 0),
        Stretch(900, 1200, 1),
        Stretch(950, 990, 0),
        Stretch(3100, 3125, 1),
    ]
    for each, clip in zip(stretches, clips(blocks(opener), stretches), strict=True):
        assert np.array_equal(clip, whole[each.channel, each.start : each.end].ravel())


def test_memory_holds_no_more_of_a_longer_recording(tmp_path):
    peaks = []
    for seconds in (200, 800):
        opener = noise(tmp_path / "a.wav", seconds)
        tracemalloc.start()
        channels = study_channels(blocks(opener))
        last = channels.levels.shape[1]
        next(clips(channels.cleaned(blocks(opener)), [Stretch(last - 50, last, 0)]))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_HOURS", 1 / 3600)
    with pytest.raises(BadRecord, match="too_long"):
        list(blocks(noise(tmp_path / "a.wav", 2)))


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noise(tmp_path / "a.wav", 1)
    with pytest.raises(BadRecord, match="damaged_recording"):
        list(blocks(partial(io.BytesIO, b"ffconcat version 1.0\nfile a.wav\n")))


def clips_of(*lengths):
    return [Clip(Stretch(n, n + 1, n % 2), np.ones(FRAME * each)) for n, each in enumerate(lengths)]


@given(st.lists(st.integers(1, 470), max_size=12))
def test_windows_hold_every_clip_once_and_in_order(lengths):
    windows = list(pack(clips_of(*lengths)))
    assert [c.stretch.start for each in windows for c in each.clips] == list(range(len(lengths)))
    assert all(len(each) <= WINDOW for each in windows)
    assert sum(each.samples().sum() for each in windows) == FRAME * sum(lengths)


def test_a_word_with_a_rough_time_stays_with_its_sentence():
    window = Window(clips_of(31, 31))  # from 0 to 1 s, and from 1.4 to 2.4 s
    words = [Word(" Your", 0, 0.5), Word(" name?", 0.5, 0.8), Word(" It's", 0.8, 1.5)]
    assert window.texts([*words, Word(" Ann.", 1.5, 2.4)]) == [" Your name?", " It's Ann."]
    assert Window(clips_of(31, 200)).passed_over(words, ["Your name?", "It's Ann, you see"]) == [
        False,
        True,
    ]
