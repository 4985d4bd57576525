"""The workspace's topics: those of earlier builds, and any new ones."""

from itertools import islice

from msgspec.structs import replace

from turnmill.annotator.dialogue.topic_reviews import Verdicts, apply_verdicts, read_verdicts
from turnmill.annotator.dialogue.topics import (
    FILE,
    FOLDER,
    Catalogue,
    Topic,
    label_known,
    read_catalogue,
)
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.shards import stream
from turnmill.drafting.catalogue import extended
from turnmill.runner.cluster import SharedFolder
from turnmill.runner.job import Job
from turnmill.storage import write_json

FEWEST_DIALOGUES = 100
"""Topics never change, so those of fewer would burden all later weeks."""


def give_topics(
    dialogues: list[Dialogue],
    topics: list[Topic],
    verdicts: Verdicts,
    encoder: str | SharedFolder,
    device: str,
) -> list[Dialogue]:
    if not topics:
        return dialogues
    name = str(encoder.local()) if isinstance(encoder, SharedFolder) else encoder
    return apply_verdicts(label_known(dialogues, topics, name, device), verdicts)


def _is_enabled(job: Job, catalogue: Catalogue) -> bool:
    if (enabled := job.params.topics.enabled) != "auto":
        return enabled
    if catalogue.topics or any(e.examples for e in job.pack.intents.get("user", {}).values()):
        return True
    real = (each for each in stream(job.inputs()) if each.kind not in SYNTHETIC)
    return len(list(islice(real, FEWEST_DIALOGUES))) == FEWEST_DIALOGUES


def update_topics(job: Job) -> tuple[list[Topic], Verdicts, str | SharedFolder]:
    """Write the catalogue, and give its topics and encoder. With topics off, it is only kept."""
    catalogue = read_catalogue(job.workspace.root)
    if enabled := _is_enabled(job, catalogue):
        catalogue = extended(job.workspace, job.stage, stream(job.inputs()), catalogue)
    write_json(job.output(FOLDER) / FILE, catalogue)
    if not (enabled and catalogue.topics):
        return [], Verdicts({}, {}), ""
    job.metrics |= {"topics": len(catalogue.topics), "new_topics": len(catalogue.new)}
    folder = job.workspace.root / catalogue.encoder
    encoder = job.share(folder) if folder.is_dir() else catalogue.encoder
    # Another typical request must not have every shard labelled again.
    topics = [replace(each, typical="") for each in catalogue.topics]
    return topics, read_verdicts(job.workspace.root, topics), encoder
