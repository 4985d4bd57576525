"""MobileCS: pairs of turns with intents, entities and triples."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, layer, note
from turnmill.domains.knowledge import local_kb, user_goal
from turnmill.formats.chunks import Call
from turnmill.formats.roles import from_call
from turnmill.formats.spans import given, or_blank
from turnmill.formats.speakers import read_label
from turnmill.formats.words import as_text

if TYPE_CHECKING:
    from turnmill.domains.pack import Pack

SPEAKERS: dict[Speaker, str] = {"system": "[SPEAKER 1]", "user": "[SPEAKER 2]"}
INTENTS: dict[Speaker, str] = {"system": "客服意图", "user": "用户意图"}
NOBODY = "NA"

_SPEAKER = re.compile(r"\[SPEAKER \d+\]|客服|用户")
_INTENT = re.compile(r"([^,，(（]+)((?:[(（][^)）]*[)）])*)")  # 求助-查询（ent-1-流量范围）
_ARGUMENT = re.compile(r"[(（]([^)）]*)")

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    pairs = record.get("content", record.get("log"))
    return isinstance(pairs, list) and any(
        isinstance(pair, dict) and _speakers(pair) for pair in pairs[:1]
    )


def _speakers(pair: Json) -> list[str]:
    """In the order in which they spoke."""
    return [key for key in pair if _SPEAKER.fullmatch(key)]


def _labelled_roles(pairs: list[Json]) -> dict[str, Speaker]:
    """Intents mostly stand in the order of their speakers, which tells who is who."""
    votes: Counter[tuple[str, Speaker]] = Counter()
    for pair in pairs:
        roles = [role for key in pair for role in INTENTS if key == INTENTS[role]]
        votes.update(zip(_speakers(pair), roles, strict=False))
    winners = reversed(votes.most_common())
    return {key: read_label(key).role or role for (key, role), _ in winners}


def read(record: Json) -> Dialogue:
    pairs = record.get("content") or record["log"]
    places = [
        (pair, place, key) for pair in pairs for place, key in enumerate(_speakers(pair), start=1)
    ]
    call = Call(0, as_text(record.get("id")), [(key, pair[key]) for pair, _, key in places])
    dialogue = from_call(call, _labelled_roles(pairs), trusted=True)
    turns = (
        replace(turn, labels=tuple(_labels(pair, place, turn)))
        for turn, (pair, place, _) in zip(dialogue.turns, places, strict=True)
    )
    kept = (turn for turn in turns if turn.text or any(label.name for label in turn.labels))
    return replace(dialogue, turns=tuple(kept))


def _labels(pair: Json, place: int, turn: Turn) -> Iterator[Label]:
    for name, brackets in _INTENT.findall(pair.get(INTENTS[turn.speaker], "")):
        yield _intent(name.strip(), brackets)
    # An unlabelled call can have the keys too, with nothing in them.
    if "info" not in pair or not any([*map(pair.get, INTENTS.values()), *pair["info"].values()]):
        return
    entities = (
        given("entity", each["type"], each["name"], text=turn.text, near=start, group=each["id"])
        for each in pair["info"].get("ents", ())
        for speaker, start, _ in each["pos"]
        if speaker == place
    )
    triples = (
        given(
            "triple",
            each["prop"],
            each["value"],
            text=turn.text,
            near=each["pos"][1],
            group="" if each["ent-id"] == NOBODY else each["ent-id"],
            entity=each.get("ent-name"),
        )
        for each in pair["info"].get("triples", ())
        if each["pos"][0] == place
    )
    yield from or_blank("entity", entities)
    yield from or_blank("triple", triples)


def _intent(name: str, brackets: str) -> Label:
    arguments = ";".join(_ARGUMENT.findall(brackets))
    written = brackets if brackets != _brackets(arguments) else ""
    return given("intent", name, arguments, written=written)


def _brackets(arguments: str) -> str:
    return "".join(f"（{each}）" for each in arguments.split(";") if each)


def _pairs(turns: tuple[Turn, ...]) -> Iterator[tuple[Turn, Turn]]:
    """Turns two by two. One whose speaker goes on, or that ends the call, has a silent partner."""
    waiting = list(reversed(turns))
    while waiting:
        first = waiting.pop()
        answered = waiting and waiting[-1].speaker != first.speaker
        other: Speaker = "user" if first.speaker == "system" else "system"
        yield first, waiting.pop() if answered else Turn(other, "")


def _position(place: int, label: Label) -> list[int]:
    return [place, label.start or 0, label.end or 0]


def _info(pair: tuple[Turn, Turn], names: dict[str, str]) -> Json:
    """`names` has the latest mention of each entity, and is kept up to date."""
    entities: dict[tuple[str, str, str], list[list[int]]] = {}
    triples = []
    for place, turn in enumerate(pair, start=1):
        for label in layer(turn, "entity"):
            key = label.value, label.group, label.name
            entities.setdefault(key, []).append(_position(place, label))
            names[label.group] = label.value
        triples += [
            {
                "ent-id": label.group or NOBODY,
                "ent-name": note(label, "entity")
                or (label.group and names.get(label.group))
                or NOBODY,
                "prop": label.name,
                "value": label.value,
                "pos": _position(place, label),
            }
            for label in layer(turn, "triple")
        ]
    ents = [
        {"name": name, "id": group, "type": kind, "pos": positions}
        for (name, group, kind), positions in entities.items()
    ]
    return {"ents": ents, "triples": triples}


def to_record(dialogue: Dialogue, pack: "Pack") -> Json:
    """The call with its local knowledge base and the user's goal."""
    content, names = [], dict[str, str]()
    for pair in _pairs(dialogue.turns):
        entry: Json = {SPEAKERS[turn.speaker]: turn.text for turn in pair}
        for turn in pair:
            entry[INTENTS[turn.speaker]] = ",".join(
                label.name + (note(label, "written") or _brackets(label.value))
                for label in layer(turn, "intent")
            )
        content.append(entry | {"info": _info(pair, names)})
    knowledge = {"KB": local_kb(dialogue, pack), "goal": user_goal(dialogue, pack)}
    return {"id": dialogue.id, "content": content, **knowledge}
