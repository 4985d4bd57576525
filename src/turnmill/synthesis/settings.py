"""The `label`, `standardize`, `generate` and `screen` sections of `params.yaml`."""

from typing import Any

from pydantic import Field, model_validator

from turnmill.corpus.records import Kind
from turnmill.section import Section


class LabelSettings(Section):
    dialogues: int = Field(default=0, ge=0)
    """Train dialogues for the model at `llm` to label, from which the annotator learns."""
    layers: tuple[str, ...] = ()
    """The layers to label; empty for all that domain.yaml declares."""


class StandardizeSettings(Section):
    rewrite: bool = False
    """Have the model rewrite system turns that give no guidance. This changes real data."""

    @model_validator(mode="before")
    @classmethod
    def _moved(cls, data: Any) -> Any:
        """Every `params.yaml` that release 0.1.0 wrote has `seed_labels`."""
        if not isinstance(data, dict):
            return data
        if count := data.get("seed_labels"):
            raise ValueError(
                f"seed_labels has moved. Delete it, and add `label: {{dialogues: {count}}}`. The "
                "sample is then labelled once more, in every layer that domain.yaml declares"
            )
        return {key: value for key, value in data.items() if key != "seed_labels"}


class GenerateSettings(Section):
    dialogues: int = Field(default=0, ge=0)
    """Accepted dialogues to have the model write, where `llm` names an endpoint."""
    share: float | None = Field(default=None, ge=0, lt=1)
    """Instead of that number: their share of real and generated dialogues together."""
    exemplars: int = Field(default=2, ge=0, le=8)
    """Anonymized dialogues of the train split to show in each prompt."""
    attempts: int = Field(default=3, ge=1)
    """Stop topping up after this many tries for each dialogue asked for."""
    temperature: float | None = Field(default=None, ge=0, le=2)
    """Empty leaves it to the endpoint."""
    aim: tuple[str, ...] = ()
    """Layers whose rare labels the plans aim at, or single labels: `[topic, anomaly:vague]`."""
    seed: int = 0
    """Another seed draws all plans again, from today's corpus."""


class ScreenSettings(Section):
    check: tuple[Kind, ...] = ("llm", "simulated")
    """The kinds of dialogue that get the rule checks. Real calls often fail them by being real."""
    review: tuple[Kind, ...] = ("llm",)
    """The kinds that are sent to the model reviewer. What `generate` writes always gets both."""
    reviewer: str = ""
    """The reviewer's model at the endpoint; empty for `llm.model`."""
    accept: int = Field(default=4, ge=1, le=5)
    """Accept a dialogue whose lowest score of 5 is this or more."""
    reject: int = Field(default=2, ge=0, le=4)
    """Reject one whose lowest score is this or less. The rest wait for a person."""
