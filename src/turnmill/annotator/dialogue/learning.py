"""Learning the layers of dialogue labels from a few examples of each name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from turnmill.annotator.dialogue.classifier import (
    CLASSIFIER,
    ENCODER,
    HEADS,
    ClassifierCard,
    Head,
    decide,
    embed_with,
)
from turnmill.annotator.dialogue.embedding import default_encoder, encoder_name, keep_encoder
from turnmill.annotator.dialogue.passages import PASSAGES
from turnmill.annotator.dialogue.ridge import Ridge, fit_ridge, log_loss
from turnmill.annotator.dialogue.scoring import dialogue_scores
from turnmill.annotator.model.calibration import IDENTITY, fit_scale
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import PEOPLE
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_labelled
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.storage import write_json

FEWEST_EXAMPLES = 3
"""Two names of a layer need this many. A column of order numbers is no category."""
MOST_EXAMPLES = 4000
"""The fit takes the cube of this in time, and the square in memory."""
MOST_NAMES = 1000
READINGS = (["request"], ["ending"], ["last_word"], ["request", "ending"])


def _names(dialogue: Dialogue, name: str) -> list[str]:
    return sorted({each.name for each in dialogue.labels if each.layer == name})


def _examples(dialogues: Sequence[Dialogue], name: str) -> list[Dialogue]:
    """One of each text, since a copy would give its twin away. A sample keeps rare names whole."""
    distinct = {
        (*(read(each) for read in PASSAGES.values()), *_names(each, name)): each
        for each in dialogues
        if is_labelled(each, name)
    }
    seen, ranked = Counter[str](), defaultdict[int, list[Dialogue]](list)
    for key in sorted(distinct, key=stable_hash):
        seen[key[-1]] += 1
        ranked[seen[key[-1]]].append(distinct[key])
    return [each for rank in sorted(ranked) for each in ranked[rank]][:MOST_EXAMPLES]


def lessons(dialogues: Sequence[Dialogue], pack: Pack) -> dict[str, list[Dialogue]]:
    """The examples of each layer that can be learnt, those of the pack among them."""
    dialogues, found = [*dialogues, *(each for each in pack_examples(pack) if each.labels)], {}
    for name in sorted({label.layer for each in dialogues for label in each.labels}):
        if name in pack.layers and not pack.layers[name].learnt:
            continue
        examples = _examples(dialogues, name)
        counts = Counter(each for example in examples for each in _names(example, name))
        if sum(n >= FEWEST_EXAMPLES for n in counts.values()) > 1 and len(counts) <= MOST_NAMES:
            found[name] = examples
    return found


def _is_gold(example: Dialogue, name: str) -> bool:
    """To agree with the pack's sentences, or with an endpoint, is no check on real dialogues."""
    origins = {each.origin for each in example.labels if each.layer == name}
    return example.kind not in SYNTHETIC and origins.issubset(PEOPLE)


def _in_words(name: str) -> str:
    return re.sub(r"[_\W]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def _learn_layer(
    name: str, examples: Sequence[Dialogue], pack: Pack, encoders: Sequence[str], device: str
) -> tuple[Head, Ridge, dict[str, float]]:
    gold = [_names(each, name) for each in examples]
    many = any(len(each) > 1 for each in gold) or (name in pack.layers and pack.layers[name].many)
    names = sorted({each for row in gold for each in row} - ({""} if many else set()))
    # A name that is words, such as `card_arrival`, is one more example of itself.
    worded = [each for each in names if re.search(r"[^\W\d]{2}", each)]
    rows = [*gold, *([each] for each in worded)]
    targets = np.array([[each in row for each in names] for row in rows], float)
    texts = [[*map(read, examples), *map(_in_words, worded)] for read in PASSAGES.values()]
    flat = embed_with([text for part in texts for text in part], encoders, device)
    vectors = dict(zip(PASSAGES, np.split(flat, len(PASSAGES)), strict=True))

    fits = [
        (parts, *fit_ridge(np.hstack([vectors[p] for p in parts]), targets, len(gold), many))
        for parts in READINGS[: 1 if texts[0] == texts[1] else None]
    ]
    parts, ridge, chances = min(fits, key=lambda fit: log_loss(fit[2], targets[: len(gold)], many))
    guesses = [
        (row.max(), truth[row.argmax()] > 0) for row, truth in zip(chances, targets, strict=False)
    ]
    head = Head(names, many, parts, IDENTITY if many else fit_scale(guesses))
    least = AnnotateSettings().min_confidence
    pairs = [
        ([Label(name, "given", each) for each in truth], decide(name, head, row, least))
        for example, truth, row in zip(examples, gold, chances, strict=True)
        if _is_gold(example, name)
    ]
    return head, ridge, dialogue_scores(pairs) if pairs else {}


def train_classifier(
    taught: dict[str, list[Dialogue]], pack: Pack, settings: TrainSettings, folder: Path
) -> dict[str, Any]:
    """Write a classifier into `folder`. Give its encoder, and its leave-one-out scores."""
    requests = [PASSAGES["request"](each) for examples in taught.values() for each in examples]
    encoder = settings.sentence_encoder or default_encoder(requests)
    small = settings.sentence_encoder or default_encoder(requests, small=True)
    second = "" if small == encoder else small
    heads, scores = {}, {}
    arrays: dict[str, np.ndarray] = {}
    for name, examples in taught.items():
        learnt = _learn_layer(name, examples, pack, (encoder, second), settings.device)
        heads[name], ridge, measured = learnt
        if measured:
            scores[f"{name} (dialogue)"] = measured
        arrays |= {f"{name}.{part}": each for part, each in ridge._asdict().items()}
    card = ClassifierCard(keep_encoder(encoder, folder, ENCODER), heads, second)
    (folder / HEADS).write_bytes(save(arrays))
    write_json(folder / CLASSIFIER, card)
    return {"encoder": encoder_name(encoder), "scores": scores}
