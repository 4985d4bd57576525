"""What `turnmill transcribe` writes: segments as WhisperX has them, and where they are from."""

from typing import Any, Literal

from msgspec import Struct

from turnmill.formats.chunks import BadRecord

FORMAT = 1
MARKER = "transcript"
RECORDING = "audio or video"
"""The heading in `data/unrelated.yaml`, and so the reason for which a reader skips a recording."""
DAMAGED, SILENT = "damaged_recording", "silent_recording"
NO_SPEAKERS = "no_speakers"
_DETAILS = {
    DAMAGED: "the recording is damaged, or in a format that cannot be decoded",
    SILENT: "nobody speaks in the recording",
    "too_long": "the recording is too long to transcribe",
    NO_SPEAKERS: "two voices cannot be told apart in the recording",
}

SpeakersBy = Literal["channel", "voice", "nothing"]


class Segment(Struct, omit_defaults=True, kw_only=True):
    start: float
    end: float
    speaker: str | None = None
    text: str


class Provenance(Struct, omit_defaults=True):
    recording: str
    """The way to it from the folder of transcripts."""
    stamp: str
    """The size and the time of its file."""
    digest: str
    model: str = ""
    speaker_model: str | None = None
    language: str | None = None
    speakers_by: SpeakersBy | None = None
    problem: str = ""
    """The ledger's reason, where it gave no segments."""


class Transcript(Struct):
    format: int
    transcript: Provenance
    segments: list[Segment]


def is_transcript(record: dict[str, Any]) -> bool:
    about = record.get(MARKER)
    return "format" in record and isinstance(about, dict) and "stamp" in about


def without_provenance(record: dict[str, Any]) -> dict[str, Any]:
    """The record for the readers. Raises `BadRecord` if the recording gave no dialogue."""
    if record["format"] not in range(FORMAT + 1):
        raise BadRecord("newer_format", "a later Turnmill wrote the transcript: upgrade Turnmill")
    segments = record.get("segments") or []
    reason = str(record[MARKER].get("problem"))
    if not segments and reason in _DETAILS:
        raise BadRecord(reason, _DETAILS[reason])
    if not any(isinstance(each, dict) and each.get("speaker") for each in segments):
        raise BadRecord(NO_SPEAKERS, _DETAILS[NO_SPEAKERS])
    return {"segments": segments}


def advice(count: int) -> str:
    """For a source that has recordings, and no `transcripts`."""
    what = "1 recording is" if count == 1 else f"{count:,} recordings are"
    return (
        f"{what} not read. To transcribe recordings, give the source a folder outside the "
        "workspace, as in `transcripts: ../transcripts`, or run `turnmill transcribe`."
    )
