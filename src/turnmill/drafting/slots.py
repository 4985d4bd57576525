"""Slots: the values that customers give, grouped by their form and their setting."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, starmap, takewhile
from typing import NamedTuple

import numpy as np

from turnmill.annotator.dialogue.clustering import cluster, members
from turnmill.annotator.dialogue.embedding import embed_spans
from turnmill.annotator.dialogue.phrases import key_phrases
from turnmill.annotator.dialogue.words import words
from turnmill.corpus.sampling import stable_hash
from turnmill.drafting.values import NAME, Value, empty_words, grammar
from turnmill.language.lexicon import group
from turnmill.language.text import PAUSES, STOPS, clause_spans, mask

FEWEST_VALUES = 2
FEWEST_MENTIONS = 6
MOST_NAMES = 3000
GROUPS_OF_NAMES = (5, 10)
"""The fewest and the most. Those that come to have one title are joined."""
MOST_SLOTS = 20
ONE_PART = 0.12
"""The share of its kind's mentions that a slot needs, to be parted from the others."""
REACH = {"ends": 0, "legs": 30}
"""The characters before a value in which a word such as "from" or "return" is sought."""


class FoundSlot(NamedTuple):
    title: str
    mentions: list[Value]
    roles: str = ""
    """The word lists that tell it from a slot with the same kind of value."""


def _is_slot(mentions: Sequence[Value]) -> bool:
    values = {each.said.lower() for each in mentions}
    return len(values) >= FEWEST_VALUES and len(mentions) >= FEWEST_MENTIONS


def _groups_of_names(mentions: Sequence[Value], encoder: str, device: str) -> Iterator[list[Value]]:
    """By the mean vector of each value, so that a frequent one makes no group by itself."""
    mentions = sorted(mentions, key=lambda each: stable_hash(each.text))[:MOST_NAMES]
    by_text, by_value = defaultdict[str, list[Value]](list), defaultdict[str, list[Value]](list)
    for each in mentions:
        by_text[each.text].append(each)
        by_value[each.said.lower()].append(each)
    spans = {text: [(each.start, each.end) for each in own] for text, own in by_text.items()}
    vectors = {
        value: vector
        for text, rows in embed_spans(spans, encoder, device)
        for value, vector in zip(by_text[text], rows, strict=True)
    }
    if lists := list(by_value.values()):
        means = np.stack([np.mean([vectors[each] for each in own], 0) for own in lists])
        for places in members(cluster(means, *GROUPS_OF_NAMES)):
            yield [each for place in places for each in lists[place]]


def _role(value: Value, roles: str) -> str:
    """The role whose word stands nearest before the value, or else the one that was asked for."""
    names, lead = group(grammar().lists, roles), value.text[: value.start].rstrip()
    before = {
        len(lead) - found.end(): name
        for name in names
        for found in grammar()[f"{roles}.{name}"].finditer(lead)
    }
    if before and min(before) <= REACH[roles]:
        return before[min(before)]
    asked = [name for name in names if grammar()[f"{roles}.{name}"].search(value.question)]
    return asked[0] if len(asked) == 1 or (asked and roles == "ends") else ""


def implied(slot: FoundSlot) -> list[Value]:
    """The mentions whose role only the question tells. Quoted without it, they would mislead."""
    mentions = slot.mentions if slot.roles else []
    return [each for each in mentions if not _role(each._replace(question=""), slot.roles)]


def _subject(value: Value) -> str:
    """What a figure is called: "order number", or the word just before it in "a budget of 80"."""
    if value.kind == "reference":
        called = grammar()["numbered"].findall(f"{value.question} {value.text[: value.start]}")
        return str(called[-1]).lower() if called else ""
    lead = words(re.split(f"[{STOPS}{PAUSES}、]", value.text[: value.start])[-1])[-3:]
    lead = list(dropwhile(empty_words().__contains__, reversed(lead)))
    named = list(takewhile(lambda word: word.isalpha() and word not in empty_words(), lead))
    return named[0] if named else ""


def _setting(value: Value) -> str:
    """The question, or else the clause around the value."""
    text = mask(value.text, value.start, value.end, ",")
    start, end = next(each for each in clause_spans(value.text) if each[1] > value.start)
    return value.question or text[start:end]


def _parted(mentions: Sequence[Value], keys: Sequence[str]) -> dict[str, list[Value]]:
    """The mentions by key. Those whose key is rare are under ""."""
    counts, parts = Counter(keys), defaultdict[str, list[Value]](list)
    for each, key in zip(mentions, keys, strict=True):
        parts[key if counts[key] >= max(ONE_PART * len(keys), FEWEST_MENTIONS) else ""].append(each)
    return parts


def _name_slots(mentions: Sequence[Value], phrases: Sequence[str]) -> Iterator[FoundSlot]:
    parts = _parted(mentions, [_role(each, "ends") for each in mentions])
    if len(parts.keys() - {""}) > 1:
        yield from (FoundSlot(end, own, "ends") for end, own in parts.items() if end)
        return
    # Names often end in their kind: "Delta Airlines".
    endings = _parted(mentions, ["".join(words(each.said)[1:][-1:]) for each in mentions])
    kinds = sorted(endings.keys() - {""}, key=lambda key: (-len(endings[key]), key))
    yield FoundSlot(next(iter([*kinds, *phrases]), "value"), list(mentions))


def _figure_slots(kind: str, mentions: Sequence[Value]) -> Iterator[FoundSlot]:
    if kind == "date":
        parts = _parted(mentions, [_role(each, "legs") for each in mentions])
        rest = [*parts["start"], *parts[""]]
        yield from (FoundSlot("return date", parts["return"], "legs"), FoundSlot(kind, rest))
    elif kind in ("time", "duration"):
        yield FoundSlot(kind, list(mentions))
    else:
        parts = _parted(mentions, list(map(_subject, mentions)))
        if len(subjects := parts.keys() - {""}) == 1 and len(parts[""]) < len(mentions) / 2:
            parts = {subjects.pop(): list(mentions)}
        elif len(subjects) < 2:
            parts = {"": list(mentions)}
        yield from (FoundSlot(subject or kind, own) for subject, own in parts.items())


def find_slots(mentions: Sequence[Value], encoder: str, device: str) -> list[FoundSlot]:
    """The commonest first."""
    by_kind, by_title = defaultdict[str, list[Value]](list), dict[str, FoundSlot]()
    for each in mentions:
        by_kind[each.kind].append(each)
    names = list(_groups_of_names(by_kind.pop(NAME, []), encoder, device))
    phrases = key_phrases([list(map(_setting, own)) for own in names])
    for slots in (*map(_name_slots, names, phrases), *starmap(_figure_slots, by_kind.items())):
        for slot in slots:
            first = by_title.setdefault(slot.title, slot._replace(mentions=[]))
            first.mentions.extend(slot.mentions)
    kept = (each for each in by_title.values() if _is_slot(each.mentions))
    return sorted(kept, key=lambda each: -len(each.mentions))[:MOST_SLOTS]
