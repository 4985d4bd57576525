"""`generate` and `screen` with a writer and a reviewer who answer through files.

    python -m benchmarks.writing FOLDER [TOKENIZER.json]

Each prompt that has no answer is written to FOLDER/write or FOLDER/review as NAME.prompt.txt. Have
any model answer it in NAME.reply.txt, and run this again. With all the answers, it gives the
figures. Tokens are counted by the tokenizer, or else estimated.
"""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import pyarrow.parquet as pq
from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix
from tokenizers import Tokenizer

from benchmarks.data import public_data
from tests.llm.server import Server, prompt, task
from tests.workspaces import make_workspace, plant
from turnmill.corpus.records import Dialogue, Turn, is_partial, layer, note
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.llm.structured import json_values
from turnmill.synthesis.generate.generation import Generation
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

DIALOGUES = 20
SETS = {
    "zh": ("airline", "crsa/RawDialoguesData.json"),
    "en": ("docs/examples/hotel.yaml", "sgd/dialogues_001.json"),
}


class Desk:
    """Answers the requests of one language from the files, and keeps what was asked."""

    def __init__(self, folder: Path, language: str) -> None:
        self.folder, self.language = folder, language
        self.asked: dict[str, dict[str, str]] = {"write": {}, "review": {}}
        self.unanswered = 0

    def reply(self, kind: str, name: str) -> str:
        file = self.folder / kind / f"{name}.reply.txt"
        return file.read_text("utf-8") if file.exists() else ""

    def __call__(self, body: dict[str, Any]) -> str:
        kind, text = task(body).lower(), prompt(body)
        if kind not in self.asked:
            return "ok"
        name = self._name(kind, text)
        self.asked[kind][name] = text
        if not (reply := self.reply(kind, name)):
            self.unanswered += 1
            parts = (f"[{each['role']}]\n{each['content']}\n" for each in body["messages"])
            (self.folder / kind).mkdir(exist_ok=True)
            (self.folder / kind / f"{name}.prompt.txt").write_text("\n".join(parts), "utf-8")
        return reply or "No answer yet."

    def _name(self, kind: str, text: str) -> str:
        if kind == "write":
            return f"{self.language}-{int(re.findall(r'# Plan 0-([0-9]+)', text)[0]):02}"
        shown = text.partition("<dialogue>")[2]
        return max(self.asked["write"], key=lambda n: fuzz.ratio(shown, self._texts(n)))

    def _texts(self, name: str) -> str:
        turns = first_object(self.reply("write", name)).get("turns", [])
        return " ".join(f"{each['text']} {each.get('labels')}" for each in turns)


def first_object(text: str) -> dict[str, Any]:
    return next((each for each in json_values(text) if isinstance(each, dict)), {})


def build(desk: Desk) -> Workspace:
    domain, source = SETS[desk.language]
    with Server(desk) as server:
        params = {
            "sources": [{"path": str(public_data().resolve() / source)}],
            "llm": server.settings,
            "generate": {"dialogues": DIALOGUES, "attempts": 1},
            "run": {"workers": 1},
        }
        workspace = make_workspace(desk.folder / "workspaces" / desk.language, params, domain)
        if not workspace.is_built("standardize"):
            for stage in ("anonymize", "clean", "prune", "standardize"):
                run_stage(workspace, stage)
            plant(workspace, "simulate", [])
        for folder in (workspace.private / "replies", workspace.root / "data/plans"):
            shutil.rmtree(folder, ignore_errors=True)
        # One try each is to be measured, not topped up.
        with patch.object(Generation, "has_failed", return_value=False), suppress(TurnmillError):
            run_stage(workspace, "generate")
            run_stage(workspace, "screen")
    return workspace


def items(labels: str) -> Iterator[tuple[str, str, str]]:
    """Layer, name and value, read apart from the product's parser."""
    for part in filter(None, map(str.strip, labels.split(";"))):
        head, _, body = part.partition(":")
        for item in body.split("|"):
            name, _, value = item.strip().partition("=")
            yield head.partition("#")[0], name, value


def is_stored(turn: Turn, name: str, key: str, value: str) -> bool:
    def bare(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    found = [each for each in layer(turn, name) if each.name == key]
    if name == "state" and not value:
        return not found
    surrogates = [each.value for each in layer(turn, "surrogate")]
    return any(
        bare(value) in ("", bare(each.value), bare(note(each, "slot")))
        or (name == "state" and each.value.endswith(value))
        or any(other in each.value for other in surrogates)
        for each in found
    )


def count_labels(desk: Desk, dialogue: Dialogue) -> Counter[str]:
    """A label counts as right unless the reviewer calls it wrong."""
    name, counts = f"{desk.language}-{dialogue.origin.row:02}", Counter[str]()
    wrong = first_object(desk.reply("review", name)).get("wrong", [])
    struck = {(each["turn"], *item[:2]) for each in wrong for item in items(each["labels"])}
    written = first_object(desk.reply("write", name))["turns"]
    for number, (said, turn) in enumerate(zip(written, dialogue.turns, strict=True), 1):
        counts["partial"] += sum(map(is_partial, turn.labels))
        counts["in all"] += len(turn.labels)
        for item in items(said.get("labels", "")):
            if (number, *item[:2]) in struck:
                counts["wrong"] += 1
            elif is_stored(turn, *item):
                counts["stored"] += 1
            else:
                counts["lost"] += 1
                print(f"  lost: {name} turn {number} {item}")
    return counts


def report(desk: Desk, workspace: Workspace, tokens: Callable[[str], int]) -> None:
    rows = pq.read_table(workspace.folder("generate") / "trace").to_pylist()
    accepted = [each for each in stream(workspace.shards("screen")) if each.kind == "llm"]
    print(f"{desk.language}: {len(accepted)} of {len(rows)} accepted")
    for number, row in enumerate(rows, 1):
        if row["verdict"] != "accept":
            by = "the reviewer" if row["scores"] else "a rule"
            print(f"  {number}: {row['verdict']} by {by}, {row['reason']}: {row['detail']}")
    labels = sum((count_labels(desk, each) for each in accepted), Counter[str]())
    right = labels["stored"] + labels["lost"]
    print(f"  labels: {labels['stored']} of {right} right ones stored, {labels['wrong']} struck")
    print(f"  marked partial: {labels['partial']} of {labels['in all']} stored labels")
    total = cached = 0
    for kind, asked in desk.asked.items():
        first, *others = prompts = list(asked.values())
        shared = min(Prefix.similarity(first, each) for each in others)
        sizes, prefix = list(map(tokens, prompts)), tokens(first[:shared])
        total, cached = total + sum(sizes), cached + prefix * len(sizes)
        print(f"  {kind}: {fmean(sizes):,.0f} tokens a prompt, {prefix / fmean(sizes):.0%} prefix")
    print(f"  {total / len(accepted):,.0f} prompt tokens for each accepted one")
    print(f"  {cached / total:.0%} of all prompt tokens are a prefix")
    print("  told from real:", workspace.manifest("generate").metrics.get("told_from_real"))


def main(folder: Path, tokenizer: Tokenizer | None) -> None:
    def tokens(text: str) -> int:
        return len(tokenizer.encode(text).ids) if tokenizer else len(text.encode()) // 4

    folder.mkdir(parents=True, exist_ok=True)
    for language in SETS:
        desk = Desk(folder, language)
        workspace = build(desk)
        if desk.unanswered:
            print(f"{language}: {desk.unanswered} prompts in {folder} wait for an answer")
        else:
            report(desk, workspace, tokens)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Tokenizer.from_file(sys.argv[2]) if sys.argv[2:] else None)
