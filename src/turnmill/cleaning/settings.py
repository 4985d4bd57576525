"""The clean and prune sections."""

from typing import Self

from pydantic import Field, model_validator

from turnmill.section import Section


class CleanSettings(Section):
    merge_segments: bool = True
    """Join a speaker's consecutive segments into one turn."""
    max_garbled: float = Field(default=0.3, gt=0, le=1)
    """The share of either speaker's text that may be unintelligible."""
    similarity: float = Field(default=0.8, ge=0.7, le=1)
    """How alike near-duplicates are, at least. At 1, only exact copies go."""
    max_script_share: float = Field(default=1, gt=0, le=1)
    """The share of the corpus that calls in which the agent follows one script may take."""
    validation_share: float = Field(default=0.1, ge=0, le=1)
    """The share of dialogues for the validation split, of new ones whose source names no split."""
    test_share: float = Field(default=0.1, ge=0, le=1)
    """The same for the test split."""
    split_seed: int = Field(default=0, ge=0, lt=2**32)
    """A dialogue keeps its split for good. Another number here draws all splits again."""

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.validation_share + self.test_share > 1:
            raise ValueError("validation_share and test_share add up to more than 1")
        return self


class PruneSettings(Section):
    repetitions: bool = True
    """Remove a request to repeat, and the poorer of the two wordings."""
    echoes: bool = True
    """Remove an echo of what was just said, and the passive yes to it."""
    interjections: bool = True
    """Remove an interjection that splits a speaker's turn, and join the turn."""
