"""Topics: what customers want, found with no labels."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import nsmallest
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from turnmill.annotator.dialogue.clustering import FEWEST_MEMBERS, cluster, members, merge_alike
from turnmill.annotator.dialogue.embedding import default_encoder, embed, unit
from turnmill.annotator.dialogue.passages import core_of, request_of
from turnmill.annotator.dialogue.phrases import name_groups
from turnmill.batching import batched
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_labelled, notes
from turnmill.corpus.sampling import stable_hash
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned

TOPIC = "topic"
TOPICS_FORMAT = 1
FOLDER, FILE = "data/topics", "topics.json"
START_OVER = f"To find topics afresh, with new names, delete {FOLDER}."
MOST_CLUSTERED = 4000
"""Distinct requests. Clustering takes the square of this in memory."""
OUTSKIRTS = 0.05
"""The share of a topic's requests that lie beyond its reach."""
MARGIN = 0.02
NOVEL = 0.6
"""A cluster is a new topic if this share of it is within reach of no earlier topic."""


class Topic(msgspec.Struct, frozen=True):
    name: str
    typical: str
    generation: int
    """1 for the first topics, and one more for each build that found further ones."""
    reach: float
    """The least similarity to the centre that a request of this topic has."""
    centre: list[float]

    @property
    def id(self) -> str:
        """Unlike the name, it tells nothing of what customers said."""
        return f"{stable_hash(*self.centre):016x}"[:10]


class Catalogue(msgspec.Struct, frozen=True):
    """A workspace's topics. None ever moves, so a dialogue keeps the topic that it has."""

    encoder: str = ""
    requests: str = ""
    """A digest of the requests in which topics were last sought."""
    new: list[str] = []
    """The topics that were found in those."""
    topics: list[Topic] = []
    format: int = TOPICS_FORMAT


Rename = Callable[[Sequence[Topic], Sequence[Topic], Mapping[str, str], str], list[Topic]]
"""Better names for new topics, given earlier ones, the requests' dialogues, and the encoder."""


def read_catalogue(root: Path) -> Catalogue:
    if not (file := root / FOLDER / FILE).is_file():
        return Catalogue()
    try:
        return decode_versioned(file.read_bytes(), Catalogue, TOPICS_FORMAT, FOLDER)
    except msgspec.DecodeError:
        raise TurnmillError(f"{FOLDER} is damaged: run `dvc checkout`. {START_OVER}") from None


def sample_requests(requests: Iterable[str]) -> list[str]:
    return nsmallest(MOST_CLUSTERED, set(requests) - {""}, key=stable_hash)


def _topic(name: str, requests: Sequence[str], vectors: np.ndarray, generation: int) -> Topic:
    total = vectors.sum(0)
    # Each request is measured against the others, as one that comes later will be.
    likeness = (vectors * unit(total - vectors)).sum(1)
    reach = round(float(np.quantile(likeness, OUTSKIRTS)) - MARGIN, 4)
    centre = unit(total).astype(float).round(4).tolist()
    return Topic(name, requests[likeness.argmax()], generation, reach, centre)


def _describe(
    requests: Sequence[str],
    vectors: np.ndarray,
    groups: Sequence[np.ndarray],
    earlier: Sequence[Topic] = (),
) -> list[Topic]:
    texts = [[requests[n] for n in group] for group in groups]
    names = name_groups(texts, {each.name for each in earlier})
    generation = max((each.generation for each in earlier), default=0) + 1
    return [
        _topic(name, own, vectors[group], generation)
        for name, own, group in zip(names, texts, groups, strict=True)
    ]


def _groups(
    requests: Sequence[str], encoder: str, device: str
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The requests' vectors, and groups of their places. One request for two products is one."""
    vectors, cores = np.split(embed([*requests, *map(core_of, requests)], encoder, device), 2)
    return vectors, members(merge_alike(cluster(vectors), cores))


def _likeness(vectors: np.ndarray, topics: Sequence[Topic]) -> np.ndarray:
    return np.asarray(vectors @ np.array([each.centre for each in topics]).T)


def within_reach(vectors: np.ndarray, topics: Sequence[Topic]) -> np.ndarray:
    """The nearest topic of the earliest generation that reaches each vector, or -1."""
    if not topics:
        return np.full(len(vectors), -1)
    likeness = _likeness(vectors, topics)
    reached = likeness >= [each.reach for each in topics]
    ranks = likeness - 2 * np.array([each.generation for each in topics])
    return np.where(reached.any(1), np.where(reached, ranks, -np.inf).argmax(1), -1)


def by_topic(
    requests: Sequence[str], topics: Sequence[Topic], encoder: str, device: str
) -> list[list[str]]:
    """The requests of each topic, the most typical first."""
    vectors = embed(requests, encoder, device)
    found, likeness = within_reach(vectors, topics), _likeness(vectors, topics)
    return [
        [requests[n] for n in np.argsort(-likeness[:, place], kind="stable") if found[n] == place]
        for place in range(len(topics))
    ]


def reworded(
    requests: Sequence[str],
    topics: Sequence[Topic],
    hidden: Collection[str],
    encoder: str,
    device: str,
) -> list[Topic]:
    """The topics, quoting no request that has gone, and with new names for the `hidden`."""
    said = set(requests)
    if not hidden and all(each.typical in said for each in topics):
        return list(topics)
    own = by_topic(requests, topics, encoder, device)
    return [
        replace(
            topic,
            name=name if topic.name in hidden else topic.name,
            typical=topic.typical if topic.typical in said else "".join(texts[:1]),
        )
        for topic, texts, name in zip(
            topics, own, name_groups(own, {each.name for each in topics}), strict=True
        )
    ]


def new_topics(
    requests: Sequence[str], earlier: Sequence[Topic], encoder: str, device: str
) -> list[Topic]:
    """The clusters that the earlier topics do not account for."""
    vectors, groups = _groups(requests, encoder, device)
    unknown = within_reach(vectors, earlier) < 0
    groups = [each[unknown[each]] for each in groups if unknown[each].mean() >= NOVEL]
    return _describe(requests, vectors, [g for g in groups if len(g) >= FEWEST_MEMBERS], earlier)


def _with(dialogue: Dialogue, label: Label) -> Dialogue:
    return replace(dialogue, labels=(*dialogue.labels, label))


def label_known(
    dialogues: Sequence[Dialogue], topics: Sequence[Topic], encoder: str, device: str
) -> list[Dialogue]:
    """Real dialogues with their topic, or a blank if none reaches them."""
    requests = {
        place: request_of(each)
        for place, each in enumerate(dialogues)
        if each.kind not in SYNTHETIC and not is_labelled(each, TOPIC)
    }
    made = [Label(TOPIC, "model", each.name, notes=notes(topic=each.id)) for each in topics]
    labels, done = {}, list(dialogues)
    if texts := list(filter(None, requests.values())):
        found = within_reach(embed(texts, encoder, device), topics)
        labels = {text: made[n] for text, n in zip(texts, found, strict=True) if n >= 0}
    for place, request in requests.items():
        done[place] = _with(done[place], labels.get(request, Label(TOPIC, "model")))
    return done


def label_topics(
    dialogues: Iterable[Dialogue], encoder: str, device: str, rename: Rename | None = None
) -> list[Dialogue]:
    """The dialogues, each with the topic that it has among these. A given topic stays."""
    dialogues = list(dialogues)
    requests = ["" if is_labelled(each, TOPIC) else request_of(each) for each in dialogues]
    labels = {"": Label(TOPIC, "model")}
    if sample := sample_requests(requests):
        encoder = encoder or default_encoder(sample)
        vectors, groups = _groups(sample, encoder, device)
        topics = _describe(sample, vectors, groups)
        if rename:
            owners = {text: each.id for text, each in zip(requests, dialogues, strict=True)}
            topics = rename(topics, [], {text: owners[text] for text in sample}, encoder)
        made = [Label(TOPIC, "model", t.name, notes=notes(typical=t.typical)) for t in topics]
        labels |= {sample[n]: each for each, group in zip(made, groups, strict=True) for n in group}
        for batch in batched(sorted(set(requests) - labels.keys()), MOST_CLUSTERED):
            nearest = _likeness(embed(batch, encoder, device), topics).argmax(1)
            labels |= {text: made[n] for text, n in zip(batch, nearest, strict=True)}
    return [
        each if is_labelled(each, TOPIC) else _with(each, labels[request])
        for each, request in zip(dialogues, requests, strict=True)
    ]
