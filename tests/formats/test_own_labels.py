import json

import openpyxl
import pytest

from turnmill.corpus.records import Dialogue, Label, Turn, notes
from turnmill.domains.pack import load_pack
from turnmill.formats.own_labels import own_labels
from turnmill.formats.read import read_source
from turnmill.formats.writers.export import ChatOptions, export

PACK = load_pack("generic")
MOOD, REASON = Label("mood", "model", "angry"), Label("reason", "given", "refund")
UNSURE = Label("outcome", "model", notes=notes(guess="resolved", chance=0.3))
TICKET = Dialogue(
    "t",
    (
        Turn("user", "Where is my parcel?", (MOOD, Label("anomaly", "given", "vague"))),
        Turn("system", "It left today."),
    ),
    labels=(REASON, UNSURE),
)


@pytest.mark.parametrize(("format", "file"), [("plain", "train.jsonl"), ("convlab", "data.zip")])
def test_own_layers_are_written_and_read_again(tmp_path, format, file):
    export([TICKET], format, tmp_path, PACK)
    [read] = (each for each in read_source(tmp_path / file) if isinstance(each, Dialogue))
    assert [own_labels(each) for each in (read, *read.turns)] == [(REASON,), (MOOD,), ()]


@pytest.mark.parametrize(
    ("format", "key"), [("messages", "messages"), ("llamafactory", "conversations")]
)
def test_a_chat_export_has_them_when_asked(tmp_path, format, key):
    export([TICKET], format, tmp_path, PACK)
    assert "labels" not in (tmp_path / "train.jsonl").read_text()
    export([TICKET], format, tmp_path, PACK, ChatOptions(labels=True))
    record = json.loads((tmp_path / "train.jsonl").read_bytes())
    assert record["labels"] == [
        {"layer": "reason", "origin": "given", "name": "refund", "value": ""}
    ]
    assert [[x["name"] for x in turn.get("labels", [])] for turn in record[key]] == [["angry"], []]
    [read] = read_source(tmp_path / "train.jsonl")
    assert [turn.text for turn in read.turns] == [turn.text for turn in TICKET.turns]


def test_the_spreadsheet_has_them(tmp_path):
    export([TICKET], "xlsx", tmp_path, PACK)
    header, first, _ = openpyxl.load_workbook(tmp_path / "dialogues.xlsx").active.values
    cells = dict(zip(header, first, strict=True))
    assert (cells["other_labels"], cells["dialogue_labels"]) == ("mood: angry", "reason: refund")
