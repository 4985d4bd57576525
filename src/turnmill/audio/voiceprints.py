"""Vectors that describe a voice: from the spectrum alone, or from a pretrained model."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from turnmill.audio.decoding import RATE
from turnmill.ml import loading, pick_device

Embedder = Callable[[np.ndarray], np.ndarray]
"""From samples to rows that are evenly spaced in time. A speaker-verification model gives one."""

SPAN, HOP, FFT = 640, 320, 1024
BANDS, CEPSTRA = 32, 20
TELEPHONE = (200, 3700)
LAYER = 1
"""A speech encoder's later layers say more of the words and less of the voice."""


@cache
def _bands() -> np.ndarray:
    def mel(hertz: np.ndarray) -> np.ndarray:
        return np.log1p(hertz / 700)

    low, high = mel(np.array(TELEPHONE))
    centres, step = np.linspace(low, high, BANDS, retstep=True)
    return (1 - abs(mel(np.fft.rfftfreq(FFT, 1 / RATE))[:, None] - centres) / step).clip(0)


def timbre(samples: np.ndarray) -> np.ndarray:
    """Mel cepstra, without the first, which is the loudness."""
    frames = sliding_window_view(np.pad(samples, (SPAN - HOP) // 2), SPAN)[::HOP]
    power = abs(np.fft.rfft(frames * np.hanning(SPAN), FFT)) ** 2 + 1e-10
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(1, CEPSTRA)))
    return (np.log(power @ _bands()) @ cosines).astype(np.float32)


@cache
def speaker_model(name: str, device: str) -> Embedder:
    """An x-vector model, such as WavLM for speaker verification, or any encoder of its family."""
    import torch
    from transformers import AutoConfig, AutoFeatureExtractor, AutoModel, AutoModelForAudioXVector

    network: Any
    with loading(name, "the speaker model"):
        config = AutoConfig.from_pretrained(name)
        if not hasattr(config, "conv_stride"):
            raise ValueError("it is no model of the wav2vec 2.0, HuBERT or WavLM kind.")
        if verifies := any(each.endswith("XVector") for each in config.architectures or ()):
            network = AutoModelForAudioXVector.from_pretrained(name)
        else:
            network = AutoModel.from_pretrained(name, num_hidden_layers=LAYER)
        prepare = AutoFeatureExtractor.from_pretrained(name)
    network.to(pick_device(device), torch.float32)

    @torch.inference_mode()
    def embed(samples: np.ndarray) -> np.ndarray:
        # An x-vector needs more than a syllable.
        enough = np.resize(samples, max(len(samples), RATE * verifies))
        values = prepare(enough, sampling_rate=RATE, return_tensors="pt").input_values
        found = network(values.to(network.device))
        return (found.embeddings if verifies else found.last_hidden_state[0]).cpu().numpy()

    return embed
