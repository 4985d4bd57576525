"""From the network's scores to labels."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from turnmill.annotator.decisions import DecisionPoint, Prediction, decide_all
from turnmill.annotator.decoding.head_labels import Batch, head_labels, predictions
from turnmill.annotator.decoding.structure import Found, Spotted, spans_of, structure
from turnmill.annotator.model.linear_ensemble import user_rows, weigh_confusable, weigh_decisions
from turnmill.annotator.model.network import EncodedBatch, Network
from turnmill.annotator.state.options import group_options
from turnmill.corpus.records import Turn

UNTAUGHT = {"accept": 1}
"""The answer to a decision that no label taught, where it is not the first."""


def _decide(
    network: Network, encoded: EncodedBatch, asked: list[tuple[int, DecisionPoint]]
) -> list[Prediction]:
    answers = [Prediction(UNTAUGHT.get(decision.task, 0), 0.5) for _, decision in asked]
    for name, head in network.judges.items():
        if places := [place for place, (_, each) in enumerate(asked) if each.task == name]:
            own = [asked[each] for each in places]
            scores = head(encoded, own).cpu().numpy()
            if name in network.linear_models:
                scores = weigh_decisions(
                    scores, network.linear_models[name], [each for _, each in own]
                )
            for place, prediction in zip(places, predictions(scores), strict=True):
                answers[place] = prediction
    return answers


@torch.inference_mode()
def decode(network: Network, dialogues: Sequence[Sequence[Turn]]) -> list[Found]:
    encoded = network.read(dialogues)
    turns = [turn for dialogue in dialogues for turn in dialogue]
    batch = Batch(encoded, turns, network.schema, network.linear_models)
    flat: Found = [defaultdict(list) for _ in turns]
    found = [flat[f : f + len(d)] for f, d in zip(encoded.first_turns, dialogues, strict=True)]

    def ask(batch: Batch, *forms: str) -> None:
        for task, categories, head in network.tasks():
            if task.form in forms:
                for turn, label in head_labels(head, task, categories, batch):
                    flat[turn][task.layer].append(label)

    ask(batch, "spans", "many")
    mentions = [spans_of(each, "slot") for each in found]
    mentions = weigh_confusable(
        dialogues, mentions, network.schema.confusable, network.linear_models
    )
    offered = (list(map(group_options, spans_of(each, "option"))) for each in found)
    said = list(map(Spotted, mentions, offered))
    if any(task.name in network.linear_models for task, _ in network.schema.tasks):
        cues = (user_rows(own, *each) for own, each in zip(dialogues, said, strict=True))
        batch = batch._replace(cues=[features for each in cues for features in each])
    ask(batch, "one")
    decide_all(
        [structure(*each, network.schema) for each in zip(dialogues, found, said, strict=True)],
        lambda asked: _decide(network, encoded, asked),
    )
    return found
