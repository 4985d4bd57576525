"""Training straight from raw files. They are anonymized in memory before the model sees them."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from turnmill.annotator.model.card import CARD
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.derived_pack import derive_pack
from turnmill.annotator.training.examples import hold_out, labelled
from turnmill.annotator.training.train import train
from turnmill.console import say
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.formats.read import read_source
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.simulation.scripted import simulate

UNHURRIED = {"layers": 10, "epochs": 10, "max_characters": 800_000}
"""Defaults that differ from the stage's, which has to share a build's time with the others."""


def _say_skipped(reasons: Counter[str]) -> None:
    for reason, count in sorted(reasons.items()):
        say(f"Skipped {count:,} records: {reason}")


def read_dialogues(files: Sequence[str]) -> Iterator[Dialogue]:
    skipped: Counter[str] = Counter()
    for file in files:
        for record in read_source(file):
            if isinstance(record, Dialogue):
                yield record
            else:
                skipped[record.reason] += 1
    _say_skipped(skipped)


def read_labelled(files: Sequence[str]) -> list[Dialogue]:
    if dialogues := list(labelled(read_dialogues(files))):
        return dialogues
    raise TurnmillError(
        "No dialogue in these files has labels. docs/annotator.md says what counts."
    )


def _anonymized(
    raw: list[Dialogue], settings: AnonymizeSettings, pack: Pack | None
) -> list[Dialogue]:
    # A key made of the data is as secret as the data, and lets a run be repeated.
    key = hashlib.sha256(msgspec.json.encode(raw)).digest()
    outcomes = anonymizer(settings, key, pack).anonymize(raw)
    _say_skipped(Counter(each.reason for each in outcomes if each.verdict != "kept"))
    return list(labelled(each.dialogue for each in outcomes if each.verdict == "kept"))


def train_files(
    files: Sequence[str],
    out: Path,
    pack: Pack | None,
    settings: TrainSettings,
    privacy: AnonymizeSettings,
    held_share: float,
    simulated: int,
) -> dict[str, Any]:
    """An earlier model in `out` stays until the new one is whole."""
    if out.exists() and not (out / CARD).is_file() and (out.is_file() or any(out.iterdir())):
        raise TurnmillError(f"{out} exists and holds no model: name a new or empty folder.")
    examples, held = hold_out(read_labelled(files), held_share)
    own_choice = not any(each.split for each in held)
    examples, held = (_anonymized(each, privacy, pack) for each in (examples, held))
    pack = pack or derive_pack(examples)
    if pack.script:
        examples += labelled(simulate(pack, seed) for seed in range(simulated))
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".train-", dir=out.parent) as draft:
        report = train(examples, held, pack, settings, Path(draft), own_choice)
        out.mkdir(exist_ok=True)
        for file in sorted(Path(draft).iterdir()):
            file.replace(out / file.name)
    return report
