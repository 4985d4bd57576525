"""Exports: a folder of files for a trainer, or a stream of records for `turnmill apply --to`."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import DecodeError, Raw, Struct, json

from turnmill.console import say
from turnmill.corpus.records import Dialogue, note
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.formats.corpora import crsa, mobilecs
from turnmill.formats.corpora.plain import to_line
from turnmill.formats.words import fold
from turnmill.formats.writers import chat, files

FORMATS = ("crsa", "mobilecs", "convlab", "llamafactory", "messages", "xlsx", "plain")
_ALIASES = {
    "convlab3": "convlab",
    "sharegpt": "llamafactory",
    "spreadsheet": "xlsx",
    "jsonl": "plain",
}


class _Receipt(Struct):
    """What an export put in its folder, which is all that the next one may replace."""

    files: list[str]
    format: int = 1


def format_name(name: str) -> str:
    known = _ALIASES.get(fold(name), fold(name))
    if known not in FORMATS:
        raise TurnmillError(f"No format '{name}'. The formats are {', '.join(FORMATS)}.")
    return known


def _converter(format: str, pack: Pack, counts: Counter[str]) -> Callable[[Dialogue], Any]:
    converters: dict[str, Callable[[Dialogue], Any]] = {
        "crsa": lambda dialogue: crsa.to_record(dialogue, pack),
        "mobilecs": lambda dialogue: mobilecs.to_record(dialogue, pack),
        "convlab": files.convlab_converter(pack, counts),
        "llamafactory": lambda dialogue: chat.to_sharegpt(dialogue, counts),
        "messages": lambda dialogue: chat.to_messages(dialogue, counts),
        "plain": lambda dialogue: Raw(to_line(dialogue).rstrip()),
        "xlsx": lambda dialogue: dialogue,
    }
    return converters[format]


def _usable(dialogues: Iterable[Dialogue], format: str, counts: Counter[str]) -> Iterator[Dialogue]:
    """A trainer's format cannot say that roles are unclear, so such dialogues stay out of it."""
    for dialogue in dialogues:
        if format != "plain" and note(dialogue, "unclear_roles"):
            counts["skipped_unclear_roles"] += 1
        else:
            yield dialogue


def _records(
    dialogues: Iterable[Dialogue], format: str, pack: Pack, counts: Counter[str]
) -> Iterator[tuple[str, Any]]:
    """Each dialogue's split and record."""
    convert = _converter(format, pack, counts)
    for dialogue in _usable(dialogues, format, counts):
        if (record := convert(dialogue)) is not None:
            counts["dialogues"] += 1
            yield dialogue.split or "train", record


def describe(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items())


def lines(dialogues: Iterable[Dialogue], format: str, pack: Pack) -> Iterator[bytes]:
    """A line for each dialogue, or for `xlsx` the whole workbook. Says what it reshaped."""
    format, counts = format_name(format), Counter({"dialogues": 0})
    records = (record for _, record in _records(dialogues, format, pack, counts))
    if format == "xlsx":
        from turnmill.formats.writers.spreadsheet import write_workbook

        write_workbook(records, workbook := io.BytesIO())
        yield workbook.getvalue()
    else:
        yield from (json.encode(record) + b"\n" for record in records)
    if len(counts) > 1:
        say(f"Exported {describe(counts)}")


def _write(dialogues: Iterable[Dialogue], format: str, folder: Path, pack: Pack) -> dict[str, int]:
    counts = Counter({"dialogues": 0})
    records = _records(dialogues, format, pack, counts)
    if format == "crsa":
        files.write_crsa(_usable(dialogues, format, counts), folder, pack, counts)
    elif format == "convlab":
        files.write_convlab((record for _, record in records), folder, pack)
    elif format == "xlsx":
        from turnmill.formats.writers.spreadsheet import write_workbook

        write_workbook((record for _, record in records), folder / "dialogues.xlsx")
    else:
        with files.open_files(folder) as write:
            for split, record in records:
                write(f"{split}.{'json' if format == 'mobilecs' else 'jsonl'}", json.encode(record))
    if format == "llamafactory":
        files.write_dataset_info(folder, pack)
    return dict(counts)


def _files(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _earlier(receipt: Path) -> set[str]:
    try:
        names = json.decode(receipt.read_bytes(), type=_Receipt).files
    except (FileNotFoundError, DecodeError):
        return set()
    folder = receipt.parent.resolve()
    return {name for name in names if (folder / name).resolve().is_relative_to(folder)}


def export(dialogues: Iterable[Dialogue], format: str, out: Path, pack: Pack) -> dict[str, int]:
    """Write a format's files into `out`, and count the dialogues and what was reshaped or skipped.

    An earlier export of this format is replaced once the new one is whole. No other file is.
    """
    format = format_name(format)
    if out.exists() and not out.is_dir():
        raise TurnmillError(f"{out} is a file: an export needs a folder.")
    out.mkdir(parents=True, exist_ok=True)
    receipt = out / f".turnmill-{format}.json"
    with TemporaryDirectory(prefix=".partial-", dir=out) as name:
        draft = Path(name)
        counts = _write(dialogues, format, draft, pack)
        if not counts["dialogues"]:
            raise TurnmillError(f"There is nothing to export ({describe(counts)}).")
        written, earlier = _files(draft), _earlier(receipt)
        if taken := [file for file in written if (out / file).exists() and file not in earlier]:
            raise TurnmillError(f"{out / taken[0]} is in the way: export to another folder.")
        for stale in earlier.difference(written):
            (out / stale).unlink(missing_ok=True)
        receipt.write_bytes(json.encode(_Receipt(written)))
        for file in written:
            (out / file).parent.mkdir(exist_ok=True)
            (draft / file).replace(out / file)
    return counts
