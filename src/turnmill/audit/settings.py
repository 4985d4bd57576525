"""The audit section."""

from pydantic import Field

from turnmill.section import Section


class AuditSettings(Section):
    sample: int = Field(default=300, ge=1)
    """How many dialogues, drawn at random, wait to be read. 300 with no leak show under 1%."""
    draw: int = Field(default=1, ge=1)
    """Raise it to draw a new sample, after you have mended what the last one showed."""
    detector: str | None = None
    """A token-classification model, by name or folder, that gives a second opinion on names."""
