"""Training the network, calibrating it, and scoring it on dialogues that it did not see."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from turnmill.annotator.evaluation import Pairs, Scores, outcomes, score, with_best_guess
from turnmill.annotator.layers import taught_by
from turnmill.annotator.model.calibration import fit_scale, usual_scale
from turnmill.annotator.model.card import CARD, ModelCard, write_pack
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import for_scoring, merge_excerpts, unlabelled
from turnmill.annotator.training.report import Report
from turnmill.annotator.training.targets import prepare
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import word_lists
from turnmill.storage import write_json

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
MOST_SCORED = 1000
NOTHING_TO_LEARN = "There is nothing to learn: the training labels are all blank."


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
    """Calibrate the stored model, starting from the card's scales, and score it."""
    reading, held = AnnotateSettings(device=settings.device), held[:MOST_SCORED]
    write_json(folder / CARD, replace(card, calibration={}))
    pairs = predict(held, folder, reading.model_copy(update={"min_confidence": 0}))
    scales = {
        name: fit_scale(judged, usual) if (judged := outcomes(pairs, name)) else usual
        for name, usual in card.calibration.items()
    }
    write_json(folder / CARD, replace(card, calibration=scales))
    return with_best_guess(score(predict(held, folder, reading)), pairs)


def train(
    examples: Sequence[Dialogue],
    held: Sequence[Dialogue],
    pack: Pack,
    settings: TrainSettings,
    folder: Path,
    catch_up: bool = False,
) -> Report:
    """Write a network into `folder`.

    With `catch_up`, it learns from the held dialogues too, once it has been scored on them.
    """
    examples, held = merge_excerpts(examples), merge_excerpts(for_scoring(held))
    instances, schema = prepare(examples + held if catch_up else examples, pack.turn_layers("span"))
    if not schema.layers:
        raise NothingToLearnError(NOTHING_TO_LEARN)

    from turnmill.annotator.model.linear_ensemble import fit_linear_models
    from turnmill.annotator.model.weights import save_network
    from turnmill.annotator.training.fitting import fit, fit_late

    instances, late = instances[: len(examples)], instances[len(examples) :]
    backbone = settings.backbone or default_backbone(pack.language)
    network, config = fit(instances, schema, settings.model_copy(update={"backbone": backbone}))
    network.linear_models = fit_linear_models(instances, schema)

    real = [each for each in examples if each.kind not in SYNTHETIC]
    seen = taught_by({each.layer for d in real for turn in d.turns for each in turn.labels})
    usual = {name: usual_scale(name, name in seen) for name in schema.layers}
    name = Path(backbone).name if Path(backbone).is_dir() else backbone
    card = ModelCard(schema, name, settings.system_layers, list(network.linear_models), usual)
    folder.mkdir(parents=True, exist_ok=True)
    save_network(network, config, folder)
    write_pack(pack, folder)
    write_json(folder / CARD, card)

    scores = _assess(held, card, folder, settings) if held else {}
    if late:
        fit_late(network, instances, late, settings)
        refitted = fit_linear_models(instances + late, schema)
        network.linear_models = {name: refitted[name] for name in card.linear}
        save_network(network, config, folder)
    counts = {"real": len(real), "synthetic": len(examples) - len(real), "held_out": len(held)}
    return Report(
        backbone=name,
        dialogues=counts,
        layers=schema.layers,
        synthetic_only=[name for name in schema.layers if name not in seen],
        scores=scores,
        held_out_learnt_after_scoring=bool(late),
    )
