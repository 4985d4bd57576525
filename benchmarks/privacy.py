"""What the anonymizer catches, what it spares, and how fast it is.

python -m benchmarks.privacy [--fast] [--simulated N] [--corpus FOLDER]
"""

import argparse
import re
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from pathlib import Path

from benchmarks.data import public_data
from devtools.leaks import score
from devtools.privacy_cases import MARKED, faults, load
from devtools.privacy_data import aishell, crosswoz, is_held_out, read_cases
from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.formats.read import read_source
from turnmill.language.spoken import find_runs, join_runs
from turnmill.privacy.anonymizer import Anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.surrogates.symbols import grams
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

KEY = b"benchmark" * 4
UNSEEN = Path(__file__).with_name("cases") / "unseen_calls.jsonl"
TICKETS = UNSEEN.with_name("unseen_tickets.jsonl")

Tool = Callable[[Sequence[Turn]], list[str]]
"""Gives the anonymized text of each turn."""


def as_tool(private: Anonymizer) -> Tool:
    def texts(turns: Sequence[Turn]) -> list[str]:
        bare = Dialogue("1", tuple(Turn(turn.speaker, turn.text) for turn in turns))
        return [turn.text for turn in private.anonymize([bare])[0].dialogue.turns]

    return texts


def report(name: str, results: Iterable[bool]) -> None:
    if results := list(results):
        print(f"{name}: {sum(results)} of {len(results)} ({sum(results) / len(results):.1%})")


def secrets(tool: Tool, name: str, cases: list[dict]) -> None:
    scores = [(case, score(case, tool([Turn(**turn) for turn in case["turns"]]))) for case in cases]
    report(f"{name}, no leak", (all(each.gone) for _, each in scores if each.gone))
    report(f"{name}, secrets gone", (gone for _, each in scores for gone in each.gone))
    report(f"{name}, phrases kept", (kept for _, each in scores for kept in each.kept))
    report(
        f"{name}, harmless unchanged", (s.unchanged for case, s in scores if case.get("harmless"))
    )


def unseen(tool: Tool) -> None:
    for file, language in product((UNSEEN, TICKETS), ("zh", "en")):
        cases = [each for each in read_cases(file) if each["lang"] == language]
        secrets(tool, f"{file.stem} in {language}", cases)


def public(tool: Tool, most: int | None = None) -> None:
    """The tagger learns from none of the bank questions or JDDC, so more of those is scored."""
    for name in ("evi", "restaurants", "multidogo", "banking", "jddc"):
        rows = enumerate(read_cases(public_data() / f"privacy/{name}.jsonl"))
        is_scored = is_held_out if name not in ("banking", "jddc") else lambda row: row % 5 != 1
        secrets(tool, name, [case for row, case in rows if is_scored(row)][:most])


def own_cases(tool: Tool) -> None:
    found = [(case, faults(case, tool(case.dialogue.turns))) for case in load("held_out")]
    secret = [each for case, each in found if MARKED.search("".join(case.marked))]
    report("Held-out cases that leak nothing", ("leak" not in each for each in secret))
    report("Held-out cases with all else intact", ("damaged" not in each for _, each in found))
    report("Held-out cases that agree", ("inconsistent" not in f for case, f in found if case.same))


def simulated(tool: Tool, count: int) -> None:
    def pieces(text: str) -> set[str]:
        return set[str]().union(*(grams(run.text, 4) for run in join_runs(text, find_runs(text))))

    def is_clean(dialogue: Dialogue) -> bool:
        return all(
            pieces(label.value).isdisjoint(pieces(text))
            for turn, text in zip(dialogue.turns, tool(dialogue.turns), strict=True)
            for label in layer(turn, "piece")
        )

    for kind in ("phone", "id", "plate"):
        dialogues = (simulate(kind, seed, SubslotSettings()) for seed in range(count))
        report(f"Simulated {kind} dialogues with no four digits left", map(is_clean, dialogues))


def news(tool: Tool) -> None:
    gone, changed = [], []
    for row, (text, spans) in enumerate(aishell(public_data())):
        if is_held_out(row):
            names = [text[start:end] for start, end, tag in spans if tag == "PER"]
            [result] = tool([Turn("user", text)])
            gone += [name not in result for name in names]
            changed += [] if names else [result != text]
    report("AISHELL-NER names gone", gone)
    report("AISHELL-NER nameless sentences changed", changed)


def venues(tool: Tool) -> None:
    changed = []
    for row, messages in enumerate(crosswoz(public_data())):
        turns = [Turn("user" if m["role"] == "usr" else "system", m["content"]) for m in messages]
        for message, text in zip(messages, tool(turns), strict=True) if is_held_out(row) else ():
            given = [slot for act, _, slot, _ in message["dialog_act"] if act == "Inform"]
            if not {"电话", "地址"} & set(given) and not re.search(r"\d{7}", message["content"]):
                changed.append(text != message["content"])
    report("CrossWOZ turns with no phone or address that changed", changed)


def speed(private: Anonymizer, corpus: Path) -> None:
    dialogues = (each for each in read_source(corpus) if isinstance(each, Dialogue))
    private.anonymize(list(islice(dialogues, 50)))
    characters, seconds = 0, 0.0
    while batch := list(islice(dialogues, 2000)):
        start = time.process_time()
        private.anonymize(batch)
        seconds += time.process_time() - start
        characters += sum(len(turn.text) for each in batch for turn in each.turns)
    print(f"{characters / seconds:,.0f} characters a CPU second, once loaded")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="with statistical_names: false")
    parser.add_argument("--simulated", type=int, default=1000, help="dialogues of each kind")
    parser.add_argument("--corpus", type=Path, help="time the anonymizer on this source instead")
    arguments = parser.parse_args()
    private = Anonymizer(AnonymizeSettings(statistical_names=not arguments.fast), KEY, None)
    if arguments.corpus:
        speed(private, arguments.corpus)
        return
    for measure in (unseen, public, news, venues, own_cases):
        measure(as_tool(private))
    simulated(as_tool(private), arguments.simulated)


if __name__ == "__main__":
    main()
