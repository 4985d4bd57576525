"""Fine-tune the annotator on the train split, and score it on the real dialogues of the others."""

import shutil
from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path

from msgspec import json

from turnmill.annotator.training.examples import for_scoring, labelled, opening
from turnmill.annotator.training.train import SCORES, NothingToLearnError, train
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Counts, stream
from turnmill.runner.job import Job
from turnmill.simulation.batches import SCRIPTED, make, script_fault, seeds
from turnmill.tasks.corpus_language import corpus_language

MOST_DIALOGUES = 20_000
"""Of more labelled dialogues than this, a fixed sample is used."""


def _teaching(job: Job) -> Iterator[Dialogue]:
    """Simulated dialogues for the annotator alone, where the corpus was to get none."""
    settings, pack = job.params.simulate, job.pack
    wanted = settings.teaching and not settings.dialogues
    if wanted and not script_fault(pack, corpus_language(job.inputs(), pack.language)):
        batch = seeds(SCRIPTED, settings.teaching, settings)
        yield from labelled(make(seed, pack, settings) for seed in batch)


def run(job: Job) -> None:
    shards, settings = job.inputs(), job.params.train
    total = sum(shard.rows for shard in shards)
    job.counts.add(Counts(total, total))

    chosen = nsmallest(MOST_DIALOGUES, labelled(stream(shards)), lambda d: (opening(d), d.id))
    examples = [each for each in chosen if each.split == "train"]
    examples += _teaching(job)
    held = list(for_scoring(each for each in chosen if each.split != "train"))
    backbone = job.workspace.root / settings.backbone
    own = job.share(backbone) if settings.backbone and backbone.is_dir() else None
    located = settings.model_copy(update={"backbone": str(backbone)}) if own else settings

    def fill(folder: Path) -> None:
        train(examples, held, job.pack, located, folder / "model")

    try:
        model = job.memo([examples, held, job.pack, settings, own], fill).folder / "model"
    except NothingToLearnError:
        job.skipped = "no dialogue of the train split has labels to learn from"
        return
    shutil.copytree(model, job.folder / "model", ignore=shutil.ignore_patterns(SCORES))
    shutil.copyfile(model / SCORES, job.folder / SCORES)
    report = json.decode((model / SCORES).read_bytes())
    job.metrics |= {
        key: report[key] for key in ("dialogues", "scores", "accuracy") if key in report
    }
