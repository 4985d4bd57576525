"""The word lists and the name model that the finders share."""

import re
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import normalize

from turnmill.language.lexicon import data_file
from turnmill.section import read_yaml

DATA = Path(__file__).parent / "data"
SIMPLIFIED = data_file("language/zh/simplified.txt")


@cache
def table(name: str) -> dict[str, Any]:
    return read_yaml(DATA / f"{name}.yaml")


@cache
def _variants() -> tuple[dict[int, int], re.Pattern[str]]:
    old, new = SIMPLIFIED.read_text("utf-8").split()
    # Circled digits, other hyphens, and the invisible characters that can stand inside a number.
    invisible = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u202c\u202d"
    old += f"①②③④⑤⑥⑦⑧⑨‐‑‒−{invisible}"
    new += "123456789----" + " " * len(invisible)
    bold = {code: ord(normalize("NFKC", chr(code))) for code in range(0x1D7CE, 0x1D800)}
    return str.maketrans(old, new) | bold, re.compile(f"[{old}\U0001d7ce-\U0001d7ff]")


def standard(texts: list[str]) -> list[str]:
    """The texts in simplified characters and plain digits, character for character."""
    forms, variant = _variants()
    return [each.translate(forms) for each in texts] if variant.search("".join(texts)) else texts
