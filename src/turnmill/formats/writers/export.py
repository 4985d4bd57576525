"""Exports: a folder of files for a trainer, or a stream of records for `turnmill apply --to`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, Raw, Struct, json

from turnmill.console import say
from turnmill.corpus.records import Dialogue, note
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.formats.corpora import crsa, mobilecs
from turnmill.formats.corpora.plain import to_line
from turnmill.formats.words import fold
from turnmill.formats.writers import chat, files
from turnmill.formats.writers.chat import ChatOptions
from turnmill.formats.writers.files import Context, Records
from turnmill.storage import draft_in, files_in, move_files

Convert = Callable[[Dialogue], Any]
NO_CHAT_OPTIONS = ChatOptions()


class Writer(NamedTuple):
    converter: Callable[[Context], Convert]
    """Gives a function from a dialogue to its record, or to None if it has none."""
    write: Callable[[Records, Path, Context], None] = files.write_splits
    stream: Callable[[Records, Context], Iterator[bytes]] = files.json_lines
    aliases: tuple[str, ...] = ()
    is_chat: bool = False
    has_notes: bool = False
    """It can say that roles are unclear. Otherwise such dialogues stay out of it."""
    converts_for_files: bool = True


def _chat(convert: Callable[..., Any]) -> Callable[[Context], Convert]:
    return lambda context: partial(convert, counts=context.counts, options=context.chat)


def _with_pack(convert: Callable[..., Any]) -> Callable[[Context], Convert]:
    return lambda context: partial(convert, pack=context.pack)


def _unchanged(_: Context) -> Convert:
    return lambda dialogue: dialogue


def _plain(_: Context) -> Convert:
    return lambda dialogue: Raw(to_line(dialogue).rstrip())


WRITERS = {
    "crsa": Writer(_with_pack(crsa.to_record), files.write_crsa, converts_for_files=False),
    "mobilecs": Writer(_with_pack(mobilecs.to_record), partial(files.write_splits, suffix="json")),
    "convlab": Writer(files.convlab_converter, files.write_convlab, aliases=("convlab3",)),
    "llamafactory": Writer(
        _chat(chat.to_sharegpt), files.write_llamafactory, aliases=("sharegpt",), is_chat=True
    ),
    "messages": Writer(_chat(chat.to_messages), is_chat=True),
    "xlsx": Writer(_unchanged, files.write_spreadsheet, files.spreadsheet_bytes, ("spreadsheet",)),
    "plain": Writer(_plain, aliases=("jsonl",), has_notes=True),
}
FORMATS = tuple(WRITERS)


class _Receipt(Struct):
    """What an export put in its folder, which is all that the next one may replace."""

    files: list[str]
    format: int = 1


def format_name(name: str) -> str:
    for known, writer in WRITERS.items():
        if fold(name) in map(fold, (known, *writer.aliases)):
            return known
    raise TurnmillError(f"No format '{name}'. The formats are {', '.join(FORMATS)}.")


def _begin(format: str, pack: Pack, options: ChatOptions) -> tuple[Writer, Context]:
    writer = WRITERS[format_name(format)]
    if options != NO_CHAT_OPTIONS and not writer.is_chat:
        chats = " and ".join(name for name, each in WRITERS.items() if each.is_chat)
        raise TurnmillError(f"--system, --ids, --agent-first and --labels are only for {chats}.")
    return writer, Context(pack, Counter({"dialogues": 0}), options)


def _records(
    dialogues: Iterable[Dialogue], writer: Writer, context: Context, convert: Convert
) -> Records:
    for dialogue in dialogues:
        if not writer.has_notes and note(dialogue, "unclear_roles"):
            context.counts["skipped_unclear_roles"] += 1
        elif (record := convert(dialogue)) is not None:
            context.counts["dialogues"] += 1
            yield dialogue, record


def describe(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items())


def lines(
    dialogues: Iterable[Dialogue], format: str, pack: Pack, options: ChatOptions = NO_CHAT_OPTIONS
) -> Iterator[bytes]:
    """A line for each dialogue, or for `xlsx` the whole workbook. Says what it reshaped."""
    writer, context = _begin(format, pack, options)
    yield from writer.stream(
        _records(dialogues, writer, context, writer.converter(context)), context
    )
    if not context.counts["dialogues"]:
        raise TurnmillError(f"There is nothing to export ({describe(context.counts)}).")
    if len(context.counts) > 1:
        say(f"Exported {describe(context.counts)}")


def _earlier(receipt: Path) -> set[str]:
    try:
        names = json.decode(receipt.read_bytes(), type=_Receipt).files
    except (FileNotFoundError, DecodeError):
        return set()
    folder = receipt.parent.resolve()
    return {name for name in names if (folder / name).resolve().is_relative_to(folder)}


def export(
    dialogues: Iterable[Dialogue],
    format: str,
    out: Path,
    pack: Pack,
    options: ChatOptions = NO_CHAT_OPTIONS,
) -> dict[str, int]:
    """Write a format's files into `out`, and count the dialogues and what was reshaped or skipped.

    An earlier export of this format is replaced once the new one is whole. No other file is.
    """
    writer, context = _begin(format, pack, options)
    if out.exists() and not out.is_dir():
        raise TurnmillError(f"{out} is a file: an export needs a folder.")
    receipt = out / f".turnmill-{format_name(format)}.json"
    convert = (writer.converter if writer.converts_for_files else _unchanged)(context)
    with draft_in(out) as draft:
        writer.write(_records(dialogues, writer, context, convert), draft, context)
        if not context.counts["dialogues"]:
            raise TurnmillError(f"There is nothing to export ({describe(context.counts)}).")
        written, earlier = files_in(draft), _earlier(receipt)
        if taken := [file for file in written if (out / file).exists() and file not in earlier]:
            raise TurnmillError(f"{out / taken[0]} is in the way: export to another folder.")
        # Until the files are in place, both the old ones and the new are this export's.
        receipt.write_bytes(json.encode(_Receipt(sorted(earlier.union(written)))))
        move_files(draft, out, earlier)
        receipt.write_bytes(json.encode(_Receipt(written)))
    return dict(context.counts)
