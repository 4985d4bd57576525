"""The train, annotate and topics sections."""

from typing import Literal

from pydantic import Field

from turnmill.section import Section

Device = Literal["auto", "cpu", "cuda"]


class LossSettings(Section):
    """The weights in `cross_entropy * CE + margin * (hinge + focal * FL) + divergence * KL`."""

    cross_entropy: float = Field(default=1.0, ge=0)
    """Alpha, the weight of cross-entropy."""
    margin: float = Field(default=0.2, ge=0)
    """Beta, the weight of the hinge and focal terms together."""
    focal: float = Field(default=1.0, ge=0)
    """Lambda, the weight of the focal term beside the hinge term."""
    divergence: float = Field(default=0.3, ge=0)
    """Gamma, the weight of the KL divergence from smoothed labels."""


class TrainSettings(Section):
    backbone: str = ""
    """A Hugging Face model's name or folder. Empty: BERT base for the pack's language."""
    sentence_encoder: str = ""
    """The same, for layers of mere names. Empty: one that suits the language of the examples."""
    layers: int = Field(default=6, ge=0)
    """How many of its first layers read a user turn, or 0 for all."""
    system_layers: int = Field(default=1, ge=0)
    """How many of those read a system turn, which is longer and plainer, or 0 for all."""
    tuned_layers: int = Field(default=5, ge=0)
    """How many of the top ones learn, or 0 for all. The others are frozen, and far quicker."""
    units: int = Field(default=1024, ge=0)
    """How many feed-forward units a BERT's layer keeps, or 0 for all. BERT base has 3,072."""
    lora_rank: int = Field(default=0, ge=0)
    """Above 0, the backbone is tuned through LoRA of this rank, as a large decoder needs."""
    epochs: int = Field(default=8, ge=1)
    """Passes over the labelled dialogues. A handful of dialogues gets more."""
    max_characters: int = Field(default=420_000, ge=1)
    """Training ends early, after this much text."""
    batch_characters: int = Field(default=600, ge=1)
    """Distinct text in a training step."""
    learning_rate: float = Field(default=2e-4, gt=0)
    """The peak learning rate of the backbone's top layer."""
    loss: LossSettings = LossSettings()
    """The joint loss."""
    keep_better: bool = True
    """A build keeps its earlier model where new labels would give a clearly worse one."""
    device: Device = "auto"
    """auto, cpu or cuda."""
    seed: int = 0
    """The same data, settings and seed give the same model on one machine."""


class AnnotateSettings(Section):
    device: Device = "auto"
    """auto, cpu or cuda."""
    precision: Literal["auto", "bf16", "int8", "fp32"] = "auto"
    """auto is int8 on a CPU and bf16 on a GPU."""
    batch_tokens: int = Field(default=0, ge=0)
    """Tokens in one call of the encoder, or 0 to suit the device."""
    min_confidence: float = Field(default=0.5, ge=0, le=1)
    """A label that is less likely than this is withheld. 0 always gives the best guess."""


class TopicSettings(Section):
    enabled: bool | Literal["auto"] = "auto"
    """Whether a build gives real dialogues a topic. auto: from 100 on, or with a drafted pack."""
    encoder: str = ""
    """A sentence encoder's name or folder. Empty: one that suits the language of the requests."""
