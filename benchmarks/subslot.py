"""Sub-slots: the simulator against the SSD paper's Table 2, and the tracker's accuracy and speed.

python -m benchmarks.subslot [simulator|offline|online|descriptions|ordinary]...
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.data import public_data
from turnmill.corpus.records import Dialogue, Turn, note
from turnmill.formats.read import read_source
from turnmill.language.zh.characters import character, homophones
from turnmill.language.zh.describing import shipped_entries
from turnmill.language.zh.retrieval import Index
from turnmill.metrics.intervals import mean
from turnmill.personal.values import KINDS
from turnmill.simulation.dictation.evaluation import score_offline, score_online, tracked_states
from turnmill.simulation.dictation.policy import rule_system
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import PAPER_SIZES, simulate, simulate_all
from turnmill.subslot.tracker import track

# Turns, pieces and distinct action paths.
TABLE_2 = {
    "phone": (13.01, 2.90, 3135),
    "id": (16.86, 4.15, 5412),
    "name": (9.86, 2.84, 2475),
    "plate": (13.90, 2.03, 3965),
}
TEMPLATE_SETS = {"bundled": SubslotSettings()} | {
    name: SubslotSettings(templates=str(Path(__file__).parent / "subslot_data" / f"{name}.yaml"))
    for name in ("second", "third", "fourth", "held_out")
}


def simulator() -> None:
    rows = defaultdict(list)
    started = time.process_time()
    for dialogue in simulate_all(SubslotSettings(dialogues=PAPER_SIZES)):
        path = " ".join(turn.labels[0].name for turn in dialogue.turns)
        pieces = len(note(dialogue.labels[0], "cuts").split())
        rows[dialogue.labels[0].name].append((len(dialogue.turns), pieces, path))
    print(f"40,000 dialogues in {time.process_time() - started:.1f} CPU s")
    for kind, (turns, pieces, paths) in TABLE_2.items():
        lengths, counts, walked = zip(*rows[kind], strict=True)
        print(
            f"{kind:6} turns {fmean(lengths):.2f} ({turns})  pieces {fmean(counts):.2f} ({pieces})"
            f"  paths {len(set(walked)):,} ({paths:,})"
        )


def offline() -> None:
    for name, settings in TEMPLATE_SETS.items():
        for kind in KINDS:
            dialogues = (simulate(kind, seed, settings) for seed in range(10_000, 10_500))
            scores = score_offline(dialogues, tracked_states)
            print(f"{name:9}{kind:6}", *(f"{key} {share:.1%}" for key, share in scores.items()))


def online() -> None:
    for kind in KINDS:
        scores = score_online(kind, rule_system, range(200), TEMPLATE_SETS["held_out"])
        print("{:6} success {:.1%}  turns {:.1f}".format(kind, *scores.values()))


def heard_as(char: str, hearing: str, rng: Random) -> str:
    alike = [each for each in homophones(char) if character(each).in_text > 100]
    toned = [each for each in alike if character(each).readings[0] == character(char).readings[0]]
    choices = {"heard right": [], "same tone": toned or alike, "any tone": alike}[hearing]
    return rng.choice(choices[:15] or [char])


def described_name(
    char: str, description: str, rng: Random, hearing: str
) -> tuple[Dialogue, str, str]:
    """A call with one homophone for the character throughout, its name, and the description."""
    heard = heard_as(char, hearing, rng)
    frame = rng.choice("王李张刘陈") + rng.choice(("{}", "小{}", "{}华"))
    said = description.replace(char, heard)
    texts = ["请问您的姓名是？", f"我叫{frame.format(heard)}", f"请问是哪个{heard}？", said]
    turns = tuple(Turn("user" if at % 2 else "system", text) for at, text in enumerate(texts))
    return Dialogue("", turns), frame.format(char), said


def descriptions() -> None:
    """Weights were set on the characters at even places in the file. This measures the odd."""
    known = list(json.loads((public_data() / "ssd/database.json").read_bytes())["nameDict"].items())
    index = Index(shipped_entries())
    for style, key in (("words", "word"), ("shapes", "pack")):
        cases = [
            (c, f"{t}的{c}" if key == "word" else t) for c, row in known[1::2] for t in row[key]
        ]
        for hearing in ("heard right", "same tone", "any tone"):
            rng = Random(0)
            calls = [described_name(char, text, rng, hearing) for char, text in cases]
            hits = defaultdict(list)
            for (char, _), (call, name, _) in zip(cases, calls, strict=True):
                hits[char].append([each.value for each in track(call).labels] == [name])
            if right := mean(list(hits.values())):
                figures = "{:.1%} ({:.1%}, {:.1%})".format(right.value, *right.interval())
                print(f"{style}, {hearing}: {figures} of {len(cases):,}")
        pairs = list(zip(cases, calls, strict=True))[::5]
        plain = fmean(
            [c for c, _ in index.search(said)[:1]] == [char] for (char, _), (*_, said) in pairs
        )
        print(f"{style}, any tone, TF-IDF retrieval alone: {plain:.1%} of {len(pairs):,}")


def ordinary() -> None:
    """Dialogues in which the user gives no such value: what is found there, and how fast."""
    path = next((public_data() / "crosswoz").glob("val*"))
    dialogues = [each for each in read_source(path) if isinstance(each, Dialogue)]
    started = time.process_time()
    found = sum(track(each) is not each for each in dialogues)
    speed = sum(len(each.turns) for each in dialogues) / (time.process_time() - started)
    print(f"CrossWOZ: a value in {found} of {len(dialogues)} dialogues, {speed:,.0f} turns a CPU s")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (simulator, offline, online, descriptions, ordinary)}
    for part in sys.argv[1:] or parts:
        parts[part]()
