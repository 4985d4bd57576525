"""Which tasks get a linear model, what it learns from, and how much say it has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from turnmill.annotator.decisions import CLASSES, DecisionPoint, TurnSpan
from turnmill.annotator.model.label_schema import Category, LabelSchema, Task
from turnmill.annotator.model.linear import Features, Linear, LinearCase, fit_linear
from turnmill.annotator.model.turn_features import reply_cues, stage_cues, turn_cues
from turnmill.annotator.state.confusable_slots import confusable_cues
from turnmill.annotator.state.options import Offer
from turnmill.annotator.training.targets import Instance
from turnmill.corpus.records import Turn

PENALTY = 0.7
MOST_INSTANCES = {False: 3000, True: 500}
"""Of real instances, and then of synthetic ones."""
SYNTHETIC_WEIGHT = 0.1
REPLY_WEIGHT = 10
"""A turn is learnt with the reply and without. Only the first can teach what a reply tells."""
BLANK_HANDICAP = 1.5
"""The blank has far more examples than any other category, and would win every close call."""
SHARES = (0.45, 0.75)
"""The weights of the network's scores and of the linear model's."""
TAGGER_SHARE = 0.6
TAGGER_CONFIDENCE = (0.5, 0.9999)
"""Within these bounds, the tagger's vote is finite and never against its own answer."""
DECISIONS = ("choose", "accept", "relate", "clause")
CONFUSABLE_MODEL = "rivals_{}"
"""The stored name of the model for each group of confusable slots."""
CONFUSABLE_PASSES = 2
"""In a further pass, a mention profits from the corrections of those before it."""

Mentions = list[list[TurnSpan]]


def _rows(decision: DecisionPoint) -> list[Features]:
    return [(*row.features, *row.cues) for row in decision.rows]


def _turn_cases(
    instance: Instance, task: Task, categories: Sequence[Category]
) -> Iterator[LinearCase]:
    if task in instance.targets:
        cues = turn_cues(instance.turns, instance.evidence.mentions, instance.evidence.offered)
        for index, targets in instance.targets[task].items():
            right = [categories.index(each.category) for each in targets]
            own = cues[index] + (stage_cues(instance.turns, index) if task.layer == "stage" else [])
            yield LinearCase([own], right)
            if reply := reply_cues(instance.turns, index):
                yield LinearCase([own + reply], right, REPLY_WEIGHT)


def _confusable_cases(instance: Instance, group: Sequence[str]) -> Iterator[LinearCase]:
    """A mention that could be of several slots teaches nothing here."""
    places = Counter(each[:3] for spans in instance.evidence.mentions for each in spans)
    plain = [
        [each for each in spans if places[each[:3]] == 1] for spans in instance.evidence.mentions
    ]
    for span, cues in confusable_cues(instance.turns, plain, group):
        yield LinearCase([cues], [group.index(span.name)])


def _cases(instance: Instance, schema: LabelSchema) -> Iterator[tuple[str, int, LinearCase]]:
    """The name of a model, its number of classes, and a case for it."""
    for task, categories in schema.tasks:
        if (task.form, task.speaker) == ("one", "user"):
            yield from (
                (task.name, len(categories), c) for c in _turn_cases(instance, task, categories)
            )
    for number, group in enumerate(schema.confusable):
        yield from (
            (CONFUSABLE_MODEL.format(number), len(group), c)
            for c in _confusable_cases(instance, group)
        )
    for decision, right in instance.answered:
        if decision.task in DECISIONS:
            yield decision.task, CLASSES.get(decision.task, 1), LinearCase(_rows(decision), right)


def fit_linear_models(instances: Sequence[Instance], schema: LabelSchema) -> dict[str, Linear]:
    """Synthetic cases count for little in a model that has real ones."""
    cases: dict[tuple[str, int], list[LinearCase]] = {}
    for synthetic, most in MOST_INSTANCES.items():
        real, own = set(cases), [each for each in instances if each.synthetic == synthetic]
        for instance in Random(0).sample(own, most) if len(own) > most else own:
            for name, classes, case in _cases(instance, schema):
                weight = case.weight * (SYNTHETIC_WEIGHT if (name, classes) in real else 1)
                cases.setdefault((name, classes), []).append(case._replace(weight=weight))
    return {
        name: fit_linear(own, classes, PENALTY) for (name, classes), own in sorted(cases.items())
    }


def user_rows(
    turns: Sequence[Turn], mentions: Mentions, offered: Sequence[Offer]
) -> list[Features]:
    """The features of each user turn, for all tasks. A model ignores those it has not learnt."""
    cues = turn_cues(turns, mentions, offered)
    return [own + stage_cues(turns, n) + reply_cues(turns, n) for n, own in cues.items()]


def weigh_turns(
    scores: np.ndarray, model: Linear, rows: Sequence[Features], categories: Sequence[Category]
) -> np.ndarray:
    own, other = SHARES
    blank = np.array([not each.name for each in categories])
    return np.asarray(own * scores + other * model.scores(rows) - BLANK_HANDICAP * blank)


def weigh_decisions(
    scores: np.ndarray, model: Linear, asked: Sequence[DecisionPoint]
) -> np.ndarray:
    """`scores` has a line for each decision, which for a choice is padded to the most rows."""
    own, other = SHARES
    linear = model.scores([row for each in asked for row in _rows(each)])
    if asked[0].task not in CLASSES:
        counts = np.array([len(each.rows) for each in asked])
        linear, flat = np.zeros_like(scores), linear[:, 0]
        linear[np.arange(scores.shape[1]) < counts[:, None]] = flat
    return own * scores + other * linear


def _with_names(tagged: list[Mentions], group: list[str], names: Iterator[str]) -> list[Mentions]:
    """The mentions, of which those of the group's slots take the names in turn."""
    return [
        [
            [s._replace(name=next(names)) if s.end and s.name in group else s for s in own]
            for own in each
        ]
        for each in tagged
    ]


def _renamed(
    dialogues: Sequence[Sequence[Turn]], tagged: list[Mentions], group: list[str], model: Linear
) -> list[Mentions]:
    spans = [s for each in tagged for own in each for s in own if s.end and s.name in group]
    if not spans:
        return tagged
    sure = np.clip([each.confidence for each in spans], *TAGGER_CONFIDENCE)
    votes = np.eye(len(group))[[group.index(each.name) for each in spans]]
    votes *= TAGGER_SHARE * np.log(sure / (1 - sure))[:, None]
    mentions = tagged
    for _ in range(CONFUSABLE_PASSES):
        pairs = zip(dialogues, mentions, strict=True)
        rows = [cues for pair in pairs for _, cues in confusable_cues(*pair, group)]
        names = map(group.__getitem__, (votes + model.scores(rows)).argmax(1).tolist())
        mentions = _with_names(tagged, group, names)
    return mentions


def weigh_confusable(
    dialogues: Sequence[Sequence[Turn]],
    mentions: list[Mentions],
    groups: Sequence[list[str]],
    models: Mapping[str, Linear],
) -> list[Mentions]:
    """Each dialogue's mentions, renamed where the linear model outweighs the tagger."""
    for number, group in enumerate(groups):
        if model := models.get(CONFUSABLE_MODEL.format(number)):
            mentions = _renamed(dialogues, mentions, group, model)
    return mentions
