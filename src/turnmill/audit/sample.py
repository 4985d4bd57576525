"""The random sample, what people found when they read it, and the bound that follows.

A reading is a small file in `reviews/sample`, with no text. Files are only ever added.
"""

import hmac
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from heapq import nsmallest
from itertools import takewhile
from urllib.parse import quote

import msgspec

from turnmill.audit.calls import finished, source_ids, with_ids
from turnmill.audit.claims import Bound
from turnmill.audit.shares import upper_bound
from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.storage import encode_json, read_versioned, replace_file
from turnmill.workspace import Workspace

SAMPLE = "reviews/sample"
FORMAT = 1


class Verdict(msgspec.Struct, frozen=True):
    id: str
    text: str
    """A keyed digest of the turns that were read."""
    leaked: bool | None
    """None takes back what was said of this text."""
    draw: int
    reviewer: str
    time: str
    format: int = FORMAT


def _digest(dialogue: Dialogue, key: bytes) -> str:
    texts = ascii(("sample", *(turn.text for turn in dialogue.turns)))
    return hmac.digest(key, texts.encode(), "sha256").hex()[:32]


def record(
    workspace: Workspace, dialogue: Dialogue, leaked: bool | None, reviewer: str = ""
) -> None:
    """A person read this text, and found personal data in it or none. None takes that back."""
    folder, time = workspace.root / SAMPLE, datetime.now(UTC).isoformat(timespec="microseconds")
    text, draw = _digest(dialogue, workspace.key), workspace.params.audit.draw
    folder.mkdir(parents=True, exist_ok=True)
    name = f"{quote(dialogue.id, safe='')}.{''.join(filter(str.isdigit, time))}.json"
    replace_file(
        folder / name, encode_json(Verdict(dialogue.id, text, leaked, draw, reviewer, time))
    )


def verdicts(workspace: Workspace) -> dict[str, bool]:
    """Whether each dialogue that was read leaked.

    "No leak" lapses when the text changes. A leak stands for the whole draw, even if it is mended
    or its dialogue is rejected: the dialogues that were not drawn have others like it.
    """
    latest: dict[str, dict[str, Verdict]] = defaultdict(dict)
    paths = (workspace.root / SAMPLE).glob("*.json")
    stored = (read_versioned(each, Verdict, FORMAT, workspace.root) for each in paths)
    for each in sorted(stored, key=lambda each: each.time):
        latest[each.id][each.text] = each
    found, draw = {}, workspace.params.audit.draw
    now = with_ids(finished(workspace), latest) if latest else {}
    for id, by_text in latest.items():
        current = by_text.get(_digest(now[id], workspace.key)) if id in now else None
        if any(each.leaked and each.draw == draw for each in by_text.values()):
            found[id] = True
        elif current and current.leaked is not None:
            found[id] = current.leaked
    return found


def _in_order(workspace: Workspace, ids: Iterable[str]) -> list[str]:
    settings = workspace.params.audit
    return nsmallest(settings.sample, ids, key=lambda id: stable_hash("sample", settings.draw, id))


def random_sample(workspace: Workspace) -> list[str]:
    """Ids, in the order in which they are to be read. It changes little as the corpus grows."""
    return _in_order(workspace, source_ids(finished(workspace)))


def counted(workspace: Workspace, known: dict[str, bool]) -> tuple[list[str], int]:
    """The sample and how many it is drawn from, with the dialogues that leaked and are gone."""
    ids = {*source_ids(finished(workspace))}
    gone = {id for id, leaked in known.items() if leaked and id not in ids}
    gone -= with_ids(finished(workspace), gone).keys()
    return _in_order(workspace, ids | gone), len(ids | gone)


def bound(workspace: Workspace) -> Bound:
    known = verdicts(workspace)
    return bound_from(known, *counted(workspace, known))


def bound_from(known: dict[str, bool], sample: list[str], size: int) -> Bound:
    read = [known[id] for id in takewhile(known.__contains__, sample)]
    leaked, at_most = sum(read), None
    if read:
        at_most = round(leaked / size, 6) if len(read) == size else upper_bound(leaked, len(read))
    waiting = sum(id in known for id in sample) - len(read)
    return Bound(size, len(sample), len(read), leaked, waiting, at_most)
