"""What a model can say: its tasks and their categories, as found in its training labels."""

import re
from typing import Literal

from msgspec import Struct, field

from turnmill.corpus.records import Label, Note

Form = Literal["one", "many", "spans"]

# Other notes, such as a normalized value, belong to one label and not to its category.
CATEGORY_NOTES = ("domain", "slot", "act", "target", "keys")


class Category(Struct, frozen=True, order=True, omit_defaults=True):
    """What a head predicts of a label. The empty one is the blank."""

    name: str = ""
    value: str = ""
    notes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, label: Label, valued: bool = True) -> "Category":
        notes = tuple((n.name, n.value) for n in label.notes if n.name in CATEGORY_NOTES)
        return cls(label.name, label.value if valued else "", notes)

    def parts(self) -> list[str]:
        """Features that categories share, so that a rare one learns from its neighbours."""
        parts = [f"name={self.name}", *(f"{name}={value}" for name, value in self.notes)]
        return [repr(self), f"blank={not self.name}", *parts, f"value={self.value}"]

    def words(self) -> tuple[str, str]:
        """What a turn of this category may well say: the end of its slot's name, and its value."""
        slot = dict(self.notes).get("slot", self.name)
        return re.split(r"[-._]", slot)[-1].casefold(), self.value.casefold()

    def label(self, layer: str, confidence: float) -> Label:
        notes = tuple(Note(*each) for each in self.notes)
        return Label(layer, "model", self.name, self.value, confidence=confidence, notes=notes)


class Task(Struct, frozen=True, order=True):
    """A head: one category a turn, any number a turn, or spans."""

    layer: str
    form: Form
    speaker: str

    @property
    def name(self) -> str:
        return f"{self.layer}_{self.form}_{self.speaker}"


class LabelSchema(Struct, frozen=True):
    tasks: list[tuple[Task, list[Category]]]
    decisions: list[str]
    """The decisions that the labels taught."""
    links: dict[str, list[str]]
    """The slots that each field of a chosen option can fill."""
    personal: list[str]
    """The slots of the `personal` layer."""
    unspanned: list[str]
    """Slots that the data marks no spans for, though it does for others."""
    layers: list[str]
    """The label layers that the model fills."""
    never_blank: list[str]
    """The tasks in which every labelled turn had a category."""
    worded: list[str]
    """The tasks whose spans hardly ever began or ended inside a word."""
    confusable: list[list[str]] = field(name="rivals")
    """Groups of slots that take the same values."""
