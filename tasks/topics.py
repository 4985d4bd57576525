"""The workspace's topics: those of earlier builds, and any new ones."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice

from turnmill.annotator.dialogue.embedding import default_encoder
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.topic_reviews import Verdicts, apply_verdicts, read_verdicts
from turnmill.annotator.dialogue.topics import (
    FILE,
    FOLDER,
    MOST_CLUSTERED,
    START_OVER,
    Catalogue,
    Topic,
    label_known,
    new_topics,
    read_catalogue,
    sample_requests,
)
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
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


def _requests(job: Job) -> Iterator[str]:
    real = (each for each in stream(job.inputs()) if each.kind not in SYNTHETIC)
    return map(request_of, nsmallest(2 * MOST_CLUSTERED, real, lambda each: stable_hash(each.id)))


def _extended(job: Job, earlier: Catalogue) -> Catalogue:
    chosen, root = job.params.topics.encoder, job.workspace.root
    if earlier.topics and chosen and chosen != earlier.encoder:
        raise TurnmillError(f"The topics were found with another `topics.encoder`. {START_OVER}")
    requests = sample_requests(_requests(job))
    digest = f"{stable_hash(chosen, *requests):016x}"
    if not requests or digest == earlier.requests:
        return earlier
    name = earlier.encoder if earlier.topics else chosen or default_encoder(requests)
    located = str(root / name) if (root / name).is_dir() else name
    new = new_topics(requests, earlier.topics, located, job.params.annotate.device)
    return Catalogue(name, digest, [each.name for each in new], [*earlier.topics, *new])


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
        catalogue = _extended(job, catalogue)
    write_json(job.output(FOLDER) / FILE, catalogue)
    if not (enabled and catalogue.topics):
        return [], Verdicts({}, {}), ""
    job.metrics |= {"topics": len(catalogue.topics), "new_topics": len(catalogue.new)}
    folder = job.workspace.root / catalogue.encoder
    encoder = job.share(folder) if folder.is_dir() else catalogue.encoder
    return catalogue.topics, read_verdicts(job.workspace.root, catalogue.topics), encoder
