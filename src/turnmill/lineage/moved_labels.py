"""Which label layers differ between two releases of the same dialogues, and why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.records import DOUBTS, SPLITS, Dialogue, Label
from turnmill.lineage.versions import Version

MOST_COMPARED = 5000
"""Of more dialogues whose labels changed, this many are read."""
CAUSES = {
    "reviewed": "reviews",
    "given": "the source's labels changed",
    "llm": "the endpoint's labels changed",
    "simulated": "the simulator changed",
}
"""By the origin of a label that came or went. The first that applies explains the rest."""
FIGURES = "confidence only"

Placed = set[tuple[int, Label]]


class MovedLayer(Struct, frozen=True):
    layer: str
    dialogues: int
    why: str


def _by_layer(dialogue: Dialogue) -> dict[str, Placed]:
    layers = defaultdict[str, Placed](set)
    for place, labels in enumerate((dialogue.labels, *(each.labels for each in dialogue.turns))):
        for label in labels:
            layers[label.layer].add((place, label))
    return layers


def _said(labels: Placed) -> Placed:
    return {
        (
            place,
            replace(e, confidence=None, notes=tuple(n for n in e.notes if n.name not in DOUBTS)),
        )
        for place, e in labels
    }


def _moved(old: Dialogue, new: Dialogue) -> Iterator[tuple[str, str]]:
    """Each layer that differs, with the cause if the labels themselves show it."""
    before, after = _by_layer(old), _by_layer(new)
    for name in before.keys() | after.keys():
        if before[name] != after[name]:
            origins = {each.origin for _, each in _said(before[name]) ^ _said(after[name])}
            yield (
                name,
                next((CAUSES[e] for e in CAUSES if e in origins), "" if origins else FIGURES),
            )


def _learnt_from(version: Version) -> dict[str, Any]:
    manifest = version.manifest("train")
    return dict(manifest.metrics.get("learnt_from", {})) if manifest else {}


def _cause(old: dict[str, Any] | None, new: dict[str, Any] | None, others: Sequence[str]) -> str:
    """Of a change in predicted labels, given what their layer was learnt from."""
    causes = list(others)
    if old and new and old["labels"] != new["labels"]:
        sizes = f"{old['dialogues']:,} → {new['dialogues']:,} dialogues"
        causes.insert(0, f"the annotator learnt from other labels ({sizes})")
    elif old and new and old["synthetic"] != new["synthetic"]:
        causes.insert(0, "the annotator learnt from other synthetic dialogues")
    elif bool(old) != bool(new):
        causes.insert(0, f"the annotator {'now learns' if new else 'no longer learns'} it")
    return "; ".join(causes) or "it goes by other layers, or by the rest of the corpus"


def moved_layers(
    old: Version, new: Version, ids: Collection[str], other_causes: Sequence[str]
) -> list[MovedLayer]:
    """`ids` are of dialogues with the same text. `other_causes` could move any predicted label."""
    if not ids:
        return []
    earlier = {each.id: each for split in SPLITS for each in old.dialogues(split, ids)}
    later = (each for split in SPLITS for each in new.dialogues(split, ids))
    counts = Counter(move for each in later for move in _moved(earlier[each.id], each))
    before, after = _learnt_from(old), _learnt_from(new)
    return [
        MovedLayer(name, count, why or _cause(before.get(name), after.get(name), other_causes))
        for (name, why), count in sorted(counts.items())
    ]
