"""A dialogue's local knowledge base and user goal, gathered from its labels as in MobileCS."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from turnmill.corpus.records import Dialogue, Turn, layer

if TYPE_CHECKING:
    from turnmill.domains.pack import Pack


def lineage(name: str, pack: "Pack") -> list[str]:
    """The type and its ancestors, nearest first."""
    names: list[str] = []
    while name in pack.entities and name not in names:
        names.append(name)
        name = pack.entities[name].parent
    return names


def finest_type(named: Iterable[str], attributes: Collection[str], pack: "Pack") -> str:
    """The type that its mentions give an entity, or the descendant that its attributes need."""
    votes = Counter(named)
    common = votes.most_common(1)[0][0]

    def fit(name: str) -> tuple[int, bool, int, int]:
        line = lineage(name, pack)
        held = {each for ancestor in line for each in pack.entities[ancestor].attributes}
        depth = len(line) if name in votes else -len(line)
        return len(held.intersection(attributes)), name in votes, depth, votes[name]

    family = [name for name in pack.entities if common in lineage(name, pack)]
    return max(family, key=fit, default=common)


def _add(record: dict[str, list[str]], name: str, value: str) -> None:
    if value not in record.setdefault(name, []):
        record[name].append(value)


def _gather(turns: Iterable[Turn], pack: "Pack") -> dict[str, Any]:
    types: dict[str, list[str]] = defaultdict(list)
    names: dict[str, list[str]] = {}
    attributes: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for turn in turns:
        for mention in layer(turn, "entity"):
            types[mention.group].append(mention.name)
            _add(names, mention.group, mention.value)
        for triple in layer(turn, "triple"):
            _add(attributes[triple.group], triple.name, triple.value)
    entities = [
        {
            "id": each,
            "type": finest_type(types[each], attributes[each], pack) if types[each] else "",
            "names": names.get(each, []),
            "attributes": attributes[each],
        }
        for each in dict.fromkeys([*names, *attributes])
        if each
    ]
    return {"entities": entities, "user": attributes[""]}


def local_kb(dialogue: Dialogue, pack: "Pack") -> dict[str, Any]:
    """`entities`, each with `id`, `type`, `names` and `attributes`, and the `user`'s attributes."""
    return _gather(dialogue.turns, pack)


def user_goal(dialogue: Dialogue, pack: "Pack") -> dict[str, Any]:
    """What the user brought up, in the form of `local_kb`, and the user's `intents`."""
    turns = [turn for turn in dialogue.turns if turn.speaker == "user"]
    goal = _gather(turns, pack)
    types = {each["id"]: each["type"] for each in local_kb(dialogue, pack)["entities"]}
    for entity in goal["entities"]:
        entity["type"] = types[entity["id"]]
    intents = dict.fromkeys((each.name, each.value) for t in turns for each in layer(t, "intent"))
    return goal | {"intents": [{"name": name, "arguments": value} for name, value in intents]}
