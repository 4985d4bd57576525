import numpy as np

from turnmill.audio.decoding import FRAME, Stretch
from turnmill.audio.recognition import Heard, Hearing, Recognizer
from turnmill.audio.windows import Clip, Window


class Stuck(Recognizer):
    """Loops from the third clip on, in whatever company. No real model does so on demand."""

    def __init__(self):
        self.batch_size = 2

    def _heard(self, batch, is_second):
        found = []
        for _, window in batch:
            starts = [each.stretch.start for each in window.clips]
            loops = 2 in starts
            texts = ["no " * 50 if loops and n >= 2 else f"word {n}" for n in starts]
            found.append(Heard(texts, [False] * len(starts), loops))
        return found


def test_a_loop_costs_no_other_clip_and_is_cut_short():
    hearing = Hearing()
    window = Window([Clip(Stretch(n, n + 1, 0), np.ones(FRAME)) for n in range(7)])
    Stuck().hear([(hearing, window)])
    assert list(hearing.texts.values()) == ["no " if n == 2 else f"word {n}" for n in range(7)]
