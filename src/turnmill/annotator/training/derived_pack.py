"""A domain pack for a data set that has none, made of the names in its own labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from turnmill.annotator.layers import SLOT_VALUE_LAYERS
from turnmill.corpus.layers import LAYERS
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note
from turnmill.domains.knowledge import local_kb
from turnmill.domains.pack import Pack
from turnmill.language.text import language_of


def _labels(turns: Iterable[Turn], *layers: str) -> list[Label]:
    return [each for turn in turns for name in layers for each in layer(turn, name)]


def _names(turns: Iterable[Turn], *layers: str) -> dict[str, dict[str, object]]:
    """An empty declaration for each name."""
    return {each.name: {} for each in _labels(turns, *layers)}


def _controls(turns: Iterable[Turn]) -> dict[str, list[str]]:
    controls: dict[str, set[str]] = defaultdict(set)
    for each in _labels(turns, "control"):
        controls[each.name].add(each.value)
    return {name: sorted(values) for name, values in controls.items()}


def _attributes(dialogues: Sequence[Dialogue], types: Iterable[str]) -> dict[str, object]:
    """The pack's sections on the attributes of each type of entity, and of the user."""
    attributes: dict[str, set[str]] = {name: set() for name in types}
    personal: set[str] = set()
    bare = Pack(name="bare")
    for dialogue in dialogues:
        known = local_kb(dialogue, bare)
        personal |= known["user"].keys()
        for entity in known["entities"]:
            attributes.get(entity["type"], set()).update(entity["attributes"])
    return {
        "entities": {name: {"attributes": sorted(held)} for name, held in attributes.items()},
        "user_attributes": sorted(personal),
    }


def _own_layers(turns: Sequence[Turn]) -> dict[str, dict[str, object]]:
    """A declaration of each layer that the library does not have."""
    layers: dict[str, dict[str, object]] = {}
    for name in dict.fromkeys(e.layer for t in turns for e in t.labels if e.layer not in LAYERS):
        speakers = {turn.speaker for turn in turns if is_labelled(turn, name)}
        spans = any(each.end for each in _labels(turns, name))
        layers[name] = {
            "form": "span" if spans else "category",
            "many": spans or any(len(layer(turn, name)) > 1 for turn in turns),
            "speaker": speakers.pop() if len(speakers) == 1 else "any",
        }
    return layers


def derive_pack(dialogues: Sequence[Dialogue]) -> Pack:
    """It holds names only, in order of first use, and no value that anyone said."""
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    return Pack.model_validate(
        {
            "name": "derived",
            "language": language_of("\n".join(turn.text for turn in turns)),
            "stages": _names(turns, "stage"),
            "slots": _names(turns, *SLOT_VALUE_LAYERS, "slot"),
            "acts": {
                each.name: {"act": note(each, "act") or each.name, "target": note(each, "target")}
                for each in _labels(turns, "act")
            },
            "anomalies": _names(turns, "anomaly"),
            "controls": _controls(turns),
            "intents": {
                speaker: list(_names((t for t in turns if t.speaker == speaker), "intent"))
                for speaker in ("user", "system")
            },
            "layers": _own_layers(turns),
            **_attributes(dialogues, _names(turns, "entity")),
        }
    )
