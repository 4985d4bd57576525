"""Where the messages under one id, or in one chat, are several conversations."""

from collections.abc import Sequence
from typing import Literal

from turnmill.formats.chunks import MARK, Segment
from turnmill.formats.speakers import voice
from turnmill.formats.times import DAY, HOUR
from turnmill.formats.words import either, pattern

Grouping = Literal["ticket", "session", "chat", "other"]
"""What holds the messages together: a ticket's id, a call's, the two people, or another id."""

PAUSES: dict[Grouping, int] = {"session": 6 * HOUR, "other": 6 * HOUR, "chat": DAY}
GREETING = rf"^\W*+{either('fillers')}?\W*+{{}}"


def _is_new(before: Sequence[Segment], after: Sequence[Segment], grouping: Grouping) -> bool:
    sides = [
        [voice(label, ()) for label, _ in part if label and not label.startswith(MARK)]
        for part in (before, after)
    ]
    first, second = ([each.role or each.key for each in part] for part in sides)
    if len(set(first)) < 2 or len(set(second)) < 2 or first[0] != second[0]:
        return False
    if grouping == "session":
        return True
    greets = pattern("greetings", GREETING).search(after[0][1])
    ended = any(pattern("goodbyes").search(text) for _, text in before[-2:])
    # One who answers a question the next day has started nothing.
    asked = before[-1][1].endswith(("?", "？")) and first[-1] != second[0]
    if grouping == "chat":
        return ended or not asked
    return bool(greets) and (ended or first[0] == "system")


def sittings(
    segments: Sequence[Segment], moments: Sequence[float] | None, grouping: Grouping
) -> list[int]:
    """The place at which each conversation starts. `moments` are the segments' times in seconds."""
    pause = PAUSES.get(grouping)
    if not moments or not pause or moments[-1] - moments[0] < pause:
        return [0]
    pauses = [n for n in range(1, len(moments)) if moments[n] - moments[n - 1] >= pause]
    starts = [0]
    for place, end in zip(pauses, [*pauses[1:], len(segments)], strict=False):
        if _is_new(segments[starts[-1] : place], segments[place:end], grouping):
            starts.append(place)
    return starts
