"""ConvLab-3's unified format: reading a dialogue, and writing one with its ontology."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from turnmill.corpus.records import SPLITS, Dialogue, Label, Note, Speaker, Turn, layer, note
from turnmill.formats.own_labels import labels_field, read_labels_field
from turnmill.formats.spans import given, mentions, or_blank, state_label
from turnmill.formats.words import as_text

if TYPE_CHECKING:
    from turnmill.domains.pack import Pack

SPEAKERS: dict[str, Speaker] = {"user": "user", "system": "system"}
KINDS = ("categorical", "non-categorical", "binary")

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    return "data_split" in record and "dialogue_id" in record and "turns" in record


def read(record: Json) -> Dialogue:
    turns = tuple(map(_read_turn, record["turns"]))
    goal = record.get("goal") or {}
    labels = [given("domain", name) for name in record.get("domains", ())]
    labels += [given("goal", "description", goal["description"])] if goal.get("description") else []
    labels += [
        given("goal", part, as_text(value), domain=domain, slot=slot)
        for part in ("inform", "request")
        for domain, slots in goal.get(part, {}).items()
        for slot, value in slots.items() or [("", "")]
    ]
    state: Json = next((turn["state"] for turn in record["turns"] if "state" in turn), {})
    labels += [
        Label("schema", "given", domain, notes=tuple(Note("slot", slot) for slot in slots))
        for domain, slots in state.items()
    ]
    labels += read_labels_field(record)
    split = record["data_split"] if record["data_split"] in SPLITS else None
    return Dialogue(record["dialogue_id"], turns, split=split, labels=tuple(labels))


def _read_turn(turn: Json) -> Turn:
    text, labels = turn["utterance"], []
    if "dialogue_acts" in turn:
        acts = [
            given(
                "act",
                act["intent"],
                as_text(act.get("value")) if "start" not in act else act["value"],
                text=text if "start" in act else "",
                near=act.get("start", 0),
                domain=act["domain"],
                slot=act["slot"],
                kind=kind if kind != _usual_kind(act.get("value")) else "",
            )
            for kind, listed in turn["dialogue_acts"].items()
            for act in listed
        ]
        labels += [*or_blank("act", acts), *mentions(acts)]
    if turn.get("state"):
        values = (
            state_label(domain, slot, value)
            for domain, slots in turn["state"].items()
            for slot, alternatives in slots.items()
            for value in as_text(alternatives).split("|")
            if value
        )
        labels += or_blank("state", values)
    return Turn(SPEAKERS[turn["speaker"]], text, (*labels, *read_labels_field(turn)))


def _usual_kind(value: str | None) -> str:
    return "non-categorical" if value else "binary"


def _acts(turn: Turn, home: str) -> Iterator[tuple[str, Json]]:
    """A turn's acts by kind. Where its acts name no slots, other layers supply them."""
    acts = layer(turn, "act")
    own = any(note(act, "domain") for act in acts)
    others = [] if own else [e for name in ("intent", "slot", "triple") for e in layer(turn, name)]
    for label in acts + others:
        informs = label.layer in ("slot", "triple")
        slot = label.name if informs else note(label, "slot")
        value = label.value if slot else ""
        kind = note(label, "kind") or _usual_kind(value)
        kind = kind if kind in KINDS else _usual_kind(value)
        act: Json = {
            "intent": "inform" if informs else label.name,
            "domain": note(label, "domain") or ("" if own else home),
            "slot": slot,
        }
        if kind != "binary":
            act["value"] = value
        if kind == "non-categorical" and label.start is not None:
            act |= {"start": label.start, "end": label.end}
        yield kind, act


def _state(turn: Turn, home: str) -> dict[str, dict[str, str]]:
    values: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label in layer(turn, "state"):
        domain = note(label, "domain")
        values[domain or home][note(label, "slot") if domain else label.name].append(label.value)
    return {d: {slot: "|".join(each) for slot, each in values[d].items()} for d in values}


def _goal(dialogue: Dialogue) -> Json:
    goal: Json = {"description": "", "inform": {}, "request": {}}
    for label in layer(dialogue, "goal"):
        if label.name == "description":
            goal["description"] = label.value
        else:
            slots = goal[label.name].setdefault(note(label, "domain"), {})
            slots |= {note(label, "slot"): label.value} if note(label, "slot") else {}
    return goal


def to_record(dialogue: Dialogue, pack: "Pack", name: str, number: int) -> Json:
    """A dialogue whose speakers alternate. A turn with no state of its own keeps the last one."""
    schema = {each.name: [slot.value for slot in each.notes] for each in layer(dialogue, "schema")}
    turns, state = [], {}
    domains = dict.fromkeys(label.name for label in layer(dialogue, "domain"))
    for index, turn in enumerate(dialogue.turns):
        acts: Json = {kind: [] for kind in KINDS}
        for kind, act in _acts(turn, pack.name):
            acts[kind].append(act)
            domains |= {act["domain"]: None} if kind != "binary" else {}
        entry: Json = {"speaker": turn.speaker, "utterance": turn.text, "utt_idx": index}
        entry["dialogue_acts"] = acts
        if turn.speaker == "user":
            if any(label.layer == "state" for label in turn.labels):
                state = _state(turn, pack.name)
            entry["state"] = fill_state(state, schema)
        else:
            entry["db_results"] = {}
        turns.append(entry | labels_field(turn))
    split = dialogue.split or "train"
    return {
        "dataset": name,
        "data_split": split,
        "dialogue_id": f"{name}-{split}-{number}",
        "original_id": dialogue.id,
        "domains": list(domains) or [pack.name],
        "goal": _goal(dialogue),
        "turns": turns,
    } | labels_field(dialogue)


def fill_state(state: Json, schema: Json) -> Json:
    """The state with every slot of the schema, empty where it has no value."""
    return {
        domain: dict.fromkeys(schema.get(domain, ()), "") | state.get(domain, {})
        for domain in schema | state
    }


class Ontology:
    """Gathers every domain, slot, intent and act that the written dialogues use."""

    def __init__(self) -> None:
        self.slots: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        self.state: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.open_slots: set[tuple[str, str]] = set()
        self.speakers: defaultdict[tuple[str, str, str, str], set[str]] = defaultdict(set)

    def add(self, record: Json) -> None:
        for domain in record["domains"]:
            self.slots.setdefault(domain, {})
        states = [turn["state"] for turn in record["turns"] if "state" in turn]
        for fields in (record["goal"]["inform"], record["goal"]["request"], *states):
            for domain, slots in fields.items():
                self.slots[domain] = {slot: set() for slot in slots} | self.slots[domain]
        for domain, slots in (item for state in states for item in state.items()):
            self.state[domain] |= dict.fromkeys(slots, "")
        for turn in record["turns"]:
            for kind, acts in turn["dialogue_acts"].items():
                for act in acts:
                    self._add_act(kind, act, turn["speaker"])

    def _add_act(self, kind: str, act: Json, speaker: str) -> None:
        domain, slot = act["domain"], act["slot"]
        self.speakers[kind, act["intent"], domain, slot].add(speaker)
        values = self.slots[domain].setdefault(slot, set()) if domain and slot else set()
        if kind == "non-categorical":
            self.open_slots.add((domain, slot))
        elif kind == "categorical":
            values.update({act["value"]} - {"", "dontcare", "?"})

    def _is_categorical(self, domain: str, slot: str) -> bool:
        return bool(self.slots[domain].get(slot)) and (domain, slot) not in self.open_slots

    def _kind(self, kind: str, domain: str, slot: str) -> str:
        closed = kind != "categorical" or self._is_categorical(domain, slot)
        return kind if closed else "non-categorical"

    def conform(self, record: Json) -> Json:
        """Give a record the full state, and each slot the one kind that the ontology has for it."""
        for turn in record["turns"]:
            acts: Json = {kind: [] for kind in KINDS}
            for kind, listed in turn["dialogue_acts"].items():
                for act in listed:
                    acts[self._kind(kind, act["domain"], act["slot"])].append(act)
            turn["dialogue_acts"] = acts
            if "state" in turn:
                turn["state"] = fill_state(turn["state"], self.state)
        return record

    def to_record(self, pack: "Pack") -> Json:
        speakers: defaultdict[tuple[str, str, str, str], set[str]] = defaultdict(set)
        for (kind, intent, domain, slot), who in self.speakers.items():
            speakers[self._kind(kind, domain, slot), intent, domain, slot] |= who
        acts: Json = {kind: [] for kind in KINDS}
        for (kind, intent, domain, slot), who in sorted(speakers.items()):
            sides = {"user": "user" in who, "system": "system" in who}
            # ConvLab stores each act as the text of a Python dict.
            acts[kind].append(str(sides | {"intent": intent, "domain": domain, "slot": slot}))
        return {
            "domains": {domain: self._domain(domain, pack) for domain in sorted(self.slots)},
            "intents": {name: {"description": name} for name in sorted({k[1] for k in speakers})},
            "state": self.state,
            "dialogue_acts": acts,
        }

    def _domain(self, domain: str, pack: "Pack") -> Json:
        slots = {
            slot: {
                "description": (slot in pack.slots and pack.slots[slot].title) or slot,
                "is_categorical": (closed := self._is_categorical(domain, slot)),
                "possible_values": sorted(values) if closed else [],
            }
            for slot, values in sorted(self.slots[domain].items())
        }
        return {"description": (domain == pack.name and pack.description) or domain, "slots": slots}
