"""Slot spans in customers' turns, learnt word by word from a pack's examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from turnmill.annotator.dialogue.embedding import embed_spans
from turnmill.annotator.dialogue.ridge import Ridge, fit_ridge, predict_chances
from turnmill.annotator.dialogue.words import word_spans
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note, notes
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.language.text import Span

SLOT = "slot"
MOST_WORDS = 4000
BEFORE, AFTER = 0.6, 0.3
"""The weights of a word's neighbours. The one before tells "from Oslo" from "to Oslo"."""
ASKED = 4
"""How many times likelier than another the slot is that the agent has just asked for."""
WITHIN_VALUE = re.compile(r"[ \-~'’&.(（]{0,3}")
TEXTS_AT_A_TIME = 200


class SlotTagger(NamedTuple):
    names: list[str]
    """The ridge's first class is that of the words outside any value, and these follow."""
    ridge: Ridge


def slot_lessons(pack: Pack) -> dict[str, list[Label]]:
    """The spans of each example. A text that stands under several slots has those of all."""
    found = defaultdict[str, list[Label]](list)
    for turn in (turn for each in pack_examples(pack) for turn in each.turns):
        for label in layer(turn, SLOT):
            found[turn.text].append(label)
    return dict(found)


def _features(
    texts: Iterable[str], encoder: str, device: str
) -> Iterator[tuple[str, list[Span], np.ndarray]]:
    spans = {text: own for text in texts if (own := word_spans(text))}
    for text, rows in embed_spans(spans, encoder, device):
        padded = np.pad(rows, ((1, 1), (0, 0)))
        read = np.hstack([rows, BEFORE * padded[:-2], AFTER * padded[2:]])
        if within := int(rows.any(1).sum()):
            yield text, spans[text][:within], read[:within]


def fit_slot_tagger(lessons: Mapping[str, list[Label]], encoder: str, device: str) -> SlotTagger:
    names = sorted({each.name for labels in lessons.values() for each in labels})
    words = []
    for text, spans, rows in _features(lessons, encoder, device):
        for (start, end), row in zip(spans, rows, strict=True):
            over = (e.name for e in lessons[text] if (e.start or 0) < end and start < (e.end or 0))
            name = next(over, "")
            words.append((not name, stable_hash(text, start), name, row))
    words = sorted(words, key=lambda word: word[:2])[:MOST_WORDS]
    targets = np.array([[word[2] == name for name in ("", *names)] for word in words], float)
    vectors = np.stack([word[3] for word in words])
    return SlotTagger(names, fit_ridge(vectors, targets, len(words), many=False)[0])


def _values(
    text: str, spans: Sequence[Span], chances: np.ndarray, names: Sequence[str], asked: set[str]
) -> Iterator[Label]:
    inside = chances[:, 1:] * [ASKED if name in asked else 1 for name in names]
    inside *= (1 - chances[:, :1]) / np.maximum(inside.sum(1, keepdims=True), 1e-12)
    best = np.where(chances[:, 0] < 0.5, inside.argmax(1), -1)
    gaps = (text[spans[n - 1][1] : spans[n][0]] if n else "" for n in range(len(spans)))
    stretch = np.cumsum([not WITHIN_VALUE.fullmatch(gap) for gap in gaps])
    for (slot, _), run in groupby(range(len(spans)), lambda n: (best[n], stretch[n])):
        if slot >= 0:
            places = list(run)
            start, end = spans[places[0]][0], spans[places[-1]][1]
            chance = round(float(inside[places, slot].mean()), 3)
            yield Label(SLOT, "model", names[slot], text[start:end], start, end, confidence=chance)


def _released(values: Sequence[Label], least: float) -> list[Label]:
    """The likely values, or else a blank that notes the best guess, if there is one."""
    if sure := [each for each in values if (each.confidence or 0) >= least]:
        return sure
    best = max(values, key=lambda each: each.confidence or 0, default=None)
    guess = notes(guess=best.name, chance=f"{best.confidence:.3f}") if best else ()
    return [Label(SLOT, "model", notes=guess)]


def _lacks_slots(turn: Turn) -> bool:
    return turn.speaker == "user" and not is_labelled(turn, SLOT)


def tag_slots(
    dialogues: Sequence[Dialogue], tagger: SlotTagger, encoder: str, device: str, least: float
) -> list[Dialogue]:
    """The dialogues with the slots of each customer's turn that lacks the layer."""
    texts = (turn.text for each in dialogues for turn in each.turns if _lacks_slots(turn))
    read: dict[str, tuple[list[Span], np.ndarray]] = {}
    for batch in batched(_features(texts, encoder, device), TEXTS_AT_A_TIME):
        chances = predict_chances(tagger.ridge, np.vstack([rows for *_, rows in batch]), False)
        ends = np.cumsum([len(spans) for _, spans, _ in batch])
        for (text, spans, _), own in zip(batch, np.split(chances, ends[:-1]), strict=True):
            read[text] = spans, own

    def tagged(before: Turn | None, turn: Turn) -> Turn:
        if not _lacks_slots(turn):
            return turn
        asked = {note(each, "target") for each in layer(before, "act")} if before else set()
        found = (
            _values(turn.text, *read[turn.text], tagger.names, asked) if turn.text in read else ()
        )
        return replace(turn, labels=(*turn.labels, *_released(list(found), least)))

    return [replace(d, turns=tuple(map(tagged, (None, *d.turns), d.turns))) for d in dialogues]
