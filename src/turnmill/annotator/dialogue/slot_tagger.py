"""Slot spans in customers' turns, learnt word by word from a pack's examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from turnmill.annotator.abstention import likely
from turnmill.annotator.dialogue.embedding import (
    default_encoder,
    embed_spans,
    encoder_name,
    keep_encoder,
    unit,
)
from turnmill.annotator.dialogue.ridge import Ridge, fit_ridge, predict_chances
from turnmill.annotator.dialogue.words import word_spans
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.report import Report
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.language.text import Span
from turnmill.storage import decode_versioned, write_json

SLOT = "slot"
SLOTS_FORMAT = 1
SLOTS = "slots.json"
SLOT_HEAD = "slots.safetensors"
SLOT_ENCODER = "slot-encoder"
ENOUGH_FOR_THE_NETWORK = 50
"""With so many dialogues labelled for slots, the network takes the layer over."""
MOST_WORDS = 4000
BEFORE, AFTER = 0.8, 0.3
"""The weights of a word's neighbours. Those before tell "from New York" from "to New York"."""
ASKED = 4
"""How many times likelier than another the slot is that the agent has just asked for."""
WITHIN_VALUE = re.compile(r"[ \-~'’&.(（]{0,3}")
SAME_VALUE = 0.05
"""Neighbours are one value unless they are less likely than this to be of one slot."""
TEXTS_AT_A_TIME = 200


class SlotsCard(msgspec.Struct, frozen=True):
    encoder: str
    names: list[str]
    """The ridge's first class is that of the words outside any value, and these follow."""
    format: int = SLOTS_FORMAT


def slot_lessons(real: Sequence[Dialogue], pack: Pack) -> dict[str, list[Label]]:
    """The spans of each customer's turn: of the pack's examples, and of these labelled dialogues.

    A text that stands under several slots has the spans of all.
    """
    found = defaultdict[str, list[Label]](list)
    for turn in (turn for each in pack_examples(pack) for turn in each.turns):
        if spans := layer(turn, SLOT):
            found[turn.text] += spans
    if not found or len(real) >= ENOUGH_FOR_THE_NETWORK:
        return {}
    found |= {text: [] for text in pack.no_slots if text not in found}
    for turn in (turn for each in real for turn in each.turns):
        if turn.speaker == "user" and is_labelled(turn, SLOT):
            found[turn.text] = [each for each in layer(turn, SLOT) if each.end]
    return dict(found)


def _features(
    texts: Iterable[str], encoder: str, device: str
) -> Iterator[tuple[str, list[Span], np.ndarray]]:
    spans = {text: own for text in texts if (own := word_spans(text))}
    for text, rows in embed_spans(spans, encoder, device):
        padded = np.pad(rows, ((3, 1), (0, 0)))
        last, last_three = padded[2:-2], unit(padded[2:-2] + padded[1:-3] + padded[:-4])
        read = np.hstack([rows, BEFORE * last, BEFORE * last_three, AFTER * padded[4:]])
        if within := int(rows.any(1).sum()):
            yield text, spans[text][:within], read[:within]


def train_slots(
    lessons: Mapping[str, list[Label]], settings: TrainSettings, folder: Path
) -> Report:
    """Write a tagger into `folder`."""
    encoder = settings.sentence_encoder or default_encoder(list(lessons), small=True)
    names = sorted({each.name for labels in lessons.values() for each in labels})
    words = []
    for text, spans, rows in _features(lessons, encoder, settings.device):
        for (start, end), row in zip(spans, rows, strict=True):
            over = (e.name for e in lessons[text] if (e.start or 0) < end and start < (e.end or 0))
            name = next(over, "")
            words.append((not name, stable_hash(text, start), name, row))
    words = sorted(words, key=lambda word: word[:2])[:MOST_WORDS]
    targets = np.array([[word[2] == name for name in ("", *names)] for word in words], float)
    vectors = np.stack([word[3] for word in words])
    ridge, _ = fit_ridge(vectors, targets, len(words), many=False)
    write_json(folder / SLOTS, SlotsCard(keep_encoder(encoder, folder, SLOT_ENCODER), names))
    (folder / SLOT_HEAD).write_bytes(save(ridge._asdict()))
    return Report(sentence_encoder=encoder_name(encoder), layers=[SLOT], synthetic_only=[SLOT])


def has_slot_tagger(model: Path) -> bool:
    return (model / SLOTS).is_file()


def _load(model: Path) -> tuple[SlotsCard, Ridge]:
    content, what = (model / SLOTS).read_bytes(), f"The model in {model}"
    try:
        card = decode_versioned(content, SlotsCard, SLOTS_FORMAT, what)
        return card, Ridge(**load_file(model / SLOT_HEAD))
    except (msgspec.DecodeError, SafetensorError, OSError, TypeError):
        raise TurnmillError(f"{what} is damaged: train it again.") from None


def _values(
    text: str, spans: Sequence[Span], chances: np.ndarray, names: Sequence[str], asked: set[str]
) -> Iterator[Label]:
    slots = chances[:, 1:] * [ASKED if name in asked else 1 for name in names]
    slots /= np.maximum(slots.sum(1, keepdims=True), 1e-12)
    runs: list[list[int]] = []
    for n in np.flatnonzero(chances[:, 0] < 0.5).tolist():
        is_next = runs and runs[-1][-1] == n - 1
        joins = is_next and WITHIN_VALUE.fullmatch(text[spans[n - 1][1] : spans[n][0]])
        if joins and slots[n - 1] @ slots[n] >= SAME_VALUE:
            runs[-1].append(n)
        else:
            runs.append([n])
    for run in runs:
        start, end = spans[run[0]][0], spans[run[-1]][1]
        likeliest = (slots[run] * (1 - chances[run, :1])).mean(0)
        name, chance = names[likeliest.argmax()], round(float(likeliest.max()), 3)
        yield Label(SLOT, "model", name, text[start:end], start, end, confidence=chance)


def _lacks_slots(turn: Turn) -> bool:
    return turn.speaker == "user" and not is_labelled(turn, SLOT)


def tag_slots(
    dialogues: Sequence[Dialogue], model: Path, settings: AnnotateSettings
) -> list[Dialogue]:
    """The dialogues with the slots of each customer's turn that lacks the layer."""
    card, ridge = _load(model)
    encoder = str(model / SLOT_ENCODER) if card.encoder == SLOT_ENCODER else card.encoder
    texts = (turn.text for each in dialogues for turn in each.turns if _lacks_slots(turn))
    read: dict[str, tuple[list[Span], np.ndarray]] = {}
    for batch in batched(_features(texts, encoder, settings.device), TEXTS_AT_A_TIME):
        chances = predict_chances(ridge, np.vstack([rows for *_, rows in batch]), False)
        ends = np.cumsum([len(spans) for _, spans, _ in batch])
        for (text, spans, _), own in zip(batch, np.split(chances, ends[:-1]), strict=True):
            read[text] = spans, own

    def tagged(before: Turn | None, turn: Turn) -> Turn:
        if not _lacks_slots(turn):
            return turn
        asked = {note(each, "target") for each in layer(before, "act")} if before else set()
        spans, chances = read.get(turn.text, ([], np.zeros((0, len(card.names) + 1))))
        found = list(_values(turn.text, spans, chances, card.names, asked))
        added = likely(found, settings.min_confidence) or [Label(SLOT, "model")]
        return replace(turn, labels=(*turn.labels, *added))

    return [replace(d, turns=tuple(map(tagged, (None, *d.turns), d.turns))) for d in dialogues]
