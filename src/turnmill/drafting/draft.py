"""A pack from a workspace's anonymized dialogues."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from turnmill.annotator.dialogue.embedding import default_encoder
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.phrases import distinct
from turnmill.annotator.dialogue.topic_reviews import read_verdicts
from turnmill.annotator.dialogue.topics import Catalogue, by_topic, read_catalogue
from turnmill.corpus.records import SYNTHETIC, Dialogue, Turn, is_labelled, layer, note
from turnmill.corpus.sampling import sample
from turnmill.corpus.shards import Shard, stream
from turnmill.domains.pack import GENERIC, Pack, load_pack, pack_file
from turnmill.drafting.catalogue import extended, located
from turnmill.drafting.entries import (
    OMITTED,
    Entry,
    act_entries,
    choose,
    identifier,
    reply_entries,
    slot_entries,
    turns_without_values,
)
from turnmill.drafting.naming import Group, ask_names
from turnmill.drafting.pack_text import pack_text
from turnmill.drafting.slots import find_slots
from turnmill.drafting.values import ValueFinder
from turnmill.errors import TurnmillError
from turnmill.language.text import language_of
from turnmill.section import validate
from turnmill.storage import replace_file
from turnmill.workspace import Workspace

TITLE = "domain draft"
FEWEST_DIALOGUES = 10
MOST_DIALOGUES = 4000
MOST_TURNS = 8000
"""Of the dialogues in which moves and values are sought."""
LONGEST_TURN = 1000
LONG_NUMBER = r"\d(?:[ -]?\d){6,}"
REFERENCES = ("order", "account")
REFERENCE = re.compile(r"#?[A-Z]{0,4}-?\d{5,}(?:-\d+)*")
SECTIONS = {"topic": "intents", "intent": "intents", "act": "acts", "slot": "slots"}
BOUND_TO_NAMES = ("script", "normalization")
"""Sections that name the acts and slots that a draft replaces."""


class Draft(NamedTuple):
    text: str
    pack: Pack
    entries: list[Entry]
    dialogues: int


def _quotable(dialogue: Dialogue) -> Dialogue:
    """With no labels, and no surrogate or long number: a pack goes into git, and is passed on.

    An order's or an account's number keeps its shape, with random digits, to teach a slot.
    """
    random, marks = Random(dialogue.id), (e for t in dialogue.turns for e in layer(t, "surrogate"))
    shown = {
        each.value: re.sub(r"\d", lambda _: str(random.randrange(10)), each.value)
        if each.name in REFERENCES and REFERENCE.fullmatch(each.value)
        else OMITTED
        for each in marks
        if each.value
    }
    hidden = "|".join([*map(re.escape, sorted(shown, key=len, reverse=True)), LONG_NUMBER])

    def cleared(text: str) -> str:
        text = re.sub(hidden, lambda found: shown.get(found[0], OMITTED), text)
        return " ".join(text.split())[:LONGEST_TURN]

    return replace(dialogue, turns=tuple(Turn(t.speaker, cleared(t.text)) for t in dialogue.turns))


def _intent_name(topic: str) -> str:
    """The topic's first key phrase, and the second too if that has no space in it."""
    phrases = topic.split(", ")
    return identifier(" ".join(phrases[: 1 if " " in phrases[0] else 2])) or "other"


def _topic_entries(
    workspace: Workspace, catalogue: Catalogue, owners: dict[str, str]
) -> Iterator[Entry]:
    """`owners` has the dialogue of each request. Topics are named, and merged, as reviewed."""
    if not (catalogue.topics and owners):
        return
    names = read_verdicts(workspace.root, catalogue.topics).names
    encoder, device = located(workspace.root, catalogue.encoder), workspace.params.annotate.device
    merged = defaultdict[str, list[str]](list)
    found = by_topic(list(owners), catalogue.topics, encoder, device)
    for topic, requests in zip(catalogue.topics, found, strict=True):
        merged[names[topic.id]] += requests
    for name, requests in merged.items():
        if examples := choose((each, owners[each]) for each in requests):
            yield Entry("topic", _intent_name(name), examples, len(requests))


def _find_entries(
    workspace: Workspace, dialogues: Sequence[Dialogue], catalogue: Catalogue, given: set[str]
) -> tuple[list[Entry], list[str]]:
    """With turns that have no slot. `given` are the layers that most dialogues have already."""
    settings, turns = workspace.params, 0
    few = [each for each in dialogues if (turns := turns + len(each.turns)) <= MOST_TURNS]
    texts = [" ".join(turn.text for turn in each.turns) for each in dialogues]
    chosen = settings.train.sentence_encoder or default_encoder(texts, small=True)
    reading = located(workspace.root, chosen), settings.annotate.device

    finder = ValueFinder(few)
    marked = [(each, list(finder.in_turns(each))) for each in few]
    mentions = [
        value
        for dialogue, values in marked
        for turn, own in zip(dialogue.turns, values, strict=True)
        for value in own
        if turn.speaker == "user" and "slot" not in given
    ]
    slots = slot_entries(find_slots(mentions, *reading), marked)
    entries: list[Entry] = []
    if "intent" not in given:
        owners = {request: each.id for each in dialogues if (request := request_of(each))}
        entries += _topic_entries(workspace, catalogue, owners)
        entries += reply_entries(marked, slots, *reading)
    if "act" not in given:
        entries += act_entries(marked, slots, *reading)
    entries += {id(each): each for each in slots.values()}.values()
    return entries, turns_without_values(marked) if slots else []


def _name_by_endpoint(workspace: Workspace, entries: Sequence[Entry]) -> str:
    """Name and describe the entries, and give a description of the business, if there is one."""
    groups = [Group(each.kind, list(each.examples), [*each.examples.values()]) for each in entries]
    firsts = dict(next(iter(each.examples.items())) for each in entries)
    business = Group("business", list(firsts), list(firsts.values()))
    *namings, whole = ask_names(workspace, TITLE, [*groups, business])
    for entry, naming in zip(entries, namings, strict=True):
        if naming:
            entry.description = naming.description
            # A topic has its name, from the endpoint or a reviewer.
            if entry.kind != "topic":
                entry.name, entry.title = identifier(naming.name), naming.name
    return whole.description if whole else ""


def _merged(entries: Sequence[Entry], taken: Iterable[str]) -> list[Entry]:
    """Moves of one name are one. Topics and slots are told apart by a number."""
    for kind, reserved in (("topic", set[str]()), ("slot", set(taken))):
        own = [each for each in entries if each.kind == kind]
        for entry, name in zip(
            own, distinct((e.name for e in own), reserved, "{}_{}"), strict=True
        ):
            entry.name = name
    firsts: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        if (first := firsts.setdefault((SECTIONS[entry.kind], entry.name), entry)) is not entry:
            first.examples |= entry.examples
            first.count += entry.count
    return list(firsts.values())


def _declared(entry: Entry) -> dict[str, Any]:
    own = {"description": entry.description}
    if entry.kind == "slot":
        own = {"title": entry.title}
    if entry.kind == "act":
        own = {"act": entry.act, "target": entry.target.name if entry.target else "", **own}
    return {key: each for key, each in own.items() if each} | {"examples": list(entry.examples)}


def _in_use(dialogues: Iterable[Dialogue], old: dict[str, Any]) -> dict[str, Any]:
    """The personal slots, and each name that a label has: the gate refuses an undeclared one."""
    slots, acts, intents = (old.get(each, {}) for each in ("slots", "acts", "intents"))
    kept: dict[str, Any] = {"acts": {}, "intents": {"user": {}, "system": {}}}
    kept["slots"] = {name: each for name, each in slots.items() if each.get("personal")}
    for turn in (turn for each in dialogues for turn in each.turns):
        for name in (each.name for each in (*layer(turn, "slot"), *layer(turn, "state"))):
            kept["slots"][name] = slots.get(name, {})
        for act in layer(turn, "act"):
            kept["acts"][act.name] = acts.get(act.name) or {"act": note(act, "act") or act.name}
        for name in (each.name for each in layer(turn, "intent")):
            kept["intents"][turn.speaker][name] = intents.get(turn.speaker, {}).get(name, {})
    return kept


def draft_pack(workspace: Workspace, shards: Sequence[Shard]) -> Draft:
    """It replaces the intents, acts and slots of the workspace's pack, and keeps the rest.

    Examples come from the train split alone, so that a model's scores on the others stay true.
    """

    def real() -> Iterator[Dialogue]:
        return (each for each in stream(shards) if each.kind not in SYNTHETIC)

    chosen = sample((d for d in real() if d.split not in ("validation", "test")), MOST_DIALOGUES)
    if len(chosen) < FEWEST_DIALOGUES:
        raise TurnmillError(
            f"A draft needs {FEWEST_DIALOGUES} real dialogues in the train split, and there are "
            f"{len(chosen)}. Add a source to params.yaml."
        )
    given = {
        name
        for name in ("intent", "act", "slot")
        if 2 * sum(any(is_labelled(t, name) for t in d.turns) for d in chosen) > len(chosen)
    }
    languages = Counter(language_of(" ".join(t.text for t in each.turns)) for each in chosen)
    old = workspace.pack.in_language(languages.most_common(1)[0][0])
    content = old.model_dump(mode="json", exclude_defaults=True, exclude=set(BOUND_TO_NAMES))
    untouched = {key: content.get(key, {}) for key in map(SECTIONS.__getitem__, given)}
    content |= _in_use(real(), content) | untouched | {"language": old.language}

    catalogue = read_catalogue(workspace.root)
    if "intent" not in given:
        catalogue = extended(workspace, TITLE, real(), catalogue)
    entries, plain = _find_entries(workspace, list(map(_quotable, chosen)), catalogue, given)
    if "slot" not in given:
        content["no_slots"] = plain
    description = _name_by_endpoint(workspace, entries) if entries else ""
    if old.name == GENERIC:
        content["name"] = identifier(workspace.root.name) or "drafted"
    if description and old.description in ("", load_pack(GENERIC, old.language).description):
        content["description"] = description

    personal = (name for name, each in content["slots"].items() if each.get("personal"))
    entries, counts = _merged(entries, personal), defaultdict[str, dict[str, int]](dict)
    for entry in entries:
        section = content[key := SECTIONS[entry.kind]]
        (section["user"] if key == "intents" else section)[entry.name] = _declared(entry)
        counts[key][entry.name] = entry.count
    content["intents"] = {speaker: own for speaker, own in content["intents"].items() if own}
    pack = validate(Pack, content, "The draft")
    return Draft(pack_text(content, counts), pack, entries, len(chosen))


def store_draft(workspace: Workspace, draft: Draft) -> Path | None:
    """Write `domain.yaml`, and give the file in which the old one is kept, unless it is no loss."""
    file, kept = workspace.root / "domain.yaml", None
    old, new = file.read_bytes(), draft.text.encode()
    if old not in (new, pack_file(GENERIC, workspace.pack.language).read_bytes()):
        names = (workspace.root / f"domain.{number}.yaml" for number in count(1))
        replace_file(kept := next(each for each in names if not each.exists()), old)
    replace_file(file, new)
    return kept
