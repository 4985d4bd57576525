import json
import subprocess
import sys
from pathlib import Path

import pytest

from turnmill.corpus.layers import LAYERS, Layer, layers_with
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.section import validate


@pytest.mark.parametrize(
    ("properties", "names"),
    [
        ({"running": True, "groups": "none"}, "stage control choice state personal"),
        ({"describes": "manner"}, "stage question statement act intent control original"),
        ({"describes": "state"}, "choice state personal collected"),
        ({"dictation": True, "running": False}, "action piece"),
        ({"slot_values": True}, "state personal"),
        ({"clauses": True}, "question statement"),
        ({"groups": "dialogue", "learnt": True}, "entity triple"),
        ({"learnt_from": "state"}, "choice slot"),
        ({"personal": True}, "personal piece collected"),
        ({"released": False}, "surrogate"),
    ],
)
def test_questions_to_the_table(properties, names):
    assert layers_with(**properties) == tuple(names.split())


def test_a_layer_can_be_declared_in_yaml_and_asked_about():
    reason = validate(Layer, {"level": "dialogue", "names": ["refund"]}, "pack.yaml")
    assert layers_with({**LAYERS, "reason": reason}, level="dialogue", learnt=True)[-1] == "reason"
    assert not reason.applies_to("user")
    with pytest.raises(TurnmillError, match="a span needs a turn"):
        validate(Layer, {"level": "dialogue", "form": "span"}, "pack.yaml")


def test_the_vocabulary_has_the_layers_for_which_a_pack_lists_names():
    telecom, airline = load_pack("telecom"), load_pack("airline")
    assert set(telecom.user_attributes) <= set(telecom.vocabulary()["triple"])
    names = airline.vocabulary()
    assert names["stage"] == tuple(airline.stages)
    assert sorted(names["state"] + names["personal"]) == sorted(names["slot"])
    assert "slot" not in Pack(name="x", slots={"phone": {"personal": "phone"}}).vocabulary()


def test_a_pack_must_be_in_a_known_language():
    with pytest.raises(TurnmillError, match="language: no language 'xx': give en"):
        validate(Pack, {"name": "x", "language": "xx"}, "pack.yaml")


def test_the_docs_describe_each_layer_as_it_is_declared():
    page = (Path(__file__).parents[2] / "docs/records.md").read_text("utf-8")
    table = page.partition("\n| Layer |")[2].partition("\n\n")[0].splitlines()[2:]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:6]] for line in table]

    def place(layer):
        turn = f"{layer.speaker} turn"
        return {"turn": turn, "dialogue": "dialogue", "both": f"{turn}, dialogue"}[layer.level]

    assert rows == [
        [name, place(each), "many" if each.many else "one", each.form, each.description]
        for name, each in LAYERS.items()
    ]


def test_a_row_in_the_table_is_all_that_a_new_layer_needs(tmp_path):
    command = [sys.executable, "-m", "tests.corpus.new_layers", tmp_path]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    assert json.loads(output) == {
        "cells": [
            ["手机客服，请讲", "", "", ""],
            ["这个手机很好用", "calm", "quality", "device: 手机"],
        ],
        "editable": ["emotion", "theme", "product"],
        "allowed": ["calm", "angry"],
    }
