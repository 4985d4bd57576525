"""Invented, labelled airline calls whose shape a test can set."""

import html
import re
from random import Random

from msgspec.structs import replace

from tests.workspaces import make_workspace, plant
from turnmill.corpus.records import Dialogue, Label, Origin, Turn, notes
from turnmill.quality.checks import read_results
from turnmill.tasks.runner import run_stage

STAGES = ("basic_information", "ticket_selection", "booking_information")
ACTS = ("demand_departure", "recommend_flight_options", "confirm_booking")
WORDS = (
    "明天",
    "早班",
    "靠窗",
    "直飞",
    "便宜",
    "行李",
    "改签",
    "餐食",
    "晚班",
    "转机",
    "报销",
    "退票",
)


def call(id, rng, kind, stretch=1, anomalies=0.3, words=3, stages=STAGES, acts=ACTS, slot="cabin"):
    turns, exchanges = [], rng.randint(3, 8) * stretch
    for number in range(exchanges):
        part = number * 3 // exchanges
        stage = Label("stage", "given", stages[part])
        asked, said = ("".join(rng.choices(WORDS, k=words)) for _ in range(2))
        anomaly = rng.choice(["vague", "alter"]) if rng.random() < anomalies else ""
        answer = (
            stage,
            Label("anomaly", "given", anomaly),
            Label("state", "given", slot, "经济舱"),
        )
        turns.append(Turn("system", f"{asked}可以吗", (stage, Label("act", "given", acts[part]))))
        turns.append(Turn("user", f"要{said}的", answer))
    return Dialogue(id, tuple(turns), kind, Origin(f"{kind}.jsonl", 1, id), "train")


def calls(count, kind="real", seed=0, **shape):
    rng = Random(f"{kind}{seed}")
    return [call(f"{kind}-{seed}-{number}", rng, kind, **shape) for number in range(count)]


def with_turn(dialogue, index, **changes):
    turns = list(dialogue.turns)
    turns[index] = replace(turns[index], **changes)
    return replace(dialogue, turns=tuple(turns))


def checked(root, dialogues, **params):
    """A workspace in which `validate` has run on the dialogues."""
    workspace = make_workspace(root, {"run": {"workers": 1}} | params)
    plant(workspace, "annotate", dialogues)
    run_stage(workspace, "validate")
    return workspace


def released(root, dialogues, **params):
    workspace = checked(root, dialogues, **params)
    run_stage(workspace, "publish")
    return workspace


def results(workspace):
    return read_results(workspace.folder("validate"))


def titles(workspace, status="failed"):
    return [each.title for each in results(workspace).having(status)]


def contents(*folders):
    files = [(folder, file) for folder in folders for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder.parent): file.read_bytes() for folder, file in files}


def visible(workspace, file="index.html"):
    """A page's text, with a space for each tag."""
    page = (workspace.root / "reports" / file).read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def card(workspace):
    return (workspace.folder("release") / "README.md").read_text("utf-8")


def withheld(layer, guess):
    return Label(layer, "model", notes=notes(guess=guess, chance=0.3))
