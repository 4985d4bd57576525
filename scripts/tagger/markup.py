"""Calls with their personal data marked. `README.md` beside this file describes the markup."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from turnmill.corpus.records import Speaker

HARMLESS = ("none", "brand", "place", "code", "+")
PERSONAL = (
    *("name", "spell", "address", "postcode", "dob", "phone", "id", "tax", "health", "licence"),
    *("passport", "card", "bank", "account", "order", "staff", "record", "plate", "vin", "imei"),
    *("email", "password", "pin", "answer", "ip", "mac", "gps", "url"),
)
TAGS = HARMLESS + PERSONAL
# Looser marks, each with the tags that it allows. Unmarked text has the first.
LOOSE = {"": HARMLESS, "firm": HARMLESS, "personal": PERSONAL, "unknown": TAGS}

_MARK = re.compile(r"\{([a-z+]+):([^{}]+)\}")


class Segment(NamedTuple):
    tag: str
    text: str


class Line(NamedTuple):
    speaker: Speaker
    segments: list[Segment]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.segments)


Call = list[Line]


def parse(marked: str) -> list[Segment]:
    parts = ["", *_MARK.split(marked)]
    tags = ["", *(tag for each in parts[2::3] for tag in (each, ""))]
    texts = [part for at, part in enumerate(parts) if at and at % 3 != 2]
    return [Segment(tag, text) for tag, text in zip(tags, texts, strict=True) if text]


def from_spans(text: str, spans: Iterable[tuple[int, int, str]]) -> list[Segment]:
    """Of spans that overlap, the first stands."""
    segments, cursor = [], 0
    for start, end, tag in sorted(spans, key=lambda each: (each[0], -each[1])):
        if start >= cursor:
            segments += [Segment("", text[cursor:start]), Segment(tag, text[start:end])]
            cursor = end
    return [each for each in (*segments, Segment("", text[cursor:])) if each.text]


def read_calls(file: Path) -> list[Call]:
    blocks = (each.strip().splitlines() for each in file.read_text("utf-8").split("\n\n"))
    return [
        [Line("system" if line[0] == "A" else "user", parse(line[2:])) for line in block]
        for block in blocks
        if block
    ]


def is_chinese(call: Call) -> bool:
    return any(re.search("[一-鿿]", line.text) for line in call)
