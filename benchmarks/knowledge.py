"""Whether knowledge of characters helps to collect names: UBAR against UBAR+, step by step.

python -m benchmarks.knowledge [TRAINING DIALOGUES]

Each seed has its own first weights and order of batches. No test name is in the training data.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from turnmill.baselines import experiments, plug_in, subslot, tables, trainer
from turnmill.baselines.corpora import Corpus
from turnmill.baselines.fields import Field, FieldRequest
from turnmill.baselines.model import LanguageModel
from turnmill.baselines.settings import Training
from turnmill.corpus.records import Dialogue, layer, note
from turnmill.domains.pack import load_pack, pack_file
from turnmill.metrics.intervals import mean
from turnmill.simulation.dictation.simulator import simulate

TRAINING_DIALOGUES, TEST_DIALOGUES, SEEDS = 8000, 500, (0, 1, 2)
RARE = 5
"""A character is rare if fewer training names than this hold it."""
PACK = load_pack(pack_file("generic"))
# The recipe, the layers that it goes without, and the epochs. Shorter sequences get more epochs,
# so that all systems have about as many training steps.
SYSTEMS: dict[str, tuple[subslot.Style, tuple[str, ...], float]] = {
    "ubar": ("ubar", (), 1.5),
    "ubar+": ("ubar+", (), 1),
    "ubar+ without correction": ("ubar+", ("correction",), 1.1),
}
TRAINING = Training("scratch", epochs=1, batch_tokens=512)


class Step(NamedTuple):
    """A user turn after the true history, with what should come of it."""

    context: list[Field]
    description: str
    characters: str
    before: str
    state: str


def name_of(dialogue: Dialogue) -> str:
    return dialogue.labels[0].value


def split(size: int) -> tuple[list[Dialogue], list[Dialogue]]:
    train = [simulate("name", seed, subslot.USERS) for seed in range(size)]
    seen = set(map(name_of, train))
    others = (simulate("name", seed, subslot.USERS) for seed in count(subslot.TEST_SEED))
    return train, list(islice((d for d in others if name_of(d) not in seen), TEST_DIALOGUES))


def steps(dialogue: Dialogue) -> Iterator[Step]:
    [fields] = subslot.sequences("ubar+", dialogue, PACK)
    places = [at for at, field in enumerate(fields) if field.name == "user"]
    before = ""
    for at, turn in zip(places, dialogue.turns[1::2], strict=True):
        characters = "".join(note(each, "character") for each in layer(turn, "piece"))
        state = layer(turn, "collected")[0].value
        yield Step(fields[: at + 1], fields[at + 1].text, characters, before, state)
        before = state


def leaks(tests: Sequence[Dialogue]) -> dict[str, float]:
    """How much of a name can be had with no knowledge at all."""
    described = [step for each in tests for step in steps(each) if step.description]
    return {
        "the description ends with its character": fmean(
            step.description.endswith(step.characters) for step in described
        ),
        "every character of the name is written somewhere": fmean(
            set(name_of(each)) <= set("".join(turn.text for turn in each.turns)) for each in tests
        ),
        "retrieval is right from the true description": fmean(
            plug_in.retrieve(step.description) == step.characters for step in described
        ),
    }


def _written(model: LanguageModel, contexts: Sequence[list[Field]], name: str) -> list[str]:
    return [text or "" for text in model.answer([FieldRequest(each, name) for each in contexts])]


def _kind(step: Step) -> str:
    if not step.description:
        return "no description"
    is_replacing = len(step.state) == len(step.before) and step.state != step.before
    return "a description replaces a character" if is_replacing else "another description"


def step_scores(
    model: LanguageModel, train: Sequence[Dialogue], tests: Sequence[Dialogue]
) -> dict[str, list[bool]]:
    """Each step alone. A model reads only the fields that it was trained on."""
    turns = [step for each in tests for step in steps(each)]
    in_names = Counter(char for each in train for char in set(name_of(each)))
    heard = {piece.value for d in train for turn in d.turns for piece in layer(turn, "piece")}
    scores = defaultdict(list)

    copies = _written(model, [step.context for step in turns], "knowledge")
    own = [[*s.context, Field("knowledge", copy)] for s, copy in zip(turns, copies, strict=True)]
    states = _written(model, [[*each, *plug_in.look_up(each)] for each in own], "state")
    for step, state in zip(turns, states, strict=True):
        scores[f"value, {_kind(step)}"].append(state == step.state)
        if step.description and step.description not in heard:
            scores["value, a description not in training"].append(state == step.state)
        if not step.description and step.state:
            rarest = min(in_names[char] for char in step.state)
            use = "unseen" if not rarest else "rare" if rarest < RARE else "usual"
            scores[f"value, no description, {use} characters"].append(state == step.state)
    if "knowledge" not in model.limits:
        return scores

    for step, copy, context in zip(turns, copies, own, strict=True):
        if step.description:
            scores["copy is exact"].append(copy == step.description)
            scores["retrieval from the copy as written"].append(
                plug_in.retrieve(copy) == step.characters
            )
            scores["retrieval from the copy, matched to the turn"].append(
                plug_in.look_up(context)[0].text == step.characters
            )
    replacing = [step for step in turns if _kind(step) == "a description replaces a character"]
    true = [[*step.context, Field("knowledge", step.description)] for step in replacing]
    bounds = {
        "description": [[*each, *plug_in.look_up(each)] for each in true],
        "retrieval": [
            [*each, *plug_in.shown(each, step.characters)]
            for step, each in zip(replacing, true, strict=True)
        ],
    }
    for given, contexts in bounds.items():
        pairs = zip(replacing, _written(model, contexts, "state"), strict=True)
        scores[f"value, replacing, given the true {given}"] = [s.state == got for s, got in pairs]
    return scores


def successes(model: LanguageModel, style: subslot.Style, tests: Sequence[Dialogue]) -> list[bool]:
    episodes = [episode for each in tests for episode in subslot.episodes(each)]
    replayed = model.run([subslot.replay(each, style, replies=False) for each in episodes])
    return [each.states[-1] == name_of(test) for each, test in zip(replayed, tests, strict=True)]


def show(scores: dict[str, list[bool]]) -> None:
    for name, hits in sorted(scores.items()):
        print(f"  {name}: {fmean(hits):.1%} of {len(hits):,}", flush=True)


def with_trained_vectors(train: list[Dialogue], tests: Sequence[Dialogue]) -> None:
    """The cause of poor copying: ubar+ once more, with token vectors that training may change."""
    data = experiments.prepare("ubar+", Corpus(train), PACK)
    model = trainer.start_model(data.sequences, TRAINING)
    trainer.train(model, data.sequences, TRAINING)
    print(f"ubar+ with trained token vectors: {fmean(successes(model, 'ubar+', tests)):.1%}")
    show(step_scores(model, train, tests))


def main(size: int) -> None:
    train, tests = split(size)
    for name, share in leaks(tests).items():
        print(f"{name}: {share:.1%}")
    results = defaultdict(list)
    for system, (recipe, without, epochs) in SYSTEMS.items():
        data = experiments.prepare(recipe, Corpus(train), PACK, without)
        for seed in SEEDS:
            started = time.process_time()
            card, model, *_ = experiments.train(data, replace(TRAINING, epochs=epochs, seed=seed))
            results[system].append(successes(model, recipe, tests))
            spent = time.process_time() - started
            cost = f"{card.steps:,} steps, {spent:.0f} CPU s"
            print(f"{system}, seed {seed}: {fmean(results[system][-1]):.1%} ({cost})", flush=True)
            if seed == SEEDS[0]:
                show(step_scores(model, train, tests))
    # A test dialogue is drawn with its outcomes under all seeds.
    columns = {
        system: {"dialogue_success": mean(np.transpose(hits).tolist())}
        for system, hits in results.items()
    }
    plain = columns.pop("ubar")
    for system, scores in columns.items():
        gain = tables.difference(plain, scores)
        print(tables.table({"ubar": plain, system: scores, tables.DIFFERENCE: gain}), flush=True)
    with_trained_vectors(train, tests)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else TRAINING_DIALOGUES)
