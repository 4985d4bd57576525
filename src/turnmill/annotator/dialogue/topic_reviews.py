"""People's changes to a workspace's topics: renaming, merging and accepting them.

Each review is one more file under `reviews/topics`, so that reviews always merge in git. A file
names topics by id, and holds no text but the names that the reviewer typed.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from msgspec.structs import replace

from turnmill.annotator.dialogue.topics import TOPIC, Topic, read_catalogue
from turnmill.corpus.records import Dialogue, Label, note, notes
from turnmill.corpus.sampling import stable_hash
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned, encode_json, replace_file

REVIEWS = "reviews/topics"
REVIEW_FORMAT = 1
LONGEST_NAME = 100


class TopicChange(msgspec.Struct, frozen=True, omit_defaults=True):
    ids: tuple[str, ...]
    """Several are merged. With no `name`, they take that of the first."""
    name: str = ""
    accepted: bool | None = None
    dialogues: tuple[str, ...] = ()
    """The ids of the dialogues whose topic the reviewer vouches for, in accepting it."""


class TopicReview(msgspec.Struct, frozen=True, kw_only=True):
    format: int = REVIEW_FORMAT
    time: datetime
    reviewer: str = ""
    changes: tuple[TopicChange, ...]
    undoes: datetime | None = None
    """The time of a review that this one takes back."""


class ReviewedTopic(msgspec.Struct, frozen=True):
    """A topic as people left it. Topics that were given one name are one."""

    name: str
    ids: tuple[str, ...]
    typical: str
    accepted: bool
    new: bool


class Verdicts(msgspec.Struct, frozen=True):
    """What all the reviews come to, by topic id."""

    names: dict[str, str]
    accepted: dict[str, tuple[str, ...]]
    """With the dialogues that were vouched for."""


def _reviews(root: Path) -> list[TopicReview]:
    found = []
    for file in sorted((root / REVIEWS).glob("*.json")):
        what = f"{REVIEWS}/{file.name}"
        try:
            found.append(decode_versioned(file.read_bytes(), TopicReview, REVIEW_FORMAT, what))
        except msgspec.DecodeError:
            raise TurnmillError(f"{what} is damaged: restore it from git, or delete it.") from None
    return sorted(found, key=lambda each: each.time.timestamp())


def read_verdicts(root: Path, topics: Sequence[Topic]) -> Verdicts:
    """A change to a topic that no longer exists is passed over."""
    names, accepted = {each.id: each.name for each in topics}, dict[str, tuple[str, ...]]()
    reviews = _reviews(root)
    undone = {each.undoes for each in reviews}
    for change in (each for x in reviews if x.time not in undone for each in x.changes):
        ids = [each for each in change.ids if each in names]
        for id in ids:
            names[id] = change.name or names[ids[0]]
            if change.accepted:
                accepted[id] = tuple(sorted({*accepted.get(id, ()), *change.dialogues}))
            elif change.accepted is not None:
                accepted.pop(id, None)
    return Verdicts(names, accepted)


def current_topics(root: Path) -> list[ReviewedTopic]:
    """The workspace's topics, as the next build will name them."""
    catalogue = read_catalogue(root)
    verdicts, merged = read_verdicts(root, catalogue.topics), dict[str, list[Topic]]()
    for topic in catalogue.topics:
        merged.setdefault(verdicts.names[topic.id], []).append(topic)
    return [
        ReviewedTopic(
            name,
            ids=tuple(each.id for each in parts),
            typical=parts[0].typical,
            accepted=all(each.id in verdicts.accepted for each in parts),
            new=all(each.name in catalogue.new for each in parts),
        )
        for name, parts in merged.items()
    ]


def review_topics(
    root: Path,
    changes: Iterable[TopicChange],
    scrub: Callable[[str], str],
    reviewer: str = "",
    undoes: datetime | None = None,
) -> TopicReview:
    """Store the changes, for the next build to apply. `scrub` anonymizes a name that was typed."""
    known, checked = {each.id for each in read_catalogue(root).topics}, []
    for change in changes:
        if not change.ids or not known.issuperset(change.ids):
            raise TurnmillError("No such topic: the topics have changed since they were listed.")
        if len(name := " ".join(change.name.split())) > LONGEST_NAME:
            raise TurnmillError(f"A topic's name can have at most {LONGEST_NAME} characters.")
        checked.append(replace(change, name=name and scrub(name)))
    # It follows all that the reviewer saw, even if a colleague's clock runs ahead.
    after = [each.time.astimezone(UTC) + timedelta(microseconds=1) for each in _reviews(root)]
    time = max([datetime.now(UTC), *after])
    review = TopicReview(time=time, reviewer=reviewer, changes=tuple(checked), undoes=undoes)
    content = encode_json(review)
    file = root / REVIEWS / f"{time:%Y%m%dT%H%M%S}-{stable_hash(content):016x}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    replace_file(file, content)
    return review


def apply_verdicts(dialogues: Iterable[Dialogue], verdicts: Verdicts) -> list[Dialogue]:
    """The dialogues, with the topics that were found for them as people left those."""
    vouched = {id: set(each) for id, each in verdicts.accepted.items()}

    def reviewed(label: Label, dialogue: str) -> Label:
        if label.layer != TOPIC or (id := note(label, TOPIC)) not in verdicts.names:
            return label
        marks = notes(topic=id, accepted="yes" if id in vouched else "")
        is_vouched = dialogue in vouched.get(id, ())
        return Label(TOPIC, "reviewed" if is_vouched else "model", verdicts.names[id], notes=marks)

    return [replace(d, labels=tuple(reviewed(e, d.id) for e in d.labels)) for d in dialogues]
