"""Track dictated values, and have the annotator fill the layers that each turn lacks."""

from collections.abc import Iterator
from pathlib import Path

from turnmill.annotator.dialogue.classifier import for_release
from turnmill.annotator.dialogue.topic_reviews import Verdicts
from turnmill.annotator.dialogue.topics import Topic
from turnmill.annotator.predict import label_batch
from turnmill.annotator.settings import AnnotateSettings
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.domains.normalize import normalize
from turnmill.domains.pack import Pack
from turnmill.runner.cluster import SharedFolder
from turnmill.runner.gpu import gpu_workers
from turnmill.runner.job import Job
from turnmill.subslot.tracker import track
from turnmill.tasks.topics import give_topics, update_topics


def label(
    dialogues: list[Dialogue],
    model: SharedFolder | None,
    knowledge: SharedFolder,
    settings: AnnotateSettings,
    pack: Pack,
    topics: list[Topic],
    verdicts: Verdicts,
    encoder: str | SharedFolder,
) -> Iterator[Outcome]:
    dialogues = give_topics(dialogues, topics, verdicts, encoder, settings.device)
    files = tuple(sorted(map(str, knowledge.local().glob("file-*"))))
    if model is None:
        return (Outcome(normalize(track(each, files), pack)) for each in dialogues)
    return map(Outcome, label_batch(dialogues, model.local(), settings, pack, files))


def _knowledge(job: Job) -> SharedFolder:
    """The user's own descriptions of characters, where any worker can read them."""
    files = job.params.simulate.subslot.knowledge
    contents = {
        f"file-{number:03}{Path(file).suffix}": (job.workspace.root / file).read_bytes()
        for number, file in enumerate(files)
    }
    return job.share(job.store(contents).folder)


def run(job: Job) -> None:
    settings, model = for_release(job.params.annotate), None
    if reason := job.workspace.manifest("train").skipped:
        job.skipped = f"there is no model, since {reason}"
    else:
        model = job.share(job.workspace.folder("train") / "model")
    gpu = model is not None and settings.device != "cpu"
    sharing = gpu_workers(model.local(), settings) if model else 0
    job.map(
        label,
        job.inputs(),
        model,
        _knowledge(job),
        settings,
        job.pack,
        *update_topics(job),
        most=sharing or None,
        gpu=gpu,
    )
