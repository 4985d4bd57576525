"""Training a model, calibrating it, and scoring it on dialogues that it did not see."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from turnmill.annotator.dialogue.learning import train_classifier
from turnmill.annotator.evaluation import Pairs, Scores, outcomes, score
from turnmill.annotator.layers import LEARNT, taught_by
from turnmill.annotator.model.calibration import fit_scale
from turnmill.annotator.model.card import CARD, ModelCard, write_pack
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import (
    act_examples,
    for_scoring,
    merge_excerpts,
    unlabelled,
)
from turnmill.annotator.training.targets import prepare
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import word_lists
from turnmill.storage import write_json

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
SCORES = "scores.json"
MOST_SCORED = 1000
UNKNOWN = "Accuracy is unknown: no real labelled dialogue was held out of training."


class NothingToLearnError(TurnmillError):
    pass


def default_backbone(language: str) -> str:
    return word_lists("annotator", language).get("backbone", [MULTILINGUAL])[0]


def predict(gold: Sequence[Dialogue], model: Path, settings: AnnotateSettings) -> Pairs:
    """Each dialogue, with what the model makes of its bare text."""
    return list(zip(gold, annotate(list(map(unlabelled, gold)), model, settings), strict=True))


def _assess(
    held: Sequence[Dialogue], card: ModelCard, folder: Path, settings: TrainSettings
) -> Scores:
    """Calibrate the stored model and score it."""
    reading, held = AnnotateSettings(device=settings.device), held[:MOST_SCORED]
    pairs = predict(held, folder, reading)
    judged = {name: outcomes(pairs, name) for name in card.schema.layers}
    scales = {name: fit_scale(each) for name, each in judged.items() if each}
    write_json(folder / CARD, replace(card, calibration=scales))
    return score(predict(held, folder, reading))


def _report(
    examples: Sequence[Dialogue], held: Sequence[Dialogue], card: ModelCard, scores: Scores
) -> dict[str, Any]:
    real = [each for each in examples if each.kind not in SYNTHETIC]
    seen = taught_by({each.layer for d in real for turn in d.turns for each in turn.labels})
    layers = card.schema.layers
    counts = {"real": len(real), "synthetic": len(examples) - len(real), "held_out": len(held)}
    return {
        "backbone": card.backbone,
        "dialogues": counts,
        "layers": layers,
        "synthetic_only": [name for name in layers if name not in seen],
        "absent": [name for name in LEARNT if name not in layers],
        "scores": scores,
    } | ({} if scores else {"accuracy": UNKNOWN})


def train(
    examples: Sequence[Dialogue],
    held: Sequence[Dialogue],
    pack: Pack,
    settings: TrainSettings,
    folder: Path,
    catch_up: bool = False,
) -> dict[str, Any]:
    """Write a model into `folder`, and return the content of its `scores.json`.

    With `catch_up`, the model learns from the held dialogues too, once it has been scored on them.
    """
    examples, held = merge_excerpts(examples), merge_excerpts(for_scoring(held))
    first = examples + act_examples(examples, pack)
    instances, schema = prepare(first + held if catch_up else first)
    if not schema.layers:
        raise NothingToLearnError("There is nothing to learn: the training labels are all blank.")

    from turnmill.annotator.model.linear_ensemble import fit_linear_models
    from turnmill.annotator.model.weights import save_network
    from turnmill.annotator.training.fitting import fit, fit_late

    instances, late = instances[: len(first)], instances[len(first) :]
    backbone = settings.backbone or default_backbone(pack.language)
    network, config = fit(instances, schema, settings.model_copy(update={"backbone": backbone}))
    network.linear_models = fit_linear_models(instances, schema)

    folder.mkdir(parents=True, exist_ok=True)
    save_network(network, config, folder)
    write_pack(pack, folder)
    name = Path(backbone).name if Path(backbone).is_dir() else backbone
    card = ModelCard(schema, name, settings.system_layers, list(network.linear_models))
    write_json(folder / CARD, card)

    report = _report(examples, held, card, _assess(held, card, folder, settings) if held else {})
    if late:
        fit_late(network, instances, late, settings)
        refitted = fit_linear_models(instances + late, schema)
        network.linear_models = {name: refitted[name] for name in card.linear}
        save_network(network, config, folder)
    report["held_out_learnt_after_scoring"] = bool(late)
    write_json(folder / SCORES, report)
    return report


def add_classifier(
    report: dict[str, Any] | None,
    taught: dict[str, list[Dialogue]],
    pack: Pack,
    settings: TrainSettings,
    folder: Path,
) -> dict[str, Any]:
    """Learn dialogue labels into `folder`. `report` is that of the turn model there, if any."""
    learnt = train_classifier(taught, pack, settings, folder)
    if report is None:
        write_pack(pack, folder)
        kinds = [each.kind in SYNTHETIC for each in max(taught.values(), key=len)]
        counts = {"real": kinds.count(False), "synthetic": sum(kinds), "held_out": 0}
        report = {"backbone": learnt["encoder"], "dialogues": counts, "scores": {}}
        report |= {"layers": [], "synthetic_only": [], "absent": []}
        report["held_out_learnt_after_scoring"] = False
    report = report | {
        "sentence_encoder": learnt["encoder"],
        "dialogue_layers": list(taught),
        "scores": report["scores"] | learnt["scores"],
    }
    write_json(folder / SCORES, report)
    return report
