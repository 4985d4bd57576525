"""Finding recordings, and the transcript that belongs to each."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

import msgspec
import xxhash

from turnmill.console import say
from turnmill.errors import TurnmillError
from turnmill.formats.containers.archives import DAMAGE, Allowance, Member, members
from turnmill.formats.recordings import FORMAT, RECORDING, Provenance, Transcript
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile, skip_reasons
from turnmill.storage import decode_versioned, draft_in, encode_json, replace_file

NAME_BYTES = 200


@dataclass(frozen=True)
class Recording:
    member: Member
    file: Path
    """It, or the archive that holds it."""
    name: str
    """That file's name in the source."""

    @cached_property
    def stamp(self) -> str:
        with suppress(OSError):
            found = self.file.stat()
            return f"{found.st_size}-{found.st_mtime_ns}"
        return ""

    @cached_property
    def digest(self) -> str:
        """Empty if the file cannot be read, and so the same as no transcript's."""
        state = xxhash.xxh3_128()
        with suppress(OSError, NotImplementedError, *DAMAGE), self.member.open() as stream:
            while block := stream.read(1 << 20):
                state.update(block)
            return state.hexdigest()
        return ""


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def find_recordings(files: Sequence[SourceFile], source: Source) -> Iterator[Recording]:
    """Each can be opened only until the next is asked for."""
    for number, file in enumerate(files, start=1):
        whole = Member(file.name, partial(_opened, file.path), skipped=file.skipped)
        if not (file.skipped or file.path.is_file()):
            continue
        try:
            size = 0 if file.skipped else file.path.stat().st_size
            for member in members(whole, Allowance(size), partial(skip_reasons, source=source)):
                if member.skipped == RECORDING:
                    yield Recording(member, file.path, file.name)
        except (TurnmillError, OSError, NotImplementedError, *DAMAGE) as error:
            cause = error if isinstance(error, TurnmillError) else "It is damaged or closed."
            say(f"File {number} of {len(files)}, by name, is not searched for recordings. {cause}")


def _file_name(part: str) -> str:
    """An archive's names can be longer than a disk's, and can point out of the folder."""
    name = part.replace("\\", "_")
    if len(name.encode()) > NAME_BYTES or name.startswith("."):
        return xxhash.xxh3_64_hexdigest(part.encode())
    return name


class Transcripts:
    """A folder with `x/call.wav.json` for the recording `x/call.wav`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._given: set[Path] = set()

    def _way_to(self, recording: Recording) -> str:
        way = os.fsencode(os.path.relpath(recording.file.resolve(), self.folder))
        return way.decode(errors="backslashreplace") + recording.member.name[len(recording.name) :]

    def provenance(self, recording: Recording) -> Provenance:
        return Provenance(self._way_to(recording), recording.stamp, recording.digest)

    def place(self, recording: Recording) -> tuple[Path, Transcript | None]:
        """Where its transcript goes, and that transcript if it is there and up to date.

        The transcript of another recording with the same name is never replaced.
        """
        *folders, name = map(_file_name, PurePosixPath(recording.member.name).parts)
        number = 1
        while True:
            path = self.folder.joinpath(*folders, name + f".{number}" * (number > 1) + ".json")
            number += 1
            if path in self._given:
                continue
            stored = _read(path) if path.exists() else None
            if stored and self._is_of(stored, recording, path):
                break
            if not path.exists() or (
                stored and stored.transcript.recording == self._way_to(recording)
            ):
                stored = None
                break
        self._given.add(path)
        return path, stored

    def _is_of(self, stored: Transcript, recording: Recording, path: Path) -> bool:
        """A file is read only if it was moved or touched, and then once."""
        about = stored.transcript
        if not about.digest:
            return False
        if (about.recording, about.stamp) == (self._way_to(recording), recording.stamp):
            return True
        if about.digest != recording.digest:
            return False
        about.recording, about.stamp = self._way_to(recording), recording.stamp
        self.write(path, stored, path.stat().st_mode)
        return True

    def write(self, path: Path, transcript: Transcript, mode: int) -> None:
        """By way of a hidden folder, so that no reader finds half a transcript."""
        with draft_in(self.folder) as draft:
            replace_file(draft / "new", encode_json(transcript), mode & 0o666 | 0o600)
            path.parent.mkdir(parents=True, exist_ok=True)
            (draft / "new").replace(path)


def _read(path: Path) -> Transcript | None:
    with suppress(msgspec.DecodeError, UnicodeError):
        return decode_versioned(path.read_bytes(), Transcript, FORMAT, "A transcript")
    return None
