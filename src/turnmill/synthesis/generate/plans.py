"""What each generated dialogue should hold, drawn from what the real ones hold."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from msgspec import Struct

from turnmill.corpus.records import Dialogue, Label, is_labelled, layer, note
from turnmill.corpus.sampling import Sampler, sampler_of, uniform
from turnmill.domains.pack import Pack
from turnmill.synthesis.cues import stages_of
from turnmill.synthesis.screen.rules import check

SAMPLE = 2000
# Where too few real dialogues show a thing, these stand in.
FEWEST_OBSERVED = 5
EXCHANGES = range(5, 10)
ANOMALY_RATE, OPTIONAL_RATE, REGRESSION_RATE, SUBTASK_RATE = 0.2, 0.2, 0.15, 0.3

EXEMPLAR_TURNS = range(6, 41)
LONGEST_VALUE = 30
VALUES_TRIED = 8
"""How many values are drawn for a slot, to find one that no other slot of the goal has."""


class PlannedAnomaly(Struct, frozen=True):
    anomaly: str
    slot: str = ""


class DialoguePlan(Struct, frozen=True, kw_only=True):
    goal: dict[str, str]
    """Slots that the user wants filled. An empty value is the writer's to invent."""
    deviations: tuple[PlannedAnomaly, ...]
    subtask: str
    regression: tuple[str, ...]
    """The stage to go back from, and the one to go back to."""
    exchanges: int
    controls: dict[str, str]
    characters: dict[str, int]
    """Each speaker's mean length of turn, where real dialogues show it."""


def _state(dialogue: Dialogue) -> list[Label]:
    """What the user asked for in the end, without what came from the option that was picked."""
    labelled = [turn for turn in dialogue.turns if is_labelled(turn, "state")]
    said = "\n".join(turn.text for turn in dialogue.turns if turn.speaker == "user")
    return [each for each in layer(labelled[-1], "state") if each.value in said] if labelled else []


def _turn_lengths(dialogue: Dialogue) -> dict[str, int]:
    return {
        speaker: round(fmean(len(turn.text) for turn in dialogue.turns if turn.speaker == speaker))
        for speaker in ("system", "user")
    }


def _anomalies(real: Sequence[Dialogue], pack: Pack) -> Sampler[PlannedAnomaly]:
    return Sampler(
        ((each.id, index), PlannedAnomaly(label.name, note(label, "slot")))
        for each in real
        for index, turn in enumerate(each.turns)
        for label in layer(turn, "anomaly")[:1]
        if label.name in pack.anomalies
    )


def _values(states: Sequence[tuple[str, list[Label]]], slot: str) -> Sampler[str]:
    return Sampler(
        ((name, each.value), each.value)
        for name, state in states
        for each in state
        if each.name == slot and 0 < len(each.value) <= LONGEST_VALUE
    )


def _shapes(real: Sequence[Dialogue], pack: Pack) -> tuple[Sampler[Dialogue], Sampler[Dialogue]]:
    """The whole, sound dialogues of a fitting length, and the best that there are to show."""
    fitting = [each for each in real if len(each.turns) in EXEMPLAR_TURNS]
    whole = [each for each in fitting if not note(each, "excerpt") and not check(each, pack)]
    shown = whole if len(whole) >= FEWEST_OBSERVED else fitting or real
    return (
        Sampler((each.id, each) for each in whole),
        Sampler((each.id, each) for each in shown if len(each.turns) < EXEMPLAR_TURNS.stop),
    )


class Planner:
    """Each part of a plan is one real observation, so plans have the real distribution."""

    def __init__(self, real: Sequence[Dialogue], pack: Pack, seed: int) -> None:
        self._pack, self._seed = pack, seed
        self._whole, self._exemplars = _shapes(real, pack)
        self._answers = sum(is_labelled(turn, "anomaly") for each in real for turn in each.turns)
        self._anomalies = _anomalies(real, pack)
        states = [(each.id, state) for each in real if (state := _state(each))]
        self._states = Sampler((name, {each.name for each in state}) for name, state in states)
        self._values = {slot: _values(states, slot) for slot in pack.slots}

    def exemplars(self, number: int, count: int) -> list[Dialogue]:
        return self._exemplars.draw(self._seed, number, "exemplars", count=count)

    def plan(self, number: int) -> DialoguePlan:
        key = self._seed, number
        if len(self._whole.items) >= FEWEST_OBSERVED:
            [model] = self._whole.draw(key, "shape")
            exchanges, regression = (len(model.turns) + 1) // 2, self._regression(model)
            characters = _turn_lengths(model)
        else:
            exchanges = EXCHANGES[int(uniform(key, "length") * len(EXCHANGES))]
            goes_back = len(self._pack.stages) > 2 and uniform(key, "back") < REGRESSION_RATE
            regression = tuple(self._pack.stages)[1::-1] if goes_back else ()
            characters = {}
        subtask = (
            self._pick(self._pack.subtasks, key) if uniform(key, "side") < SUBTASK_RATE else ""
        )
        controls = {name: self._pick(v, key, name) for name, v in self._pack.controls.items() if v}
        return DialoguePlan(
            goal=self._goal(key),
            deviations=self._deviations(key, exchanges),
            subtask=subtask,
            regression=regression,
            exchanges=exchanges,
            controls=controls,
            characters=characters,
        )

    def _pick(self, names: Sequence[str], *key: object) -> str:
        return "".join(sampler_of(names).draw(*key))

    def _regression(self, dialogue: Dialogue) -> tuple[str, ...]:
        names = list(self._pack.stages)
        system = (turn for turn in dialogue.turns if turn.speaker == "system")
        path = [places[-1] for turn in system if (places := stages_of(turn, self._pack))]
        return next(((names[a], names[b]) for a, b in pairwise(path) if b < a), ())

    def _goal(self, key: object) -> dict[str, str]:
        observed = len(self._states.items) >= FEWEST_OBSERVED
        mentioned = self._states.draw(key, "slots")[0] if observed else set()
        goal: dict[str, str] = {}
        for name, slot in self._pack.slots.items():
            wanted = name in mentioned if observed else uniform(key, name) < OPTIONAL_RATE
            if slot.personal or not (slot.required or wanted):
                continue
            values = self._values[name]
            if len(values.items) < FEWEST_OBSERVED:
                values = sampler_of(slot.values)
            drawn = values.draw(key, name, "value", count=VALUES_TRIED)
            goal[name] = next((each for each in drawn if each not in goal.values()), "")
        return goal

    def _deviations(self, key: object, exchanges: int) -> tuple[PlannedAnomaly, ...]:
        """At least one, and no more than leave an exchange to recover from each."""
        if not (known := tuple(self._pack.anomalies)):
            return ()
        observed = len(self._anomalies.items) >= FEWEST_OBSERVED
        rate = len(self._anomalies.items) / self._answers if observed else ANOMALY_RATE
        places = [place for place in range(exchanges) if uniform(key, "deviates", place) < rate]
        sampler = (
            self._anomalies if observed else Sampler((each, PlannedAnomaly(each)) for each in known)
        )
        return tuple(
            sampler.draw(key, "anomaly", each)[0] for each in places[: exchanges // 2] or [-1]
        )
