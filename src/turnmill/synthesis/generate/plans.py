"""What each generated dialogue should hold, drawn from the real dialogues and the pack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from math import ceil

from msgspec import Struct

from turnmill.corpus.records import Dialogue, Label, is_labelled, layer, note
from turnmill.corpus.sampling import Sampler, sampler_of, uniform
from turnmill.domains.normalize import standard_value
from turnmill.domains.pack import Pack
from turnmill.language.lexicon import table
from turnmill.synthesis.cues import stages_of
from turnmill.synthesis.generate.aims import Aim, Aims
from turnmill.synthesis.generate.exemplars import exemplar_sampler, theme, whole_dialogues
from turnmill.synthesis.generate.style import FEWEST_DIALOGUES

SAMPLE = 2000
PRIOR = 30
"""The pack counts for as much as this many real observations."""
# What stands in for observations, where the pack says nothing.
EXCHANGES = range(5, 10)
ANOMALY_RATE, OPTIONAL_RATE, REGRESSION_RATE, SUBTASK_RATE = 0.2, 0.2, 0.15, 0.3

MOST_EXCHANGES = 11
"""Unless the plan needs more. A longer dialogue is dear to review, and teaches no more."""
MOST_ANOMALIES, MOST_OPTIONAL = 3, 2
SLOTS_IN_AN_EXCHANGE = 2
LONGEST_VALUE = 30
VALUES_TRIED = 8
"""How many values are drawn for a slot, to find one that no other slot of the goal has."""


class PlannedAnomaly(Struct, frozen=True):
    anomaly: str
    slot: str = ""


class DialoguePlan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    goal: dict[str, str] = {}
    """Slots that the user wants filled. An empty value is the writer's to invent."""
    deviations: tuple[PlannedAnomaly, ...] = ()
    subtask: str = ""
    regression: tuple[str, ...] = ()
    """The stage to go back from, and the one to go back to."""
    exchanges: int
    controls: dict[str, str] = {}
    order: tuple[str, ...] = ()
    """The slots, in the order that one of the controls stands for."""
    subject: str = ""
    """A label of the whole dialogue to bring about."""
    shows: str = ""
    """A label of some turn to bring about."""
    theme: str = ""
    """The id of a real dialogue whose customer has a like need."""

    def demands(self) -> list[str]:
        """What it asks of the agent that a reviewer might otherwise take for a fault."""
        manner = (f"{name}={setting}" for name, setting in self.controls.items())
        return list(filter(None, [*manner, ", ".join(self.order), self.shows, self.subject]))


def _state(dialogue: Dialogue) -> list[Label]:
    """What the user asked for in the end, without what came from the option that was picked."""
    labelled = [turn for turn in dialogue.turns if is_labelled(turn, "state")]
    said = "\n".join(turn.text for turn in dialogue.turns if turn.speaker == "user")
    return [each for each in layer(labelled[-1], "state") if each.value in said] if labelled else []


def _anomalies(real: Sequence[Dialogue], pack: Pack) -> Sampler[PlannedAnomaly]:
    task = pack.vocabulary().get("state", ())
    return Sampler(
        ((each.id, index), PlannedAnomaly(label.name, slot if slot in task else ""))
        for each in real
        for index, turn in enumerate(each.turns)
        for label in layer(turn, "anomaly")[:1]
        for slot in [note(label, "slot")]
        if label.name in pack.anomalies
    )


def _values(states: Sequence[tuple[str, list[Label]]], slot: str) -> Sampler[str]:
    """Only values that recur, so that a plan never holds what one caller said."""
    said = [(name, each.value) for name, state in states for each in state if each.name == slot]
    counts = Counter(value for _, value in set(said))
    common = (each for each in said if counts[each[1]] >= FEWEST_DIALOGUES)
    return Sampler((each, each[1]) for each in common if 0 < len(each[1]) <= LONGEST_VALUE)


def _manners(pack: Pack) -> Iterator[tuple[str, dict[str, tuple[str, ...]]]]:
    """The dimensions that can hold for a whole dialogue, with any order that a setting means."""
    kinds = table("synthesis/manner")
    asked = list(pack.script.ask)[:3] if pack.script else []
    for name, settings in pack.controls.items():
        if name == kinds["ordering"]:
            yield name, dict(zip(settings, permutations(asked) if asked else (), strict=False))
        elif name not in kinds["occasional"].split():
            yield name, dict.fromkeys(settings, ())


def _is_observed(count: int, *key: object) -> bool:
    """Whether one draw is from the real observations, of which there are so many, or the pack."""
    return uniform(*key, "observed") < count / (count + PRIOR)


def _pick(names: Sequence[str], *key: object) -> str:
    return "".join(sampler_of(names).draw(*key))


class Planner:
    """The parts of a plan are drawn apart, so it fixes nothing that another part could deny."""

    def __init__(
        self, real: Sequence[Dialogue], pack: Pack, seed: int, aim: Sequence[str] = ()
    ) -> None:
        self._pack, self._seed, self._real = pack, seed, len(real)
        whole = whole_dialogues(real, pack)
        self._whole = Sampler((each.id, each) for each in whole)
        self._exemplars = exemplar_sampler(real, whole)
        self._themes = Sampler((each.id, each) for each in real)
        self._aims = Aims(aim, real, pack)
        self._answers = sum(is_labelled(turn, "anomaly") for each in real for turn in each.turns)
        self._anomalies = _anomalies(real, pack)
        states = [(each.id, state) for each in real if (state := _state(each))]
        self._states = Sampler((name, {each.name for each in state}) for name, state in states)
        self._values = {slot: _values(states, slot) for slot in pack.slots}

    def exemplars(self, number: int, count: int) -> list[Dialogue]:
        return self._exemplars.draw(self._seed, number, "exemplars", count=count)

    def plan(self, number: int) -> DialoguePlan:
        key = self._seed, number
        aim = self._aims.draw(key)
        label = f"{aim.layer}:{aim.name}" if aim else ""
        exchanges, regression = self._shape(key)
        deviations = self._deviations(key, exchanges, aim)
        if aim and aim.is_of_dialogue:
            # The pack's task and side questions may have nothing to do with this subject.
            deviations = tuple(dict.fromkeys(PlannedAnomaly(each.anomaly) for each in deviations))
            return DialoguePlan(
                deviations=deviations,
                exchanges=max(exchanges, self._needed({}, len(deviations))),
                subject=label,
                theme=self._theme(aim.cases, key),
            )
        goal = self._goal(key, {each.slot for each in deviations})
        has_subtask = not aim and uniform(key, "side") < SUBTASK_RATE
        subtask = _pick(self._pack.subtasks, key) if has_subtask else ""
        regression = regression if self._can_go_back(regression, goal) else ()
        shows = "" if aim and aim.layer == "anomaly" else label
        extra = len(deviations) + bool(subtask) + len(regression) + bool(shows)
        controls, order = ({}, ()) if shows else self._manner(key)
        return DialoguePlan(
            goal=goal,
            deviations=deviations,
            subtask=subtask,
            regression=regression,
            exchanges=max(exchanges, self._needed(goal, extra)),
            controls=controls,
            order=order,
            shows=shows,
            theme="" if goal else self._theme(self._themes, key),
        )

    def _theme(self, cases: Sampler[Dialogue], key: object) -> str:
        drawn = cases.draw(key, "theme", count=VALUES_TRIED)
        return next((each.id for each in drawn if theme(each)), "")

    def _needed(self, goal: dict[str, str], extra: int) -> int:
        """Exchanges: one to open or close, those of each stage, and one for each further event."""
        slots = self._pack.slots
        wanted = Counter(each.stage for n, each in slots.items() if n in goal or each.required)
        stages = {*self._pack.stages, *wanted} or {""}
        return 1 + extra + sum(max(1, ceil(wanted[s] / SLOTS_IN_AN_EXCHANGE)) for s in stages)

    def _shape(self, key: object) -> tuple[int, tuple[str, ...]]:
        names = tuple(self._pack.stages)
        if not _is_observed(len(self._whole.items), key, "shape"):
            goes_back = len(names) > 2 and uniform(key, "back") < REGRESSION_RATE
            length = EXCHANGES[int(uniform(key, "length") * len(EXCHANGES))]
            return length, names[1::-1] if goes_back else ()
        [model] = self._whole.draw(key, "shape")
        system = (turn for turn in model.turns if turn.speaker == "system")
        path = [places[-1] for turn in system if (places := stages_of(turn, self._pack))]
        back = next(((names[a], names[b]) for a, b in pairwise(path) if b < a), ())
        return min((len(model.turns) + 1) // 2, MOST_EXCHANGES), back

    def _can_go_back(self, regression: tuple[str, ...], goal: dict[str, str]) -> bool:
        """Only to a stage in which the user settled something."""
        settled = {self._pack.slots[name].stage for name in goal}
        return bool(regression) and (not goal or regression[1] in settled)

    def _goal(self, key: object, open_ended: set[str]) -> dict[str, str]:
        """Optional values, and those that an anomaly is about, are the writer's to make fit."""
        slots = {name: each for name, each in self._pack.slots.items() if not each.personal}
        if _is_observed(len(self._states.items), key, "slots"):
            [wanted] = self._states.draw(key, "slots")
        else:
            wanted = {name for name in slots if uniform(key, name) < OPTIONAL_RATE}
        optional = (name for name, slot in slots.items() if name in wanted and not slot.required)
        chosen = open_ended.union(sampler_of(optional).draw(key, count=MOST_OPTIONAL))
        goal: dict[str, str] = {}
        for name, slot in slots.items():
            if slot.required and name not in open_ended:
                goal[name] = self._value(key, name, goal)
            elif name in chosen:
                goal[name] = ""
        return goal

    def _value(self, key: object, slot: str, goal: dict[str, str]) -> str:
        def meaning(name: str, value: str) -> str:
            return standard_value(name, value, self._pack.normalization, None) or value

        values = self._values[slot]
        if not _is_observed(len(values.items), key, slot):
            values = sampler_of(self._pack.slots[slot].values)
        taken = {meaning(*each) for each in goal.items()}
        drawn = values.draw(key, slot, "value", count=VALUES_TRIED)
        return next((each for each in drawn if meaning(slot, each) not in taken), "")

    def _deviations(
        self, key: object, exchanges: int, aim: Aim | None
    ) -> tuple[PlannedAnomaly, ...]:
        """At least one, and no two that are alike or about one slot."""
        if not (known := tuple(self._pack.anomalies)):
            return ()
        observed = len(self._anomalies.items)
        rate = (observed + ANOMALY_RATE * PRIOR) / (self._answers + PRIOR)
        places = [place for place in range(exchanges) if uniform(key, "deviates", place) < rate]
        drawn = [
            self._anomalies.draw(key, "anomaly", place)[0]
            if _is_observed(observed, key, "anomaly", place)
            else PlannedAnomaly(_pick(known, key, "anomaly", place))
            for place in places[:MOST_ANOMALIES] or [-1]
        ]
        if aim and aim.layer == "anomaly":
            drawn[0] = PlannedAnomaly(aim.name)
        topics = [each.slot or each for each in drawn]
        return tuple(drawn[topics.index(each)] for each in dict.fromkeys(topics))

    def _manner(self, key: object) -> tuple[dict[str, str], tuple[str, ...]]:
        """Where the real agents set the manner, the plan says nothing of it."""
        if _is_observed(self._real, key, "manner"):
            return {}, ()
        manners = {name: settings for name, settings in _manners(self._pack) if settings}
        controls = {name: _pick(list(settings), key, name) for name, settings in manners.items()}
        return controls, max((manners[name][each] for name, each in controls.items()), default=())
