"""The `simulate` section of `params.yaml`."""

from pydantic import Field

from turnmill.section import Section
from turnmill.simulation.dictation.settings import SubslotSettings


class SimulateSettings(Section):
    dialogues: int | None = Field(default=None, ge=0)
    """Dialogues for the corpus from the domain pack's script. 0 switches off `subslot`'s too."""
    teaching: int = Field(default=200, ge=0)
    """If the corpus gets none, the annotator learns from this many, which are never released."""
    dictation: float = Field(default=0.25, ge=0, le=1)
    """The share of them in which the user gives a name or number in pieces."""
    paraphrase: float = Field(default=0, ge=0, le=1)
    """The share of simulated dialogues whose user turns the endpoint's model rewords."""
    seed: int = 0
    """The same seed gives the same dialogues."""
    subslot: SubslotSettings = SubslotSettings()
    """Dialogues that only collect one value."""
