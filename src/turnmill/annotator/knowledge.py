"""What the entity and triple labels of a dialogue add up to, and the types that follow from it."""

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue
from turnmill.domains.knowledge import local_kb, user_goal
from turnmill.domains.pack import Pack

__all__ = ["local_kb", "repair_types", "user_goal"]


def repair_types(dialogue: Dialogue, pack: Pack) -> Dialogue:
    """Give the model's mentions of each entity that entity's finest type."""
    types = {each["id"]: each["type"] for each in local_kb(dialogue, pack)["entities"]}
    if not types:
        return dialogue
    turns = tuple(
        replace(
            turn,
            labels=tuple(
                replace(each, name=types[each.group])
                if (each.layer, each.origin) == ("entity", "model") and each.group
                else each
                for each in turn.labels
            ),
        )
        for turn in dialogue.turns
    )
    return replace(dialogue, turns=turns)
