"""Declares three layers, and follows them through every step that handles labels.

It runs as a process of its own, since modules ask the table when they are imported.
"""

import json
import sys
from pathlib import Path
from random import Random

from turnmill.corpus.layers import LAYERS, Layer

NEW = {
    "emotion": Layer(speaker="user", names=("calm", "angry")),
    "theme": Layer(speaker="user", many=True),
    "product": Layer(speaker="user", many=True, form="span"),
}


def record(number):
    rng = Random(number)
    product = rng.choice(["宽带", "手机", "电视"])
    emotion, words = rng.choice([("angry", "太差了"), ("calm", "很好用")])
    labels = [
        {"layer": "emotion", "name": emotion},
        {"layer": "theme", "name": "quality"},
        {"layer": "product", "name": "device", "value": product, "start": 2, "end": 4},
    ]
    given = [each | {"origin": "given"} for each in labels]
    turns = [
        {"speaker": "system", "text": "手机客服，请讲"},
        {"speaker": "user", "text": f"这个{product}{words}", "labels": given},
    ]
    return json.dumps({"id": str(number), "turns": turns})


def follow(folder):
    from python_calamine import CalamineWorkbook

    from devtools.backbones import quick_settings
    from turnmill.annotator.predict import annotate
    from turnmill.annotator.settings import TrainSettings
    from turnmill.annotator.training.examples import labelled, unlabelled
    from turnmill.annotator.training.train import train
    from turnmill.api import apply
    from turnmill.domains.pack import load_pack
    from turnmill.formats.writers.export import export
    from turnmill.review.choices import editable_layers

    (folder / "calls.jsonl").write_text("\n".join(map(record, range(200))))
    dialogues, pack = list(apply("read", folder / "calls.jsonl")), load_pack("generic")
    settings = TrainSettings(**quick_settings(folder, max_characters=6000, batch_characters=60))
    (folder / "model").mkdir()
    train(list(labelled(dialogues)), [], pack, settings, folder / "model")
    [predicted] = annotate([unlabelled(dialogues[0])], folder / "model")
    export([predicted], "xlsx", folder / "sheet", pack)
    [book] = (folder / "sheet").glob("*.xlsx")
    header, *rows = CalamineWorkbook.from_path(book).get_sheet_by_index(0).to_python()
    return {
        "cells": [[row[header.index(name)] for name in ("text", *NEW)] for row in rows],
        "editable": [name for name in NEW if name in editable_layers(pack)],
        "allowed": pack.vocabulary()["emotion"],
    }


if __name__ == "__main__":
    LAYERS.update(NEW)
    print(json.dumps(follow(Path(sys.argv[1]))))
