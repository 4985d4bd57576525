import numpy as np
import pytest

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


class Slipping(Stuck):
    """Gives these texts at first, and the right ones after that."""

    def __init__(self, texts):
        super().__init__()
        self.texts = texts

    def _heard(self, batch, is_second):
        if is_second:
            return super()._heard(batch, is_second)
        return [Heard(self.texts, [not each for each in self.texts], False)]


@pytest.mark.parametrize("texts", [["word 3", "", "word 4", "word 6"], ["", "", "", ""]])
def test_a_gap_and_the_clips_beside_it_are_heard_again(texts):
    hearing = Hearing()
    window = Window([Clip(Stretch(n, n + 1, 0), np.ones(FRAME)) for n in range(3, 7)])
    Slipping(texts).hear([(hearing, window)])
    assert list(hearing.texts.values()) == [f"word {n}" for n in range(3, 7)]


def test_a_loop_costs_no_other_clip_and_is_cut_short():
    hearing = Hearing()
    window = Window([Clip(Stretch(n, n + 1, 0), np.ones(FRAME)) for n in range(7)])
    Stuck().hear([(hearing, window)])
    assert list(hearing.texts.values()) == ["no " if n == 2 else f"word {n}" for n in range(7)]
