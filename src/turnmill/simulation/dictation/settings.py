"""Settings of the sub-slot simulators."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from turnmill.section import Section


class SubslotSettings(Section):
    dialogues: dict[Literal["phone", "id", "name", "plate"], NonNegativeInt] = {}
    """Dialogues to simulate for each kind of value, such as {phone: 50, name: 50}."""
    error_rate: float = Field(default=0.2, ge=0, le=0.6)
    """The share of pieces that speech recognition gets wrong."""
    transitions: str | None = None
    """A file of transition tables to use, as `turnmill subslot estimate` writes it."""
    templates: str | None = None
    """A file of templates that replace the bundled ones, action by action."""
    knowledge: tuple[str, ...] = ()
    """Files with more descriptions of characters."""
