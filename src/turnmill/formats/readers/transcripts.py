"""JSON records that list turns: chat messages, ShareGPT, FunASR, WhisperX, Contact Lens."""

import json
import re
from typing import Any

from turnmill.corpus.records import Dialogue, Note
from turnmill.formats.chunks import SPEAKER_NAME, BadRecord, Call, Options
from turnmill.formats.readers.lines import split_transcript
from turnmill.formats.roles import from_call, read_label, role_of
from turnmill.formats.times import day_of, in_order
from turnmill.formats.words import as_text, find_columns, fold, listed

Json = dict[str, Any]

_JSON_LIST = re.compile(r"\[\s*[{\[]")


def turns_key(record: Json) -> str | None:
    """A usual key that has a list or, in a record with an id, its only list of turns."""
    lists = [key for key, value in record.items() if isinstance(value, list)]
    if not lists:
        return None
    words = listed("turns")
    if usual := [key for key in lists if fold(key) in words]:
        return min(usual, key=lambda key: words[fold(key)])
    firsts = {key: first for key in lists for first in record[key][:1] if isinstance(first, dict)}
    spoken = [key for key in firsts if _fields(firsts[key], {}).keys() >= {"speaker", "text"}]
    fields = _fields(record, {})
    return spoken[0] if len(spoken) == 1 and "id" in fields and "speaker" not in fields else None


def is_record(record: Json) -> bool:
    """Not so for a list of dialogues under "conversations", or of the messages of many calls."""
    key = turns_key(record)
    turns = [each for each in record[key] if isinstance(each, dict)] if key else []
    if not turns:
        return key is not None
    ids = [name for name in turns[0] if fold(name) in listed("columns", "id")]
    of_calls = [name for name in ids if fold(name) not in listed("own_ids")]
    many = any(each.get(name) != turns[0][name] for name in of_calls for each in turns)
    return not many and not turns_key(turns[0])


def _fields(record: Json, named: dict[str, str]) -> Json:
    """The record's id, speaker, text and so on, under whichever keys it has them."""
    values = list(record.values())
    return {kind: values[place] for kind, place in find_columns(list(record), named).items()}


def _text(content: object) -> str:
    """Chat content can be a list of parts, of which only some are text."""
    if isinstance(content, list):
        parts = (each.get("text") if isinstance(each, dict) else each for each in content)
        return "\n".join(filter(None, map(_text, parts)))
    if isinstance(content, dict):
        raise BadRecord("malformed", "the text of a turn is an object")
    return as_text(content)


def _turn_entries(turn: Any, options: Options) -> list[Json]:
    if isinstance(turn, list | tuple):
        speaker, text = turn
        return [{"speaker": speaker, "text": text}]
    if turn.get("Type") in ("EVENT", "ATTACHMENT"):  # in a Contact Lens chat
        return []
    fields = _fields(turn, options.columns)
    sides = [] if "text" in fields else filter(role_of, turn)  # {"客户": "…", "客服": "…"}
    return [{"speaker": side, "text": turn[side]} for side in sides] or [fields]


def _entries(turns: list[Any], options: Options) -> list[Json]:
    if all(isinstance(turn, str) for turn in turns):
        turns = split_transcript("\n".join(turns), options.roles) or [("", t) for t in turns]
    entries = [entry for turn in turns for entry in _turn_entries(turn, options)]
    if entries and not any("text" in entry for entry in entries):
        raise BadRecord("malformed", "no turn has a text: name its key in `columns.text`")
    return entries


def _spoken(segments: list[tuple[str, str]], key: str) -> list[tuple[str, str]]:
    """Chat messages without tool calls, and without the prompt, which `system` marks there."""
    labels = [label.lower() for label, _ in segments]
    answered = not {"assistant", "gpt", "model"}.isdisjoint(labels)
    lone = key in ("messages", "conversations") and "system" not in labels[1:]
    silent = {"system"} if answered or lone else set()
    silent |= {label for label in set(labels) if fold(label) in listed("unspoken")}
    return [each for each, label in zip(segments, labels, strict=True) if label not in silent]


def split_cell(text: str, options: Options) -> list[tuple[str, str]]:
    """The label and text of each turn in a cell, which holds a log or a JSON list of turns."""
    if not _JSON_LIST.match(text):
        return split_transcript(text, options.roles)
    try:
        entries = _entries(json.loads(text, strict=False), options)
        return _spoken([(as_text(e.get("speaker")), _text(e.get("text"))) for e in entries], "")
    except (BadRecord, TypeError, ValueError, AttributeError, RecursionError):
        return []


def kept_notes(record: Json, options: Options) -> tuple[Note, ...]:
    values = {fold(key): value for key, value in record.items()} if options.keep else {}
    found = ((name, values.get(fold(name))) for name in options.keep)
    texts = (
        (name, json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else as_text(v))
        for name, v in found
    )
    return tuple(Note(name, text) for name, text in texts if text)


def read(record: Json, options: Options) -> Dialogue:
    key = turns_key(record) or ""
    scalars = {name: value for name, value in record.items() if not isinstance(value, list | dict)}
    fields = _fields(scalars, options.columns)
    turns = record[key]
    entries = _entries(turns, options)
    # Recognizers may list one channel after the other. A chat's own order is the true one.
    if fold(key) in ("segments", "sentenceinfo", "transcript", "sentences", "utterances"):
        entries = in_order(entries, [as_text(entry.get("time")) for entry in entries])
    people = [each for each in record.get("Participants", ()) if isinstance(each, dict)]
    roles = {as_text(each.get("ParticipantId")): each.get("ParticipantRole") for each in people}
    labels = (as_text(entry.get("speaker")) for entry in entries)
    texts = (_text(entry.get("text")) for entry in entries)
    segments = [(roles.get(a) or a, b) for a, b in zip(labels, texts, strict=True)]
    named = [each for each in (record, *people, *turns) if isinstance(each, dict)]
    names = {
        name: None
        for each in named
        for field in ("name", "DisplayName", "customer_name", "agent_name", "speaker_name")
        if isinstance(name := each.get(field), str) and (field != "name" or each is not record)
        if each.get("role") not in ("tool", "function")
    }
    contact = (record.get("CustomerMetadata") or {}).get("ContactId")
    call = Call(
        0,
        as_text(contact or fields.get("id")),
        [segment for segment in _spoken(segments, key) if segment[1]],
        None if key == "turns" else day_of(as_text(fields.get("date") or fields.get("time"))),
        tuple(Note(SPEAKER_NAME, name) for each in names if (name := read_label(each).name)),
    )
    return from_call(call, options.roles)
