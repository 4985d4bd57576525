"""Chat messages for trainers, which learn the agent's turns as the assistant's."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from turnmill.corpus.records import Dialogue, Turn
from turnmill.corpus.turns import merge_turns
from turnmill.formats.own_labels import labels_field, own_labels
from turnmill.language.lexicon import word_lists
from turnmill.language.text import language_of

ROLES = {"user": "user", "system": "assistant"}
SHAREGPT_ROLES = {"user": "human", "system": "gpt"}
LANGUAGE_SAMPLE = 200

_MEDIA = re.compile("<(image|video|audio)>")

Json = dict[str, Any]


class ChatOptions(NamedTuple):
    system: str = ""
    """A system prompt for every dialogue."""
    ids: bool = False
    agent_first: bool = False
    """Lets the assistant open, which the templates of Gemma and Cohere refuse."""
    labels: bool = False
    """Adds those of the user's own layers. Some services refuse a record with further keys."""

    def labels_of(self, record: Turn | Dialogue) -> Json:
        return labels_field(record) if self.labels else {}


def alternate(turns: Iterable[Turn], counts: Counter[str]) -> list[Turn]:
    """Join each run of one speaker's turns, which ends in the state of its last."""
    runs = [list(run) for _, run in groupby(turns, attrgetter("speaker"))]
    if joined := sum(len(run) - 1 for run in runs):
        counts["turns_joined"] += joined
    return [merge_turns(run, "\n") for run in runs]


def _answered(dialogue: Dialogue, counts: Counter[str]) -> list[Turn]:
    """Turns that alternate and end with the agent's, since nothing is learnt from a last user's."""
    spoken = [Turn(x.speaker, x.text, own_labels(x)) for x in dialogue.turns if x.text.strip()]
    if not any(turn.speaker == "system" for turn in spoken):
        counts["skipped_no_agent_turn"] += 1
        return []
    turns = alternate(spoken, counts)
    if turns[-1].speaker == "user":
        counts["last_user_turns_dropped"] += 1
        turns.pop()
    return turns


def _opened(turns: list[Turn], counts: Counter[str]) -> list[Turn]:
    """Trainers want the user first. At inference, send the opener to get the greeting."""
    if not turns or turns[0].speaker == "user":
        return turns
    counts["openings_added"] += 1
    language = language_of(" ".join(turn.text for turn in turns)[:LANGUAGE_SAMPLE])
    return [Turn("user", word_lists("speakers", language)["opener"][0]), *turns]


def to_messages(dialogue: Dialogue, counts: Counter[str], options: ChatOptions) -> Json | None:
    turns = _answered(dialogue, counts)
    if not turns:
        return None
    prompt = [{"role": "system", "content": options.system}] if options.system else []
    spoken = turns if options.agent_first else _opened(turns, counts)
    said = [{"role": ROLES[x.speaker], "content": x.text} | options.labels_of(x) for x in spoken]
    record: Json = {"id": dialogue.id} if options.ids else {}
    return record | {"messages": prompt + said} | options.labels_of(dialogue)


def to_sharegpt(dialogue: Dialogue, counts: Counter[str], options: ChatOptions) -> Json | None:
    """LLaMA-Factory skips a record that the agent opens, and takes `<image>` for an attachment."""
    conversations = [
        {"from": SHAREGPT_ROLES[turn.speaker], "value": _MEDIA.sub(r"[\1]", turn.text)}
        | options.labels_of(turn)
        for turn in _opened(_answered(dialogue, counts), counts)
    ]
    prompt = {"system": options.system} if options.system else {}
    record = {"id": dialogue.id, **prompt, "conversations": conversations}
    return record | options.labels_of(dialogue) if conversations else None


def dataset_entry(file_name: str, options: ChatOptions) -> Json:
    """A file's entry in LLaMA-Factory's `dataset_info.json`."""
    return {
        "file_name": file_name,
        "formatting": "sharegpt",
        "columns": {"messages": "conversations"} | ({"system": "system"} if options.system else {}),
        "tags": {
            "role_tag": "from",
            "content_tag": "value",
            "user_tag": SHAREGPT_ROLES["user"],
            "assistant_tag": SHAREGPT_ROLES["system"],
        },
    }
