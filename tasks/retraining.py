"""Training a part of the model only when there is cause to, and keeping the better of two.

`data/train/parts.json` says what each part of the model beside it was learnt from.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import replace

from turnmill.annotator.model.card import write_pack
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.comparison import compare
from turnmill.annotator.training.parts import Part
from turnmill.annotator.training.report import SCORES, Report
from turnmill.corpus.records import Dialogue
from turnmill.runner.cache import digest_file, digest_files
from turnmill.runner.job import Job, digest_of
from turnmill.storage import decode_versioned, write_json

PARTS_FORMAT = 1
PARTS = "parts.json"
SYNTHETIC_DRIFT = 0.25
"""Synthetic dialogues come and go with the corpus. Only this much more or less of them counts."""


class Learnt(msgspec.Struct, frozen=True):
    setup: str
    """A digest of the code, the pack and the settings."""
    labels: str
    """A digest of the real labelled dialogues that it learnt from."""
    synthetic: int
    dialogues: list[str]
    """A digest of the text of each real dialogue that it learnt from."""
    files: dict[str, str]
    report: Report
    change: str = ""
    """Where training again gave a worse model, how the two compared."""
    passed_over: str = ""
    """The `labels` of a later model that was not taken, for being worse."""


class Parts(msgspec.Struct, frozen=True):
    parts: dict[str, Learnt] = {}
    format: int = PARTS_FORMAT


def earlier_parts(folder: Path) -> dict[str, Learnt]:
    """Those that are still whole."""
    try:
        stored = decode_versioned((folder / PARTS).read_bytes(), Parts, PARTS_FORMAT, folder)
        return {
            name: part
            for name, part in stored.parts.items()
            if all(digest_file(folder / "model" / f) == each for f, each in part.files.items())
        }
    except (OSError, msgspec.DecodeError):
        return {}


def _copy(learnt: Learnt, source: Path, folder: Path) -> None:
    for name in learnt.files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)


def _located(job: Job, settings: TrainSettings) -> tuple[TrainSettings, list[Any]]:
    """The settings with the workspace's own models by their paths, and those models."""
    names = {key: getattr(settings, key) for key in ("backbone", "sentence_encoder")}
    paths = {key: job.workspace.root / name for key, name in names.items() if name}
    own = {key: path for key, path in paths.items() if path.is_dir()}
    located = settings.model_copy(update={key: str(path) for key, path in own.items()})
    return located, list(map(job.share, own.values()))


def _texts(dialogues: Sequence[Dialogue]) -> list[str]:
    return sorted({digest_of([turn.text for turn in each.turns])[:12] for each in dialogues})


def _layers(report: Report) -> list[str]:
    return report.layers + report.dialogue_layers


def _better(job: Job, old: Learnt, new: Learnt, trained: Path, held: Sequence[Dialogue]) -> Learnt:
    """The earlier can stay only if it has every layer, and knows no dialogue that has gone."""
    with TemporaryDirectory(dir=job.draft) as scratch:
        _copy(old, job.workspace.folder("train") / "model", Path(scratch))
        layers = [name for name in _layers(new.report) if name in _layers(old.report)]
        found = compare(held, Path(scratch), trained, layers, job.params.train.device)
    if found.later >= found.earlier:
        return new
    change = (
        f"Trained again, the model of {', '.join(layers)} got {found.later:,} of "
        f"{found.fields:,} held-out labels right, and the earlier one {found.earlier:,}."
    )
    can_stay = layers == _layers(new.report) and {*old.dialogues} <= {*new.dialogues}
    if not (found.is_worse and can_stay and job.params.train.keep_better):
        return replace(new, change=f"{change} It replaces the earlier one.")
    advice = "The earlier one stays: check the new labels, or set train.keep_better to false."
    return replace(old, change=f"{change} {advice}", passed_over=new.labels)


def provide(job: Job, part: Part, old: Learnt | None, held: Sequence[Dialogue]) -> Learnt:
    """Put the part into the stage's model. `held` are dialogues that no model has learnt from."""
    settings = job.params.train.model_copy(update={"keep_better": True})
    located, own = _located(job, settings)
    setup = digest_of([job.code, job.pack, settings, own, job.params.simulate])
    labels, synthetic = digest_of([part.real, part.held]), len(part.synthetic)
    earlier, model = job.workspace.folder("train") / "model", job.folder / "model"
    if old and old.setup != setup:
        old = None
    if old and (old.labels == labels or not job.params.train.keep_better) and old.passed_over:
        old = replace(old, change="", passed_over="")
    if (
        old
        and labels in (old.labels, old.passed_over)
        and abs(synthetic - old.synthetic) <= SYNTHETIC_DRIFT * old.synthetic
    ):
        _copy(old, earlier, model)
        return old

    def fill(folder: Path) -> None:
        write_json(folder / SCORES, part.learn(located, folder / "model"))
        write_pack(job.pack, folder / "model")

    entry = job.memo([part.name, job.pack, settings, own, labels, part.synthetic], fill)
    trained, report = entry.folder / "model", msgspec.json.decode(entry.read(SCORES), type=Report)
    new = Learnt(setup, labels, synthetic, _texts(part.real), digest_files(trained), report)
    chosen = _better(job, old, new, trained, held) if old and held else new
    _copy(chosen, earlier if chosen.passed_over else trained, model)
    return chosen
