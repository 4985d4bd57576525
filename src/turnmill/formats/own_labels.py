"""Labels of the user's own layers, for formats whose own fields have no place for them."""

from typing import Any

from msgspec import ValidationError, convert

from turnmill.corpus.layers import LAYERS
from turnmill.corpus.records import Dialogue, Label, Turn, is_blank

KEY = "labels"
FIELDS = ("layer", "origin", "name", "value")


def own_labels(record: Turn | Dialogue) -> tuple[Label, ...]:
    return tuple(each for each in record.labels if each.layer not in LAYERS and not is_blank(each))


def labels_field(record: Turn | Dialogue) -> dict[str, Any]:
    """Nothing for a record that has none. Each has the same keys, as a table's reader needs."""
    labels = [{name: getattr(each, name) for name in FIELDS} for each in own_labels(record)]
    return {KEY: labels} if labels else {}


def read_labels_field(record: dict[str, Any]) -> tuple[Label, ...]:
    """A field of that name and another shape is someone else's."""
    try:
        return convert(record.get(KEY, ()), tuple[Label, ...])
    except ValidationError:
        return ()
