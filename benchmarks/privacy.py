"""What the anonymizer catches, what it spares, and how fast it is.

python -m benchmarks.privacy [--simulated N] [--corpus FOLDER]
"""

import argparse
import json
import re
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks.data import public_data
from benchmarks.privacy_cases import MARKED, faults, load
from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.formats.read import read_source
from turnmill.language.spoken import find_runs, join_runs
from turnmill.privacy.anonymizer import Anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.symbols import fours
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

KEY = b"benchmark" * 4


def texts(private: Anonymizer, dialogue: Dialogue) -> list[str]:
    bare = Dialogue("1", tuple(Turn(turn.speaker, turn.text) for turn in dialogue.turns))
    return [turn.text for turn in private.anonymize([bare])[0].dialogue.turns]


def report(name: str, results: Iterable[bool]) -> None:
    results = list(results)
    print(f"{name}: {sum(results)} of {len(results)} ({sum(results) / len(results):.2%})")


def cases(private: Anonymizer, name: str) -> None:
    found = [(case, faults(case, texts(private, case.dialogue))) for case in load(name)]
    secret = [(case, each) for case, each in found if MARKED.search("".join(case.marked))]
    report(f"{name} cases that leak nothing", ("leak" not in each for _, each in secret))
    report(f"{name} cases with all else intact", ("damaged" not in each for _, each in found))
    report(f"{name} cases that agree", ("inconsistent" not in f for case, f in found if case.same))


def simulated(private: Anonymizer, count: int) -> None:
    def pieces(text: str) -> set[str]:
        return set[str]().union(*(fours(run.text) for run in join_runs(text, find_runs(text))))

    def is_clean(dialogue: Dialogue) -> bool:
        return all(
            pieces(label.value).isdisjoint(pieces(text))
            for turn, text in zip(dialogue.turns, texts(private, dialogue), strict=True)
            for label in layer(turn, "piece")
        )

    for kind in ("phone", "id", "plate"):
        dialogues = (simulate(kind, seed, SubslotSettings()) for seed in range(count))
        report(f"simulated {kind} dialogues with no four digits left", map(is_clean, dialogues))


def aishell(private: Anonymizer) -> None:
    gone, changed = [], []
    for block in (
        (public_data() / "aishell-ner/dev.bio.txt").read_text("utf-8").strip().split("\n\n")
    ):
        characters, tags = zip(*map(str.split, block.split("\n")), strict=True)
        text = "".join(characters)
        marks = "".join(tag[0] if tag.endswith("PER") else "O" for tag in tags)
        names = [text[slice(*each.span())] for each in re.finditer("BI*", marks)]
        [result] = texts(private, Dialogue("1", (Turn("user", text),)))
        gone += [name not in result for name in names]
        changed += [] if names else [result != text]
    report("AISHELL-NER names gone", gone)
    report("AISHELL-NER nameless sentences changed", changed)


def crosswoz(private: Anonymizer) -> Iterator[bool]:
    """Whether each turn changed, of those whose acts give no phone number and no address."""
    with zipfile.ZipFile(public_data() / "crosswoz/val.json.zip") as archive:
        dialogues = json.loads(archive.read("val.json")).values()
    for messages in (each["messages"] for each in dialogues):
        turns = (Turn("user" if m["role"] == "usr" else "system", m["content"]) for m in messages)
        for message, text in zip(
            messages, texts(private, Dialogue("1", tuple(turns))), strict=True
        ):
            given = [slot for act, _, slot, _ in message["dialog_act"] if act == "Inform"]
            if not {"电话", "地址"} & set(given) and not re.search(r"\d{7}", message["content"]):
                yield text != message["content"]


def speed(corpus: Path) -> None:
    private = Anonymizer(AnonymizeSettings(), KEY, None)
    dialogues = (each for each in read_source(corpus) if isinstance(each, Dialogue))
    turns, seconds = 0, 0.0
    while batch := list(islice(dialogues, 2000)):
        start = time.process_time()
        private.anonymize(batch)
        seconds += time.process_time() - start
        turns += sum(len(each.turns) for each in batch)
    print(f"{turns / seconds:,.0f} utterances per CPU second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", type=int, default=1000, help="dialogues of each kind")
    parser.add_argument("--corpus", type=Path, help="time the anonymizer on this source instead")
    arguments = parser.parse_args()
    if arguments.corpus:
        speed(arguments.corpus)
        return
    private = Anonymizer(AnonymizeSettings(), KEY, None)
    for name in ("development", "held_out"):
        cases(private, name)
    simulated(private, arguments.simulated)
    aishell(private)
    report("CrossWOZ turns with no phone or address that changed", crosswoz(private))


if __name__ == "__main__":
    main()
