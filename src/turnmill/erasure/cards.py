"""Mending what a release says of itself, in the words of whichever Turnmill wrote it."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from turnmill.corpus.records import Dialogue

NOTICE = (
    "Dialogues were erased from this release after it was built. The numbers of dialogues and "
    "turns are those that are left; other figures describe it as it was built."
)
WRITERS = {"real": "real", "crowd": "role-played", "llm": "written by", "simulated": "simulated"}
"""How the sentence "The dialogues: ..." goes on after the number of each kind."""

_NUMBER = r"(?<![\d,])\d{1,3}(?:,\d{3})*"
_SPLITS = re.compile(r"^\| Split \| Dialogues \|(.*)\n\|[-:|]+\n((?:\|.*\n)+)", re.MULTILINE)


def _less(number: str, count: int) -> str:
    return f"{int(number.replace(',', '')) - count:,}"


def _sentences(text: str, gone: list[Dialogue]) -> str:
    def lower(before: str, after: str, count: int) -> str:
        pattern = f"({before})({_NUMBER})(?= {after})"
        return re.sub(pattern, lambda found: found[1] + _less(found[2], count), text)

    text = lower("", "customer-service dialogues", len(gone))
    text = lower("They have ", "turns in all", sum(len(each.turns) for each in gone))
    for kind, count in Counter(each.kind for each in gone).items():
        text = lower(r"The dialogues: (?:[^.]*; )?", WRITERS[kind], count)
    return text


def _table(table: re.Match[str], gone: list[Dialogue]) -> str:
    kinds = [None, *re.findall(r"\w+", table[1])]
    rows = []
    for row in table[2].splitlines():
        split, *cells = (each.strip() for each in row.strip("| ").split("|"))
        own = Counter[str | None](each.kind for each in gone if each.split == split)
        own[None] = own.total()
        cells = [_less(cell, own[kind]) for kind, cell in zip(kinds, cells, strict=True)]
        rows.append(f"| {' | '.join([split, *cells])} |\n")
    return table[0].removesuffix(table[2]) + "".join(rows)


def mended_card(content: bytes, gone: list[Dialogue]) -> bytes:
    card = _SPLITS.sub(lambda table: _table(table, gone), _sentences(content.decode(), gone))
    # `datasets` refuses to load a corpus that lists an empty split.
    for split in re.findall(r"^\| (\w+) \| 0 \|", card, re.MULTILINE):
        card = re.sub(rf" *- split: {split}\n *path: .*\n", "", card)
    return (card if NOTICE in card else f"{card.rstrip()}\n\n{NOTICE}\n").encode()


def mended_croissant(content: bytes, gone: list[Dialogue], files: Mapping[str, bytes]) -> bytes:
    """`files` has the new content of those that changed, by their paths in the release."""
    metadata: dict[str, Any] = json.loads(content)
    for name, value in metadata.items():
        metadata[name] = _sentences(value, gone) if isinstance(value, str) else value
    for entry in metadata.get("distribution", ()):
        if (new := files.get(entry.get("contentUrl"))) is not None:
            entry |= {"contentSize": f"{len(new)} B", "sha256": hashlib.sha256(new).hexdigest()}
    return (json.dumps(metadata, indent=2, ensure_ascii=False) + "\n").encode()
