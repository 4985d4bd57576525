"""MobileCS's system: it answers from the local knowledge base of one dialogue.

An exchange is one sequence. From the entity names so far and the user's turn, the model writes the
entity meant, the user's intents and a query. It reads the result, and writes its intents and reply.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from turnmill.annotator.layers import LINKED_LAYERS
from turnmill.baselines.fields import Field, Steps, fold, items, join, split, write
from turnmill.baselines.model import LanguageModel
from turnmill.baselines.recipe import (
    ChatSetting,
    Evaluation,
    Hypothesis,
    Recipe,
    Scores,
    text_scores,
)
from turnmill.baselines.settings import Testing
from turnmill.console import say
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note
from turnmill.domains.knowledge import lineage, local_kb
from turnmill.domains.pack import Pack
from turnmill.metrics.intervals import bootstrap, mean
from turnmill.metrics.labels import from_counts

HISTORY = 5
MOST_RESULTS = 8
CLOSE_NAME = 70
ARGUMENT = re.compile(r"(?:(ent-\d+)-)?(.+)")  # ent-1-流量范围, or 话费余额

Kb = dict[str, Any]


def _entity(name: str, kb: Kb) -> dict[str, Any] | None:
    """The entity with the closest name: speakers seldom name one twice in the same words."""
    named = {fold(each): entity for entity in kb["entities"] for each in entity["names"]}
    found = process.extractOne(fold(name), list(named), scorer=fuzz.ratio, score_cutoff=CLOSE_NAME)
    return named[found[0]] if found else None


def attribute_values(term: str, names: Iterable[str], kb: Kb) -> list[str]:
    """The first two kinds of query: an attribute of the named entities, or else of the user."""

    def values(attributes: dict[str, list[str]]) -> list[str]:
        return [v for name, each in attributes.items() if fold(name) == fold(term) for v in each]

    entities = filter(None, (_entity(name, kb) for name in names))
    return [v for entity in entities for v in values(entity["attributes"])] or values(kb["user"])


def query(term: str, names: Iterable[str], kb: Kb, pack: Pack) -> list[str]:
    """An attribute's values or, as the third kind of query, the names of a type's entities."""
    return attribute_values(term, names, kb) or [
        entity["names"][0]
        for entity in kb["entities"]
        if entity["names"]
        and fold(term) in map(fold, [entity["type"], *lineage(entity["type"], pack)])
    ]


def _result(terms: list[str], names: list[str], kb: Kb, pack: Pack) -> Field:
    found = {term: query(term, names, kb, pack)[:MOST_RESULTS] for term in terms}
    return Field("result", join(f"{term}={','.join(each)}" for term, each in found.items() if each))


def _intents(turn: Turn) -> str | None:
    """Acts stand in for intents in a corpus that has none."""
    name = next((name for name in ("intent", "act") if is_labelled(turn, name)), None)
    return name and join(sorted(each.name for each in layer(turn, name)))


class Exchange(NamedTuple):
    """A user turn, with the entities that it means and the query that its reply needs."""

    place: int
    names: list[str]
    terms: list[str]


def _arguments(turn: Turn) -> list[tuple[str | None, str]]:
    """The entity, if one is given, and the term of each argument of the turn's intents."""
    lines = (intent.value.replace(";", "\n") for intent in layer(turn, "intent"))
    return [(match[1], match[2]) for each in lines for match in ARGUMENT.finditer(each)]


def _told(reply: Turn, latest: Mapping[str, str]) -> list[Label]:
    """The reply's triples about the user, or about an entity that has been named."""
    return [each for each in layer(reply, "triple") if each.group in ("", *latest)]


def _names_meant(turn: Turn, reply: Turn, latest: Mapping[str, str]) -> list[str]:
    groups = [*(each.group for each in layer(turn, "entity")), *(g for g, _ in _arguments(turn))]
    meant = [g for g in groups if g is not None and g in latest] or [
        e.group for e in _told(reply, latest)
    ]
    return list(dict.fromkeys(latest[each] for each in meant if each in latest))


def _terms_asked(turn: Turn) -> list[str]:
    slots = (note(each, "slot") for each in layer(turn, "act") if not each.value)
    return [*(term for _, term in _arguments(turn)), *filter(None, slots)]


def _terms_told(reply: Turn, latest: Mapping[str, str]) -> list[str]:
    """The types of the entities that the reply brings up, and the attributes that it gives."""
    values = {each.value for each in layer(reply, "triple")}
    new = (e for e in layer(reply, "entity") if e.group not in latest and e.value not in values)
    return [each.name for each in (*new, *_told(reply, latest))]


def exchanges(dialogue: Dialogue, kb: Kb, pack: Pack) -> Iterator[Exchange]:
    """A query is what the user's labels ask for or, if that finds nothing, what the reply tells."""
    latest: dict[str, str] = {}
    for place, (turn, reply) in enumerate(pairwise(dialogue.turns)):
        latest |= {each.group: each.value for each in layer(turn, "entity")}
        if (turn.speaker, reply.speaker) == ("user", "system"):
            names = _names_meant(turn, reply, latest)
            terms = [term for term in _terms_asked(turn) if query(term, names, kb, pack)]
            yield Exchange(place, names, list(dict.fromkeys(terms or _terms_told(reply, latest))))


def _remember(history: list[str], names: list[str], reply: str, kb: Kb) -> list[str]:
    """Users also refer to what the system has named, so its names join the history."""
    offered = [name for entity in kb["entities"] for name in entity["names"] if name in reply]
    newest = dict.fromkeys(reversed([*history, *names, *sorted(offered, key=reply.find)]))
    return list(newest)[:HISTORY][::-1]


def sequences(dialogue: Dialogue, pack: Pack) -> list[list[Field]]:
    if not any(is_labelled(turn, name) for turn in dialogue.turns for name in LINKED_LAYERS):
        return []
    kb = local_kb(dialogue, pack)
    found = []
    history: list[str] = []
    for place, names, terms in exchanges(dialogue, kb, pack):
        turn, reply = dialogue.turns[place : place + 2]
        asking, answering = _intents(turn), _intents(reply)
        found.append(
            [
                Field("history", join(history)),
                Field("user", turn.text),
                Field("entity", join(names), True),
                *([] if asking is None else [Field("user_intent", asking, True)]),
                Field("query", join(terms), True),
                _result(terms, names, kb, pack),
                *([] if answering is None else [Field("system_intent", answering, True)]),
                Field("system", reply.text, True),
            ]
        )
        history = _remember(history, names, reply.text, kb)
    return found


class Answer(NamedTuple):
    names: list[str]
    user_intent: str | None
    system_intent: str | None
    text: str


def _answer(context: list[Field], kb: Kb, pack: Pack) -> Steps[Answer]:
    names = split((yield from write(context, "entity")) or "")
    asking = yield from write(context, "user_intent")
    terms = split((yield from write(context, "query")) or "")
    context.append(_result(terms, names, kb, pack))
    answering = yield from write(context, "system_intent")
    return Answer(names, asking, answering, (yield from write(context, "system")) or "")


# For each turn with intents: the true ones, then the predicted ones.
Intents = list[tuple[frozenset[str], frozenset[str]]]


class PlayedExchanges(NamedTuple):
    replies: list[Hypothesis]
    user: Intents
    system: Intents
    requested: set[str]


def _play(dialogue: Dialogue, pack: Pack) -> Steps[PlayedExchanges]:
    kb = local_kb(dialogue, pack)
    played = PlayedExchanges([], [], [], set())
    history: list[str] = []
    for place, names, terms in exchanges(dialogue, kb, pack):
        turn, reply = dialogue.turns[place : place + 2]
        context = [Field("history", join(history)), Field("user", turn.text)]
        answer = yield from _answer(context, kb, pack)
        history = _remember(history, answer.names, reply.text, kb)
        played.replies.append(Hypothesis(dialogue, place + 1, answer.text))
        played.requested.update(v for term in terms for v in attribute_values(term, names, kb))
        for pairs, gold, ours in (
            (played.user, _intents(turn), answer.user_intent),
            (played.system, _intents(reply), answer.system_intent),
        ):
            if gold is not None and ours is not None:
                pairs.append((items(gold), items(ours)))
    return played


def intent_scores(side: str, dialogues: Sequence[Intents]) -> Scores:
    if not any(dialogues):
        return {}
    sizes = [[(len(gold & ours), len(gold), len(ours)) for gold, ours in d] for d in dialogues]
    counts = [[sum(size[part] for size in each) for part in range(3)] for each in sizes]
    scores: Scores = {
        f"{side}_intent_{name}": bootstrap(counts, lambda sums, i=i: from_counts(*sums)[i])
        for i, name in enumerate(("precision", "recall", "f1"))
    }
    return scores | {f"{side}_intent_accuracy": mean([[a == b for a, b in d] for d in dialogues])}


def success_scores(dialogues: Sequence[tuple[Iterable[str], list[str]]]) -> Scores:
    """From each dialogue's requested values and its replies. One that requests none has no say."""
    told = [
        [any(fold(value) in fold(reply) for reply in replies) for value in requested]
        for requested, replies in dialogues
    ]
    return {"success": mean([[all(e)] if e else [] for e in told]), "values_told": mean(told)}


def evaluate(
    model: LanguageModel, dialogues: Sequence[Dialogue], pack: Pack, testing: Testing
) -> Evaluation:
    played = model.run([_play(each, pack) for each in dialogues])
    replies = [each.replies for each in played]
    scores = intent_scores("user", [each.user for each in played])
    scores |= intent_scores("system", [each.system for each in played])
    scores |= success_scores([(e.requested, [r.text for r in e.replies]) for e in played])
    return Evaluation(scores | text_scores(replies), replies)


def chat(setting: ChatSetting) -> Steps[None]:
    kb = local_kb(setting.dialogue(), setting.pack)
    say(f"The knowledge base: {json.dumps(kb, ensure_ascii=False)}")
    history: list[str] = []
    while True:
        context = [Field("history", join(history))]
        yield from write(context, "user")
        answer = yield from _answer(context, kb, setting.pack)
        history = _remember(history, answer.names, answer.text, kb)


MOBILECS = Recipe(
    "with entity or triple labels",
    {
        "entity": ("history", "entity"),
        "intent": ("user_intent", "system_intent"),
        "triple": ("query", "result"),
    },
    sequences,
    evaluate,
    chat,
)
