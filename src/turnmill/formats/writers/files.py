"""The files of each export format."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, exchanges, is_known
from turnmill.domains.pack import Pack
from turnmill.formats.corpora import convlab, crsa
from turnmill.formats.writers import chat
from turnmill.language.lexicon import word_lists
from turnmill.language.text import hanging
from turnmill.storage import write_json

DUMMY_DIALOGUES = 10
# ConvLab's checker passes over a data set that has no such file.
PREPROCESS = '''"""`turnmill export convlab` has written data.zip in the unified format."""

from pathlib import Path


def preprocess():
    if not Path(__file__).with_name("data.zip").exists():
        raise FileNotFoundError("data.zip is missing: run `turnmill export convlab`")


if __name__ == "__main__":
    preprocess()
'''

Json = dict[str, Any]
Write = Callable[[str, bytes], None]
Records = Iterable[tuple[Dialogue, Any]]
"""Each dialogue, with what the format makes of it."""


class Context(NamedTuple):
    pack: Pack
    counts: Counter[str]
    """Of the dialogues, and of what was reshaped or skipped."""
    chat: chat.ChatOptions


def dataset_name(pack: Pack) -> str:
    """ConvLab splits its ids at hyphens, and LLaMA-Factory its lists of names at commas."""
    return "turnmill_" + re.sub(r"\W+", "_", pack.name)


@contextmanager
def open_files(folder: Path) -> Iterator[Write]:
    """Yield a function that adds a record to a file: a line of `.jsonl`, an item of `.json`."""
    files: dict[str, IO[bytes]] = {}
    with ExitStack() as stack:

        def write(name: str, record: bytes) -> None:
            separator = b",\n" if name in files else b"[\n"
            if name not in files:
                (folder / name).parent.mkdir(exist_ok=True)
                files[name] = stack.enter_context((folder / name).open("wb"))
            files[name].write(separator + record if name.endswith(".json") else record + b"\n")

        yield write
        for name, file in files.items():
            file.write(b"\n]\n" if name.endswith(".json") else b"")


def _crsa_examples(dialogue: Dialogue, pack: Pack) -> Iterator[tuple[str, Json]]:
    """For each labelled exchange, an example of annotating it and one of responding to it."""
    turns, asks = dialogue.turns, word_lists("instructions", "zh")
    for _, user in exchanges(dialogue):
        if user is None or not is_known(turns[user], "anomaly"):
            continue
        prefix = replace(dialogue, turns=turns[: user + 1])
        record = json.encode(crsa.to_record(prefix, pack)).decode()
        text = "\n".join(f"{crsa.SPEAKERS[t.speaker]}：{hanging(t.text)}" for t in prefix.turns)
        yield "annotations", {"instruction": asks["annotate"][0], "input": text, "output": record}
        for response in turns[user + 1 : user + 2]:
            if response.speaker == "system":
                yield (
                    "responses",
                    {"instruction": asks["respond"][0], "input": record, "output": response.text},
                )


def write_splits(records: Records, folder: Path, _: Context, suffix: str = "jsonl") -> None:
    with open_files(folder) as write:
        for dialogue, record in records:
            write(f"{dialogue.split or 'train'}.{suffix}", json.encode(record))


def write_crsa(records: Records, folder: Path, context: Context) -> None:
    with open_files(folder) as write:
        for dialogue, _ in records:
            split = dialogue.split or "train"
            raw = {f"{turn.speaker}_{n}": turn.text for n, turn in enumerate(dialogue.turns, 1)}
            write(f"{split}/dialogues.json", json.encode(raw))
            for name, example in _crsa_examples(dialogue, context.pack):
                write(f"{split}/{name}.json", json.encode(example))
                context.counts[name] += 1


def convlab_converter(context: Context) -> Callable[[Dialogue], Json]:
    pack, counts, numbers = context.pack, context.counts, Counter[str]()

    def convert(dialogue: Dialogue) -> Json:
        split = dialogue.split or "train"
        numbers[split] += 1
        joined = replace(dialogue, turns=tuple(chat.alternate(dialogue.turns, counts)))
        return convlab.to_record(joined, pack, dataset_name(pack), numbers[split] - 1)

    return convert


def write_convlab(records: Records, folder: Path, context: Context) -> None:
    """The ontology is whole only after the last dialogue, so they are written in a second pass."""
    ontology, draft, dummies = convlab.Ontology(), folder / "draft.jsonl", list[Json]()
    with draft.open("wb") as file:
        for _, record in records:
            ontology.add(record)
            file.write(json.encode(record) + b"\n")

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(f"data/{name}.json")  # dated 1980, so equal input gives equal bytes
        info.compress_type = zipfile.ZIP_DEFLATED
        return info

    with zipfile.ZipFile(folder / "data.zip", "w") as archive, draft.open("rb") as lines:
        described = json.encode(ontology.to_record(context.pack))
        archive.writestr(entry("ontology"), json.format(described))
        with archive.open(entry("dialogues"), "w", force_zip64=True) as out:
            out.write(b"[\n")
            for number, line in enumerate(lines):
                record = ontology.conform(json.decode(line))
                out.write((b",\n" if number else b"") + json.encode(record))
                dummies += [record] if number < DUMMY_DIALOGUES else []
            out.write(b"\n]\n")
    draft.unlink()
    write_json(folder / "dummy_data.json", dummies)
    (folder / "preprocess.py").write_text(PREPROCESS, "utf-8")


def write_llamafactory(records: Records, folder: Path, context: Context) -> None:
    write_splits(records, folder, context)
    entries = {
        f"{dataset_name(context.pack)}_{file.stem}": chat.dataset_entry(file.name, context.chat)
        for file in sorted(folder.glob("*.jsonl"))
    }
    write_json(folder / "dataset_info.json", entries)


def write_spreadsheet(records: Records, folder: Path, context: Context) -> None:
    from turnmill.formats.writers.spreadsheet import write_workbook

    write_workbook((each for each, _ in records), folder / "dialogues.xlsx", context.counts)


def spreadsheet_bytes(records: Records, context: Context) -> Iterator[bytes]:
    from turnmill.formats.writers.spreadsheet import write_workbook

    write_workbook((each for each, _ in records), workbook := io.BytesIO(), context.counts)
    yield workbook.getvalue()


def json_lines(records: Records, _: Context) -> Iterator[bytes]:
    return (json.encode(record) + b"\n" for _, record in records)
