"""Calls with dictated personal data, from `cases/spoken_calls.yaml`, as scripts and as sound."""

import hashlib
import random
import re
import string
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from devtools.recordings import MANDARIN, Call, Line, converse, speak

MATERIAL = yaml.safe_load((Path(__file__).with_name("cases") / "spoken_calls.yaml").read_bytes())
HALVES = ("seen", "unseen")
WORDS = ("first", "last", "street")
NUMBERS = {"a": 3, "b": 4, "c": 4, "zip": 5}


class Script(NamedTuple):
    name: str
    lines: list[Line]
    """The agent is side 0."""
    voices: tuple[str, str]
    secrets: list[str]
    wordings: list[str]
    """The lines without their values."""


def material_of(language: str, half: str) -> dict:
    return {k: v for k, v in MATERIAL[language].items() if k not in HALVES} | MATERIAL[language][
        half
    ]


def _values(material: dict, draw: random.Random) -> tuple[dict, dict]:
    """Each value as it is written, and as it is said."""
    written = {
        kind: draw.choice(material[kind].split()) for kind in (*WORDS, "way", "town", "host")
    }
    digits = material["digits"].split()
    space = " " * digits[0].isascii()
    written |= {kind: "".join(draw.choices(string.digits, k=n)) for kind, n in NUMBERS.items()}
    said = {kind: space.join(digits[int(each)] for each in written[kind]) for kind in NUMBERS}
    return written, written | said | {
        "spelled": ", ".join(written["last"].upper()),
        "initial": written["first"][0],
        "letters": ", ".join(draw.sample("BDFHKLMNRSTWX", 2)),
        "small": draw.randrange(11, 99),
        "house": draw.randrange(11, 400),
    }


def script(language: str, half: str, number: int) -> Script:
    name = f"{language}-{half}-{number:02}"
    material, draw = material_of(language, half), random.Random(name)
    texts = [draw.choice(material["greetings"]), draw.choice(material["requests"])]
    secrets, wordings = [], [*texts, *chain(*material["closings"])]
    written, said = _values(material, draw)
    others = [kind for kind in material["exchanges"] if kind != "name"]
    for kind in ["name", *draw.sample(others, min(3, len(others)))]:
        fresh = _values(material, draw)
        for values, new in zip((written, said), fresh, strict=True):
            values |= {each: new[each] for each in NUMBERS}
        exchange = draw.choice(material["exchanges"][kind])
        texts += [each.format(**said) for each in exchange]
        wordings += [re.sub("{.*?}", "|", each) for each in exchange]
        fields = "".join(exchange).replace("{spelled}", "{last}")
        secrets += [written[each] for each in (*WORDS, *NUMBERS) if f"{{{each}}}" in fields]
    texts += draw.choice(material["closings"])
    # One turn in eight starts before the last has ended.
    pauses = [-0.2 if draw.random() < 1 / 8 else draw.uniform(0.3, 1.1) for _ in texts]
    lines = [Line(n % 2, text, pauses[n] if n else 0.5) for n, text in enumerate(texts)]
    pair = ("cori", "ljspeech") if number % 10 == 9 else ("ljspeech", "john")
    voices = MANDARIN if language == "zh" else pair
    return Script(
        name, lines, voices[:: draw.choice((1, -1))], list(dict.fromkeys(secrets)), wordings
    )


def speech_file(folder: Path, text: str, voice: str) -> Path:
    return folder / "speech" / f"{hashlib.sha256(f'{voice} {text}'.encode()).hexdigest()[:20]}.npy"


def cached_speech(folder: Path, text: str, voice: str) -> np.ndarray:
    file = speech_file(folder, text, voice)
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(file, speak(text, voice))
    return np.load(file)


def perform(script: Script, folder: Path) -> Call:
    return converse(script.lines, script.voices, lambda *line: cached_speech(folder, *line))
