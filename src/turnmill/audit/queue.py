"""What the review page needs for privacy: which dialogues to read, where to look, and marking."""

from typing import NamedTuple

from turnmill.audit import marks, sample
from turnmill.audit.calls import finished, source_ids
from turnmill.audit.measure import detector_of, search
from turnmill.audit.remains import Place, outside, said
from turnmill.audit.suspects import Searcher, Suspect
from turnmill.corpus.records import Dialogue
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.find.marked import Marked, plain_tokens, read_marks
from turnmill.workspace import Workspace


class Doubt(NamedTuple):
    """A dialogue, by the likeliest of its likely misses."""

    id: str
    kind: str
    reason: str
    chance: float


def likely_misses(workspace: Workspace) -> list[Doubt]:
    """The likeliest first, less the kinds that are skipped on purpose.

    Unless `turnmill audit` has run since the last build, this reads the corpus with the tagger.
    It starts no process, so it can run in a thread.
    """
    kept, found = set(source_ids(finished(workspace))), dict[str, Doubt]()
    for each in search(workspace, detector_of(workspace), workers=1).misses:
        if each.id in kept and each.reason != "skipped":
            found.setdefault(each.id, Doubt(each.id, each.kind, each.reason, each.chance))
    return list(found.values())


def marked_in(workspace: Workspace, dialogue: Dialogue) -> list[Place]:
    """Where it says a value that is marked, and that the next build will replace."""
    marked = Marked(read_marks(workspace.root), workspace.key)
    turns = enumerate(dialogue.turns)
    return [Place(at, *span) for at, turn in turns for span in marked.spans(turn.text)]


def suspects_in(workspace: Workspace, dialogue: Dialogue) -> list[Suspect]:
    """The likely misses in a dialogue of any stage, less what is marked or skipped."""
    settings, marked = anonymizer_of(workspace).settings, marked_in(workspace, dialogue)
    searcher = Searcher(settings, workspace.key, workspace.pack, detector_of(workspace))
    [found] = searcher.search([dialogue])

    def is_open(each: Suspect) -> bool:
        left = said(dialogue, outside(Place(each.turn, each.start, each.end), marked))
        return each.reason != "skipped" and bool(plain_tokens(left)[0])

    return sorted(filter(is_open, found.suspects), key=lambda each: (each.turn, each.start))


def mark_span(
    workspace: Workspace, dialogue: Dialogue, place: Place, reviewer: str = ""
) -> list[str]:
    """Mark the value there, and record that the dialogue leaked. Returns the new marks' names."""
    names = marks.mark(workspace, marks.values_at(dialogue, place))
    sample.record(workspace, dialogue, True, reviewer)
    return names
