"""What is said in each clip of a batch of windows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio
from opencc import OpenCC

from turnmill.audio.decoding import RATE, Stretch
from turnmill.audio.models import load_whisper
from turnmill.audio.settings import TranscribeSettings
from turnmill.audio.windows import Clip, Window, Word, pack
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import LANGUAGES

BATCH = {"cpu": 4, "cuda": 16}
BEAM, SECOND_BEAM = 3, 5
TOKENS_PER_SECOND = 14
"""More than anyone says."""
SURE_OF_LANGUAGE = 0.9
# Whisper's own thresholds, for text that loops and for text that was invented.
LOOPING, NO_SPEECH, UNLIKELY = 2.4, 0.6, -1.0
UNLIKELY_ALONE = -1.5
"""With no words around it, a true "Yes" scores below Whisper's threshold."""

# The last character of a word, and a token that is part of that word: its letters, or punctuation.
_GOES_ON = re.compile(r"[A-Za-zÀ-ɏ'’]{2}|.[^\w\s]+$")
_REPEATS = re.compile(r"(.{1,80}?)\1{3,}")


@dataclass(eq=False)
class Hearing:
    """What has been heard of one recording so far."""

    language: str | None = None
    texts: dict[Stretch, str] = field(default_factory=dict)


Work = tuple[Hearing, Window]


class Heard(NamedTuple):
    texts: list[str]
    missed: list[bool]
    loops: bool

    def beside(self) -> list[bool]:
        """The clips next to one that was passed over, whose words may have slipped either way."""
        missed = [False, *self.missed, False]
        return [not own and (missed[n] or missed[n + 2]) for n, own in enumerate(self.missed)]


class Recognizer:
    def __init__(self, settings: TranscribeSettings) -> None:
        self.whisper = load_whisper(settings.model, settings.device)
        self.batch_size = BATCH[self.whisper.model.device]
        self._tokenizer = cache(self._new_tokenizer)
        known = self.whisper.supported_languages
        self._language = settings.language or (None if len(known) > 1 else known[0])
        if self._language not in (None, *known):
            raise TurnmillError(
                f"The speech model knows no language '{self._language}'. "
                f"It knows {', '.join(known)}."
            )

    def _new_tokenizer(self, language: str) -> Tokenizer:
        whisper = self.whisper
        return Tokenizer(
            whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language
        )

    def hear(self, batch: Sequence[Work]) -> None:
        """Add the words of each window to its hearing.

        Whisper can repeat itself without end, and can pass over its window or a part. Those clips
        are heard again, in other company. A clip that loops even alone loses its repeats.
        """
        again: list[Work] = []
        missed, beside = (
            defaultdict[Hearing, list[Clip]](list),
            defaultdict[Hearing, list[Clip]](list),
        )
        for (hearing, window), heard in zip(batch, self._heard(batch, False), strict=True):
            clips = window.clips
            texts = [""] * len(clips) if heard.loops else heard.texts
            hearing.texts.update(zip((each.stretch for each in clips), texts, strict=True))
            if heard.loops or (clips[1:] and not any(texts)):
                again += [(hearing, each) for each in window.halves()]
            elif any(texts):
                missed[hearing] += compress(clips, heard.missed)
                beside[hearing] += compress(clips, heard.beside())
        for doubts in (missed, beside):
            again += [(hearing, each) for hearing, clips in doubts.items() for each in pack(clips)]
        while again:
            rest, again = again[: self.batch_size], again[self.batch_size :]
            for (hearing, window), heard in zip(rest, self._heard(rest, True), strict=True):
                if heard.loops and window.clips[1:]:
                    again += [(hearing, each) for each in window.halves()]
                    continue
                texts = (
                    [_REPEATS.sub(r"\1", e) for e in heard.texts] if heard.loops else heard.texts
                )
                pairs = zip(window.clips, texts, strict=True)
                hearing.texts.update((clip.stretch, text) for clip, text in pairs if text)

    def _heard(self, batch: Sequence[Work], is_second: bool) -> list[Heard]:
        whisper, windows = self.whisper, [window for _, window in batch]
        features = [whisper.feature_extractor(each.samples())[:, :-1] for each in windows]
        try:
            states = whisper.encode(np.stack(features))
        except RuntimeError as error:
            raise TurnmillError(
                f"The speech model cannot run on the device {whisper.model.device}: {error}"
            ) from None
        self._settle_languages([hearing for hearing, _ in batch], states)
        tokenizers = [self._tokenizer(hearing.language) for hearing, _ in batch]
        prompts = [[*each.sot_sequence, each.no_timestamps] for each in tokenizers]
        most = 20 + TOKENS_PER_SECOND * max(map(len, windows)) // RATE
        results = whisper.model.generate(
            states,
            prompts,
            beam_size=SECOND_BEAM if is_second else BEAM,
            max_length=min(whisper.max_length, 2 * most),
            return_scores=True,
            return_no_speech_prob=True,
        )
        # What was passed over once may well be a cough, so then one sign of invention is enough.
        is_invented, least = (any, UNLIKELY_ALONE) if is_second else (all, UNLIKELY)
        tokens = [
            [token for token in each.sequences_ids[0] if token < tokenizers[0].eot]
            if not is_invented([each.no_speech_prob > NO_SPEECH, each.scores[0] < least])
            else []
            for each in results
        ]
        frames = [len(each) // whisper.feature_extractor.hop_length for each in windows]
        alignments = {
            each: whisper.model.align(states, each.sot_sequence, tokens, frames)
            for each in dict.fromkeys(tokenizers)
        }
        heard = []
        for place, (window, tokenizer) in enumerate(zip(windows, tokenizers, strict=True)):
            path = alignments[tokenizer][place].alignments
            words = _words(tokenizer, tokens[place], path, whisper.tokens_per_second)
            texts = [tidy(each, tokenizer.language_code) for each in window.texts(words)]
            missed = window.passed_over(words, texts)
            loops = max(map(get_compression_ratio, ["".join(texts), *texts])) > LOOPING
            heard.append(Heard(texts, missed, loops))
        return heard

    def _settle_languages(self, hearings: Sequence[Hearing], states: Any) -> None:
        """A recording's first window decides."""
        if not self._language and not all(each.language for each in hearings):
            found = self.whisper.model.detect_language(states)
            for hearing, odds in zip(hearings, found, strict=True):
                hearing.language = hearing.language or _likeliest(odds)
        for hearing in hearings:
            hearing.language = hearing.language or self._language


def _likeliest(odds: Sequence[tuple[str, float]]) -> str:
    """A poor line makes Whisper doubt, and then one of Turnmill's languages is the better guess."""
    codes = ((token.strip("<|>"), chance) for token, chance in odds)
    return next(code for code, chance in codes if code in LANGUAGES or chance > SURE_OF_LANGUAGE)


def _words(
    tokenizer: Tokenizer, tokens: list[int], path: Sequence[tuple[int, int]], per_second: int
) -> list[Word]:
    """Digits, and letters that are spelled, stay apart, as they may come from two turns."""
    if not tokens:
        return []
    begins = dict(reversed(path))
    times = [begins.get(place, path[-1][1]) / per_second for place in range(len(tokens) + 1)]
    words: list[Word] = []
    place = 0
    for text, own in zip(*tokenizer.split_tokens_on_unicode(tokens), strict=True):
        start, end = times[place], times[place := place + len(own)]
        if not words or not _GOES_ON.match(words[-1].text[-1:] + text):
            words.append(Word(text, start, end))
        else:
            last = words[-1]
            words[-1] = Word(last.text + text, last.start, end if text.isalpha() else last.end)
    return words


@cache
def _converter() -> OpenCC:
    """Whisper writes either script. This converts by word, and so knows 後來 from 皇后."""
    return OpenCC("t2s")


def tidy(text: str, language: str) -> str:
    text = text.replace("\ufffd", "")
    return _converter().convert(text) if language in ("zh", "yue") else text
