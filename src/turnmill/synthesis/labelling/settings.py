"""The `label` section of `params.yaml`."""

from pydantic import Field

from turnmill.section import Section


class LabelSettings(Section):
    dialogues: int = Field(default=0, ge=0)
    """Dialogues of the train split for the model at `llm` to label. The annotator learns from
    them, and their labels are kept as data is added."""
    layers: tuple[str, ...] = ()
    """The layers to label; empty for all that domain.yaml declares."""
