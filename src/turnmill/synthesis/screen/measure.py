"""Measures a reviewer on sound dialogues, and on the same with one planted fault each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from turnmill.corpus.records import Dialogue, note
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.context import open_context
from turnmill.synthesis.sample import train_sample
from turnmill.synthesis.screen.faults import FAULTS, plant_fault
from turnmill.synthesis.screen.reviewer import judge, review_request
from turnmill.synthesis.screen.rules import check
from turnmill.workspace import Workspace

SOUND = "none"


def cases(sound: Sequence[Dialogue], pack: Pack) -> Iterator[tuple[str, Dialogue]]:
    yield from ((SOUND, each) for each in sound)
    for fault in FAULTS:
        planted = (plant_fault(each, fault, pack, Random(each.id + fault)) for each in sound)
        yield from ((fault, each) for each in planted if each)


def _sound_dialogues(workspace: Workspace, count: int) -> list[Dialogue]:
    pack = workspace.pack
    if pack.script:
        return [simulate(pack, seed) for seed in range(count)]

    def is_sound(dialogue: Dialogue) -> bool:
        return not note(dialogue, "excerpt") and not check(dialogue, pack)

    return train_sample(workspace.shards("prune"), count, is_sound)


def measure_reviewer(workspace: Workspace, count: int) -> dict[str, Counter[str]]:
    """For each fault, how often each verdict was given; `unusable` is a reply without scores."""
    if not workspace.params.llm.base_url:
        raise TurnmillError("There is no reviewer to measure: set llm.base_url and llm.model.")
    trials = list(cases(_sound_dialogues(workspace, count), workspace.pack))
    if not trials:
        raise TurnmillError("The pack has no script, and no real dialogue passes the rule checks.")
    with open_context(workspace, "reviewer") as context:
        requests = [review_request(dialogue, context) for _, dialogue in trials]
        context.client.announce(requests)
        replies = context.ask(requests)
    if any(reply.fault == "over_budget" for reply in replies):
        raise TurnmillError("llm.budget ran out before the measurement was complete.")
    verdicts: dict[str, Counter[str]] = {}
    for (fault, dialogue), reply in zip(trials, replies, strict=True):
        verdict = judge(dialogue, reply, workspace.params.screen).verdict
        verdicts.setdefault(fault, Counter())["unusable" if reply.fault else verdict] += 1
    return verdicts
