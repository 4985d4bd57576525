"""The files of each export format."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from msgspec import json
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, exchanges, is_labelled
from turnmill.domains.pack import Pack
from turnmill.formats.corpora import convlab, crsa
from turnmill.formats.writers import chat

DUMMY_DIALOGUES = 10
ANNOTATE = "阅读这段客服对话，用 JSON 给出最后一轮的 Context、Dialogue 和 Slots。"
RESPOND = "这是一段客服对话到目前为止的标注。请写出客服的下一句话。"

Json = dict[str, Any]
Write = Callable[[str, bytes], None]


def dataset_name(pack: Pack) -> str:
    """ConvLab splits its ids at hyphens, and LLaMA-Factory its lists of names at commas."""
    return "turnmill_" + re.sub(r"\W+", "_", pack.name)


def write_json(path: Path, value: object) -> None:
    path.write_bytes(json.format(json.encode(value)) + b"\n")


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
    turns = dialogue.turns
    for _, user in exchanges(dialogue):
        if user is None or not is_labelled(turns[user], "anomaly"):
            continue
        prefix = replace(dialogue, turns=turns[: user + 1])
        record = json.encode(crsa.to_record(prefix, pack)).decode()
        text = "\n".join(f"{crsa.SPEAKERS[turn.speaker]}：{turn.text}" for turn in prefix.turns)
        yield "annotations", {"instruction": ANNOTATE, "input": text, "output": record}
        for response in turns[user + 1 : user + 2]:
            if response.speaker == "system":
                yield (
                    "responses",
                    {"instruction": RESPOND, "input": record, "output": response.text},
                )


def write_crsa(
    dialogues: Iterable[Dialogue], folder: Path, pack: Pack, counts: Counter[str]
) -> None:
    with open_files(folder) as write:
        for dialogue in dialogues:
            split = dialogue.split or "train"
            raw = {f"{turn.speaker}_{n}": turn.text for n, turn in enumerate(dialogue.turns, 1)}
            write(f"{split}/dialogues.json", json.encode(raw))
            counts["dialogues"] += 1
            for name, example in _crsa_examples(dialogue, pack):
                write(f"{split}/{name}.json", json.encode(example))
                counts[name] += 1


def convlab_converter(pack: Pack, counts: Counter[str]) -> Callable[[Dialogue], Json]:
    numbers: Counter[str] = Counter()

    def convert(dialogue: Dialogue) -> Json:
        split = dialogue.split or "train"
        numbers[split] += 1
        joined = replace(dialogue, turns=tuple(chat.alternate(dialogue.turns, counts)))
        return convlab.to_record(joined, pack, dataset_name(pack), numbers[split] - 1)

    return convert


def write_convlab(records: Iterable[Json], folder: Path, pack: Pack) -> None:
    """The ontology is whole only after the last dialogue, so they are written in a second pass."""
    ontology, draft, dummies = convlab.Ontology(), folder / "draft.jsonl", list[Json]()
    with draft.open("wb") as file:
        for record in records:
            ontology.add(record)
            file.write(json.encode(record) + b"\n")

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(f"data/{name}.json")  # dated 1980, so equal input gives equal bytes
        info.compress_type = zipfile.ZIP_DEFLATED
        return info

    with zipfile.ZipFile(folder / "data.zip", "w") as archive, draft.open("rb") as lines:
        archive.writestr(entry("ontology"), json.format(json.encode(ontology.to_record(pack))))
        with archive.open(entry("dialogues"), "w", force_zip64=True) as out:
            out.write(b"[\n")
            for number, line in enumerate(lines):
                record = ontology.conform(json.decode(line))
                out.write((b",\n" if number else b"") + json.encode(record))
                dummies += [record] if number < DUMMY_DIALOGUES else []
            out.write(b"\n]\n")
    draft.unlink()
    write_json(folder / "dummy_data.json", dummies)


def write_dataset_info(folder: Path, pack: Pack) -> None:
    files = sorted(folder.glob("*.jsonl"))
    entries = {f"{dataset_name(pack)}_{file.stem}": chat.dataset_entry(file.name) for file in files}
    write_json(folder / "dataset_info.json", entries)
