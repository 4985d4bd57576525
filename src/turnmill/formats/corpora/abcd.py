"""ABCD: support chats with the customer's intent and the agent's actions."""

import re
from typing import Any

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Note, Speaker, Turn
from turnmill.formats.chunks import SPEAKER_NAME
from turnmill.formats.spans import given
from turnmill.formats.words import as_text

SPEAKERS: dict[str, Speaker] = {"customer": "user", "agent": "system"}

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    return "convo_id" in record and "original" in record


def read(record: Json) -> Dialogue:
    """An action is a button that the agent pressed: it becomes a label on their latest turn."""
    actions = (each["targets"] for each in record.get("delexed", ()) if each["speaker"] == "action")
    turns: list[Turn] = []
    waiting: list[Label] = []
    for speaker, text in record["original"]:
        if speaker != "action":
            turns.append(Turn(SPEAKERS[speaker], text))
        elif targets := next(actions, None):
            waiting += _acts(targets[2], targets[3], "\n".join(turn.text for turn in turns))
        agent = next((i for i in reversed(range(len(turns))) if turns[i].speaker == "system"), None)
        if waiting and agent is not None:
            turns[agent] = replace(turns[agent], labels=(*turns[agent].labels, *waiting))
            waiting = []
    scenario = record.get("scenario", {})
    intent = given("intent", scenario.get("flow", ""), scenario.get("subflow", ""))
    name = scenario.get("personal", {}).get("customer_name")
    return Dialogue(
        as_text(record["convo_id"]),
        tuple(turns),
        labels=(intent,) if intent.name else (),
        notes=(Note(SPEAKER_NAME, name.title()),) if name else (),
    )


def _acts(action: str, values: list[str], said: str) -> list[Label]:
    """Values are stored in lower case. Only as they were said can the anonymizer follow them."""
    found = (re.search(re.escape(value), said, re.IGNORECASE) for value in values)
    return [given("act", action, each[0]) for each in found if each] or [given("act", action)]
