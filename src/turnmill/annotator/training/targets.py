"""Turning labelled dialogues into what each head should learn from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from turnmill.annotator.decisions import Answered, TurnSpan, teacher_force
from turnmill.annotator.decoding.clauses import clause_oracle, split_turns
from turnmill.annotator.decoding.intents import intent_categories
from turnmill.annotator.decoding.linking import link, link_oracle
from turnmill.annotator.layers import (
    CATEGORY_LAYERS,
    CLAUSE_LAYERS,
    LINKED_LAYERS,
    MULTI_LABEL_LAYERS,
    SPAN_LAYERS,
)
from turnmill.annotator.model.label_schema import Category, LabelSchema, Task
from turnmill.annotator.state.confusable_slots import find_confusable, find_shared_values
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
from turnmill.corpus.layers import LAYERS, Layer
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


class Target(NamedTuple):
    category: Category
    start: int = 0
    end: int = 0


class Instance(NamedTuple):
    """For each task, the targets of each turn that is labelled for it; and the decisions."""

    turns: Sequence[Turn]
    synthetic: bool
    targets: dict[Task, dict[int, list[Target]]]
    answered: list[Answered]
    evidence: Evidence
    substitutes: Mapping[str, Sequence[str]]
    """For some of its values, others of the same length that could stand in their place."""

    def augmented(self, rng: Random) -> "Instance":
        """With other values in the same places, so that a slot is told by its context."""
        if not self.substitutes:
            return self
        swaps = {text: rng.choice(substitutes) for text, substitutes in self.substitutes.items()}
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


def _turn_targets(
    turn: Turn, spanned: set[str], usual: Usual
) -> Iterator[tuple[Task, list[Target]]]:
    for name in CATEGORY_LAYERS:
        if is_labelled(turn, name):
            category = next(map(Category.of, layer(turn, name)), Category())
            category = usual.get((category.name, category.value), category)
            yield Task(name, "one", turn.speaker), [Target(category)]
    for name in MULTI_LABEL_LAYERS:
        if is_labelled(turn, name):
            categories = map(Category.of, layer(turn, name))
            yield Task(name, "many", turn.speaker), list(map(Target, categories))
    for name in ("act", *SPAN_LAYERS):
        if is_labelled(turn, name):
            places = [
                (each, locate(each, turn.text) if each.end or name not in spanned else None)
                for each in layer(turn, name)
            ]
            spans = [Target(Category.of(each, False), *place) for each, place in places if place]
            yield Task(name, "spans", ANY if LAYERS[name].speaker == "any" else turn.speaker), spans
            if name == "act":
                whole = [Target(Category.of(each)) for each, place in places if not place]
                yield Task(name, "many", turn.speaker), whole


def _own_spans(
    turns: Sequence[Turn], layers: Mapping[str, Layer]
) -> Iterator[tuple[Task, dict[int, list[Target]]]]:
    """People mark a dialogue's spans and pass over its other turns, which so have none."""
    for name, declared in layers.items():
        if any(is_labelled(turn, name) for turn in turns):
            task = Task(name, "spans", ANY if declared.speaker == "any" else declared.speaker)
            yield (
                task,
                {
                    index: [
                        Target(Category(s.name), s.start, s.end)
                        for s, _ in located(index, turn, layer(turn, name))
                    ]
                    for index, turn in enumerate(turns)
                    if declared.applies_to(turn.speaker)
                },
            )


def _slot_targets(mentions: Sequence[TurnSpan]) -> tuple[list[Target], list[Target]]:
    """The values that stand in the text, and those that it only implies."""
    return (
        [Target(Category(each.name), each.start, each.end) for each in mentions if each.end],
        [Target(Category(each.name, each.text)) for each in mentions if not each.end],
    )


def _targets(
    turns: Sequence[Turn], evidence: Evidence, usual: Usual
) -> dict[Task, dict[int, list[Target]]]:
    targets: dict[Task, dict[int, list[Target]]] = defaultdict(dict)
    spanned = {each.layer for turn in turns for each in turn.labels if each.end}
    entities = {each.group for turn in turns for each in layer(turn, "entity") if each.group}
    stated = max(evidence.states, default=-1)
    for index, turn in enumerate(turns):
        for task, found in _turn_targets(turn, spanned, usual):
            targets[task][index] = found
        if is_labelled(turn, "intent"):
            intents = intent_categories(layer(turn, "intent"), entities)
            targets[Task("intent", "many", turn.speaker)][index] = list(map(Target, intents))
        if index <= stated or is_labelled(turn, "slot"):
            spans, implied = _slot_targets(evidence.mentions[index])
            targets[Task("slot", "spans", ANY)][index] = spans
            targets[Task("slot", "many", turn.speaker)][index] = implied
    # Entities are labelled for a whole dialogue, so its other turns have none.
    for name in LINKED_LAYERS:
        if (task := Task(name, "spans", ANY)) in targets:
            for index in range(len(turns)):
                targets[task].setdefault(index, [])
    return dict(targets)


def _offer_detector(evidence: Sequence[Evidence]) -> Callable[[str], bool]:
    """Whether a text reads like an offer, by the values that labelled offers have most often."""
    options = (option for each in evidence for offer in each.offered for option in offer)
    counts = Counter((field.name, field.text) for option in options for field in option.fields)
    common = [pair for pair, _ in counts.most_common(COMMON_FIELDS)]
    return cache(
        lambda text: len({name for name, value in common if value in text}) >= FEWEST_FIELDS
    )


def _option_targets(
    turns: Sequence[Turn], evidence: Evidence, is_offer: Callable[[str], bool]
) -> dict[int, list[Target]]:
    """Sources skip some offers, so a turn with no option teaches only if it reads like none."""
    if not any(is_labelled(turn, "option") for turn in turns):
        return {}
    return {
        index: [Target(Category(f.name), f.start, f.end) for each in offer for f in each.fields]
        for index, (turn, offer) in enumerate(zip(turns, evidence.offered, strict=True))
        if turn.speaker == "system" and (offer or not is_offer(turn.text))
    }


def _groups(turns: Sequence[Turn], name: str) -> dict[TurnSpan, str]:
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
        *teacher_force(split_turns(turns), clause_oracle(turns)),
        *teacher_force(state, state_oracle(turns, evidence)),
        *teacher_force(
            link(turns, sorted(mentions), sorted(values)), link_oracle(mentions, values)
        ),
    ]


def _categories(instances: Sequence[Instance]) -> list[tuple[Task, list[Category]]]:
    counts: dict[Task, Counter[Category]] = defaultdict(Counter)
    for instance in instances:
        for task, turns in instance.targets.items():
            counts[task].update(
                {target.category for targets in turns.values() for target in targets}
            )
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


def _is_worded(task: Task, instances: Sequence[Instance]) -> bool:
    whole = [
        {target.start, target.end} <= word_edges(instance.turns[index].text)
        for instance in instances
        for index, targets in instance.targets.get(task, {}).items()
        for target in targets
    ]
    return sum(whole) >= WORDED * len(whole)


def _is_never_blank(task: Task, instances: Sequence[Instance]) -> bool:
    return all(found for each in instances for found in each.targets.get(task, {}).values())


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


def _schema(
    instances: Sequence[Instance],
    names: Mapping[str, set[str]],
    links: dict[str, list[str]],
    confusable: list[list[str]],
) -> LabelSchema:
    categories = _categories(instances)
    tasks = [task for task, _ in categories]
    decisions = sorted({each.decision.task for instance in instances for each in instance.answered})
    return LabelSchema(
        categories,
        decisions,
        links,
        personal=sorted(names.get("personal", ())),
        unspanned=sorted(names.get("state", set()) - names["slot"]) if "slot" in names else [],
        layers=_layers(tasks, decisions, set(names)),
        never_blank=[task.name for task in tasks if _is_never_blank(task, instances)],
        worded=[
            task.name for task in tasks if task.form == "spans" and _is_worded(task, instances)
        ],
        confusable=confusable,
    )


def prepare(
    dialogues: Sequence[Dialogue], own_spans: Mapping[str, Layer] | None = None
) -> tuple[list[Instance], LabelSchema]:
    """`own_spans` are the pack's layers of spans."""
    lexicon = lexicon_of(align(each.turns) for each in dialogues)
    evidence = [align(each.turns, lexicon) for each in dialogues]
    links, is_offer, usual = _links(evidence), _offer_detector(evidence), _usual(dialogues)
    alike = find_shared_values(dialogues, evidence)
    substitutes = {text: texts for texts in alike.values() for text in texts}
    instances = []
    for dialogue, known in zip(dialogues, evidence, strict=True):
        turns = dialogue.turns
        targets = _targets(turns, known, usual) | dict(_own_spans(turns, own_spans or {}))
        targets[Task("option", "spans", "system")] = _option_targets(turns, known, is_offer)
        synthetic = dialogue.kind in SYNTHETIC
        own = {
            m.text: substitutes[m.text]
            for spans in known.mentions
            for m in spans
            if m.text in substitutes
        }
        instances.append(
            Instance(turns, synthetic, targets, _decisions(turns, known, links), known, own)
        )
    return instances, _schema(instances, _names(dialogues), links, find_confusable(alike))
