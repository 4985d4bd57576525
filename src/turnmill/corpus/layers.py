"""The one table of label layers. Other code asks it, and lists no layers itself.

    layers_with(running=True, groups="none")    the names of such layers, in the table's order
    LAYERS["stage"].many                        a property of one layer

A label may be of a layer that is not here, as when a source's column becomes a dialogue label.
Such a layer has no properties, and every step passes its labels on as they are.
"""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import model_validator

from turnmill.section import Section


class Layer(Section):
    """One layer's declaration. The defaults suit a category that people give to turns."""

    description: str = ""
    level: Literal["turn", "dialogue", "both"] = "turn"
    speaker: Literal["user", "system", "any"] = "any"
    """Whose turns have it."""
    many: bool = False
    """Whether a turn, or the dialogue, can have several of its labels."""
    form: Literal["category", "span", "value"] = "category"
    """A name alone; a stretch of the turn's text; or a name with a value that need not be said."""
    names: tuple[str, ...] = ()
    """The names that it may have. With none, the pack's own sections list them, or any will do."""
    groups: Literal["none", "turn", "dialogue"] = "none"
    """Whether `group` ties its labels together, and how far a group reaches."""
    sparse: bool = False
    """Only dialogues with something for it have it, and the rest get no blank. So the gate does
    not take a small corpus without it for one that has lost it."""

    describes: Literal["content", "manner", "state", "privacy"] = "content"
    """What is said; what the utterance does, which is untrue of any other turn; all that is
    settled so far; or what the anonymizer did."""
    running: bool = False
    """When one speaker's turns are joined, the later labels replace the earlier (group by group,
    if it has groups)."""
    clauses: bool = False
    """It divides the turn's wording, together with the other such layers. It is lost with the
    wording."""
    slot_values: bool = False
    """It holds the value of each of the pack's slots so far."""
    dictation: bool = False
    """The sub-slot tracker fills it."""
    personal: bool = False
    """Its values are personal data: surrogates, or a simulator's inventions."""

    learnt: bool = True
    """The annotator learns it."""
    learnt_from: str = ""
    """The layer whose labels teach it, where a source has none of its own."""
    editable: bool = True
    """The review page shows and edits it. To accept a dialogue is to vouch for it."""
    column: bool = True
    """A spreadsheet export has a column for it."""
    released: bool = True

    @model_validator(mode="after")
    def _spans_need_text(self) -> Self:
        if self.form == "span" and self.level == "dialogue":
            raise ValueError("a span needs a turn: set level to 'turn'")
        return self

    def applies_to(self, speaker: str) -> bool:
        """Whether this speaker's turns have the layer."""
        return self.level != "dialogue" and self.speaker in ("any", speaker)


# fmt: off
LAYERS: Mapping[str, Layer] = {
    "stage": Layer(
        description="The phase of the dialogue, on both turns of an exchange",
        describes="manner", running=True,
    ),
    "question": Layer(
        description="The part of the turn that asks",
        speaker="system", many=True, form="span", describes="manner", clauses=True,
        editable=False, column=False,
    ),
    "statement": Layer(
        description="The part of the turn that does not ask",
        speaker="system", many=True, form="span", describes="manner", clauses=True,
        learnt_from="question", editable=False, column=False,
    ),
    "act": Layer(
        description="A dialogue act, with its value if it has one",
        many=True, form="value", describes="manner",
    ),
    "intent": Layer(
        description="What the speaker wants, with its arguments if it has any",
        many=True, form="value", describes="manner",
    ),
    "control": Layer(
        description="A control dimension and its setting",
        speaker="system", many=True, form="value", describes="manner", running=True,
        column=False,
    ),
    "option": Layer(
        description="A field of an option that the turn offers",
        speaker="system", many=True, form="span", groups="turn", sparse=True,
        editable=False, column=False,
    ),
    "choice": Layer(
        description="A field of the option chosen so far",
        speaker="user", many=True, form="value", describes="state", running=True,
        sparse=True, learnt_from="state", editable=False, column=False,
    ),
    "anomaly": Layer(
        description="How the reply departs from the task",
        speaker="user",
    ),
    "slot": Layer(
        description="A mention of a slot's value",
        many=True, form="span",
        learnt_from="state", column=False,
    ),
    "state": Layer(
        description="A slot's value after the turn",
        speaker="user", many=True, form="value", describes="state", running=True,
        slot_values=True,
    ),
    "wish": Layer(
        description="A subjective expression about a slot",
        speaker="user", many=True, form="span", sparse=True,
        learnt=False, editable=False, column=False,
    ),
    "personal": Layer(
        description="A personal slot's (surrogate) value so far",
        speaker="user", many=True, form="value", describes="state", running=True,
        sparse=True, slot_values=True, personal=True, editable=False, column=False,
    ),
    "entity": Layer(
        description="A mention of an entity, named by its type",
        many=True, form="span", groups="dialogue",
    ),
    "triple": Layer(
        description="An attribute's value, for an entity or for the user",
        many=True, form="span", groups="dialogue",
    ),
    "action": Layer(
        description="A sub-slot action",
        many=True, sparse=True, dictation=True,
        learnt=False, editable=False, column=False,
    ),
    "piece": Layer(
        description="A piece of a dictated value, as spoken",
        many=True, form="span", groups="dialogue", sparse=True, dictation=True, personal=True,
        learnt=False, editable=False, column=False,
    ),
    "collected": Layer(
        description="A dictated value so far; on the dialogue, the final one",
        level="both", many=True, form="value", groups="dialogue", describes="state",
        sparse=True, running=True, dictation=True, personal=True, learnt=False, editable=False,
    ),
    "goal": Layer(
        description="What the user set out to do",
        level="dialogue", many=True, form="value",
        learnt=False, editable=False, column=False,
    ),
    "domain": Layer(
        description="A domain that the dialogue is about",
        level="dialogue", many=True,
        learnt=False, editable=False, column=False,
    ),
    "schema": Layer(
        description="A domain of the dialogue's state",
        level="dialogue", many=True,
        learnt=False, editable=False, column=False,
    ),
    "original": Layer(
        description="The turn's text before a model rewrote it",
        speaker="system", form="value", sparse=True, describes="manner",
        learnt=False, editable=False, column=False,
    ),
    # In a release these marks would show what was *not* replaced.
    "surrogate": Layer(
        description="What the anonymizer put in place of personal data",
        level="both", many=True, form="span", sparse=True, describes="privacy",
        learnt=False, editable=False, column=False, released=False,
    ),
}
# fmt: on


def layers_with(table: Mapping[str, Layer] = LAYERS, /, **properties: object) -> tuple[str, ...]:
    """The names of the layers that have all these properties, in the table's order."""
    return tuple(
        name
        for name, layer in table.items()
        if all(getattr(layer, key) == value for key, value in properties.items())
    )
