"""What must not be replaced although it was found: earlier surrogates, and what the user allows."""

import re

from turnmill.corpus.records import Dialogue, Label
from turnmill.language.spoken import fold
from turnmill.privacy.draft import BLANK, NUMBER_BLANK, NUMBER_KINDS, Change, Draft, blank
from turnmill.privacy.settings import AnonymizeSettings

# The simulators invent what these layers hold.
INVENTED = ("piece", "collected", "personal")


def _is_surrogate(label: Label) -> bool:
    return label.layer == "surrogate" or (label.layer in INVENTED and label.origin == "simulated")


def hide_surrogates(draft: Draft, dialogue: Dialogue) -> list[str]:
    """Blank the spans that are surrogates already, and return all their values."""
    known = [label.value for label in dialogue.labels if _is_surrogate(label)]
    for index, turn in enumerate(dialogue.turns):
        for label in turn.labels:
            if not _is_surrogate(label):
                continue
            known.append(label.value)
            start, end = label.start, label.end
            # A span that has grown over other text vouches for nothing.
            if start is not None and end is not None and turn.text[start:end] == label.value:
                mark = NUMBER_BLANK if label.name in NUMBER_KINDS else BLANK
                draft.texts[index] = blank(draft.texts[index], start, end, mark)
    return known


def forgive(draft: Draft, texts: list[str], known: list[str], settings: AnonymizeSettings) -> None:
    """Take back the changes to mentions of surrogates, to allowed numbers and to skipped kinds."""
    words = "\n".join(known).lower()
    symbols = "".join(fold(each, letters=True) for each in known)
    allowed = {fold(each) for each in settings.allow if not re.search("[A-Za-z]", each)}

    def stays(index: int, change: Change) -> bool:
        if change.kind in settings.skip or index >= len(texts):
            return True
        said = texts[index][change.start : change.end]
        if change.kind not in NUMBER_KINDS:
            return said.lower() in words
        folded = fold(said, letters=True)
        return folded in allowed or (bool(folded) and folded in symbols)

    for index, changes in list(draft.changes.items()):
        draft.changes[index] = [each for each in changes if not stays(index, each)]
        if not draft.changes[index]:
            del draft.changes[index]
