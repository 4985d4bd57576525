"""Runs the examples of docs/curation.md and docs/layouts.md."""

import json
import re
import shutil
from pathlib import Path

import yaml

from devtools.backbones import quick_settings
from devtools.commands import configure, run
from tests.formats.samples import calls, read

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def records(folder):
    return [
        json.loads(line)
        for file in folder.glob("*.jsonl")
        for line in file.read_bytes().splitlines()
    ]


def test_the_example_of_a_layout(tmp_path):
    [record], [settings] = blocks("layouts.md", "json"), blocks("layouts.md", "yaml")
    layout = yaml.safe_load(settings)["sources"][0]["layout"]
    turns = [("user", "My kettle leaks."), ("system", "I will send a new one.")]
    assert calls(read(tmp_path, record, layout=layout)) == [("r1", turns)]


def test_from_a_help_desk_to_a_fine_tuning_set(tmp_path):
    first, last = blocks("curation.md", "sh")
    shutil.copy(DOCS / "examples" / "tickets.csv", tmp_path)
    shown = run(tmp_path, "sh", "-ec", first).stdout
    assert shown.count("1 private_note") == 2 and "Tobias" not in shown

    root = tmp_path / "support"
    (root / "steps.py").write_text(blocks("curation.md", "python")[0])
    configure(root, **yaml.safe_load(blocks("curation.md", "yaml")[0]))
    configure(root, train=quick_settings(tmp_path), simulate={"teaching": 0})
    assert "too short to learn from" in run(root, "sh", "-ec", last).stdout

    chats = records(root / "exports" / "messages")
    assert len(chats) == 5
    assert {tuple(m["role"] for m in each["messages"][:3]) for each in chats} == {
        ("system", "user", "assistant")
    }
    assert "Certainly." in str(chats)
    assert not re.search(r"Second claim|wrote:|\{\{|regards|555 0147", str(chats))
    [refund] = records(root / "exports" / "plain")
    assert {"layer": "reason", "origin": "given", "name": "refund"} in refund["labels"]
    assert {"name": "CSAT", "value": "5"} in refund["notes"]
