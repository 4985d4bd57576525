"""The public sets on which the tagger is trained and scored, and the line between the two."""

import json
import re
import zipfile
from pathlib import Path


def is_held_out(row: int) -> bool:
    """A fifth of each set is used for nothing but the published figures."""
    return row % 5 == 3


def is_development(row: int) -> bool:
    """A tenth is kept out of training too, to set thresholds on and to read errors in."""
    return row % 10 == 0


def read_cases(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def aishell(folder: Path) -> list[tuple[str, list[tuple[int, int, str]]]]:
    """Each sentence of AISHELL-NER, with its spans of the types PER, LOC and ORG."""
    sentences = []
    for block in (folder / "aishell-ner/dev.bio.txt").read_text("utf-8").strip().split("\n\n"):
        characters, tags = zip(*map(str.split, block.split("\n")), strict=True)
        marks = re.finditer("BI*", "".join(tag[0] for tag in tags))
        spans = [(*each.span(), tags[each.start()][2:]) for each in marks]
        sentences.append(("".join(characters), spans))
    return sentences


def crosswoz(folder: Path) -> list[list[dict]]:
    with zipfile.ZipFile(folder / "crosswoz/val.json.zip") as archive:
        return [each["messages"] for each in json.loads(archive.read("val.json")).values()]
