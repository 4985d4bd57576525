"""Fine-tune the annotator on the train split, and score it on the real dialogues of the others."""

import shutil
from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path

from msgspec import json

from turnmill.annotator.dialogue.learning import lessons
from turnmill.annotator.training.examples import for_scoring, labelled, labelled_whole, opening
from turnmill.annotator.training.train import SCORES, NothingToLearnError, add_classifier, train
from turnmill.corpus.records import SYNTHETIC, Dialogue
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


def _lessons(job: Job) -> dict[str, list[Dialogue]]:
    """Examples from the train split, for the dialogue layers that some real dialogue lacks."""
    counts, real = Counter[str](), 0

    def examples() -> Iterator[Dialogue]:
        nonlocal real
        for each in stream(job.inputs()):
            if each.kind not in SYNTHETIC:
                real += 1
                counts.update({label.layer for label in each.labels})
            if each.split == "train":
                yield from labelled_whole([each])

    taught = lessons(nsmallest(MOST_DIALOGUES, examples(), lambda d: (opening(d), d.id)), job.pack)
    return {name: each for name, each in taught.items() if counts[name] < real}


def _with_classifier(job: Job, model: Path | None) -> Path | None:
    """The turn model's folder, if there is one, with a classifier added if there is one."""
    if not (taught := _lessons(job)):
        return model
    settings = job.params.train
    encoder = job.workspace.root / settings.sentence_encoder
    own = job.share(encoder) if settings.sentence_encoder and encoder.is_dir() else None
    located = settings.model_copy(update={"sentence_encoder": str(encoder)}) if own else settings

    def fill(folder: Path) -> None:
        report = None
        if model:
            shutil.copytree(model, folder / "model")
            report = json.decode((model / SCORES).read_bytes())
        add_classifier(report, taught, job.pack, located, folder / "model")

    parts = [list(taught.items()), model and job.share(model), job.pack, settings, own]
    return job.memo(parts, fill).folder / "model"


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

    model: Path | None
    try:
        model = job.memo([examples, held, job.pack, settings, own], fill).folder / "model"
    except NothingToLearnError:
        model = None
    if not (model := _with_classifier(job, model)):
        job.skipped = "no dialogue of the train split has labels to learn from"
        return
    shutil.copytree(model, job.folder / "model", ignore=shutil.ignore_patterns(SCORES))
    shutil.copyfile(model / SCORES, job.folder / SCORES)
    report = json.decode((model / SCORES).read_bytes())
    job.metrics |= {
        key: report[key] for key in ("dialogues", "scores", "accuracy") if key in report
    }
