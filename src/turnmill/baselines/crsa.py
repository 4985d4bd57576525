"""CRSA's responses: the annotated dialogue so far and control tokens give the system's reply.

A dialogue is one sequence. A user turn is followed by its anomaly, state and choice. A system turn
is preceded by its controls, stage, acts and decisions, and followed by the options that it offers.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from turnmill.baselines.fields import Field, Steps, fold, items, join, write
from turnmill.baselines.model import LanguageModel
from turnmill.baselines.recipe import (
    ChatSetting,
    Evaluation,
    Hypothesis,
    Recipe,
    Scores,
    bleu_score,
    rouge_score,
    scored_turns,
    text_scores,
)
from turnmill.baselines.settings import Testing
from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.metrics import flow
from turnmill.metrics.intervals import Score, bootstrap, mean
from turnmill.metrics.labels import from_counts

TRACKED = ("anomaly", "state")
PLANNED = ("stage", "act", "lookup", "end")
YES, NO = "yes", "no"


def _pairs(labels: Iterable[Label]) -> str:
    return join(sorted(f"{each.name}={each.value}" for each in labels))


def _user_fields(turn: Turn) -> list[Field]:
    reasons = (f"{each.name}={note(each, 'slot')}".rstrip("=") for each in layer(turn, "anomaly"))
    labelled = {"anomaly": join(reasons), "state": _pairs(layer(turn, "state"))}
    fields = [Field(name, text, True) for name, text in labelled.items() if is_labelled(turn, name)]
    if choice := _pairs(layer(turn, "choice")):
        fields.append(Field("choice", choice))
    return [Field("user", turn.text), *fields]


def _system_fields(turn: Turn, offers: bool, ends: bool | None) -> list[Field]:
    control = _pairs(layer(turn, "control"))
    fields = [Field("control", control)] if control else []
    for name in ("stage", "act"):
        if is_labelled(turn, name):
            fields.append(Field(name, join(each.name for each in layer(turn, name)), True))
    options = [
        Field("option", join(each.value for each in labels))
        for _, labels in groupby(layer(turn, "option"), attrgetter("group"))
    ]
    if offers:
        fields.append(Field("lookup", YES if options else NO, True))
    if ends is not None:
        fields.append(Field("end", YES if ends else NO, True))
    return [*fields, Field("system", turn.text, True), *options]


def _fields(dialogue: Dialogue) -> list[list[Field]]:
    """The fields of each turn. Where an excerpt's dialogue ends, or searches again, is unknown."""
    whole = not note(dialogue, "excerpt")
    offers = whole and any(is_labelled(turn, "option") for turn in dialogue.turns)
    last = scored_turns(dialogue, "system")[-1:]
    return [
        _user_fields(turn)
        if turn.speaker == "user"
        else _system_fields(turn, offers, index in last if whole else None)
        for index, turn in enumerate(dialogue.turns)
    ]


def sequences(dialogue: Dialogue, pack: Pack) -> list[list[Field]]:
    if not scored_turns(dialogue, "system"):
        return []
    return [[field for fields in _fields(dialogue) for field in fields]]


def _read(written: dict[str, str | None], pack: Pack) -> flow.Round:
    """The labels that fields stand for, spelled as in the pack."""
    spelling = {fold(name): name for name in (*pack.stages, *pack.acts, *pack.slots)}

    def spell(name: str) -> str:
        return spelling.get(name, name)

    def read_state(text: str) -> flow.State:
        state: dict[str, frozenset[str]] = defaultdict(frozenset)
        for slot, _, value in (item.partition("=") for item in items(text)):
            state[spell(slot)] |= {value}
        return dict(state)

    anomaly, state, stage, act, lookup, end = map(written.get, (*TRACKED, *PLANNED))
    return flow.Round(
        None if anomaly is None else frozenset(each.partition("=")[0] for each in items(anomaly)),
        None if state is None else read_state(state),
        None if stage is None else spell(fold(stage)),
        None if act is None else frozenset(map(spell, items(act))),
        None if lookup is None else lookup == YES,
        None if end is None else end == YES,
    )


Written = dict[int, dict[str, str | None]]


def _track(turns: list[list[Field]]) -> Steps[Written]:
    """Follow the user on the model's own earlier anomalies and states, as it must in service."""
    context: list[Field] = []
    written: Written = defaultdict(dict)
    for index, fields in enumerate(turns):
        for field in fields:
            if field.name in TRACKED:
                written[index][field.name] = yield from write(context, field.name)
            elif field.name != "choice":
                context.append(field)
    return written


def _respond(
    before: list[list[Field]], fields: list[Field], control: str
) -> Steps[dict[str, str | None]]:
    """Plan and word one reply, from the true annotations of the turns before it."""
    context = [field for earlier in before for field in earlier]
    context += [Field("control", control)] if control else []
    written = {}
    for field in fields:
        if field.learned:
            written[field.name] = yield from write(context, field.name)
    return written


class PlayedRounds(NamedTuple):
    pairs: flow.Pairs
    replies: list[Hypothesis]


def _play(dialogue: Dialogue, pack: Pack, controls: dict[str, str]) -> Steps[PlayedRounds]:
    turns = _fields(dialogue)
    written = yield from _track(turns)
    replies = []
    for index in scored_turns(dialogue, "system"):
        given = {each.name: each.value for each in layer(dialogue.turns[index], "control")}
        control = _control(given | controls)
        written[index] = yield from _respond(turns[:index], turns[index], control)
        replies.append(Hypothesis(dialogue, index, written[index]["system"] or "", control))

    rounds: list[list[int]] = []
    for index, turn in enumerate(dialogue.turns):
        answers = index and turn.speaker == "system" and dialogue.turns[index - 1].speaker == "user"
        rounds.append([*rounds.pop(), index] if answers else [index])
    pairs = [
        (
            _read({name: text for i in each for name, text in written[i].items()}, pack),
            _read({field.name: field.text for i in each for field in turns[i]}, pack),
        )
        for each in rounds
    ]
    return PlayedRounds(pairs, replies)


def _control(controls: dict[str, str]) -> str:
    return join(sorted(f"{name}={value}" for name, value in controls.items()))


def act_f1(dialogues: Sequence[flow.Pairs]) -> Score | None:
    """F1 averaged over acts, so that rare ones count as much as frequent ones."""
    judged = [list(flow.known(pairs, "acts")) for pairs in dialogues]
    acts = sorted({act for rounds in judged for _, gold in rounds for act in gold})
    if not acts:
        return None

    def counts(rounds: list[tuple[frozenset[str], frozenset[str]]], act: str) -> list[int]:
        ours, gold = ({i for i, each in enumerate(rounds) if act in each[side]} for side in (0, 1))
        return [len(ours & gold), len(gold), len(ours)]

    def finish(sums: np.ndarray) -> float:
        scores = [from_counts(*each).f1 for each in sums.reshape(-1, 3).tolist() if each[1]]
        return sum(scores) / len(scores) if scores else np.nan

    return bootstrap([[n for act in acts for n in counts(each, act)] for each in judged], finish)


def _flow_scores(dialogues: Sequence[flow.Pairs], pack: Pack) -> Scores:
    counts = [flow.adfc_counts(pairs, pack) for pairs in dialogues]
    return {
        "anomaly_accuracy": mean([flow.agreement(pairs, "anomaly") for pairs in dialogues]),
        "state_accuracy": mean([flow.slots_right(pairs) for pairs in dialogues]),
        "joint_goal_accuracy": mean([flow.states_right(pairs) for pairs in dialogues]),
        "act_accuracy": mean([flow.agreement(pairs, "acts") for pairs in dialogues]),
        "act_f1": act_f1(dialogues),
        "api_accuracy": mean([flow.calls_right(pairs) for pairs in dialogues]),
        "sta": mean([flow.agreement(pairs, "stage") for pairs in dialogues]),
        "edr": mean([flow.endings_right(pairs, pack) for pairs in dialogues]),
        "tcr": mean([flow.task_completed(pairs) for pairs in dialogues]),
        "scr": mean([flow.questions_in_stage(pairs, pack) for pairs in dialogues]),
        "pae": mean([flow.advances(pairs, pack) for pairs in dialogues]),
        "adfc": bootstrap(counts, lambda sums: flow.adfc(sums, pack)),
    }


def evaluate(
    model: LanguageModel, dialogues: Sequence[Dialogue], pack: Pack, testing: Testing
) -> Evaluation:
    played = model.run([_play(each, pack, testing.controls) for each in dialogues])
    replies = [each.replies for each in played]
    recoveries = [[reply for reply in each if reply.answers_anomaly] for each in replies]
    scores = text_scores(replies) | {
        "bleu_after_anomaly": bleu_score(recoveries),
        "rouge_l_after_anomaly": rouge_score(recoveries),
    }
    return Evaluation(scores | _flow_scores([each.pairs for each in played], pack), replies)


def chat(setting: ChatSetting) -> Steps[None]:
    context: list[Field] = []
    listening = setting.opener == "user"
    while True:
        if listening:
            for name in ("user", *TRACKED):
                yield from write(context, name)
        context += [Field("control", _control(setting.controls))] if setting.controls else []
        for name in (*PLANNED, "system"):
            yield from write(context, name)
        listening = True


CRSA = Recipe(
    "with a system turn",
    {name: (name,) for name in (*TRACKED, "choice", "control", "stage", "act")}
    | {"option": ("option", "lookup")},
    sequences,
    evaluate,
    chat,
)
