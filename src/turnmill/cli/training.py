"""What `turnmill train` does: from raw files to a model's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from turnmill.annotator.model.card import CARD
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.derived_pack import derive_pack
from turnmill.annotator.training.examples import hold_out, labelled
from turnmill.annotator.training.train import train
from turnmill.domains.pack import load_pack
from turnmill.errors import TurnmillError
from turnmill.raw_files import anonymized, key_of, read_labelled
from turnmill.simulation.scripted import simulate
from turnmill.storage import draft_in, move_files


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
    if out.exists() and not (out / CARD).is_file() and (out.is_file() or any(out.iterdir())):
        raise TurnmillError(f"{out} exists and holds no model: name a new or empty folder.")
    pack = load_pack(domain) if domain else None
    raw = read_labelled(files)
    key, (examples, held) = key_of(raw), hold_out(raw, held_share)
    own_choice = not any(each.split for each in held)
    examples, held = (
        list(labelled(anonymized(each, key, domain, params))) for each in (examples, held)
    )
    pack = pack or derive_pack(examples)
    if pack.script:
        examples += labelled(simulate(pack, seed) for seed in range(simulated))
    # Beside `out`, so that a run that is killed leaves nothing there to refuse the next one for.
    with draft_in(out.resolve().parent) as draft:
        report = train(examples, held, pack, settings, draft, own_choice)
        move_files(draft, out)
    return report
