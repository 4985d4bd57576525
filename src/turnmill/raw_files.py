"""Raw files as data for a model, with no workspace. They are anonymized in memory."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import msgpack

from turnmill import api
from turnmill.annotator.training.examples import labelled
from turnmill.console import say
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError

NO_LABELS = "No dialogue in these files has labels. docs/annotator.md says what counts."


def say_left_out(reasons: Counter[str]) -> None:
    if counts := [f"{count:,} {reason}" for reason, count in sorted((+reasons).items())]:
        say(f"Left out of the source: {', '.join(counts)}.")


@contextmanager
def _counting_rejections() -> Iterator[api.OnReject]:
    reasons = Counter[str]()
    yield lambda outcome: reasons.update([outcome.reason])
    say_left_out(reasons)


def read_dialogues(files: Sequence[str]) -> list[Dialogue]:
    """Raw text: hold it only under `withholding`."""
    with _counting_rejections() as count:
        return [each for file in files for each in api.apply("read", file, on_reject=count)]


def read_labelled(files: Sequence[str]) -> list[Dialogue]:
    if dialogues := list(labelled(read_dialogues(files))):
        return dialogues
    raise TurnmillError(NO_LABELS)


def key_of(raw: Sequence[Dialogue]) -> bytes:
    """A key made of the data is as secret as the data, and gives the same surrogates each time."""
    return hashlib.sha256(msgpack.encode(raw)).hexdigest().encode()


def anonymized(
    raw: Sequence[Dialogue],
    key: bytes,
    domain: str | Path | None,
    params: Path | None,
    then: Sequence[str] = (),
) -> list[Dialogue]:
    """The dialogues that anonymizing keeps, and `then` any further steps of `turnmill apply`."""
    steps = ["anonymize", *then]
    with _counting_rejections() as count:
        return list(api.apply(steps, raw, domain=domain, key=key, params=params, on_reject=count))
