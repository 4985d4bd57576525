"""Schema-Guided Dialogue: frames with actions, slot spans and states."""

from collections.abc import Iterator
from typing import Any

from turnmill.corpus.records import Dialogue, Label, Speaker, Turn
from turnmill.formats.spans import given, or_blank, state_label

SPEAKERS: dict[str, Speaker] = {"USER": "user", "SYSTEM": "system"}

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    return "services" in record and "turns" in record


def read(record: Json) -> Dialogue:
    turns, states = list[Turn](), Json()
    for turn in record["turns"]:
        speaker, text, frames = SPEAKERS[turn["speaker"]], turn["utterance"], turn["frames"]
        labels = or_blank("act", (act for frame in frames for act in _acts(frame, text)))
        labels += or_blank("slot", (slot for frame in frames for slot in _slots(frame, text)))
        if speaker == "user":
            # A turn has frames only for the services that it is about.
            current = {frame["service"]: frame["state"] for frame in frames if "state" in frame}
            states |= current
            intents = (each["active_intent"] for each in current.values())
            labels += or_blank("intent", (given("intent", i) for i in intents if i != "NONE"))
            said = "\n".join([*(each.text for each in turns), text])
            labels += or_blank("state", _state(states, said))
        turns.append(Turn(speaker, text, tuple(labels)))
    return Dialogue(record.get("dialogue_id", ""), tuple(turns))


def _spans(frame: Json, text: str) -> dict[tuple[str, str], int]:
    return {
        (each["slot"], text[each["start"] : each["exclusive_end"]]): each["start"]
        for each in frame["slots"]
        if "start" in each
    }


def _slots(frame: Json, text: str) -> Iterator[Label]:
    for (slot, value), start in _spans(frame, text).items():
        yield given("slot", f"{frame['service']}.{slot}", value, text=text, near=start)


def _acts(frame: Json, text: str) -> Iterator[Label]:
    spans = _spans(frame, text)
    for action in frame["actions"]:
        slot = action["slot"]
        for value in action["values"] or [""]:
            start = spans.get((slot, value))
            yield given(
                "act",
                action["act"],
                value,
                text="" if start is None else text,
                near=start or 0,
                domain=frame["service"],
                slot=slot,
            )


def _state(states: Json, said: str) -> Iterator[Label]:
    """A slot lists each wording of one value. The label has the wording that was used last."""
    for service, state in states.items():
        for slot, values in state["slot_values"].items():
            yield state_label(service, slot, max(values, key=lambda v: said.rfind(v) + len(v)))
