"""What `turnmill train` does: from raw files to a model's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from turnmill.annotator.dialogue.learning import FEWEST_EXAMPLES, lessons
from turnmill.annotator.layers import LEARNT
from turnmill.annotator.model.card import write_pack
from turnmill.annotator.predict import is_model
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.derived_pack import derive_pack
from turnmill.annotator.training.examples import hold_out, labelled, labelled_whole, with_layers
from turnmill.annotator.training.parts import MODEL_FILES, dialogue_parts, turn_parts
from turnmill.annotator.training.report import SCORES, summary
from turnmill.domains.pack import load_pack
from turnmill.errors import TurnmillError
from turnmill.raw_files import NO_LABELS, anonymized, key_of, read_dialogues
from turnmill.simulation.scripted import simulate
from turnmill.storage import draft_in, move_files, write_json


def train_files(
    files: Sequence[str],
    out: Path,
    domain: str | None,
    settings: TrainSettings,
    params: Path | None,
    held_share: float,
    simulated: int,
) -> dict[str, Any]:
    """An earlier model in `out` stays until the new one is whole."""
    if out.exists() and not is_model(out) and (out.is_file() or any(out.iterdir())):
        raise TurnmillError(f"{out} exists and holds no model: name a new or empty folder.")
    pack = load_pack(domain) if domain else None
    read = read_dialogues(files)
    raw, whole = list(labelled(read)), list(labelled_whole(read))
    if not raw and not whole:
        raise TurnmillError(NO_LABELS)
    if whole:
        whole = list(labelled_whole(anonymized(whole, key_of(whole), domain, params)))
    key, (examples, held) = key_of(raw), hold_out(raw, held_share)
    own_choice = not any(each.split for each in held)
    examples, held = (
        list(labelled(anonymized(each, key, domain, params))) for each in (examples, held)
    )
    pack = pack or derive_pack(examples or whole)
    if pack.script and any(with_layers(examples, LEARNT)):
        examples += labelled(simulate(pack, seed) for seed in range(simulated))
    parts = turn_parts(examples, held, pack, own_choice) if raw else []
    parts += dialogue_parts(lessons(whole, pack), pack)
    if not parts:
        raise TurnmillError(
            f"Too few labels: a layer needs two names with {FEWEST_EXAMPLES} different examples "
            "each, and a turn layer of your own must be declared in the pack."
        )
    # Beside `out`, so that a run that is killed leaves nothing there to refuse the next one for.
    with draft_in(out.resolve().parent) as draft:
        report = summary([part.learn(settings, draft) for part in parts])
        write_pack(pack, draft)
        write_json(draft / SCORES, report)
        move_files(draft, out, earlier=MODEL_FILES)
    return report
