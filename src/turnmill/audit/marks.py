"""Marking a stretch of a dialogue as personal, so that every later build replaces it everywhere.

A mark is a small file in `reviews/marked` with keyed digests of the value, and so may go into git.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from turnmill.audit.remains import Place, outside, said, surrogate_places
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.privacy.find.marked import MARKED, StoredMark, mark_of, plain_tokens
from turnmill.privacy.view import view
from turnmill.runner.locks import hold
from turnmill.storage import encode_json, replace_file
from turnmill.workspace import Workspace

# Fewer characters, or fewer digits alone, are in most dialogues by chance.
FEWEST, FEWEST_DIGITS, LONGEST = 2, 3, 200


def _is_rare(value: str) -> bool:
    plain = "".join(plain_tokens(value)[0])
    return len(plain) >= (FEWEST_DIGITS if plain.isdecimal() else FEWEST)


def values_at(dialogue: Dialogue, place: Place) -> list[str]:
    """What a mark there would replace. A surrogate is in no source, so it is left out."""
    turn, start, end = place
    if not (0 <= turn < len(dialogue.turns) and 0 <= start < end <= len(dialogue.turns[turn].text)):
        raise TurnmillError("Nothing was marked: that stretch is not in the dialogue.")
    if end - start > LONGEST:
        raise TurnmillError(
            f"Nothing was marked: select one value, of {LONGEST} characters at most."
        )
    parts = outside(place, (each for each, _ in surrogate_places(dialogue)))
    values = [view(said(dialogue, [each])).text.strip() for each in parts]
    if not any(plain_tokens(each)[0] for each in values):
        raise TurnmillError("Nothing was marked: that is no value, or an invented one already.")
    if not any(map(_is_rare, values)):
        raise TurnmillError(
            "Nothing was marked: so short a text would be replaced in most dialogues. "
            "Select a word beside it too."
        )
    return list(filter(_is_rare, values))


@contextmanager
def _between_builds(workspace: Workspace) -> Iterator[None]:
    """DVC would take a mark that came during a stage for one that the stage had applied."""
    with hold(workspace.private / "build.lock", "Nothing was changed, as a build is running."):
        (workspace.root / MARKED).mkdir(parents=True, exist_ok=True)
        yield


def mark(workspace: Workspace, values: Sequence[str]) -> list[str]:
    """Returns the names of the marks that are new, by which they can be taken back."""
    marks = {each.digest: each for each in (mark_of(value, workspace.key) for value in values)}
    with _between_builds(workspace):
        new = [name for name in marks if not (workspace.root / MARKED / f"{name}.json").exists()]
        for name in new:
            stored = encode_json(StoredMark(*marks[name]))
            replace_file(workspace.root / MARKED / f"{name}.json", stored)
    return new


def unmark(workspace: Workspace, names: Sequence[str]) -> None:
    with _between_builds(workspace):
        for path in (workspace.root / MARKED).glob("*.json"):
            if path.stem in names:
                path.unlink()
