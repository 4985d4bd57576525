"""Running the tagger: for each token of a dialogue, the chance that it is of each personal tag."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from turnmill.language.lexicon import data_file
from turnmill.privacy.tagger.features import REMEMBERED, Featurizer

CARD = data_file("privacy/tagger/tagger.json")
VECTORS = data_file("privacy/tagger/vectors.npy")
INT8, FLOAT = data_file("privacy/tagger/int8.onnx"), data_file("privacy/tagger/float.onnx")
# A longer dialogue is read in windows, each with a margin of context on both sides.
WINDOW, MARGIN = 2000, 100
GPU, GPU_BATCH = "CUDAExecutionProvider", 128

Said = tuple[str, str]
"""A turn's text and its speaker."""


class Card(msgspec.Struct):
    tags: list[str]
    scale: float
    vocabulary: list[str]


class Scores(NamedTuple):
    """The tokens of one turn."""

    spans: np.ndarray
    chances: np.ndarray
    """A column for each tag, and a last one for the chance that a value starts there."""
    personal: np.ndarray
    """The sum over the tags."""


class Tagger:
    def __init__(self, folder: Path = CARD.parent, batch: int | None = None) -> None:
        """`batch` forces the GPU's way of reading, in floats and many dialogues at once."""
        import onnxruntime

        # `turnmill/__init__.py` has switched it off, unless the program loaded the library first.
        onnxruntime.disable_telemetry_events()
        card = msgspec.json.decode((folder / CARD.name).read_bytes(), type=Card)
        self.tags, self._scale = card.tags, np.float32(card.scale)
        self._read = lru_cache(REMEMBERED // 8)(Featurizer(card.vocabulary).read)
        self._vectors = np.asarray(np.load(folder / VECTORS.name, mmap_mode="r"))
        options = onnxruntime.SessionOptions()
        # Stages use every core by running a process on each.
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        providers = [GPU] if GPU in onnxruntime.get_available_providers() else []
        self._batch = batch or GPU_BATCH
        if providers or batch:
            providers.append("CPUExecutionProvider")
            self._session = onnxruntime.InferenceSession(folder / FLOAT.name, options, providers)
        if not batch and not (providers and GPU in self._session.get_providers()):
            # int8 scales by the whole input, so a batch would let dialogues affect each other.
            self._batch, cpu = 1, ["CPUExecutionProvider"]
            self._session = onnxruntime.InferenceSession(folder / INT8.name, options, cpu)

    def _run(self, windows: list[np.ndarray]) -> Iterator[np.ndarray]:
        lengths = np.array([len(each) for each in windows])
        rows = np.zeros((lengths.max(), len(windows), windows[0].shape[1]), np.int32)
        for at, window in enumerate(windows):
            rows[: len(window), at] = window
        vectors = self._vectors[rows].sum(2, dtype=np.int16) * self._scale
        [chances] = self._session.run(None, {"vectors": vectors, "lengths": lengths})
        return (chances[:length, at] for at, length in enumerate(lengths))

    def _chances(self, sequences: list[np.ndarray]) -> list[np.ndarray]:
        found = [np.empty((len(each), len(self.tags) + 1), np.float32) for each in sequences]
        places = [(n, at) for n, each in enumerate(sequences) for at in range(0, len(each), WINDOW)]
        places.sort(key=lambda place: place[1] - len(sequences[place[0]]))
        for first in range(0, len(places), self._batch):
            batch = places[first : first + self._batch]
            windows = [sequences[n][max(0, at - MARGIN) : at + WINDOW + MARGIN] for n, at in batch]
            for (n, at), chances in zip(batch, self._run(windows), strict=True):
                found[n][at : at + WINDOW] = chances[min(at, MARGIN) :][:WINDOW]
        return found

    def score(self, dialogues: Sequence[Sequence[Said]], least: float) -> list[dict[int, Scores]]:
        """For each dialogue, the turns in which some token is personal with this chance or more."""
        read = [[self._read(*said) for said in each or [("", "user")]] for each in dialogues]
        sequences = [np.concatenate([turn.rows for turn in turns]) for turns in read]
        found = []
        for turns, chances in zip(read, self._chances(sequences), strict=True):
            personal = chances[:, :-1].sum(1)
            bounds = np.cumsum([0, *(len(turn.rows) for turn in turns)])
            personal[bounds[:-1]] = 0
            marked = np.flatnonzero(np.maximum.reduceat(personal, bounds[:-1]) >= least).tolist()
            parts = {index: slice(bounds[index] + 1, bounds[index + 1]) for index in marked}
            found.append(
                {n: Scores(turns[n].spans[1:], chances[s], personal[s]) for n, s in parts.items()}
            )
        return found


@cache
def tagger() -> Tagger:
    return Tagger()
