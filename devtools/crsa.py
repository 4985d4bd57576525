"""CRSA's dialogues for the rule checks, picked without asking the rules."""

import json
import re
from collections.abc import Iterable, Iterator

from devtools.data import data_folder
from turnmill.corpus.records import Dialogue, Note, Speaker, Turn

# The agent reads the booking back. This picks the complete dialogues without asking the rules.
BOOKED = re.compile(r"已经?(?:成功)?为您(?:订好|预[订定])")
SPEAKERS: dict[str, Speaker] = {
    "系统": "system",
    "system": "system",
    "用户": "user",
    "user": "user",
}


def dialogue(name: str, turns: Iterable[tuple[str, str]], *notes: Note) -> Dialogue:
    return Dialogue(name, tuple(Turn(SPEAKERS[who], text) for who, text in turns), notes=notes)


def complete_dialogues() -> Iterator[Dialogue]:
    """From the raw file, and from the response examples, whose flights have prices."""
    folder = data_folder() / "crsa"
    for name, turns in json.loads((folder / "RawDialoguesData.json").read_bytes()).items():
        if BOOKED.search([*turns.values()][-1]):
            yield dialogue(name, ((key.split("_")[0], text) for key, text in turns.items()))
    annotated = {each.turns[-3:]: each for each in excerpts(longest=False)}
    for number, record in enumerate(json.loads((folder / "train.json").read_bytes())):
        if BOOKED.search(record["output"]):
            last = json.loads(record["input"])["Dialogue"]["user"]["utterances"]
            for each in annotated.values():
                if each.turns[-1].text == last and each.turns[-2].text in record["input"]:
                    times = re.findall(r"\d\d:\d\d", record["output"])
                    if times and any(times[0] in turn.text for turn in each.turns):
                        yield Dialogue(
                            f"r{number}", (*each.turns, Turn("system", record["output"]))
                        )
                        break


def excerpts(longest: bool = True) -> list[Dialogue]:
    """The annotated prefixes; by default only the longest of each dialogue."""
    records = json.loads((data_folder() / "crsa" / "AnnotationTrainData.json").read_bytes())
    texts = sorted({record["input"].strip("'") for record in records})
    return [
        dialogue(f"a{n}", re.findall(r"^(系统|用户)：(.*)", text, re.M), Note("excerpt", "true"))
        for n, (text, later) in enumerate(zip(texts, [*texts[1:], ""], strict=True))
        if not (longest and later.startswith(text))
    ]
