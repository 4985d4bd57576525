"""Two speakers on one channel.

Speech is cut into pieces of up to two seconds. Each sound votes for the other pieces that hold the
sounds most like it, and those are mostly the same speaker's. The graph of votes is cut in two. One
voice can be cut in two as well, so the cut counts only if few votes cross it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from turnmill.audio.activity import cut, runs
from turnmill.audio.decoding import Stretch, frames_in
from turnmill.audio.voiceprints import Embedder

PIECE = frames_in(2)
MOST_PIECES = 200
"""A long recording's speakers are learnt from this many, spread over it."""
FEWEST_PIECES = 3
"""Of each speaker."""
VOTES = 2
DYNAMIC_RANGE = 25
"""Decibels below a piece's peak, past which a sound tells more of the line than of the voice."""
# What two speakers must reach. See `Voices.clarity`.
ASSORTATIVITY, SENSITIVITY, SILHOUETTE = 0.35, 4.0, 0.3
# The cost of a change of speaker, in frames of contrary votes.
IN_SPEECH, IN_PAUSE = 6.0, 1.0
PAUSE = frames_in(0.2)

Reader = Callable[[Sequence[Stretch]], Iterator[np.ndarray]]


class Print(NamedTuple):
    rows: np.ndarray
    frames: np.ndarray
    """The frame of the recording that each row is from."""


def _print_of(piece: Stretch, rows: np.ndarray, levels: np.ndarray) -> Print:
    places = (np.arange(len(rows)) + 0.5) / len(rows) * (piece.end - piece.start)
    frames = piece.start + places.astype(int)
    loud = levels[piece.channel, frames] > levels[piece.channel, frames].max() - DYNAMIC_RANGE
    return Print(rows[loud], frames[loud])


class Voices:
    """The two sides of some pieces."""

    def __init__(self, prints: Sequence[Print]) -> None:
        rows = np.concatenate([each.rows for each in prints])
        self.is_pooled = len(rows) == len(prints)
        self._raw, self._mean = rows, rows.mean(axis=0)
        self._scale = 1 if self.is_pooled else rows.std(axis=0) + 1e-6
        self._rows = self._normal(rows)
        self._starts = np.cumsum([0, *(len(each.rows) for each in prints[:-1])])
        self._votes = max(VOTES, len(prints) // 3 * self.is_pooled)
        chosen = (self._choices(each.rows, place).ravel() for place, each in enumerate(prints))
        votes = np.array([np.bincount(each, minlength=len(prints)) for each in chosen])
        self._links = votes + votes.T
        self._weights = self._links.sum(axis=1)
        normal = self._links / np.sqrt(np.outer(self._weights, self._weights))
        self.sides = np.linalg.eigh(normal)[1][:, -2] > 0
        for _ in range(5):
            self.sides = self._leanings() > self._share()

    def _normal(self, rows: np.ndarray) -> np.ndarray:
        rows = (rows - self._mean) / self._scale
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)

    def _choices(self, rows: np.ndarray, own: int | None) -> np.ndarray:
        likeness = np.maximum.reduceat(self._normal(rows) @ self._rows.T, self._starts, axis=1)
        if own is not None:
            likeness[:, own] = -np.inf
        return np.argsort(-likeness, axis=1)[:, : self._votes]

    def _leanings(self) -> np.ndarray:
        return self._links @ self.sides / self._weights

    def _share(self) -> float:
        return float(np.average(self.sides, weights=self._weights))

    def clarity(self) -> float:
        """From 1 on, the sides are two speakers.

        Votes must stay on their side (Newman's assortativity), and few pieces may lie between the
        sides (d′). X-vectors are trained for their cosine, so that is the measure for them.
        """
        sides, weights, leanings = self.sides, self._weights, self._leanings()
        if min(sides.sum(), (~sides).sum()) < FEWEST_PIECES:
            return 0
        if self.is_pooled:
            unit = self._raw / np.linalg.norm(self._raw, axis=1, keepdims=True)
            distances, apart = 1 - unit @ unit.T, sides[:, None] != sides
            within = distances[~apart & ~np.eye(len(sides), dtype=bool)].mean()
            return float(1 - within / (distances[apart].mean() + 1e-9)) / SILHOUETTE
        low, high = (np.average(leanings[each], weights=weights[each]) for each in (~sides, sides))
        spread = np.average((leanings - np.where(sides, high, low)) ** 2, weights=weights) ** 0.5
        return float(
            min((high - low) / ASSORTATIVITY, (high - low) / (spread + 1e-9) / SENSITIVITY)
        )

    def evidence(self, rows: np.ndarray, own: int | None) -> np.ndarray:
        """For each row, above zero if it speaks for the second side."""
        return 2 * (self.sides[self._choices(rows, own)].mean(axis=1) - self._share())


class Diarizer:
    """Learns two voices from the speech on one channel. `read` gives the samples of stretches."""

    def __init__(
        self, speech: Iterable[Stretch], levels: np.ndarray, read: Reader, embed: Embedder
    ) -> None:
        self._pieces = [piece for each in speech for piece in cut(each, levels, PIECE)]
        self._levels, self._read, self._embed = levels, read, embed
        places = np.linspace(0, len(self._pieces) - 1, min(len(self._pieces), MOST_PIECES))
        sample = [self._pieces[round(each)] for each in places]
        self._known = dict(self._prints(sample)) if len(sample) >= 2 * FEWEST_PIECES else {}
        self._voices = Voices(list(self._known.values())) if self._known else None
        self.clarity = self._voices.clarity() if self._voices else 0

    def _prints(self, pieces: Sequence[Stretch]) -> Iterator[tuple[Stretch, Print]]:
        for piece, samples in zip(pieces, self._read(pieces), strict=False):
            yield piece, _print_of(piece, self._embed(samples), self._levels)

    def stretches(self) -> list[Stretch]:
        """The speech, cut where the speaker changes. The first to speak is speaker 0."""
        assert self._voices
        evidence, spoken = np.zeros((2, self._levels.shape[1]), np.float32)
        places = {piece: place for place, piece in enumerate(self._known)}
        rest = self._prints([each for each in self._pieces if each not in places])
        for prints in (self._known.items(), rest):
            for piece, (rows, frames) in prints:
                votes = self._voices.evidence(rows, places.get(piece))
                evidence[slice(piece.start, piece.end) if len(rows) == 1 else frames] = votes
                spoken[piece.start : piece.end] = 1
        costs = np.full(len(spoken), IN_SPEECH)
        # Of two places that the votes cannot tell apart, the quieter is the likelier.
        levels = self._levels[self._pieces[0].channel]
        costs += (levels - levels.max()).clip(-45) / 20
        for start, end in runs(spoken == 0):
            costs[start:end] = IN_PAUSE if end - start >= PAUSE else costs[start:end]
        sides = _likeliest_path(evidence, costs)
        sides ^= sides[self._pieces[0].start]
        return sorted(
            Stretch(start, end, self._pieces[0].channel, speaker)
            for speaker in (0, 1)
            for start, end in runs((spoken > 0) & (sides == speaker))
        )


def _likeliest_path(evidence: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Viterbi's algorithm for two states, where the lead of one over the other is all to keep."""
    leads, lead = np.empty(len(costs)), 0.0
    for frame, (vote, cost) in enumerate(zip(evidence, costs, strict=True)):
        leads[frame] = lead = min(max(lead, -cost), cost) + vote
    sides = leads > 0
    for frame in range(len(costs) - 2, -1, -1):
        if abs(leads[frame]) <= costs[frame + 1]:
            sides[frame] = sides[frame + 1]
    return sides
