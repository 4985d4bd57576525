"""The `review` section of `params.yaml`."""

from pydantic import Field

from turnmill.section import Section


class ReviewSettings(Section):
    confidence: float = Field(default=0.5, ge=0, le=1)
    """A dialogue with a label, or a withheld one, less sure than this is put up for review."""
    audit: int = Field(default=20, ge=0)
    """Dialogues drawn at random, to check the labels that the model is sure of."""
    generated: int = Field(default=20, ge=0)
    """Dialogues drawn from those that a model wrote and a model accepted."""
    limit: int = Field(default=500, ge=1)
    """The most dialogues of each queue that are listed at a time."""
