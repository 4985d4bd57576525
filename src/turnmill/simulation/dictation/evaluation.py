"""The SSD paper's measures: offline on labelled dialogues, online against the simulated user."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import pairwise
from random import Random
from statistics import fmean

from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
from turnmill.errors import TurnmillError
from turnmill.language.zh.describing import Files
from turnmill.simulation.dictation.policy import rule_system
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import MOST_TURNS, simulate_all
from turnmill.simulation.dictation.user import SystemAction, User
from turnmill.subslot.tracker import Tracker

Predictor = Callable[[Dialogue], list[str]]
"""From a dialogue without labels to the value so far after each user turn."""
System = Callable[[str, Sequence[Turn]], SystemAction]
"""From the kind of value and the turns so far to the next system turn."""


def tracked_states(dialogue: Dialogue, files: Files = ()) -> list[str]:
    """What the tracker holds after each user turn, having heard nothing later."""
    tracker, states = Tracker(files), []
    for turn in dialogue.turns:
        tracker.hear(turn)
        if turn.speaker == "user":
            states.append(tracker.value())
    return states


def _collected(dialogue: Dialogue) -> list[Label]:
    states = [each for turn in dialogue.turns for each in layer(turn, "collected")]
    return states + layer(dialogue, "collected")


def _goal(dialogue: Dialogue) -> Label:
    states = _collected(dialogue)
    if len({(each.name, each.group) for each in states}) != 1:
        raise TurnmillError("Each dialogue to score needs `collected` labels of exactly one value.")
    return states[-1]


def outcomes(dialogue: Dialogue, predicted: list[str]) -> tuple[list[bool], list[bool], bool]:
    """Whether the state after each user turn is right, each piece of each, and the last value."""
    goal = _goal(dialogue)
    cuts = [int(cut) for cut in note(goal, "cuts").split()] or list(range(1, len(goal.value) + 1))
    joint, slots, state = [], [], ""
    answers = (turn for turn in dialogue.turns if turn.speaker == "user")
    for turn, guess in zip(answers, predicted, strict=True):
        state = next((each.value for each in layer(turn, "collected")), state)
        joint.append(guess == state)
        pieces = [slice(start, end) for start, end in pairwise([0, *cuts[:-1], None])]
        slots += [guess[piece] == state[piece] for piece in pieces if state[piece] or guess[piece]]
    return joint, slots, predicted[-1:] == [goal.value]


def without_labels(dialogue: Dialogue) -> Dialogue:
    return Dialogue("", tuple(Turn(turn.speaker, turn.text) for turn in dialogue.turns))


def score_offline(dialogues: Iterable[Dialogue], predict: Predictor) -> dict[str, float]:
    results = [outcomes(each, predict(without_labels(each))) for each in dialogues]
    return {
        "joint_accuracy": fmean([hit for joint, _, _ in results for hit in joint] or [0]),
        "slot_accuracy": fmean([hit for _, slots, _ in results for hit in slots] or [0]),
        "dialogue_success": fmean([success for _, _, success in results] or [0]),
    }


def game(
    kind: str, seed: int, settings: SubslotSettings
) -> Generator[Sequence[Turn], SystemAction, tuple[bool, int]]:
    """Yield the turns so far, be sent the system's reply, and return the success and the length."""
    user = User(kind, Random(f"online-{kind}-{seed}"), settings)
    turns: tuple[Turn, ...] = ()
    while len(turns) < MOST_TURNS:
        reply = yield turns
        if reply.action == "bye":
            return reply.state == user.goal, len(turns) + 1
        turns += (Turn("system", reply.text), Turn("user", user.answer(reply).text))
    return False, len(turns)


def _play(kind: str, system: System, seed: int, settings: SubslotSettings) -> tuple[bool, int]:
    playing = game(kind, seed, settings)
    turns = next(playing)
    while True:
        try:
            turns = playing.send(system(kind, turns))
        except StopIteration as over:
            return over.value


def score_online(
    kind: str, system: System, seeds: Iterable[int], settings: SubslotSettings
) -> dict[str, float]:
    """Success, and the utterances of both sides in a successful dialogue."""
    results = [_play(kind, system, seed, settings) for seed in seeds]
    return {
        "dialogue_success": fmean([success for success, _ in results] or [0]),
        "average_turns": fmean([length for success, length in results if success] or [0]),
    }


def score_tracker(
    settings: SubslotSettings, labelled: Iterable[Dialogue] | None = None
) -> dict[str, dict[str, float]]:
    """The tracker's scores by kind: on labelled dialogues, or on simulated ones and online."""
    by_kind = defaultdict(list)
    for dialogue in simulate_all(settings) if labelled is None else labelled:
        if _collected(dialogue):
            by_kind[_goal(dialogue).name].append(dialogue)
    scores = {}
    for kind in [kind for kind in settings.dialogues if kind in by_kind]:
        offline = score_offline(by_kind[kind], partial(tracked_states, files=settings.knowledge))
        scores[str(kind)] = {"dialogues": len(by_kind[kind]), **offline}
        if labelled is None:
            system = partial(rule_system, files=settings.knowledge)
            online = score_online(kind, system, range(len(by_kind[kind])), settings)
            scores[kind] |= {f"online_{name}": figure for name, figure in online.items()}
    if not scores:
        raise TurnmillError("No dialogue has a `collected` label of the kinds asked for.")
    return scores
