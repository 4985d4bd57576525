"""The `review` section of `params.yaml`."""

from pydantic import Field

from turnmill.section import Section


class ReviewSettings(Section):
    confidence: float = Field(default=0.5, ge=0, le=1)
    """A dialogue with a predicted label less sure than this is put up for review."""
    audit: int = Field(default=20, ge=0)
    """Dialogues drawn at random, to see what the other queues miss."""
    generated: int = Field(default=20, ge=0)
    """Dialogues drawn from those that a model wrote and a model accepted."""
    limit: int = Field(default=500, ge=1)
    """The most dialogues of each queue that are listed at a time."""
