"""Labelling dialogues with a trained model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from turnmill.annotator.abstention import first_likely, likely
from turnmill.annotator.dialogue.classifier import classify, has_classifier
from turnmill.annotator.dialogue.slot_tagger import has_slot_tagger, tag_slots
from turnmill.annotator.knowledge import repair_types
from turnmill.annotator.layers import CATEGORY_LAYERS, CLAUSE_LAYERS, LINKED_LAYERS
from turnmill.annotator.model.calibration import IDENTITY, calibrated
from turnmill.annotator.model.card import CARD, ModelCard, model_pack, read_card
from turnmill.annotator.partial import with_partial, without_partial
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.turns.classifier import classify_turns, has_turn_classifier
from turnmill.corpus.records import Dialogue, Label, Turn, exchanges, is_blank, is_labelled, layer
from turnmill.domains.normalize import normalize
from turnmill.domains.pack import Pack
from turnmill.subslot.tracker import track

if TYPE_CHECKING:
    from turnmill.annotator.decoding.structure import Found
    from turnmill.annotator.model.network import Network

GROUP_BYTES = 80_000
"""Text read at a time on a CPU. More finds more repeated turns, and takes more memory.

A token is three or four bytes of UTF-8, in Chinese and in English alike.
"""
GPU_GROUPS = 32


class Model(NamedTuple):
    card: ModelCard
    pack: Pack
    network: "Network"


@lru_cache(maxsize=1)
def _load(folder: Path, written: int, settings: AnnotateSettings) -> Model:
    from turnmill.annotator.model.weights import load_network

    card = read_card(folder)
    return Model(card, model_pack(folder), load_network(folder, card, settings))


def load_model(folder: Path, settings: AnnotateSettings) -> Model:
    """Loaded once in a process, and again if it is trained anew."""
    read_card(folder)
    return _load(folder.resolve(), (folder / CARD).stat().st_mtime_ns, settings)


def _groups(dialogues: Sequence[Dialogue], limit: int) -> Iterator[list[Sequence[Turn]]]:
    group: list[Sequence[Turn]] = []
    size = 0
    for dialogue in dialogues:
        if size >= limit:
            yield group
            group, size = [], 0
        if dialogue.turns:
            group.append(dialogue.turns)
            size += sum(len(turn.text.encode()) + 1 for turn in dialogue.turns)
    if group:
        yield group


def _predict(dialogues: Sequence[Dialogue], network: "Network") -> Iterator["Found"]:
    from turnmill.annotator.decoding.labels import decode
    from turnmill.annotator.model.encoder import halving

    limit = GROUP_BYTES * (GPU_GROUPS if next(network.context.parameters()).is_cuda else 1)
    for group in _groups(dialogues, limit):
        for part in halving(lambda batch: decode(network, batch), group):
            yield from part


def _share_stages(dialogue: Dialogue, found: "Found") -> None:
    """Both turns of an exchange get one stage: a given one, or that of the turn that heard both."""
    for system, user in exchanges(dialogue):
        places = [index for index in (user, system) if index is not None]
        given = [each for index in places for each in layer(dialogue.turns[index], "stage")]
        stages = [Label("stage", "model", each.name, confidence=1.0) for each in given]
        stages += [each for index in places for each in found[index].get("stage", ())]
        for index in places:
            found[index]["stage"] = stages[:1]


def _take_dictated(dialogue: Dialogue, found: "Found", pack: Pack) -> None:
    """Where the tracker joined a value from several pieces, the model has seen only the pieces."""
    slots = {slot.personal: name for name, slot in pack.slots.items() if slot.personal}
    dictated: dict[str, dict[str, str]] = {}
    for turn, labels in zip(dialogue.turns, found, strict=True):
        for each in layer(turn, "collected"):
            if each.name in slots and each.value:
                dictated.setdefault(slots[each.name], {})[each.group] = each.value
        if labels.get("personal") and dictated:
            labels["personal"] = [each for each in labels["personal"] if each.name not in dictated]
            labels["personal"] += [
                Label("personal", "rule", slot, value)
                for slot, values in dictated.items()
                for value in dict.fromkeys(values.values())
            ]


def _settle(name: str, labels: list[Label], card: ModelCard, least: float) -> list[Label]:
    """The likely labels of a layer, or else its least confident blank, calibrated."""
    scale = card.calibration.get(name, IDENTITY)

    def honest(label: Label) -> Label:
        # Among categories the blank was handicapped already, and is not marked down again.
        own = (scale[0], 0.0) if name in CATEGORY_LAYERS and is_blank(label) else scale
        known = label.confidence
        return label if known is None else replace(label, confidence=calibrated(known, own))

    if name in CATEGORY_LAYERS:
        return first_likely(list(map(honest, labels)), least)
    filled = [each for each in labels if each.name or each.value]
    if name == "slot":
        filled = [e for e in filled if e.end and e.name not in card.schema.unspanned]
    blanks = (each for each in labels if not (each.name or each.value))
    chosen = filled or sorted(blanks, key=lambda each: each.confidence or 0)[:1]
    return likely(list(map(honest, chosen)), least)


def _merge(dialogue: Dialogue, found: "Found", card: ModelCard, least: float) -> Dialogue:
    """Add the layers that each turn lacks."""
    linked = any(is_labelled(turn, name) for turn in dialogue.turns for name in LINKED_LAYERS)
    turns = []
    for turn, labels in zip(dialogue.turns, found, strict=True):
        held = {each.layer for each in turn.labels}
        # Such layers depend on each other, so a source that gives one leaves the model no part.
        if linked:
            held.update(LINKED_LAYERS)
        if not held.isdisjoint(CLAUSE_LAYERS):
            held.update(CLAUSE_LAYERS)
        added = [
            label
            for name in card.schema.layers
            if name not in held and labels.get(name)
            for label in _settle(name, labels[name], card, least)
        ]
        turns.append(Turn(turn.speaker, turn.text, (*turn.labels, *added)))
    return replace(dialogue, turns=tuple(turns))


def is_model(folder: Path) -> bool:
    light = (has_turn_classifier, has_classifier, has_slot_tagger)
    return (folder / CARD).is_file() or any(has(folder) for has in light)


def annotate(
    dialogues: Sequence[Dialogue],
    model: Path,
    settings: AnnotateSettings = AnnotateSettings(),  # noqa: B008
    pack: Pack | None = None,
) -> list[Dialogue]:
    """The dialogues with every layer that they lack and the model knows. No label is changed."""
    found = _annotate(list(map(without_partial, dialogues)), model, settings, pack)
    whole = map(with_partial, dialogues, found)
    return [
        normalize(each, pack) if pack and each is not bare else each
        for each, bare in zip(whole, found, strict=True)
    ]


def _annotate(
    dialogues: Sequence[Dialogue], model: Path, settings: AnnotateSettings, pack: Pack | None
) -> list[Dialogue]:
    if has_classifier(model):
        dialogues = classify(dialogues, model, settings)
    if has_turn_classifier(model):
        dialogues = classify_turns(dialogues, model, settings)
    if has_slot_tagger(model):
        dialogues = tag_slots(dialogues, model, settings)
    if is_model(model) and not (model / CARD).is_file():
        return [normalize(each, pack) if pack else each for each in dialogues]
    card, own_pack, network = load_model(model, settings)
    pack = pack or own_pack
    predictions = _predict(dialogues, network)
    annotated = []
    for dialogue in dialogues:
        found = next(predictions) if dialogue.turns else []
        _share_stages(dialogue, found)
        _take_dictated(dialogue, found, pack)
        merged = _merge(dialogue, found, card, settings.min_confidence)
        annotated.append(normalize(repair_types(merged, pack), pack))
    return annotated


def label_batch(
    batch: list[Dialogue],
    model: Path,
    settings: AnnotateSettings,
    pack: Pack | None,
    files: tuple[str, ...],
) -> list[Dialogue]:
    """Track dictated values, and then annotate.

    `files` hold the user's own descriptions of characters.
    """
    return annotate([track(each, files) for each in batch], model, settings, pack)
