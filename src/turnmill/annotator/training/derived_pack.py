"""A domain pack for a data set that has none, made of the names in its own labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from turnmill.annotator.layers import SLOT_VALUE_LAYERS
from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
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
            **_attributes(dialogues, _names(turns, "entity")),
        }
    )
