"""Predicted dialogues against gold ones, on the turns and layers that the gold labels cover."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from turnmill.annotator.layers import CATEGORY_LAYERS, CLAUSE_LAYERS, LEARNT
from turnmill.annotator.model.calibration import Outcomes, calibration_error
from turnmill.corpus.layers import LAYERS, layers_with
from turnmill.corpus.records import (
    Dialogue,
    Label,
    Turn,
    has_any,
    is_known,
    is_labelled,
    layer,
    note,
)
from turnmill.metrics.labels import (
    Extraction,
    b_cubed,
    exact_match,
    micro_f1,
    rename_entities,
    triple_f1,
)

Pairs = Sequence[tuple[Dialogue, Dialogue]]
"""Each gold dialogue, and the same turns with predicted labels."""
Scores = dict[str, dict[str, float]]

JUDGED_WHOLE = CATEGORY_LAYERS + CLAUSE_LAYERS
"""A turn is right or wrong in these, so they have no recall."""
PLACED = {*layers_with(form="span", clauses=False)} - {*layers_with(groups="turn")}
"""Their spans must stand in the right place. An option is known by its words."""


def _item(label: Label) -> Hashable:
    """What must be equal for a label to be right."""
    match label.layer:
        case "act":
            return label.name, note(label, "domain"), note(label, "slot"), label.value
        case "intent":
            return label.name
        case name if name in PLACED or (name not in LAYERS and label.end):
            return label.name, label.value, label.start
        case _:
            return label.name, label.value.strip()


def items(turn: Turn | Dialogue, name: str) -> set[Hashable]:
    return set(map(_item, layer(turn, name)))


def _turns(pairs: Pairs, name: str) -> Iterator[tuple[Turn, Turn]]:
    for gold, predicted in pairs:
        for pair in zip(gold.turns, predicted.turns, strict=True):
            if is_labelled(pair[0], name):
                yield pair


def _abstains(turn: Turn, name: str) -> bool:
    return is_labelled(turn, name) and not is_known(turn, name)


def _is_right(gold: Turn, predicted: Turn, name: str) -> bool:
    """To abstain is to be wrong."""
    return items(gold, name) == items(predicted, name) and not _abstains(predicted, name)


def _outcomes(turns: Iterable[tuple[Turn, Turn]], name: str) -> Outcomes:
    return [
        (each.confidence, _item(each) in truth if each.name or each.value else not truth)
        for gold, predicted in turns
        for truth in [items(gold, name)]
        for each in predicted.labels
        if each.layer == name and each.confidence is not None
    ]


def layer_scores(name: str, turns: Sequence[tuple[Turn, Turn]]) -> dict[str, float]:
    """For each gold turn and its prediction."""
    answered = [pair for pair in turns if not _abstains(pair[1], name)]
    right = sum(_is_right(*pair, name) for pair in answered)
    scores = {"turns": len(turns), "exact": right / len(turns)}
    scores["coverage"] = len(answered) / len(turns)
    if name == "anomaly":
        types = [[{each.name for each in layer(turn, name)} for turn in pair] for pair in answered]
        scores["has_anomaly"] = exact_match((has_any(g, name), has_any(p, name)) for g, p in turns)
        scores["type"] = sum(g == p for g, p in types) / len(turns)
    if name not in JUDGED_WHOLE:
        scores |= micro_f1((items(g, name), items(p, name)) for g, p in turns)._asdict()
    elif answered:
        scores["precision"] = right / len(answered)
    if judged := _outcomes(turns, name):
        scores["calibration_error"] = calibration_error(judged)
    return _rounded(scores)


def _rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores.items()}


def _places(dialogue: Dialogue, name: str) -> dict[Hashable, str]:
    """The entity of each mention or value, by where it stands."""
    return {
        (index, each.start, each.value): each.group
        for index, turn in enumerate(dialogue.turns)
        for each in layer(turn, name)
    }


def _extraction(dialogue: Dialogue) -> Extraction:
    entities: dict[str, set[Hashable]] = defaultdict(set)
    for place, entity in _places(dialogue, "entity").items():
        entities[entity].add(place)
    triples = {(e.group, e.name, e.value) for t in dialogue.turns for e in layer(t, "triple")}
    return Extraction(entities, triples)


def _extraction_scores(pairs: Pairs) -> dict[str, float]:
    """Coreference and alignment are judged on the spans that both sides have."""
    pairs = [pair for pair in pairs if any(is_labelled(turn, "triple") for turn in pair[0].turns)]
    both = [(_extraction(gold), _extraction(predicted)) for gold, predicted in pairs]
    clusters, owners = [], []
    for number, (gold, predicted) in enumerate(pairs):
        ours, theirs = _places(gold, "entity"), _places(predicted, "entity")
        clusters += [((number, ours[at]), (number, theirs[at])) for at in ours if at in theirs]
        names = rename_entities(*both[number])
        ours, theirs = _places(gold, "triple"), _places(predicted, "triple")
        owners += [(ours[at], names.get(theirs[at])) for at in ours if at in theirs]
    scores = {"dialogues": len(pairs), "triple_f1": triple_f1(both).f1}
    scores |= {"b_cubed": b_cubed(clusters).f1} if clusters else {}
    return scores | ({"alignment": exact_match(owners)} if owners else {})


def _revisions(pairs: Pairs, layers: Sequence[str]) -> dict[str, float]:
    """What a person would have to change. A field is one layer of one turn."""
    wrong = [
        sum(not _is_right(g, p, name) for name in layers for g, p in _turns([pair], name))
        for pair in pairs
    ]
    return {
        "dialogues": len(wrong),
        "revision_rate": sum(map(bool, wrong)) / len(wrong),
        "fields_revised": sum(wrong) / len(wrong),
    }


def outcomes(pairs: Pairs, name: str) -> Outcomes:
    """To calibrate on. A value that a dialogue carries from turn to turn was one guess."""
    own = (_outcomes(_turns([pair], name), name) for pair in pairs)
    carried = name in layers_with(running=True)
    return [each for judged in own for each in (dict.fromkeys(judged) if carried else judged)]


def with_best_guess(scores: Scores, unwithheld: Pairs) -> Scores:
    """Add what `exact` is for each layer when nothing is withheld."""
    best = score(unwithheld)
    return {
        name: each | {"best_guess": best[name]["exact"]} if "exact" in each else each
        for name, each in scores.items()
    }


def score(pairs: Pairs) -> Scores:
    """Measures by layer. A layer that no turn was given is left out, not counted as wrong."""
    predicted = {each.layer for _, d in pairs for turn in d.turns for each in turn.labels}
    scores: Scores = {}
    for name in (*LEARNT, *sorted(predicted - {*LAYERS})):
        if name in predicted and (turns := list(_turns(pairs, name))):
            scores[name] = layer_scores(name, turns)
    if layers := list(scores):
        if "triple" in scores:
            scores["extraction"] = _extraction_scores(pairs)
        scores["revision"] = _revisions(pairs, layers)
    return {name: _rounded(each) for name, each in scores.items()}
