"""Turning labelled dialogues into what each head should learn from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from turnmill.annotator.decisions import Answered, Span, rehearse
from turnmill.annotator.decoding.clauses import clause_oracle, split_turns
from turnmill.annotator.decoding.intents import intent_categories
from turnmill.annotator.decoding.linking import link, link_oracle
from turnmill.annotator.layers import CATEGORY_LAYERS, CLAUSE_LAYERS, LINKED_LAYERS
from turnmill.annotator.model.label_schema import Category, Inventory, Task
from turnmill.annotator.state.confusable_slots import find_rivals, find_twins
from turnmill.annotator.state.tracking import follow_state
from turnmill.annotator.training.alignment import (
    Evidence,
    align,
    field_links,
    lexicon_of,
    locate,
    located,
)
from turnmill.annotator.training.state_oracle import state_oracle
from turnmill.annotator.wording import word_edges
from turnmill.corpus.records import SYNTHETIC, Dialogue, Turn, is_labelled, layer

FEWEST_DIALOGUES = 3
"""A value becomes a category only if it recurs, so a model never stores what one caller said."""
COMMON_FIELDS = 300
FEWEST_FIELDS = 3
"""A turn with values of this many different fields reads like an offer."""
WORDED = 0.99
"""If this share of a task's spans keep to whole words, all that it predicts will."""
ANY = ""

Usual = Mapping[tuple[str, str], Category]


class Mark(NamedTuple):
    category: Category
    start: int = 0
    end: int = 0


class Lesson(NamedTuple):
    """For each task, the marks of each turn that is labelled for it; and the decisions."""

    turns: Sequence[Turn]
    synthetic: bool
    marks: dict[Task, dict[int, list[Mark]]]
    answered: list[Answered]
    evidence: Evidence
    twins: Mapping[str, Sequence[str]]
    """For some of its values, others of the same length that could stand in their place."""

    def varied(self, rng: Random) -> "Lesson":
        """With other values in the same places, so that a slot is told by its context."""
        if not self.twins:
            return self
        swaps = {text: rng.choice(twins) for text, twins in self.twins.items()}
        if len(set(swaps.values())) < len(swaps):
            return self
        said = re.compile("|".join(map(re.escape, swaps)))
        turns = [Turn(t.speaker, said.sub(lambda m: swaps[m[0]], t.text)) for t in self.turns]
        return self._replace(turns=turns)


def _usual(dialogues: Sequence[Dialogue]) -> Usual:
    """Sources can put different notes on one anomaly, which must not become two categories."""
    labels = (each for d in dialogues for turn in d.turns for each in layer(turn, "anomaly"))
    rare_first = reversed(Counter(map(Category.of, labels)).most_common())
    return {(each.name, each.value): each for each, _ in rare_first}


def _turn_marks(turn: Turn, spanned: set[str], usual: Usual) -> Iterator[tuple[Task, list[Mark]]]:
    for name in CATEGORY_LAYERS:
        if is_labelled(turn, name):
            category = next(map(Category.of, layer(turn, name)), Category())
            category = usual.get((category.name, category.value), category)
            yield Task(name, "one", turn.speaker), [Mark(category)]
    # Most dimensions apply to few turns, so that each must be free to stay unset.
    if is_labelled(turn, "control"):
        controls = [Mark(Category.of(each)) for each in layer(turn, "control")]
        yield Task("control", "many", turn.speaker), controls
    for name in ("act", *LINKED_LAYERS):
        if is_labelled(turn, name):
            places = [
                (each, locate(each, turn.text) if each.end or name not in spanned else None)
                for each in layer(turn, name)
            ]
            spans = [Mark(Category.of(each, False), *place) for each, place in places if place]
            yield Task(name, "spans", ANY), spans
            if name == "act":
                whole = [Mark(Category.of(each)) for each, place in places if not place]
                yield Task(name, "many", turn.speaker), whole


def _slot_marks(mentions: Sequence[Span]) -> tuple[list[Mark], list[Mark]]:
    """The values that stand in the text, and those that it only implies."""
    return (
        [Mark(Category(each.name), each.start, each.end) for each in mentions if each.end],
        [Mark(Category(each.name, each.text)) for each in mentions if not each.end],
    )


def _marks(
    turns: Sequence[Turn], evidence: Evidence, usual: Usual
) -> dict[Task, dict[int, list[Mark]]]:
    marks: dict[Task, dict[int, list[Mark]]] = defaultdict(dict)
    spanned = {each.layer for turn in turns for each in turn.labels if each.end}
    entities = {each.group for turn in turns for each in layer(turn, "entity") if each.group}
    stated = max(evidence.states, default=-1)
    for index, turn in enumerate(turns):
        for task, found in _turn_marks(turn, spanned, usual):
            marks[task][index] = found
        if is_labelled(turn, "intent"):
            intents = intent_categories(layer(turn, "intent"), entities)
            marks[Task("intent", "many", turn.speaker)][index] = list(map(Mark, intents))
        if index <= stated or is_labelled(turn, "slot"):
            spans, implied = _slot_marks(evidence.mentions[index])
            marks[Task("slot", "spans", ANY)][index] = spans
            marks[Task("slot", "many", turn.speaker)][index] = implied
    # Entities are labelled for a whole dialogue, so its other turns have none.
    for name in LINKED_LAYERS:
        if (task := Task(name, "spans", ANY)) in marks:
            for index in range(len(turns)):
                marks[task].setdefault(index, [])
    return dict(marks)


def _offer_detector(evidence: Sequence[Evidence]) -> Callable[[str], bool]:
    """Whether a text reads like an offer, by the values that labelled offers have most often."""
    options = (option for each in evidence for offer in each.offered for option in offer)
    counts = Counter((field.name, field.text) for option in options for field in option.fields)
    common = [pair for pair, _ in counts.most_common(COMMON_FIELDS)]
    return cache(
        lambda text: len({name for name, value in common if value in text}) >= FEWEST_FIELDS
    )


def _option_marks(
    turns: Sequence[Turn], evidence: Evidence, is_offer: Callable[[str], bool]
) -> dict[int, list[Mark]]:
    """Sources skip some offers, so a turn with no option teaches only if it reads like none."""
    if not any(is_labelled(turn, "option") for turn in turns):
        return {}
    return {
        index: [Mark(Category(f.name), f.start, f.end) for each in offer for f in each.fields]
        for index, (turn, offer) in enumerate(zip(turns, evidence.offered, strict=True))
        if turn.speaker == "system" and (offer or not is_offer(turn.text))
    }


def _groups(turns: Sequence[Turn], name: str) -> dict[Span, str]:
    return {
        span: label.group
        for index, turn in enumerate(turns)
        for span, label in located(index, turn, layer(turn, name))
    }


def _decisions(
    turns: Sequence[Turn], evidence: Evidence, links: Mapping[str, Sequence[str]]
) -> list[Answered]:
    state = follow_state(turns, evidence.mentions, evidence.offered, links)
    mentions, values = _groups(turns, "entity"), _groups(turns, "triple")
    return [
        *rehearse(split_turns(turns), clause_oracle(turns)),
        *rehearse(state, state_oracle(turns, evidence)),
        *rehearse(link(turns, sorted(mentions), sorted(values)), link_oracle(mentions, values)),
    ]


def _categories(lessons: Sequence[Lesson]) -> list[tuple[Task, list[Category]]]:
    counts: dict[Task, Counter[Category]] = defaultdict(Counter)
    for lesson in lessons:
        for task, turns in lesson.marks.items():
            counts[task].update({mark.category for marks in turns.values() for mark in marks})
    tasks = []
    for task in sorted(counts):
        said = task.form == "many"
        kept = [
            c for c, n in counts[task].items() if n >= FEWEST_DIALOGUES or not (said and c.value)
        ]
        if any(each.name for each in kept):
            tasks.append((task, sorted(kept)))
    return tasks


def _layers(tasks: Sequence[Task], decisions: Sequence[str], named: set[str]) -> list[str]:
    layers = {task.layer for task in tasks}
    if "slot" in layers and "accept" in decisions:
        layers |= {"state"} | ({"personal"} & named)
    if "option" in layers and "choose" in decisions:
        layers.add("choice")
    if "clause" in decisions:
        layers |= set(CLAUSE_LAYERS)
    return sorted(layers)


def _is_worded(task: Task, lessons: Sequence[Lesson]) -> bool:
    whole = [
        {mark.start, mark.end} <= word_edges(lesson.turns[index].text)
        for lesson in lessons
        for index, marks in lesson.marks.get(task, {}).items()
        for mark in marks
    ]
    return sum(whole) >= WORDED * len(whole)


def _is_never_blank(task: Task, lessons: Sequence[Lesson]) -> bool:
    return all(found for each in lessons for found in each.marks.get(task, {}).values())


def _links(evidence: Sequence[Evidence]) -> dict[str, list[str]]:
    """The slots that each field of an option fills: its namesake, or any that it does twice."""
    links: dict[str, list[str]] = {}
    for (field, slot), count in sorted(sum(map(field_links, evidence), Counter()).items()):
        if count > 1 or field == slot:
            links.setdefault(field, []).append(slot)
    return links


def _names(dialogues: Sequence[Dialogue]) -> dict[str, set[str]]:
    """The names in use, by layer."""
    names: dict[str, set[str]] = defaultdict(set)
    for label in (each for d in dialogues for turn in d.turns for each in turn.labels if each.name):
        names[label.layer].add(label.name)
    return dict(names)


def _inventory(
    lessons: Sequence[Lesson],
    names: Mapping[str, set[str]],
    links: dict[str, list[str]],
    rivals: list[list[str]],
) -> Inventory:
    categories = _categories(lessons)
    tasks = [task for task, _ in categories]
    decisions = sorted({each.decision.task for lesson in lessons for each in lesson.answered})
    return Inventory(
        categories,
        decisions,
        links,
        personal=sorted(names.get("personal", ())),
        unspanned=sorted(names.get("state", set()) - names["slot"]) if "slot" in names else [],
        layers=_layers(tasks, decisions, set(names)),
        never_blank=[task.name for task in tasks if _is_never_blank(task, lessons)],
        worded=[task.name for task in tasks if task.form == "spans" and _is_worded(task, lessons)],
        rivals=rivals,
    )


def prepare(dialogues: Sequence[Dialogue]) -> tuple[list[Lesson], Inventory]:
    lexicon = lexicon_of(align(each.turns) for each in dialogues)
    evidence = [align(each.turns, lexicon) for each in dialogues]
    links, is_offer, usual = _links(evidence), _offer_detector(evidence), _usual(dialogues)
    alike = find_twins(dialogues, evidence)
    twins = {text: texts for texts in alike.values() for text in texts}
    lessons = []
    for dialogue, known in zip(dialogues, evidence, strict=True):
        turns = dialogue.turns
        marks = _marks(turns, known, usual)
        marks[Task("option", "spans", "system")] = _option_marks(turns, known, is_offer)
        synthetic = dialogue.kind in SYNTHETIC
        own = {m.text: twins[m.text] for spans in known.mentions for m in spans if m.text in twins}
        lessons.append(Lesson(turns, synthetic, marks, _decisions(turns, known, links), known, own))
    return lessons, _inventory(lessons, _names(dialogues), links, find_rivals(alike))
