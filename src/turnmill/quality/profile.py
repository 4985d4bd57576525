"""A corpus as sums over its dialogues, which add up across shards and hold no text."""

import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct, field

from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_withheld, note
from turnmill.domains.pack import Pack

REAL = ("real", "crowd")
LENGTHS = {"1–4": 4, "5–8": 8, "9–12": 12, "13–16": 16, "17–22": 22, "23–30": 30, "31–50": 50}
LONGEST = "51+"
EXCERPT = "_of_excerpts"
UNRELEASED = frozenset(layers_with(released=False))
SLOT_VALUES = layers_with(slot_values=True)


def _count(sums: list[int], count: int, base: int) -> None:
    sums[0] += count
    sums[1] += count * count
    sums[2] += count * base


class Tally(Struct):
    """One measure: each part's rate is its count over the base, such as anomalies over user turns.

    Turns of one dialogue are not independent, so the squares and products that give a rate's
    standard error are summed by dialogue.
    """

    dialogues: int = 0
    base: int = 0
    base_squares: int = 0
    predicted: int = 0
    """The part of the base that the annotator labelled."""
    withheld: int = 0
    """What would be in the base too, had the annotator not withheld its label."""
    parts: dict[str, list[int]] = {}
    """For each part: the sum of its counts, of their squares, and of count times base."""
    whole: list[int] = field(default_factory=lambda: [0, 0, 0])
    """The same for all parts together."""

    def observe(self, base: int, counts: dict[str, int], predicted: int) -> None:
        self.dialogues += 1
        self.base += base
        self.base_squares += base * base
        self.predicted += predicted
        for name, count in counts.items():
            _count(self.parts.setdefault(name, [0, 0, 0]), count, base)
        _count(self.whole, sum(counts.values()), base)

    def add(self, other: "Tally") -> None:
        self.dialogues += other.dialogues
        self.base += other.base
        self.base_squares += other.base_squares
        self.predicted += other.predicted
        self.withheld += other.withheld
        for name, sums in other.parts.items():
            self.parts[name] = list(map(operator.add, self.parts.get(name, [0, 0, 0]), sums))
        self.whole = list(map(operator.add, self.whole, other.whole))

    def sums(self, part: str | None) -> list[int]:
        return self.whole if part is None else self.parts.get(part, [0, 0, 0])

    def rate(self, part: str | None = None) -> float:
        """That of one part, or of all together."""
        return self.sums(part)[0] / (self.base or 1)


Measures = dict[str, Tally]
Profile = dict[str, Measures]
"""The measures of each kind of dialogue."""


class Observation(NamedTuple):
    measure: str
    base: int
    counts: dict[str, int]
    predicted: int = 0
    withheld: int = 0


def _in_doubt(labels: Iterable[Label]) -> bool:
    return any(is_withheld(each) for each in labels if each.notes)


def total(groups: Iterable[Measures]) -> Measures:
    summed: Measures = {}
    for measures in groups:
        for name, tally in measures.items():
            summed.setdefault(name, Tally()).add(tally)
    return summed


def merge(first: Profile, second: Profile) -> Profile:
    kinds = sorted(first.keys() | second.keys())
    return {kind: total([first.get(kind, {}), second.get(kind, {})]) for kind in kinds}


def of_kinds(profile: Profile, kinds: Collection[str]) -> Measures:
    return total(measures for kind, measures in profile.items() if kind in kinds)


def size(measures: Measures) -> int:
    return measures.get("dialogues", Tally()).dialogues


def profile_of(dialogues: Iterable[Dialogue], pack: Pack) -> Profile:
    profile: Profile = {}
    for dialogue in dialogues:
        measures = profile.setdefault(dialogue.kind, {})
        for name, base, counts, predicted, withheld in observe(dialogue, pack):
            if (base or withheld) and name not in measures:
                measures[name] = Tally()
            if base:
                measures[name].observe(base, counts, predicted)
            if withheld:
                measures[name].withheld += withheld
    return profile


def is_finished(dialogue: Dialogue, pack: Pack) -> bool:
    """Whether it passes every stage of the pack, as a whole call does."""
    stages = {x.name for turn in dialogue.turns for x in turn.labels if x.layer == "stage"}
    return stages >= pack.stages.keys() and not note(dialogue, "excerpt")


def length_bin(turns: int) -> str:
    return next((name for name, most in LENGTHS.items() if turns <= most), LONGEST)


LabelsByLayer = dict[str, dict[int, list[Label]]]


def _layers(dialogue: Dialogue) -> LabelsByLayer:
    """The labels of each layer by turn. Unlabelled turns are absent, and blanks are kept."""
    layers: LabelsByLayer = defaultdict(dict)
    for index, turn in enumerate(dialogue.turns):
        for label in turn.labels:
            layers[label.layer].setdefault(index, []).append(label)
    return layers


def _mix(measure: str, labels: Sequence[Label], known: Collection[str]) -> Observation:
    # Names outside the pack are another scheme's, and would count as a difference of content.
    named = [each for each in labels if each.name and (not known or each.name in known)]
    predicted = sum(each.origin == "model" for each in named)
    withheld = sum(is_withheld(each) for each in labels if each.notes)
    return Observation(measure, len(named), Counter(x.name for x in named), predicted, withheld)


def _presence(layers: LabelsByLayer, dialogue: Dialogue) -> Observation:
    """The layers that the dialogue is labelled in, if only with blanks."""
    names = {*layers, *(each.layer for each in dialogue.labels)} - UNRELEASED
    return Observation("layers", 1, dict.fromkeys(sorted(names), 1))


def observe(dialogue: Dialogue, pack: Pack) -> Iterator[Observation]:
    """What one dialogue adds to each measure."""
    turns, layers = dialogue.turns, _layers(dialogue)
    yield Observation("dialogues", 1, {"": len(turns)})
    yield _presence(layers, dialogue)
    if dialogue.kind in SYNTHETIC:
        yield Observation("subtasks", 1, {"": bool(note(dialogue, "subtask"))})
    yield Observation("characters", len(turns), {"": sum(len(turn.text) for turn in turns)})

    replies = list(layers["anomaly"].values())
    judged = [labels for labels in replies if not _in_doubt(labels)]
    anomalous = sum(any(label.name for label in labels) for labels in judged)
    predicted = sum(labels[0].origin == "model" for labels in judged)
    yield Observation(
        "anomalies", len(judged), {"": anomalous}, predicted, len(replies) - len(judged)
    )
    yield _mix("anomaly_types", [label for labels in replies for label in labels], pack.anomalies)
    acts = {at: labels for at, labels in layers["act"].items() if turns[at].speaker == "system"}
    yield _mix("acts", [label for labels in acts.values() for label in labels], pack.acts)
    yield from _recoveries(layers["anomaly"], acts, pack)

    # An excerpt stops early, so on measures of the whole course it is compared with excerpts.
    suffix = EXCERPT if note(dialogue, "excerpt") else ""
    for each in _course(dialogue, layers, pack):
        yield each._replace(measure=each.measure + suffix)


def _course(dialogue: Dialogue, layers: LabelsByLayer, pack: Pack) -> Iterator[Observation]:
    turns = dialogue.turns
    yield Observation("turns", 1, {"": len(turns)})
    yield Observation("length", 1, {length_bin(len(turns)): 1})
    stages = [labels[0] for at, labels in layers["stage"].items() if turns[at].speaker == "user"]
    own = [e for e in stages if not pack.stages or e.name in pack.stages or is_withheld(e)]
    yield from _transitions(own, pack)
    if layers["state"]:
        labels = (e for name in SLOT_VALUES for turn in layers[name].values() for e in turn)
        filled = {each.name: 1 for each in labels if each.value}
        last = layers["state"][max(layers["state"])]
        if _in_doubt(last):
            yield Observation("slots", 0, {}, withheld=1)
        else:
            yield Observation("slots", 1, filled, last[0].origin == "model")


def _transitions(stages: Sequence[Label], pack: Pack) -> Iterator[Observation]:
    """Given the stage of each exchange."""
    moves = [(a.name, b.name) for a, b in pairwise(stages) if a.name and b.name]
    predicted = sum(each.origin == "model" for each in stages[1:])
    steps = Counter(f"{a} → {b}" for a, b in moves)
    withheld = sum(map(_in_doubt, pairwise(stages)))
    yield Observation("transitions", len(moves), steps, min(predicted, len(moves)), withheld)
    if moves and pack.stages:
        order = list(pack.stages)
        back = any(order.index(b) < order.index(a) for a, b in moves)
        yield Observation("regressions", 1, {"": back})


def _recoveries(
    anomalies: dict[int, list[Label]], acts: dict[int, list[Label]], pack: Pack
) -> Iterator[Observation]:
    """How often the system answers an anomaly with one of the pack's recovery acts."""
    answers = [
        acts[index + 1]
        for index, labels in anomalies.items()
        if index + 1 in acts and any(x.name for x in labels) and not _in_doubt(acts[index + 1])
    ]
    if answers and pack.acts:
        recovered = sum(
            any(each.name in pack.acts and pack.acts[each.name].recovers for each in labels)
            for labels in answers
        )
        yield Observation("recoveries", len(answers), {"": recovered})
