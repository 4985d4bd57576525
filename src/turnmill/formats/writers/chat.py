"""Chat messages for trainers, which learn the agent's turns as the assistant's."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from turnmill.corpus.edits import join_turns
from turnmill.corpus.records import Dialogue, Turn

ROLES = {"user": "user", "system": "assistant"}
SHAREGPT_ROLES = {"user": "human", "system": "gpt"}
# Stands for the user where a trainer wants one first. At inference, send it to get the greeting.
OPENING = {"zh": "（对话开始）", "en": "(conversation starts)"}

_CHINESE = re.compile("[\u4e00-\u9fff]")
_MEDIA = re.compile("<(image|video|audio)>")

Json = dict[str, Any]


def alternate(turns: Iterable[Turn], counts: Counter[str]) -> list[Turn]:
    """Join each run of one speaker's turns, which ends in the state of its last."""
    joined = []
    for _, (first, *rest) in groupby(turns, attrgetter("speaker")):
        for turn in rest:
            if any(label.layer == "state" for label in turn.labels):
                earlier = tuple(label for label in first.labels if label.layer != "state")
                first = Turn(first.speaker, first.text, earlier)
            first = join_turns(first, turn, "\n")
            counts["turns_joined"] += 1
        joined.append(first)
    return joined


def _answered(dialogue: Dialogue, counts: Counter[str]) -> list[Turn]:
    """Turns that alternate and end with the agent's, since nothing is learnt from a last user's."""
    spoken = [Turn(turn.speaker, turn.text) for turn in dialogue.turns if turn.text.strip()]
    if not any(turn.speaker == "system" for turn in spoken):
        counts["skipped_no_agent_turn"] += 1
        return []
    turns = alternate(spoken, counts)
    if turns[-1].speaker == "user":
        counts["last_user_turns_dropped"] += 1
        turns.pop()
    return turns


def to_messages(dialogue: Dialogue, counts: Counter[str]) -> Json | None:
    turns = _answered(dialogue, counts)
    messages = [{"role": ROLES[turn.speaker], "content": turn.text} for turn in turns]
    return {"messages": messages} if messages else None


def to_sharegpt(dialogue: Dialogue, counts: Counter[str]) -> Json | None:
    """LLaMA-Factory skips a record that the agent opens, and takes `<image>` for an attachment."""
    turns = _answered(dialogue, counts)
    if not turns:
        return None
    if turns[0].speaker == "system":
        counts["openings_added"] += 1
        chinese = any(_CHINESE.search(turn.text) for turn in turns)
        turns.insert(0, Turn("user", OPENING["zh" if chinese else "en"]))
    conversations = [
        {"from": SHAREGPT_ROLES[turn.speaker], "value": _MEDIA.sub(r"[\1]", turn.text)}
        for turn in turns
    ]
    return {"id": dialogue.id, "conversations": conversations}


def dataset_entry(file_name: str) -> Json:
    """A file's entry in LLaMA-Factory's `dataset_info.json`."""
    return {
        "file_name": file_name,
        "formatting": "sharegpt",
        "columns": {"messages": "conversations"},
        "tags": {
            "role_tag": "from",
            "content_tag": "value",
            "user_tag": SHAREGPT_ROLES["user"],
            "assistant_tag": SHAREGPT_ROLES["system"],
        },
    }
