"""Reading speed for each format, roles from what speakers say, and what survives an export."""

import csv
import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.data import public_data
from turnmill.corpus.records import Dialogue, Turn, note
from turnmill.domains.pack import load_pack
from turnmill.formats.chunks import Call
from turnmill.formats.read import read_source
from turnmill.formats.roles import from_call
from turnmill.formats.writers.export import FORMATS, export, lines

DIALOGUES = 10_000
SETS = {
    "MobileCS": "mobilecs/example.json",
    "CRSA": "crsa/RawDialoguesData.json",
    "CrossWOZ": "crosswoz/val.json.zip",
    "SGD": "sgd/dialogues_001.json",
    "ABCD": "abcd/abcd_sample.json",
}
LABELS = {"system": "客服", "user": "客户"}


def load(name: str) -> list[Dialogue]:
    return [d for d in read_source(public_data() / SETS[name]) if isinstance(d, Dialogue)]


def roles(dialogues: list[Dialogue]) -> Counter[str]:
    """Speakers get numbers, the agent 0 in every other call, and their roles are worked out."""
    outcomes = Counter(right=0, flagged=0, wrong=0)
    for number, dialogue in enumerate(dialogues):
        segments = [(str((number + (t.speaker == "user")) % 2), t.text) for t in dialogue.turns]
        found = from_call(Call(1, "", segments), {})
        right = [t.speaker for t in found.turns] == [t.speaker for t in dialogue.turns]
        outcomes["flagged" if note(found, "unclear_roles") else "right" if right else "wrong"] += 1
    return outcomes


def flagged(dialogues: list[Dialogue], labels: dict[str, str]) -> int:
    calls = (Call(1, "", [(labels[t.speaker], t.text) for t in d.turns]) for d in dialogues)
    return sum(bool(note(from_call(call, {}), "unclear_roles")) for call in calls)


def survivors(dialogues: list[Dialogue]) -> int:
    """Records that LLaMA-Factory keeps: human and gpt in strict turns, ending with gpt."""
    records = map(json.loads, lines(dialogues, "llamafactory", load_pack("generic")))
    speakers = ([turn["from"] for turn in record["conversations"]] for record in records)
    return sum(each == ["human", "gpt"] * (len(each) // 2) for each in speakers)


def write_sources(dialogues: list[Dialogue], folder: Path) -> Iterator[Path]:
    records = [
        {"id": d.id, "turns": [{"speaker": t.speaker, "text": t.text} for t in d.turns]}
        for d in dialogues
    ]
    log = (
        f"会话ID：{d.id}\n" + "".join(f"{LABELS[t.speaker]}：{t.text}\n" for t in d.turns)
        for d in dialogues
    )
    texts = {
        "plain.jsonl": "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records),
        "array.json": json.dumps(records, ensure_ascii=False),
        "log.txt": "".join(log),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
        yield folder / name
    with (folder / "turns.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((d.id, LABELS[t.speaker], t.text) for d in dialogues for t in d.turns)
        csv.writer(file).writerows([("会话ID", "角色", "内容"), *rows])
    yield folder / "turns.csv"
    yield folder / "xlsx" / "dialogues.xlsx"
    yield folder / "messages" / "train.jsonl"


def count(path: Path) -> int:
    return sum(isinstance(each, Dialogue) for each in read_source(path))


def report(title: str, work: Callable[..., object], *arguments: object) -> None:
    start = time.process_time()
    work(*arguments)
    print(
        f"  {title:16} {DIALOGUES / (time.process_time() - start):9,.0f} dialogues per CPU second"
    )


def main() -> None:
    sets = {name: load(name) for name in SETS}
    print("Roles of numbered speakers")
    for name, dialogues in sets.items():
        print(f"  {name:10} {dict(roles(dialogues))}")
    every = [dialogue for each in sets.values() for dialogue in each]
    swapped = dict(zip(LABELS, reversed(LABELS.values()), strict=True))
    print(f"Of {len(every):,} with their own labels, flagged: {flagged(every, LABELS):,}")
    print(f"With the labels swapped: {flagged(every, swapped):,}")
    first = [d for each in sets.values() for d in each if d.turns[0].speaker == "system"]
    print(f"Agent-first calls that LLaMA-Factory keeps: {survivors(first)} of {len(first)}")

    seeds = [tuple(Turn(t.speaker, t.text) for t in d.turns) for d in sets["CrossWOZ"]]
    corpus = [Dialogue(f"c{n}", seeds[n % len(seeds)]) for n in range(DIALOGUES)]
    with tempfile.TemporaryDirectory() as name:
        print(f"Exporting {DIALOGUES:,} dialogues of CrossWOZ's length, with no labels")
        for format in FORMATS:
            report(format, export, corpus, format, Path(name, format), load_pack("generic"))
        print("Reading them")
        for path in write_sources(corpus, Path(name)):
            report(path.name, count, path)
            assert count(path) == DIALOGUES


if __name__ == "__main__":
    main()
