"""From the network's scores to labels."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from turnmill.annotator.decisions import Decision, Verdict, in_step
from turnmill.annotator.decoding.head_labels import Batch, head_labels, verdicts
from turnmill.annotator.decoding.structure import Found, Said, spans_of, structure
from turnmill.annotator.model.linear_ensemble import user_rows, weigh_decisions, weigh_rivals
from turnmill.annotator.model.network import Network, Reading
from turnmill.annotator.state.options import group_options
from turnmill.corpus.records import Turn

UNTAUGHT = {"accept": 1}
"""The answer to a decision that no label taught, where it is not the first."""


def _decide(network: Network, reading: Reading, asked: list[tuple[int, Decision]]) -> list[Verdict]:
    answers = [Verdict(UNTAUGHT.get(decision.task, 0), 0.5) for _, decision in asked]
    for name, judge in network.judges.items():
        if places := [place for place, (_, each) in enumerate(asked) if each.task == name]:
            own = [asked[each] for each in places]
            scores = judge(reading, own).cpu().numpy()
            if name in network.opinions:
                scores = weigh_decisions(scores, network.opinions[name], [each for _, each in own])
            for place, verdict in zip(places, verdicts(scores), strict=True):
                answers[place] = verdict
    return answers


@torch.inference_mode()
def decode(network: Network, dialogues: Sequence[Sequence[Turn]]) -> list[Found]:
    reading = network.read(dialogues)
    turns = [turn for dialogue in dialogues for turn in dialogue]
    batch = Batch(reading, turns, network.inventory, network.opinions)
    flat: Found = [defaultdict(list) for _ in turns]
    found = [flat[f : f + len(d)] for f, d in zip(reading.first_turns, dialogues, strict=True)]

    def ask(batch: Batch, *forms: str) -> None:
        for task, categories, head in network.tasks():
            if task.form in forms:
                for turn, label in head_labels(head, task, categories, batch):
                    flat[turn][task.layer].append(label)

    ask(batch, "spans", "many")
    mentions = [spans_of(each, "slot") for each in found]
    mentions = weigh_rivals(dialogues, mentions, network.inventory.rivals, network.opinions)
    offered = (list(map(group_options, spans_of(each, "option"))) for each in found)
    said = list(map(Said, mentions, offered))
    if any(task.name in network.opinions for task, _ in network.inventory.tasks):
        cues = (user_rows(own, *each) for own, each in zip(dialogues, said, strict=True))
        batch = batch._replace(cues=[features for each in cues for features in each])
    ask(batch, "one")
    in_step(
        [structure(*each, network.inventory) for each in zip(dialogues, found, said, strict=True)],
        lambda asked: _decide(network, reading, asked),
    )
    return found
