"""`turnmill transcribe`: recordings become transcripts that are a source."""

from pathlib import Path
from typing import Annotated

import typer

from turnmill.errors import TurnmillError


def transcribe(
    audio: Annotated[
        str, typer.Argument(metavar="AUDIO", help="A recording, folder, glob or archive.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the transcripts, outside any workspace.")
    ],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A Whisper model or its folder. Default: large-v3-turbo."
        ),
    ] = None,
    speaker_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Tells voices on one channel apart.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Such as zh or en. Default: recognized.")
    ] = None,
    device: Annotated[str | None, typer.Option(metavar="NAME", help="auto, cpu or cuda.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Redo what is done, too.")] = False,
) -> None:
    """Turn recorded calls into transcripts with speakers and times. Needs the extra `audio`."""
    import shlex

    from turnmill.audio.folder import update_transcripts
    from turnmill.audio.settings import TranscribeSettings
    from turnmill.audio.sources import check_outside_workspaces, files_to_transcribe
    from turnmill.console import say
    from turnmill.errors import withholding
    from turnmill.formats.settings import Source
    from turnmill.section import validate

    given = {"model": model, "speaker_model": speaker_model, "language": language, "device": device}
    settings = validate(TranscribeSettings, {k: v for k, v in given.items() if v}, "transcribe")
    check_outside_workspaces(out)
    source = Source(path=audio)

    def report(name: str, reason: str, detail: str) -> None:
        say(f"{name}: {reason}: {detail}")

    with withholding():
        tally = update_transcripts(
            files_to_transcribe(source), source, out, settings, again, report
        )
    if not tally.found:
        raise TurnmillError(f"'{audio}' holds no recordings.")
    print(tally)
    if model and tally.other_model:
        print(f"Another model made {tally.other_model:,} of them. --again redoes them all.")
    if not (tally.new or tally.earlier):
        raise TurnmillError("No recording gave a dialogue.")
    print(f"Transcripts hold personal data. Next: turnmill inspect {shlex.quote(str(out))}")
