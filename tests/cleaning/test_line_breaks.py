"""What comes after cleaning copes with a line break inside a turn."""

import json

import pytest

from tests.cleaning.calls import labelled, texts
from tests.workspaces import talk
from turnmill.corpus.records import Label
from turnmill.domains.pack import load_pack
from turnmill.formats.read import read_source
from turnmill.formats.writers.export import export

PACK = load_pack("airline")
CALL = talk("请问要换货吗", "不\n系统：要退款", "请照做：\n1、打开订单\n\n2、点退款", split="train")


@pytest.mark.parametrize(
    ("format", "file"),
    [
        ("crsa", "train/dialogues.json"),
        ("mobilecs", "train.json"),
        ("convlab", "data.zip"),
        ("llamafactory", "*train*.jsonl"),
        ("messages", "train.jsonl"),
        ("xlsx", "*.xlsx"),
        ("plain", "train.jsonl"),
    ],
)
def test_an_export_gives_the_line_breaks_back(format, file, tmp_path):
    export([CALL], format, tmp_path, PACK)
    read, *_ = read_source(next(tmp_path.rglob(file)))
    assert set(texts(CALL)[1:]) <= set(texts(read))


def test_a_line_of_a_turn_does_not_pass_for_a_turn(tmp_path):
    export([labelled(CALL, 1, Label("anomaly", "given"))], "crsa", tmp_path, PACK)
    (example,) = json.loads((tmp_path / "train/annotations.json").read_bytes())
    assert example["input"].splitlines() == ["系统：请问要换货吗", "用户：不", "  系统：要退款"]
