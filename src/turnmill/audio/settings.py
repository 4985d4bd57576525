"""The `transcribe` section of `params.yaml`."""

from typing import Literal

from turnmill.section import Section


class TranscribeSettings(Section):
    model: str = "openai/whisper-large-v3-turbo"
    """A Whisper model on the Hub or in a folder, in the format of Transformers or CTranslate2."""
    speaker_model: str | None = None
    """Tells voices on one channel apart. By default timbre does, and wav2vec 2.0 if in doubt."""
    language: str | None = None
    """Such as zh or en. By default it is recognized in each recording."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """auto takes a GPU if there is one."""
