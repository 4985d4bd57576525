"""The templates from which `simulate` writes a domain's dialogues."""

import re
from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from turnmill.section import Section

# {city} draws a value, {city:regions} draws from a pool, {price=cheap} says exactly that, and
# {+time:hours} adds to the slot's present value.
PLACEHOLDER = re.compile(r"\{(?P<adds>\+?)(?P<slot>\w+)(?::(?P<pool>\w+)|=(?P<text>[^}]+))?\}")
BUILT_IN = {"number", "ordinal", "options"}

Templates = tuple[str, ...]


class Move(Section):
    """Something that the agent says, and the ways in which the user answers."""

    act: str = ""
    agent: Templates = Field(min_length=1)
    """`statement|question`. With no bar, a question if it ends in a question mark."""
    user: Templates = ()
    controls: dict[str, str] = {}


class Deviation(Section):
    """A user turn that leaves the expected path, and the agent's recovery."""

    reason: str = ""
    anomaly: str = ""
    """Its type. A side question that the agent simply answers has none."""
    slot: str = ""
    stages: tuple[str, ...] = ()
    """Where it can occur; anywhere by default."""
    needs: tuple[str, ...] = ()
    """Slots that must have a value by then."""
    lacks: tuple[str, ...] = ()
    """Slots that must not."""
    informs: bool = True
    """Whether the values that it mentions enter the state."""
    user: Templates = Field(min_length=1)
    recovery: Move
    """With no `user` templates, the agent goes on to its next question in the same turn."""
    agreed: Templates = ()
    """Further answers to the recovery, which take up the user's values without repeating them."""


class Offer(Section):
    """A numbered list of options, and how the user picks one or asks for others."""

    stage: str
    move: Move
    option: Templates = Field(min_length=1)
    separator: str = "; "
    ordinals: Templates = Field(min_length=2)
    refine: Templates = ()
    hint: Deviation | None = None
    """The user leans to an option without choosing it, and takes it when the agent asks."""
    appends: tuple[str, ...] = ()
    """Slots in which the chosen option's value follows the user's own, such as a day and a time."""


class Script(Section):
    greet: Move
    ask: dict[str, Move] = {}
    """By slot. The agent asks for each of these that has no value yet."""
    offer: Offer | None = None
    identify: Move | None = None
    """The request for the personal slots."""
    close: Move
    deviations: tuple[Deviation, ...] = ()
    deviation_rate: float = Field(default=0.3, ge=0, le=0.9)
    pools: dict[str, Templates] = {}
    styles: dict[str, dict[str, str]] = {}
    """For each setting of the `style` control, the rewordings that give the agent that tone."""

    @model_validator(mode="after")
    def _questions_get_answers(self) -> Self:
        for slot, move in self.ask.items():
            if not any(each["slot"] == slot for each in PLACEHOLDER.finditer("".join(move.user))):
                raise ValueError(f"ask.{slot}.user needs a template with {{{slot}}}")
        offer, hint = self.offer and self.offer.move, self.offer and self.offer.hint
        for opening in (self.greet, self.identify, offer, hint and hint.recovery):
            if opening and not opening.user:
                raise ValueError(f"the agent's '{opening.agent[0]}' needs user templates")
        return self

    def moves(self) -> list[Move]:
        moves = [self.greet, self.identify, self.close, self.offer.move if self.offer else None]
        return [*filter(None, moves), *self.ask.values(), *(d.recovery for d in self.detours())]

    def detours(self) -> list[Deviation]:
        hints = [self.offer.hint] if self.offer and self.offer.hint else []
        return [*self.deviations, *hints]

    def placeholders(self) -> Iterator[re.Match[str]]:
        texts = [text for move in self.moves() for text in move.agent + move.user]
        texts += [text for each in self.detours() for text in each.user + each.agreed]
        texts += self.offer.option + self.offer.refine if self.offer else ()
        return (match for text in texts for match in PLACEHOLDER.finditer(text))
