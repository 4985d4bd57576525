"""Measures of predicted labels against gold ones."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

Items = Collection[Hashable]


class FScore(NamedTuple):
    precision: float
    recall: float
    f1: float


def _score(precision: float, recall: float) -> FScore:
    total = precision + recall
    return FScore(precision, recall, 2 * precision * recall / total if total else 0.0)


def from_counts(matched: int, gold: int, predicted: int) -> FScore:
    """With nothing to find and nothing predicted, the score is perfect."""
    return _score(
        matched / predicted if predicted else float(not gold),
        matched / gold if gold else float(not predicted),
    )


def micro_f1(pairs: Iterable[tuple[Items, Items]]) -> FScore:
    """Over pairs of gold and predicted items, each taken as a set."""
    sets = [(set(gold), set(predicted)) for gold, predicted in pairs]
    return from_counts(
        sum(len(gold & predicted) for gold, predicted in sets),
        sum(len(gold) for gold, _ in sets),
        sum(len(predicted) for _, predicted in sets),
    )


def exact_match(pairs: Iterable[tuple[object, object]]) -> float:
    """The share of equal pairs, or 0 where there are none."""
    equal = [gold == predicted for gold, predicted in pairs]
    return sum(equal) / len(equal) if equal else 0.0


def joint_goal_accuracy(pairs: Iterable[tuple[Items, Items]]) -> float:
    """The share of turns whose whole state, as (slot, value) items in any order, is right."""
    return exact_match((set(gold), set(predicted)) for gold, predicted in pairs)


def b_cubed(pairs: Iterable[tuple[Hashable, Hashable]]) -> FScore:
    """Bagga and Baldwin's measure, from the gold and the predicted cluster of each mention."""
    shared = Counter(pairs)
    gold: Counter[Hashable] = Counter()
    predicted: Counter[Hashable] = Counter()
    for (ours, theirs), count in shared.items():
        gold[ours] += count
        predicted[theirs] += count
    if not (total := shared.total()):
        return FScore(1.0, 1.0, 1.0)
    return _score(
        sum(count**2 / predicted[theirs] for (_, theirs), count in shared.items()) / total,
        sum(count**2 / gold[ours] for (ours, _), count in shared.items()) / total,
    )


def match_entities(gold: Mapping[str, Items], predicted: Mapping[str, Items]) -> dict[str, str]:
    """The gold entity for each predicted one, in the one-to-one matching that shares most items."""
    from scipy.optimize import linear_sum_assignment

    if not gold or not predicted:
        return {}
    shared = [[len(set(p) & set(g)) for g in gold.values()] for p in predicted.values()]
    rows, columns = linear_sum_assignment(shared, maximize=True)
    ours, theirs = list(gold), list(predicted)
    return {theirs[r]: ours[c] for r, c in zip(rows, columns, strict=True) if shared[r][c]}


Triple = tuple[str, str, str]
"""The entity (empty for the user), the attribute and the value."""


class Extraction(NamedTuple):
    """A dialogue's entities, each with its mentions, and its triples."""

    entities: Mapping[str, Items]
    triples: Collection[Triple]


def rename_entities(gold: Extraction, predicted: Extraction) -> dict[str, str]:
    """Match entities by their mentions, or by their triples where gold names no mention."""

    def profiles(side: Extraction) -> dict[str, set[Hashable]]:
        items: dict[str, set[Hashable]] = {name: set(each) for name, each in side.entities.items()}
        for entity, *pair in side.triples:
            if entity and (side is predicted or not gold.entities.get(entity)):
                items.setdefault(entity, set()).add(tuple(pair))
        return items

    return {"": ""} | match_entities(profiles(gold), profiles(predicted))


def triple_f1(pairs: Iterable[tuple[Extraction, Extraction]]) -> FScore:
    """A triple is right if its attribute, value and entity, under Hungarian matching, are."""
    sets = []
    for gold, predicted in pairs:
        names = rename_entities(gold, predicted)
        sets.append((gold.triples, [(names.get(e, (e,)), *rest) for e, *rest in predicted.triples]))
    return micro_f1(sets)
