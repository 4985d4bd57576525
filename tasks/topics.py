"""The workspace's topics: those of earlier builds, and any new ones."""

from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path

import msgspec

from turnmill.annotator.dialogue.embedding import default_encoder, embed
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.topics import (
    MOST_CLUSTERED,
    TOPICS_FORMAT,
    Catalogue,
    Topic,
    new_topics,
    sample_requests,
)
from turnmill.corpus.records import SYNTHETIC
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.runner.cluster import SharedFolder
from turnmill.runner.job import Job
from turnmill.storage import decode_versioned, write_json

FOLDER, FILE = "data/topics", "topics.json"
START_OVER = f"To find topics afresh, with new names, delete {FOLDER}."


def _earlier(root: Path) -> Catalogue:
    if not (file := root / FOLDER / FILE).is_file():
        return Catalogue()
    try:
        return decode_versioned(file.read_bytes(), Catalogue, TOPICS_FORMAT, FOLDER)
    except msgspec.DecodeError:
        raise TurnmillError(f"{FOLDER} is damaged: run `dvc checkout`. {START_OVER}") from None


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
    vectors = embed(requests, located, job.params.annotate.device)
    new = new_topics(requests, vectors, earlier.topics)
    return Catalogue(name, digest, [each.name for each in new], [*earlier.topics, *new])


def update_topics(job: Job) -> tuple[list[Topic], str | SharedFolder]:
    """Write the catalogue, and give its topics and encoder. With topics off, it is only kept."""
    catalogue = _earlier(job.workspace.root)
    if job.params.topics.enabled:
        catalogue = _extended(job, catalogue)
    write_json(job.output(FOLDER) / FILE, catalogue)
    if not (job.params.topics.enabled and catalogue.topics):
        return [], ""
    job.metrics |= {"topics": len(catalogue.topics), "new_topics": len(catalogue.new)}
    folder = job.workspace.root / catalogue.encoder
    return catalogue.topics, job.share(folder) if folder.is_dir() else catalogue.encoder
