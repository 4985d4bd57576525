"""Training a baseline, testing it, and comparing two on one test set."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from turnmill.baselines import scratch, trainer, user
from turnmill.baselines.corpora import Corpus, fingerprints, unseen
from turnmill.baselines.fields import Field, split
from turnmill.baselines.recipe import Evaluation, Recipe
from turnmill.baselines.recipes import find_recipe
from turnmill.baselines.settings import Testing, Training
from turnmill.baselines.store import Baseline, BaselineCard
from turnmill.cleaning.duplicates.search import DuplicateIndex
from turnmill.console import say
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.sampling import sample
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError

VALIDATION_DIALOGUES = 200


class TrainingData(NamedTuple):
    """A corpus as one recipe learns it. Making this finds every fault before any training."""

    recipe: str
    pack: Pack
    without: tuple[str, ...]
    dialogues: list[Dialogue]
    sequences: list[list[Field]]
    validation: list[list[Field]]


def _check_without(name: str, without: Sequence[str], layers: Sequence[str]) -> None:
    for layer in without:
        if layer not in layers:
            raise TurnmillError(
                f"The {name} recipe uses no '{layer}' in this corpus. "
                f"It can leave out: {', '.join(layers) or 'nothing'}."
            )


def _reduced(sequences: Iterable[list[Field]], kept: set[str]) -> list[list[Field]]:
    """The sequences with only these fields, less those in which nothing is left to learn."""
    fields = ([field for field in each if field.name in kept] for each in sequences)
    return [each for each in fields if any(field.learned for field in each)]


def _field_names(recipe: Recipe, sequences: Sequence[list[Field]]) -> set[str]:
    fields = [field for sequence in sequences for field in sequence]
    if not any(field.name == recipe.speaker and field.learned for field in fields):
        raise TurnmillError(f"The train split has no dialogue {recipe.needs}.")
    return {field.name for field in fields}


def prepare(name: str, corpus: Corpus, pack: Pack, without: Sequence[str] = ()) -> TrainingData:
    recipe, train_split = find_recipe(name), corpus.split("train")
    real = [each for each in train_split if each.kind not in SYNTHETIC]
    chosen = real if "synthetic" in without else train_split
    made = [(each, recipe.sequences(each, pack)) for each in chosen]
    sequences = [sequence for _, each in made for sequence in each]
    present = _field_names(recipe, sequences)
    layers = [layer for layer, fields in recipe.layers.items() if present.intersection(fields)]
    _check_without(name, without, [*layers, "synthetic"] if real != train_split else layers)
    kept = present.difference(*(recipe.layers.get(layer, ()) for layer in without))

    held_out = sample(corpus.split("validation"), VALIDATION_DIALOGUES)
    validation = _reduced(chain.from_iterable(recipe.sequences(d, pack) for d in held_out), kept)
    dialogues = [dialogue for dialogue, each in made if each]
    return TrainingData(
        name, pack, tuple(without), dialogues, _reduced(sequences, kept), validation
    )


def train(data: TrainingData, settings: Training) -> Baseline:
    say(f"Training {data.recipe} from {settings.model} on {len(data.dialogues):,} dialogues.")
    model = trainer.start_model(data.sequences, settings)
    if settings.from_scratch and find_recipe(data.recipe).copies_rare_tokens:
        scratch.fix_token_vectors(model.network)
    steps = trainer.train(model, data.sequences, settings)
    loss = trainer.loss(model, data.validation, settings.batch_tokens) if data.validation else None

    def values(name: str) -> list[str]:
        fields = (field for each in data.sequences for field in each if field.name == name)
        return sorted({item for field in fields for item in split(field.text)})

    card = BaselineCard(
        recipe=data.recipe,
        without=data.without,
        training=replace(settings, epochs=settings.passes, learning_rate=settings.peak_rate),
        dialogues=len(data.dialogues),
        steps=steps,
        validation_loss=loss,
        window=model.window,
        limits=model.limits,
        opener=Counter(each.turns[0].speaker for each in data.dialogues).most_common()[0][0],
        controls=values("control"),
        kinds=values("kind"),
    )
    return Baseline(card, model, data.pack, fingerprints(data.dialogues))


def check_controls(card: BaselineCard, controls: dict[str, str]) -> None:
    for control in (f"{name}={value}" for name, value in controls.items()):
        if control not in card.controls:
            raise TurnmillError(
                f"This model has not learned the control {control}. "
                f"It knows: {', '.join(card.controls) or 'none'}."
            )


def choose_tests(
    name: str,
    pack: Pack,
    dialogues: Sequence[Dialogue],
    seen: np.ndarray,
    limit: int,
    trained: Sequence[Dialogue] = (),
) -> list[Dialogue]:
    """The dialogues that the recipe can use, less versions and near-duplicates of training ones."""
    recipe = find_recipe(name)
    usable = [each for each in dialogues if recipe.sequences(each, pack)]
    fresh = unseen(usable, seen)
    if trained:
        index = DuplicateIndex(trained)
        fresh = [each for each in fresh if index.find(each) is None]
    if len(fresh) < len(usable):
        say(f"Left out {len(usable) - len(fresh):,} test dialogues that overlap the training data.")
    if not fresh and not recipe.simulates:
        raise TurnmillError(
            f"The test set has no unseen dialogue {recipe.needs}: name one with --test."
        )
    return sample(fresh, limit)


def evaluate(baseline: Baseline, tests: Sequence[Dialogue], testing: Testing) -> Evaluation:
    """On dialogues from `choose_tests`."""
    card = baseline.card
    check_controls(card, testing.controls)
    testing = replace(testing, kinds=tuple(card.kinds))
    result = find_recipe(card.recipe).evaluate(baseline.model, tests, baseline.pack, testing)
    turns = sum(map(len, result.replies))
    return result._replace(remark=result.remark or f"{len(tests):,} dialogues, {turns:,} replies.")


def compare(
    sides: Sequence[TrainingData],
    dialogues: Sequence[Dialogue],
    training: Training,
    testing: Testing,
) -> list[Evaluation]:
    """Train on each side, with the same settings, and test all on what none of them has seen."""
    trained = list({id(each): each for side in sides for each in side.dialogues}.values())
    name, pack = sides[0].recipe, sides[0].pack
    tests = choose_tests(name, pack, dialogues, fingerprints(trained), testing.limit, trained)
    if find_recipe(name) is user.USER:
        # A metric's model that does not load should fail now, and not after hours of training.
        user.model_scores([["ok"]], ["ok"], testing)
    return [evaluate(train(side, training), tests, testing) for side in sides]
