"""A domain pack for a data set that has none, made of the names in its own labels."""

import re
from collections import defaultdict
from collections.abc import Sequence

from turnmill.corpus.records import Dialogue, layer, note
from turnmill.domains.knowledge import local_kb
from turnmill.domains.pack import Pack

HAN = re.compile(r"[一-鿿]")
WORD = re.compile(r"[A-Za-z]+")


def derive_pack(dialogues: Sequence[Dialogue]) -> Pack:
    """It holds names only, in order of first use, and no value that anyone said."""
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]

    def names(*layers: str, speaker: str = "") -> list[str]:
        spoken = (turn for turn in turns if speaker in ("", turn.speaker))
        return list(
            dict.fromkeys(e.name for t in spoken for name in layers for e in layer(t, name))
        )

    controls: dict[str, set[str]] = defaultdict(set)
    acts = {}
    for turn in turns:
        for each in layer(turn, "control"):
            controls[each.name].add(each.value)
        for each in layer(turn, "act"):
            acts[each.name] = {
                "act": note(each, "act") or each.name,
                "target": note(each, "target"),
            }
    attributes: dict[str, set[str]] = {name: set() for name in names("entity")}
    personal: set[str] = set()
    bare = Pack(name="bare")
    for dialogue in dialogues:
        known = local_kb(dialogue, bare)
        personal |= known["user"].keys()
        for entity in known["entities"]:
            attributes.get(entity["type"], set()).update(entity["attributes"])
    chinese = sum(len(HAN.findall(turn.text)) - len(WORD.findall(turn.text)) for turn in turns) > 0
    return Pack.model_validate(
        {
            "name": "derived",
            "language": "zh" if chinese else "en",
            "stages": {name: {} for name in names("stage")},
            "slots": {name: {} for name in names("state", "slot", "personal")},
            "acts": acts,
            "anomalies": {name: {} for name in names("anomaly")},
            "controls": {name: sorted(values) for name, values in controls.items()},
            "intents": {each: names("intent", speaker=each) for each in ("user", "system")},
            "entities": {name: {"attributes": sorted(held)} for name, held in attributes.items()},
            "user_attributes": sorted(personal),
        }
    )
