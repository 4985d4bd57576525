"""Intents with arguments, such as MobileCS's 求助-查询（ent-1-流量范围）.

Each argument is learnt as a category of its own. The id of an entity means nothing in another
dialogue, so the category only says that there is one, and it is taken to be the one last mentioned.
"""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from turnmill.annotator.model.label_schema import Category
from turnmill.corpus.records import Label

ENTITY = "@"
SEPARATOR = ";"


def intent_categories(intents: Sequence[Label], entities: Collection[str]) -> Iterator[Category]:
    """`entities` are the ids that the dialogue uses."""
    for intent in intents:
        yield Category(intent.name)
        for argument in filter(None, intent.value.split(SEPARATOR)):
            owner, dash, attribute = argument.rpartition("-")
            if argument in entities:
                yield Category(intent.name, ENTITY)
            else:
                yield Category(
                    intent.name, ENTITY + dash + attribute if owner in entities else argument
                )


def _argument(category: str, entity: str) -> str:
    if not category.startswith(ENTITY):
        return category
    rest = category.removeprefix(ENTITY)
    return entity + rest if entity else rest.removeprefix("-")


def with_arguments(found: Sequence[Label], entity: str) -> list[Label]:
    """One label for each intent among a turn's categories, given the entity last mentioned."""
    by_name: dict[str, list[Label]] = {}
    for each in found:
        by_name.setdefault(each.name, []).append(each)
    return [
        replace(
            max(own, key=lambda each: each.confidence or 0),
            value=SEPARATOR.join(filter(None, (_argument(each.value, entity) for each in own))),
        )
        for own in by_name.values()
    ]
