"""`params.yaml`: every setting of a workspace."""

import re

from pydantic import field_validator

from turnmill.annotator.settings import AnnotateSettings, TopicSettings, TrainSettings
from turnmill.audio.settings import TranscribeSettings
from turnmill.audit.settings import AuditSettings
from turnmill.cleaning.settings import CleanSettings, PruneSettings
from turnmill.formats.settings import Source
from turnmill.llm.settings import LlmSettings
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.quality.settings import GateSettings, PublishSettings
from turnmill.review.settings import ReviewSettings
from turnmill.runner.settings import RunSettings
from turnmill.section import Section
from turnmill.simulation.settings import SimulateSettings
from turnmill.synthesis.settings import (
    GenerateSettings,
    LabelSettings,
    ScreenSettings,
    StandardizeSettings,
)


class Params(Section):
    sources: tuple[Source, ...] = ()
    """Raw conversations. Of two copies of a dialogue, the earlier one is kept."""
    transcribe: TranscribeSettings = TranscribeSettings()
    """For the recordings of sources that have `transcripts`."""
    anonymize: AnonymizeSettings = AnonymizeSettings()
    clean: CleanSettings = CleanSettings()
    prune: PruneSettings = PruneSettings()
    steps: tuple[str, ...] = ()
    """Functions of your own that keep, edit or reject each dialogue, as `steps.py:name`."""
    llm: LlmSettings = LlmSettings()
    label: LabelSettings = LabelSettings()
    standardize: StandardizeSettings = StandardizeSettings()
    simulate: SimulateSettings = SimulateSettings()
    generate: GenerateSettings = GenerateSettings()
    screen: ScreenSettings = ScreenSettings()
    train: TrainSettings = TrainSettings()
    annotate: AnnotateSettings = AnnotateSettings()
    topics: TopicSettings = TopicSettings()
    gate: GateSettings = GateSettings()
    """The checks of the validate stage."""
    audit: AuditSettings = AuditSettings()
    """The privacy audit, and the sample that a person reads."""
    publish: PublishSettings = PublishSettings()
    review: ReviewSettings = ReviewSettings()
    run: RunSettings = RunSettings()

    @field_validator("steps")
    @classmethod
    def _steps_name_functions(cls, steps: tuple[str, ...]) -> tuple[str, ...]:
        if wrong := [each for each in steps if not re.fullmatch(r".+\.py:\w+", each)]:
            raise ValueError(f"'{wrong[0]}' names no function. Write it like `steps.py:my_step`")
        return steps

    @property
    def step_files(self) -> tuple[str, ...]:
        return tuple(each.rpartition(":")[0] for each in self.steps)
