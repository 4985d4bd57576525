"""The files that a source names."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path, PurePosixPath

from turnmill.errors import TurnmillError
from turnmill.formats.companions import companions
from turnmill.formats.recordings import RECORDING
from turnmill.formats.settings import Source
from turnmill.language.lexicon import table

EXCLUDED = "the source's `exclude` names it"


@dataclass(frozen=True)
class SourceFile:
    """`name` is relative to the source. `skipped` says why the file is not read, if it is not."""

    path: Path
    name: str
    skipped: str = ""


def natural_key(name: str) -> tuple[list[str | int], str]:
    """`call2` comes before `call10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def skip_reason(name: str, source: Source) -> str:
    """Why a file that was found in a folder or an archive is no source, if it clearly is none."""
    path = PurePosixPath(name)
    if any(map(_is_hidden, path.parts)):
        return "a hidden file or folder"
    if any(fnmatchcase(each, rule) for rule in source.exclude for each in (name, path.name)):
        return EXCLUDED
    for kind, rules in table("formats/unrelated").items():
        if any(fnmatchcase(path.name.lower(), rule) for rule in rules):
            return kind
    return ""


def skip_reasons(names: Sequence[str], source: Source) -> dict[str, str]:
    """Those files of one folder or archive that are not read, each with the reason."""
    own = {name: why for name in names if (why := skip_reason(name, source))}
    return companions([name for name in names if own.get(name) != EXCLUDED]) | own


def _walk(folder: Path) -> Iterator[Path]:
    """A folder's files. A hidden folder counts as one, and a linked folder is entered once."""
    seen = set()

    def refuse(error: OSError) -> None:
        raise TurnmillError(f"A folder of the source cannot be listed: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        yield from (Path(parent, name) for name in (*files, *filter(_is_hidden, folders)))
        folders[:] = sorted(name for name in folders if not _is_hidden(name))


def source_base(source: Source, root: Path) -> Path:
    """The file or folder that holds all of a source: for a glob, the part before any wildcard."""
    path = Path(source.path).expanduser()
    if (root / path).exists():
        return root / path
    return root.joinpath(*takewhile(lambda part: not re.search(r"[*?[]", part), path.parts))


def transcripts_folder(source: Source, root: Path) -> Path | None:
    return (root / Path(source.transcripts).expanduser()).resolve() if source.transcripts else None


def source_files(source: Source, root: Path) -> list[SourceFile]:
    """Its own files, and the transcripts of its recordings, which may outlive those."""
    files, folder = own_files(source, root), transcripts_folder(source, root)
    if not folder or not folder.is_dir():
        return files
    listed = {each.path.resolve() for each in files if each.path.suffix == ".json"}
    paths = (each for each in _walk(folder) if each.suffix == ".json" and each not in listed)
    names = {_printable(each.relative_to(folder).as_posix()): each for each in paths}
    for name in sorted(names, key=natural_key):
        if skip_reason(name.removesuffix(".json"), source) != EXCLUDED:
            files.append(SourceFile(names[name], name, skip_reason(name, source)))
    return files


def own_files(source: Source, root: Path) -> list[SourceFile]:
    path, base = root / Path(source.path).expanduser(), source_base(source, root)
    if path.exists() and not path.is_dir():
        is_recording = skip_reason(path.name, source) == RECORDING
        return [SourceFile(path, _printable(path.name), RECORDING * is_recording)]
    pattern = str(path.relative_to(base))
    matches = [base / each for each in glob.glob(pattern, root_dir=base, recursive=True)]  # noqa: PTH207
    paths = {each for match in matches for each in (_walk(match) if match.is_dir() else [match])}
    names = {_printable(each.relative_to(base).as_posix()): each for each in paths}
    if not names and not (source.transcripts and base.is_dir()):
        problem = "has no files" if matches else "does not exist, or matches no file"
        raise TurnmillError(f"The source '{source.path}' {problem}.")
    order = sorted(names, key=natural_key)
    skipped = skip_reasons(order, source)
    return [SourceFile(names[name], name, skipped.get(name, "")) for name in order]


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
