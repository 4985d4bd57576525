"""The `gate` and `publish` sections of `params.yaml`."""

import datetime
from typing import Literal

from pydantic import Field

from turnmill.section import Section


class GateSettings(Section):
    compare: tuple[Literal["llm", "simulated"], ...] = ("llm",)
    """The synthetic kinds that must resemble the real dialogues. Others are only charted."""
    tolerance: float = Field(default=0.3, ge=0, le=1)
    """How far they may differ on a measure, from 0 to 1. Twice the length is 0.5."""
    drift_tolerance: float = Field(default=0.4, ge=0, le=1)
    """How far this corpus may differ from the last release."""
    relabelled_tolerance: float = Field(default=0.8, ge=0, le=1)
    """The least that is allowed on a measure of labels when the sides had different labellers."""
    min_dialogues: int = Field(default=30, ge=2)
    """With fewer on either side, a measure has too little to judge."""
    resample: bool = False
    """Leave out synthetic dialogues until their lengths and anomalies match the real ones."""
    accept_drift: str | None = None
    """The version, such as c-1f0a2b3c4d5e, of a corpus that is meant to differ from the last."""


class PublishSettings(Section):
    name: str | None = None
    """The corpus's name in the data card; empty to name it after the domain."""
    description: str | None = None
    """A paragraph for the data card."""
    license: str = "other"
    """The terms of use, as a Hugging Face licence id such as cc-by-4.0, or a URL."""
    creator: str | None = None
    """The organization that publishes it."""
    url: str | None = None
    """Where it is published."""
    date: datetime.date | None = None
    """The day of first publication. Builds never read the clock, so that they can be repeated."""
