"""JSON records that list messages: by a layout where one fits, and otherwise by the usual words."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

from msgspec import DecodeError, Struct
from msgspec.json import Decoder

from turnmill.corpus.records import Dialogue, Note
from turnmill.formats import findings, limits
from turnmill.formats.chunks import DOUBT, PART, SPEAKER_NAME, BadRecord, Call, Options, Segment
from turnmill.formats.header import find_sides
from turnmill.formats.layouts import Layout, message_layout
from turnmill.formats.readers.lines import split_transcript
from turnmill.formats.readers.messages import find_marks, segments_of, unknown_types
from turnmill.formats.readers.records import Listing, fields_of, scalars
from turnmill.formats.readers.values import Json, flatten, getters, inputs, text_of
from turnmill.formats.roles import from_call
from turnmill.formats.speakers import read_label, role_of
from turnmill.formats.times import day_of, is_newest_first, moments, order_of
from turnmill.formats.trimming import bare
from turnmill.formats.words import as_text, find_columns, fold, header_word, listed, speaker_words
from turnmill.language.lexicon import word_lists

COMPARED_CHARACTERS = 40

_JSON_LIST = re.compile(r"\[\s*[{\[]")
_MODELS = {"assistant", "gpt", "model"}
_USED = ("text", "speaker", "person", "channel", "time")


@lru_cache(maxsize=1024)
def _plan(keys: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    """For each kind of column, its key, and then those that stand in where a message lacks it."""
    found = find_columns(keys, dict(named))
    free = [key for place, key in enumerate(keys) if place not in found.values()]
    plan = {kind: [keys[found[kind]]] for kind in _USED if kind in found}
    if "time" not in found and "date" in found:
        plan["time"] = [keys[found["date"]]]
    for kind in {"text", "speaker"} & plan.keys() - dict(named).keys():
        spare = [key for key in free if header_word(key) in listed(kind)]
        plan[kind] += sorted(spare, key=lambda key: listed(kind)[header_word(key)])
    if "speaker" not in plan and "speaker" not in dict(named):
        last = [key for key in keys if header_word(key) in listed("last resorts")]
        plan |= {"speaker": last} if last else {}
    return plan


_marks = lru_cache(maxsize=1024)(find_marks)


def _column(messages: list[Json], keys: list[str], kind: str) -> list[str]:
    values = [message.get(keys[0]) for message in messages]
    for key in keys[1:]:
        values = [m.get(key) if v is None else v for m, v in zip(messages, values, strict=True)]
    try:
        return list(map(str.strip, values))  # type: ignore[arg-type]
    except TypeError:
        if set(map(type, values)) <= ({int, float} if kind == "time" else {int}):
            return list(map(str, values))
        return list(map(text_of if kind == "text" else as_text, values))


def _computed(messages: list[Json], layout: Layout, kind: str, record: Json) -> list[str]:
    """JMESPath is slow, and most messages of a call have the same speaker and type as another."""
    path, (text, keys) = getters(layout)[kind], inputs(layout, kind)
    if text.isidentifier() and kind in _USED:
        return _column(messages, [text], kind)
    if keys:
        own = list(zip(*([each.get(key) for each in messages] for key in keys), strict=True))
        with suppress(TypeError):  # a value is a list or an object
            examples = dict(zip(own, messages, strict=True))
            known = {values: path(each | {"call": record}) for values, each in examples.items()}
            return list(map(known.__getitem__, own))
    return [path(message | {"call": record}) for message in messages]


def _listed_roles(record: Json) -> dict[str, str]:
    """From a list such as `"participants": [{"id": 7, "role": "agent"}]`."""
    lists = (v for k, v in record.items() if isinstance(v, list) and fold(k) in listed("people"))
    people = (
        list(map(as_text, scalars(p).values()))
        for each in lists
        for p in each
        if isinstance(p, dict)
    )
    return {
        value: role for values in people for role in filter(role_of, values) for value in values
    }


def _as_objects(turns: list[Any], options: Options) -> list[Json]:
    """Turns can also be `[speaker, text]`, or `{"客户": "…", "客服": "…"}`."""
    messages: list[Json] = []
    for turn in turns:
        if not isinstance(turn, dict):
            speaker, text = turn
            messages.append({"speaker": speaker, "text": text})
        elif "text" in find_columns(list(turn), options.columns):
            messages.append(turn)
        else:
            values, sides = list(turn.values()), find_sides(list(turn), options)
            messages += [{"speaker": label, "text": values[n]} for label, n in sides] or [turn]
    return messages


def _read_messages(
    turns: list[Any], layout: Layout | None, record: Json, options: Options
) -> tuple[list[Segment], list[str]]:
    """A segment for each message, and their times."""
    types = set(map(type, turns))
    if types <= {str}:
        return split_transcript("\n".join(turns), options.roles) or [("", t) for t in turns], []
    named = tuple(options.columns.items())
    messages = turns if types == {dict} else _as_objects(turns, options)
    nested = dict in set(map(type, chain.from_iterable(map(dict.values, messages))))
    flat = list(map(flatten, messages)) if nested else messages
    keys = tuple(dict.fromkeys(chain.from_iterable(flat)))
    layout = layout or message_layout(keys, options)
    paths = getters(layout) if layout else {}
    if "text" not in paths and "text" not in _plan(keys, named):
        flat = messages = _as_objects(turns, options)
        keys, named = tuple(dict.fromkeys(chain.from_iterable(flat))), ()
        if "text" not in _plan(keys, named):
            raise BadRecord("malformed", "no turn has a text: name its key in `columns.text`")
    plan = _plan(keys, named)
    paths = {kind: path for kind, path in paths.items() if kind not in options.columns}
    columns = {k: _column(flat, own, k) for k, own in plan.items() if k not in paths}
    if layout:
        columns |= {k: _computed(messages, layout, k, record) for k in paths}
    if not layout and "speaker" in columns and (roles := _listed_roles(record)):
        columns["role"] = [roles.get(speaker, "") for speaker in columns["speaker"]]
    marks = [(kind, _column(flat, [keys[n]], kind)) for kind, n in _marks(keys)]
    if findings.is_watched():
        used = {kind: own[0] for kind, own in plan.items() if kind not in paths}
        used |= {findings.use_of_mark(kind): keys[place] for kind, place in _marks(keys)}
        findings.report("layout", (layout, used))
    segments, stamps = segments_of(columns, marks, layout), columns.get("time", [])
    doubts = unknown_types(segments, marks, layout)
    return segments + doubts, stamps + stamps[-1:] * len(doubts)


def _spoken(segments: list[Segment], key: str) -> list[Segment]:
    """Chat messages without tool calls, and without the prompt, which `system` marks there."""
    words = {
        label: (label.split(PART)[2] if PART in label else label).lower()
        for label in set(map(itemgetter(0), segments))
    }
    silent = {label for label, word in words.items() if fold(word) in speaker_words("unspoken")}
    if "system" in words.values():
        later = any(words[label] == "system" for label, _ in segments[1:])
        if not _MODELS.isdisjoint(words.values()) or (
            key in ("messages", "conversations") and not later
        ):
            silent |= {label for label, word in words.items() if word == "system"}
    spoken = [each for each in segments if each[1] and each[0] not in silent]
    # What the chat exports put in front of an agent who opens.
    return spoken[1:] if spoken and spoken[0][1] in word_lists("speakers")["opener"] else spoken


def split_cell(text: str, options: Options) -> list[Segment]:
    """The label and text of each turn in a cell, which holds a log or a JSON list of turns."""
    if not _JSON_LIST.match(text):
        return split_transcript(text, options.roles)
    try:
        turns = json.loads(text, strict=False)
        segments, stamps = _read_messages(turns, None, {}, options)
        return _spoken(_in_order(segments, stamps, sort=False), "")
    except (BadRecord, TypeError, ValueError, AttributeError, RecursionError):
        return []


def _in_order(segments: list[Segment], stamps: Sequence[str], sort: bool) -> list[Segment]:
    """A chat's own order is the true one, though it may begin with the newest."""
    if len(stamps) != len(segments) or not (times := moments(stamps)):
        return segments
    if sort:
        return [segments[place] for place in order_of(len(segments), times)]
    return segments[::-1] if is_newest_first(times) else segments


def _gist(text: str) -> str:
    return "".join(filter(str.isalnum, bare(text)))[:COMPARED_CHARACTERS]


def _opening(holders: list[Json], layout: Layout | None, options: Options) -> list[Segment]:
    """A ticket's first message, where it stands outside the list."""
    if layout and "turns" in layout.paths:
        first = layout.paths["opening"](holders[0]) if "opening" in layout.paths else None
        return (
            _read_messages([first], layout, holders[0], options)[0]
            if isinstance(first, dict)
            else []
        )
    for holder in holders:
        keys = {fold(key): key for key in holder}
        if not keys.keys().isdisjoint(listed("tickets")):
            texts = (holder[keys[word]] for word in listed("openings") if word in keys)
            return [("customer", text.strip()) for text in texts if isinstance(text, str)][:1]
    return []


def _call(listing: Listing, layout: Layout | None, options: Options) -> Call:
    holders, key, turns = listing
    words = bool(layout and layout.entries.get("words"))
    if words and layout and "time" in layout.paths:
        turns = sorted(turns, key=layout.paths["time"])
    if len(turns) > limits.DIALOGUE_CHARACTERS:
        raise BadRecord("too_long", limits.MANY_TURNS)
    segments, stamps = _read_messages(turns, layout, holders[-1], options)
    # Recognizers may list one channel after the other.
    recorded = fold(key) in listed("recorded") or bool(layout and layout.entries.get("recording"))
    sort = not words and (recorded or bool(layout and "time" in layout.paths))
    segments = _spoken(_in_order(segments, stamps, sort), key)
    for first in _opening(holders, layout, options):
        if first[1] and _gist(first[1]) not in (_gist(text) for _, text in segments):
            segments.insert(0, first)
    labels = set(map(itemgetter(0), segments))
    if not recorded and "" in labels and len(labels) > 1:
        segments.append((DOUBT, DOUBT))
    fields: Json = {}
    for holder in reversed(holders):
        fields |= fields_of(scalars(holder), options.columns)
    own = layout.paths["id"](holders[0]) if layout and "id" in layout.paths else None
    id = as_text(fields.get("id") if own is None or "id" in options.columns else own)
    stated = (
        day_of(as_text(fields.get("date") or fields.get("time")), "date" in fields)
        if fields and key != "turns"
        else None
    )
    day = stated or (day_of(min(stamps).removesuffix(".0")) if stamps and key != "turns" else None)
    people = (
        v for h in holders for k, v in h.items() if k != "name" and fold(k) in listed("names")
    )
    names = (read_label(each).name for each in people if isinstance(each, str))
    return Call(0, id, segments, day, tuple(Note(SPEAKER_NAME, name) for name in names if name))


class _Message(Struct, forbid_unknown_fields=True, gc=False):
    role: str
    content: str


class _Chat(Struct, forbid_unknown_fields=True, gc=False):
    messages: list[_Message]
    id: str | int = ""


_decode_chat = Decoder(_Chat).decode


def read_chat(line: bytes, options: Options) -> Dialogue | None:
    """The form that trainers take, which needs no search. None if the line has anything more."""
    try:
        chat = _decode_chat(line)
    except (ValueError, DecodeError):
        return None
    segments = [(each.role.strip(), each.content.strip()) for each in chat.messages]
    if not all(map(itemgetter(0), segments)):
        return None
    call = Call(0, as_text(chat.id), _spoken(segments, "messages"))
    return from_call(call, options.roles, options.verbatim)


def read(listing: Listing, layout: Layout | None, options: Options) -> Dialogue:
    call = _call(listing, layout, options)
    # Turnmill's own form is taken as it is.
    plain = listing.key == "turns" and {label for label, _ in call.segments} <= {"user", "system"}
    return from_call(call, options.roles, options.verbatim, trusted=plain)
