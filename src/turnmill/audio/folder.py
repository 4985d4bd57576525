"""Bringing a folder of transcripts up to date with a source's recordings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from msgspec.structs import replace

from turnmill.audio.recordings import Recording, Transcripts, find_recordings
from turnmill.audio.settings import TranscribeSettings
from turnmill.console import progress
from turnmill.errors import missing_extra
from turnmill.formats.recordings import FORMAT, NO_SPEAKERS, Provenance, Transcript
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile

ONE_VOICE = "it has speech on one channel, and two voices cannot be told apart there"
EXTRA = ("av", "ctranslate2", "faster_whisper", "opencc")

Report = Callable[[str, str, str], None]
"""Is told a recording's name, which may be personal data, a reason and its detail."""


@dataclass
class Tally:
    found: int = 0
    new: int = 0
    earlier: int = 0
    other_model: int = 0
    """Of those that were done earlier."""
    problems: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        counts = {"transcribed": self.new, "done before": self.earlier} | self.problems
        parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        return f"{self.found:,} recording{'s' * (self.found != 1)}: {parts}."


class _Job(NamedTuple):
    name: str
    path: Path
    about: Provenance
    mode: int


def _has_speakers(stored: Transcript) -> bool:
    return any(each.speaker for each in stored.segments)


def _is_due(stored: Transcript, settings: TranscribeSettings) -> bool:
    """Another speaker model gets a try where the last could tell no speakers."""
    is_untold = bool(stored.segments) and not _has_speakers(stored)
    return is_untold and settings.speaker_model not in (None, stored.transcript.speaker_model)


def _mode(recording: Recording) -> int:
    """Who may not read a recording may not read its transcript."""
    return recording.file.stat().st_mode if recording.stamp else 0


def update_transcripts(
    files: Sequence[SourceFile],
    source: Source,
    folder: Path,
    settings: TranscribeSettings,
    again: bool = False,
    report: Report = lambda *_: None,
) -> Tally:
    """Each transcript is written when it is whole, so a run that was stopped loses little."""
    transcripts, tally, due = Transcripts(folder), Tally(), dict[tuple[str, int], Path]()

    def recordings() -> Iterator[tuple[tuple[str, int], Recording]]:
        # An archive can hold two files of one name.
        seen = Counter[str]()
        for each in find_recordings(files, source):
            seen[each.member.name] += 1
            yield (each.member.name, seen[each.member.name]), each

    for key, recording in recordings():
        path, stored = transcripts.place(recording)
        tally.found += 1
        if again or not stored or _is_due(stored, settings):
            due[key] = path
        elif _has_speakers(stored):
            tally.earlier += 1
            tally.other_model += stored.transcript.model != settings.model
        else:
            tally.problems[stored.transcript.problem or NO_SPEAKERS] += 1
    if not due:
        return tally

    try:
        from turnmill.audio.transcription import transcribe
    except ModuleNotFoundError as error:
        if error.name not in EXTRA:
            raise
        raise missing_extra("Transcribing", "audio") from None

    def jobs() -> Iterator[tuple[_Job, Callable[[], IO[bytes]]]]:
        for key, each in recordings():
            if key in due:
                job = _Job(key[0], due[key], transcripts.provenance(each), _mode(each))
                yield job, each.member.open

    with progress("recordings", len(due)) as advance:
        for result in transcribe(jobs(), settings, advance):
            job, fault = result.key, result.fault
            about = replace(
                job.about,
                model=settings.model,
                speaker_model=settings.speaker_model,
                language=result.hearing.language,
                speakers_by=result.speakers_by,
                problem=fault.reason if fault else "",
            )
            transcripts.write(job.path, Transcript(FORMAT, about, result.segments), job.mode)
            if fault or result.speakers_by == "nothing":
                reason, detail = (fault.reason, fault.detail) if fault else (NO_SPEAKERS, ONE_VOICE)
                tally.problems[reason] += 1
                report(job.name, reason, detail)
            else:
                tally.new += 1
    return tally
