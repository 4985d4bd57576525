"""What a reviewer may choose in each layer, and why a label is refused."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from turnmill.corpus.layers import LAYERS, Layer
from turnmill.corpus.records import Label, Note, notes
from turnmill.corpus.spans import has_bad_span
from turnmill.domains.pack import Pack


class Choices(Layer):
    """A layer's declaration, with what the pack says of it."""

    names_by_speaker: dict[str, tuple[str, ...]] = {}
    values: dict[str, tuple[str, ...]] = {}
    """Values to offer for each name."""
    closed: bool = False
    """No other value will do."""
    hints: dict[str, str] = {}
    """What each name means."""
    notes: dict[str, tuple[Note, ...]] = {}
    """The notes that go with each name."""


def _from_pack(pack: Pack) -> dict[str, dict[str, Any]]:
    slots = {
        "values": {name: slot.values for name, slot in pack.slots.items()},
        "hints": {name: slot.title for name, slot in pack.slots.items()},
    }
    triplets = {
        name: notes(act=act.act, target=act.target, keys=",".join(act.keys))
        for name, act in pack.acts.items()
    }
    return {
        "stage": {"hints": {name: each.description for name, each in pack.stages.items()}},
        "anomaly": {"hints": {name: each.description for name, each in pack.anomalies.items()}},
        "act": {"notes": triplets},
        "intent": {"names_by_speaker": {who: list(own) for who, own in pack.intents.items()}},
        "control": {"values": pack.controls, "closed": bool(pack.controls)},
        "slot": slots,
        "state": slots,
    }


def editable_layers(pack: Pack, on_dialogues: Iterable[str] = ()) -> dict[str, Choices]:
    """`on_dialogues` are the layers that the corpus has there, such as a source's column."""
    undeclared = {name: Layer(level="dialogue") for name in on_dialogues if name not in LAYERS}
    vocabulary, more = pack.vocabulary(), _from_pack(pack)
    return {
        name: Choices.model_construct(**dict(layer)).model_copy(
            update={"names": vocabulary.get(name, ())} | more.get(name, {})
        )
        for name, layer in {**LAYERS, **undeclared, **pack.layers}.items()
        if layer.editable
    }


def applies(layer: Layer, speaker: str | None) -> bool:
    """The speaker of a whole dialogue is None."""
    return layer.applies_to(speaker) if speaker else layer.level != "turn"


def _fault(label: Label, layer: Choices, speaker: str | None) -> str:
    names = layer.names_by_speaker.get(speaker or "", layer.names)
    if not label.name.strip():
        return "needs a name"
    if names and label.name not in names:
        return "has a name that the pack does not allow here"
    if layer.form == "span" and (label.start is None or not label.value.strip()):
        return "must be words of the turn"
    if layer.form == "category" and label.value:
        return "takes no value"
    if layer.slot_values and not label.value.strip():
        return "needs a value"
    if layer.closed and label.value not in layer.values.get(label.name, ()):
        return "has a value that the pack does not allow"
    return ""


def faults(
    labels: Sequence[Label],
    shown: Sequence[Label],
    layers: Mapping[str, Choices],
    speaker: str | None,
    text: str = "",
) -> Iterator[str]:
    """What is wrong with a turn's labels, or a dialogue's. No message quotes what was typed.

    A source may use names that the pack lacks, so what was `shown` can stay as it is.
    """
    known = {(each.layer, each.name, each.value) for each in shown}
    for label in labels:
        layer = layers.get(label.layer)
        is_new = (label.layer, label.name, label.value) not in known
        if layer is None:
            yield "a label is of a layer that cannot be edited"
        elif not applies(layer, speaker):
            yield f"there can be no {label.layer} here"
        elif has_bad_span(label, text):
            yield f"the {label.layer} must be words of the turn"
        elif is_new and (fault := _fault(label, layer, speaker)):
            yield f"the {label.layer} {fault}"
        elif is_new and not layer.many and sum(x.layer == label.layer for x in labels) > 1:
            yield f"there can be only one {label.layer}"
