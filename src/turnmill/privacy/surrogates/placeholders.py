"""Typed placeholders, such as <PHONE_1>, in place of surrogates."""

import re
from itertools import chain

from turnmill.corpus.records import Dialogue
from turnmill.privacy.findings import Change

_PLACEHOLDER = re.compile(r"<([A-Z_]+)_(\d{1,6})>")


def as_placeholders(
    changes: dict[int, list[Change]], dialogue: Dialogue
) -> dict[int, list[Change]]:
    """Number each kind's values in the order in which they appear, after any already there."""
    used = (each for turn in dialogue.turns for each in _PLACEHOLDER.findall(turn.text))
    last = dict(sorted((kind.lower(), int(number)) for kind, number in used))
    marks: dict[str, str] = {}
    for each in chain(*changes.values()):
        if each.value not in marks:
            last[each.kind] = last.get(each.kind, 0) + 1
            marks[each.value] = f"<{each.kind.upper()}_{last[each.kind]}>"
    return {
        index: [each._replace(text=marks[each.value]) for each in found]
        for index, found in changes.items()
    }
