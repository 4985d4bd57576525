"""SimpleTOD, UBAR and UBAR+: collecting a number, plate or name that is given in pieces.

After each user turn, all three write the value so far, an action and a reply. SimpleTOD does so
from the words alone, and UBAR also from its earlier values and actions. UBAR+ first writes out the
user's descriptions of characters, and reads what retrieval makes of them.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from turnmill.baselines.fields import Field, Steps, fold, join, write
from turnmill.baselines.model import LanguageModel
from turnmill.baselines.plug_in import as_written, look_up
from turnmill.baselines.recipe import (
    ChatSetting,
    Evaluation,
    Hypothesis,
    Recipe,
    Scores,
    bleu_score,
)
from turnmill.baselines.settings import Testing
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.metrics.intervals import mean
from turnmill.simulation.dictation import user
from turnmill.simulation.dictation.evaluation import game, outcomes, tracked_states, without_labels
from turnmill.simulation.dictation.policy import rule_system
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

Style = Literal["simpletod", "ubar", "ubar+"]

# The simulate stage counts up from a multiple of 10**9, and would need half as many to get here.
TEST_SEED = 5 * 10**8
# Not a workspace's settings, which would make the test differ between two versions of it.
USERS = SubslotSettings()


class Episode(NamedTuple):
    """The turns in which one value is collected, each with its state, as their own dialogue."""

    kind: str
    dialogue: Dialogue
    by_rule: bool


def episodes(dialogue: Dialogue) -> Iterator[Episode]:
    states: dict[tuple[str, str], dict[int, Label]] = {}
    for index, turn in enumerate(dialogue.turns):
        for label in layer(turn, "collected"):
            states.setdefault((label.name, label.group), {})[index] = label
    goals = {(each.name, each.group): each for each in layer(dialogue, "collected")}
    for (kind, group), labels in states.items():
        first, last = min(labels), max(labels)
        if first and dialogue.turns[first].speaker == "user":
            first -= 1
        state, turns = Label("collected", "rule", kind, group=group), []
        for index, turn in enumerate(dialogue.turns[first : last + 1], first):
            state = labels.get(index, state)
            others = (each for each in turn.labels if each.layer != "collected")
            turns.append(Turn(turn.speaker, turn.text, (state, *others)))
        goal = goals.get((kind, group), state)
        whole = Dialogue(f"{dialogue.id}/{group}", tuple(turns), labels=(goal,))
        yield Episode(kind, whole, state.origin == "rule")


def _memory(context: list[Field], style: Style) -> list[Field]:
    """What is left of a finished exchange for the next."""
    return [f for f in context if style != "simpletod" or f.name not in ("state", "action")]


def _add(context: list[Field], turn: Turn, style: Style) -> None:
    """Add a recorded turn, with its true labels."""
    if turn.speaker == "system":
        if is_labelled(turn, "action"):
            context.append(Field("action", join(each.name for each in layer(turn, "action")), True))
        context.append(Field("system", turn.text, True))
        return
    context.append(Field("user", turn.text))
    if style == "ubar+":
        knowledge = join(each.value for each in layer(turn, "piece") if note(each, "character"))
        context.append(Field("knowledge", knowledge, True))
        context += look_up(context)
    context.append(Field("state", layer(turn, "collected")[0].value, True))


def sequences(style: Style, dialogue: Dialogue, pack: Pack) -> list[list[Field]]:
    found = []
    for episode in episodes(dialogue):
        context = [Field("kind", episode.kind)]
        for turn in episode.dialogue.turns:
            _add(context, turn, style)
            if style == "simpletod" and turn.speaker == "system":
                found.append(context)
                context = [field._replace(learned=False) for field in _memory(context, style)]
        found += [context] if any(field.learned for field in context) else []
    return found


def _track(context: list[Field]) -> Steps[str]:
    """The value after the user turn that ends the context."""
    if (knowledge := (yield from write(context, "knowledge"))) is not None:
        # A model reads only the fields that it was trained on.
        context += [as_written(knowledge), *look_up(context)]
    return fold((yield from write(context, "state")) or "").upper()


def _answer(context: list[Field], style: Style) -> Steps[tuple[str | None, str]]:
    action = yield from write(context, "action")
    text = yield from write(context, "system")
    context[:] = _memory(context, style)
    return action, text or ""


class Replayed(NamedTuple):
    states: list[str]
    actions_right: list[bool]
    replies: list[Hypothesis]


def replay(episode: Episode, style: Style, replies: bool = True) -> Steps[Replayed]:
    """The offline test: the recorded turns, with the model's own states."""
    context = [Field("kind", episode.kind)]
    result = Replayed([], [], [])
    for index, turn in enumerate(episode.dialogue.turns):
        if turn.speaker == "user":
            context.append(Field("user", turn.text))
            result.states.append((yield from _track(context)))
            continue
        if replies:
            action, text = yield from _answer(list(context), style)
            if action is not None and is_labelled(turn, "action"):
                result.actions_right.append(action == join(e.name for e in layer(turn, "action")))
            result.replies.append(Hypothesis(episode.dialogue, index, text))
        _add(context, turn, style)
        context = _memory(context, style)
    return result


def play(kind: str, seed: int, style: Style | None) -> Steps[tuple[bool, int]]:
    """The online test: a game against the user simulator. With no style, the rule tracker plays."""
    context, state = [Field("kind", kind)], ""
    moves = game(kind, seed, USERS)
    turns = next(moves)
    while True:
        if style is None:
            reply = rule_system(kind, turns)
        else:
            if turns:
                context.append(Field("user", turns[-1].text))
                state = yield from _track(context)
            action, text = yield from _answer(context, style)
            reply = user.SystemAction(action or "", state, text)
        try:
            turns = moves.send(reply)
        except StopIteration as stop:
            success, length = stop.value
            return success, length


def _scores(
    tests: Sequence[Episode], states: Sequence[list[str]], games: Sequence[tuple[bool, int]]
) -> Scores:
    judged = [outcomes(test.dialogue, each) for test, each in zip(tests, states, strict=True)]
    return {
        "joint_accuracy": mean([joint for joint, _, _ in judged]),
        "slot_accuracy": mean([slots for _, slots, _ in judged]),
        "dialogue_success": mean([[success] for _, _, success in judged]),
        "online_success": mean([[success] for success, _ in games]),
        "online_turns": mean([[length] if success else [] for success, length in games]),
    }


def _model_scores(
    style: Style, model: LanguageModel, kind: str, tests: Sequence[Episode], seeds: range
) -> tuple[Scores, list[list[Hypothesis]]]:
    replayed = model.run([replay(each, style) for each in tests])
    games = model.run([play(kind, seed, style) for seed in seeds])
    replies = [each.replies for each in replayed]
    scores = _scores(tests, [each.states for each in replayed], games)
    scores["action_accuracy"] = mean([each.actions_right for each in replayed])
    return scores | {"bleu": bleu_score(replies)}, replies


def _tracker_scores(
    model: LanguageModel, kind: str, tests: Sequence[Episode], seeds: range
) -> Scores:
    games = model.run([play(kind, seed, None) for seed in seeds])
    return _scores(tests, [tracked_states(without_labels(e.dialogue)) for e in tests], games)


def _of_kind(kind: str, scores: Scores) -> Scores:
    return {f"{kind}.{name}": score for name, score in scores.items()}


def evaluate(
    style: Style, model: LanguageModel, dialogues: Sequence[Dialogue], pack: Pack, testing: Testing
) -> Evaluation:
    """Labels by rule are no test of the tracker, so without others the test set is simulated."""
    labelled = [each for dialogue in dialogues for each in episodes(dialogue) if not each.by_rule]
    seeds = range(TEST_SEED, TEST_SEED + 2 * testing.simulated)
    offline, online = seeds[::2], seeds[1::2]
    scores: Scores = {}
    tracker: Scores = {}
    replies, remarks = [], []
    for kind in testing.kinds:
        tests = [each for each in labelled if each.kind == kind]
        source = "from the test set" if tests else "newly simulated"
        tests = tests or [e for seed in offline for e in episodes(simulate(kind, seed, USERS))]
        remarks.append(f"{kind}: {len(tests):,} offline, {source}, and {len(online):,} online.")
        ours, said = _model_scores(style, model, kind, tests, online)
        scores |= _of_kind(kind, ours)
        tracker |= _of_kind(kind, _tracker_scores(model, kind, tests, online))
        replies += said
    return Evaluation(scores, replies, " ".join(remarks), tracker)


def chat(style: Style, setting: ChatSetting) -> Steps[None]:
    context = [Field("kind", setting.kind)]
    while True:
        yield from _answer(context, style)
        yield from write(context, "user")
        yield from _track(context)


def recipe(style: Style) -> Recipe:
    plug_in = {"correction": ("corrected",)} if style == "ubar+" else {}
    return Recipe(
        "in which a value is collected (see simulate.subslot.dialogues in params.yaml)",
        {"action": ("action",), **plug_in},
        partial(sequences, style),
        partial(evaluate, style),
        partial(chat, style),
        simulates=True,
        copies_rare_tokens=True,
    )
