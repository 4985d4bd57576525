"""Which layers a model is asked to label, with the names that it may use in each."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from turnmill.corpus.layers import LAYERS, Layer
from turnmill.corpus.records import Label, notes
from turnmill.domains.pack import Pack


@dataclass(frozen=True, kw_only=True)
class Asked:
    """One layer, as a model is asked for it."""

    layer: Layer
    speaker: str
    """Whose turns get it: `user`, `system`, `any`, or nobody's if it is on the dialogue."""
    names: Mapping[str, str]
    """Each with its meaning, if the pack gives one. With none, any short name will do."""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a name, the values that it takes. Any other value must be words of the dialogue."""
    stored: Mapping[tuple[str, str], Label] = field(default_factory=dict)
    """For a name and a value, the label to store, where the pack knows more of it."""
    follows: str = ""
    """The layer of mentions that it follows without being told."""
    appends: Collection[str] = ()
    """Names for which a picked option adds to the user's own value, as an hour does to a day."""

    @property
    def carries(self) -> bool:
        """Whether a label stays true in later turns, so that only changes are written."""
        return self.layer.running and (self.layer.describes == "state" or not self.layer.many)

    def is_for(self, speaker: str) -> bool:
        """An empty `speaker` stands for the dialogue."""
        return self.speaker == speaker or (self.speaker == "any" and bool(speaker))


Scheme = Mapping[str, Asked]


def scheme_of(
    pack: Pack,
    layers: Iterable[str] = (),
    names: Mapping[str, Iterable[str]] = MappingProxyType({}),
) -> Scheme:
    """These layers, or else all that the pack declares. `names` serve where it lists none."""
    known: dict[str, Iterable[str]] = {**names, **_offered(pack), **pack.vocabulary()}
    table = {**LAYERS, **pack.layers}
    wanted = list(layers) or [name for name in (*table, *names) if name in known]
    declared = {name: table.get(name) or Layer(level="dialogue") for name in wanted}
    mentions = next((name for name, each in declared.items() if _is_mention(each)), "")
    meanings, values, stored = _meanings(pack), _values(pack), _stored(pack)
    offer = pack.script.offer if pack.script else None
    return {
        name: Asked(
            layer=layer,
            speaker=_speaker(name, layer, pack),
            names={each: meanings.get(name, {}).get(each, "") for each in known.get(name, ())},
            values=values.get(name, {}),
            stored=stored.get(name, {}),
            follows=mentions if layer.slot_values else "",
            appends=offer.appends if offer and layer.slot_values else (),
        )
        for name, layer in declared.items()
    }


def _is_mention(layer: Layer) -> bool:
    source = LAYERS.get(layer.learnt_from)
    return layer.form == "span" and bool(source and source.slot_values)


def _speaker(name: str, layer: Layer, pack: Pack) -> str:
    if layer.level == "dialogue":
        return ""
    if _is_mention(layer):
        return LAYERS[layer.learnt_from].speaker
    # A pack's acts are its agent's.
    return "system" if name == "act" and pack.acts else layer.speaker


def _offered(pack: Pack) -> dict[str, list[str]]:
    """The fields of an option, if the pack's agent makes offers."""
    if not (pack.script and pack.script.offer):
        return {}
    text = "".join(pack.script.offer.option)
    slots = (name for name in pack.slots if any(f"{{{name}{end}" in text for end in "}:="))
    return {"option": [pack.slots[name].option_field or name for name in slots]}


def _meanings(pack: Pack) -> dict[str, dict[str, str]]:
    titles = {name: slot.title for name, slot in pack.slots.items()}
    fields = {slot.option_field: slot.title for slot in pack.slots.values() if slot.option_field}
    intents = {
        name: "; ".join(filter(None, [f"{speaker} only" * is_own, intent.description]))
        for speaker, own in pack.intents.items()
        for name, intent in own.items()
        for is_own in [not all(name in others for others in pack.intents.values())]
    }
    return {
        "stage": {name: each.description for name, each in pack.stages.items()},
        "anomaly": {name: each.description for name, each in pack.anomalies.items()},
        "act": {name: each.description for name, each in pack.acts.items()},
        "intent": intents,
        "option": fields,
        **dict.fromkeys(("slot", "state", "personal"), titles),
    }


def _values(pack: Pack) -> dict[str, dict[str, Sequence[str]]]:
    slots = pack.vocabulary().get("slot", ())
    about = dict.fromkeys(pack.anomalies if slots else (), slots)
    return {"control": {**pack.controls}, "anomaly": {**about}}


def _stored(pack: Pack) -> dict[str, dict[tuple[str, str], Label]]:
    """Acts and anomalies as the simulator stores them, so that `train` sees one category."""
    detours = pack.script.detours() if pack.script else []
    reasons = {(each.anomaly, each.slot): each.reason for each in detours}
    return {
        "act": {
            (name, ""): Label("act", "llm", name, notes=triplet)
            for name, act in pack.acts.items()
            for triplet in [notes(act=act.act, target=act.target, keys=",".join(act.keys))]
        },
        "anomaly": {
            (name, slot): Label("anomaly", "llm", name, reason, notes=notes(slot=slot))
            for name in pack.anomalies
            for slot in ("", *pack.slots)
            for reason in [reasons.get((name, slot)) or name]
        },
    }
