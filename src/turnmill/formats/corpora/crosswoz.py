"""CrossWOZ: acts and states, and the venues and their attributes as entities and triples."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, note
from turnmill.formats.spans import given, mentions, or_blank, state_label

SPEAKERS: dict[str, Speaker] = {"usr": "user", "sys": "system"}
NAME = "名称"
NEARBY = "周边"  # the slot 周边酒店 lists venues of the domain 酒店

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    messages = record.get("messages")
    return isinstance(messages, list) and any(
        isinstance(each, dict) and "dialog_act" in each for each in messages[:1]
    )


def read(record: Json) -> Dialogue:
    messages: list[Json] = [*record["messages"], {}]
    venues, turns = _Venues(), []
    for message, following in pairwise(messages):
        speaker, text = SPEAKERS[message["role"]], message["content"]
        acts = [_act(text, *each) for each in message["dialog_act"]]
        labels = [*or_blank("act", acts), *mentions(acts), *or_blank("entity", venues.named(acts))]
        labels += or_blank("triple", venues.described(acts) if speaker == "system" else ())
        # The wizard's first query, before any loosening, is what the user has asked for so far.
        if speaker == "user" and "sys_state_init" in following:
            labels += or_blank("state", _state(following["sys_state_init"]))
        turns.append(Turn(speaker, text, tuple(labels)))
    return Dialogue("", tuple(turns))


def _act(text: str, intent: str, domain: str, slot: str, value: str) -> Label:
    slot, value = ("" if each == "none" else each for each in (slot, value))
    # A facility's 是 or 否, and the domain that `Select` refers to, are not words of the turn.
    implied = intent == "Select" or "-" in slot
    return given("act", intent, value, text="" if implied else text, domain=domain, slot=slot)


def _state(state: Json) -> Iterator[Label]:
    for domain, slots in state.items():
        for slot, value in slots.items():
            if value and isinstance(value, str):
                yield state_label(domain, slot, value)


class _Venues:
    """The venues met so far, and the one under discussion in each domain."""

    def __init__(self) -> None:
        self.groups: dict[str, str] = {}
        self.kinds: dict[str, str] = {}
        self.focus: dict[str, list[Label]] = {}

    def named(self, acts: list[Label]) -> list[Label]:
        entities, focus = [], dict[str, list[Label]]()
        for act in sorted(acts, key=lambda each: each.start or 0):
            domain, slot = note(act, "domain"), note(act, "slot")
            if act.value and (slot == NAME or slot.startswith(NEARBY)):
                self.groups.setdefault(act.value, f"ent-{len(self.groups) + 1}")
                self.kinds.setdefault(act.value, domain if slot == NAME else slot[len(NEARBY) :])
            if act.value not in self.groups:
                continue
            kind, group = self.kinds[act.value], self.groups[act.value]
            entity = Label("entity", "given", kind, act.value, act.start, act.end, group)
            entities += [entity] if act.start is not None else []
            if slot == NAME:
                focus.setdefault(domain, []).append(entity)
        self.focus |= focus
        return list(dict.fromkeys(entities))

    def described(self, acts: list[Label]) -> Iterator[Label]:
        """Attributes that the turn states. One of several venues at once is nobody's for sure."""
        for act in acts:
            slot, venues = note(act, "slot"), self.focus.get(note(act, "domain"), [])
            if act.name == "Inform" and slot != NAME and act.start is not None and len(venues) == 1:
                yield Label("triple", "given", slot, act.value, act.start, act.end, venues[0].group)
