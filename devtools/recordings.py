"""Calls in synthetic voices, at telephone quality. Piper and espeak-ng are for tests only."""

import io
import subprocess
import wave
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from scipy.signal import butter, resample_poly, sosfilt

RATE = 8000
PIPER = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
MANDARIN = ("cmn-latn-pinyin+f3", "cmn-latn-pinyin+m3")
SPEECH_RATE = 16000


class Line(NamedTuple):
    side: int
    text: str
    pause: float = 0.6
    """Seconds since the line before it ended. Below zero, it interrupts."""


class Call(NamedTuple):
    sides: np.ndarray
    """A row of samples for each side."""
    times: list[tuple[float, float]]


@cache
def _piper(name: str):
    import json

    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    model, config = (
        hf_hub_download("rhasspy/piper-voices", PIPER[name] + e) for e in ("", ".json")
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    settings = PiperConfig.from_dict(json.loads(Path(config).read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(model, options), settings)


@cache
def speak(text: str, voice: str) -> np.ndarray:
    """Clean speech at 16 kHz, the same each time. A voice that is not Piper's is espeak-ng's."""
    if voice in PIPER:
        from piper import SynthesisConfig

        parts = _piper(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        samples = np.concatenate([each.audio_float_array for each in parts])
    else:
        command = ["espeak-ng", "-v", voice, "-s", "160", "--stdout", text]
        sound = subprocess.run(command, capture_output=True, check=True).stdout
        with wave.open(io.BytesIO(sound)) as file:
            samples = np.frombuffer(file.readframes(len(sound)), np.int16) / 32768
    samples = resample_poly(samples, 320, 441)  # both speak at 22,050 Hz
    loud = np.flatnonzero(np.abs(samples) > 0.005)
    samples = samples[loud[0] : loud[-1]]
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


def converse(
    lines: Sequence[Line], voices: Sequence[str], say: Callable[[str, str], np.ndarray] = speak
) -> Call:
    """Each side on its own row, in the telephone's band of 300 to 3,400 Hz."""
    band = butter(4, (300, 3400), "bandpass", fs=RATE, output="sos")
    sounds = [resample_poly(say(each.text, voices[each.side]), RATE, SPEECH_RATE) for each in lines]
    times, end = [], 0.0
    for line, sound in zip(lines, sounds, strict=True):
        start = end + line.pause
        times.append((start, start + len(sound) / RATE))
        end = max(end, times[-1][1])
    sides = np.zeros((len(voices), int((end + 1) * RATE)))
    for line, sound, (start, _) in zip(lines, sounds, times, strict=True):
        sides[line.side, int(start * RATE) :][: len(sound)] += sound
    return Call(sosfilt(band, sides), times)


def on_the_line(
    sides: np.ndarray, bleed: float = -22, delay: float = 0.06, noise: float = -58
) -> np.ndarray:
    """Each channel with hiss, and with the other's echo. Levels are in decibels."""
    echo = np.roll(sides[::-1], int(delay * RATE), axis=1) * 10 ** (bleed / 20)
    return sides + echo + np.random.default_rng(0).normal(0, 10 ** (noise / 20), sides.shape)


def mixed(sides: np.ndarray) -> np.ndarray:
    return sides.sum(axis=0, keepdims=True)


def record(path: Path, channels: np.ndarray, codec: str = "pcm_mulaw") -> Path:
    """The file's suffix chooses its container."""
    layout = "mono" if len(channels) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(channels.astype(np.float32, order="C"), "fltp", layout)
    frame.rate = RATE
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, RATE, layout=layout)
        file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def hold_music(seconds: float) -> np.ndarray:
    """Plucked chords, two to the second."""
    time = np.arange(RATE // 2) / RATE
    roots = np.random.default_rng(0).choice([0, 2, 4, 5, 7, 9], int(seconds * 2))
    chords = [
        sum(
            np.sin(2 * np.pi * 330 * 2 ** ((root + step) / 12) * overtone * time) / overtone
            for step in (0, 4, 7)
            for overtone in (1, 2, 3)
        )
        for root in roots
    ]
    return 0.06 * np.concatenate([each * np.exp(-3 * time) for each in chords])
