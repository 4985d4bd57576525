"""What a turn's wording shows, by the lists of each language's `conversation.yaml`."""

import re
from collections.abc import Sequence
from functools import cache

from turnmill.corpus.records import Turn, layer
from turnmill.domains.pack import Pack
from turnmill.language.lexicon import entries, table, word_lists
from turnmill.language.text import QUESTION_MARKS


@cache
def cue(name: str) -> re.Pattern[str]:
    signs = entries(table("synthesis/notation").get(name, ""))
    if not (patterns := word_lists("conversation").get(name, ()) + signs):
        raise KeyError(name)
    return re.compile("|".join(patterns), re.IGNORECASE)


def says(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


def is_question(text: str) -> bool:
    return says("asks", text) or text.endswith(tuple(QUESTION_MARKS))


def done_turns(turns: Sequence[Turn]) -> list[int]:
    """The turns in which the agent says that the task is done."""
    return [i for i, t in enumerate(turns) if t.speaker == "system" and says("done", t.text)]


def stages_of(turn: Turn, pack: Pack) -> Sequence[int]:
    """The places, in the pack's order, of the stages that a system turn may belong to."""
    labelled = {each.name for each in layer(turn, "stage")}
    return [
        place
        for place, (name, stage) in enumerate(pack.stages.items())
        if (name in labelled if labelled else any(re.search(c, turn.text) for c in stage.cues))
    ]
