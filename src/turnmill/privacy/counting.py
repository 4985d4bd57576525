"""Counting values, where the ledger has a row for each piece and each mention of one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow.compute as pc
from msgspec.structs import replace

from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.ledger import Edit
from turnmill.formats.chunks import REMOVALS
from turnmill.language.text import is_han
from turnmill.language.zh.names import surname_at
from turnmill.personal.kinds import KINDS
from turnmill.privacy.findings import Change

AGAIN = "more of a value that was counted"
# The fewest characters in a code, an address or a date that is whole.
WHOLE = 6
# How many of a dialogue's longest values a shorter one is looked for in.
COMPARED = 50


def _is_fragment(value: str, kind: str, language: str) -> bool:
    if kind == "name":
        return is_han(value) and not surname_at(value, 0)
    if kind in ("number", "password", "security_answer") or kind not in KINDS:
        return False
    is_malformed = bool(KINDS[kind].forms) and not KINDS[kind].form_of(value, language)
    return len(value) < WHOLE or (is_malformed and kind != "plate")


def _wholes(changes: Iterable[Change], language: str) -> dict[tuple[str, str], str]:
    """The value behind each new text. A piece belongs to the value that holds it, and a misheard
    one to the longest of its kind."""
    changes = list(changes)
    kinds = {each.value: each.kind for each in changes}
    values = sorted(kinds, key=lambda each: (_is_fragment(each, kinds[each], language), -len(each)))
    firsts = {kinds[each]: each for each in reversed(values)}
    whole: dict[str, str] = {}
    for at, value in enumerate(values):
        own = firsts[kinds[value]] if _is_fragment(value, kinds[value], language) else value
        holders = (each for each in values[: min(at, COMPARED)] if value in each)
        whole[value] = whole.get(owner := next(holders, own), owner)
    return {(each.kind, each.text): whole[each.value] for each in changes}


def counted(edits: Sequence[Edit], changes: Iterable[Change], language: str) -> Iterator[Edit]:
    """The edits, of which all but the first of each value say so."""
    wholes, seen = _wholes(changes, language), set[str]()
    for each in edits:
        value = wholes[each.reason, each.after]
        again = ", ".join(filter(None, [each.detail, AGAIN]))
        yield replace(each, detail=again) if value in seen else each
        seen.add(value)


def values_replaced(ledgers: Iterable[Path]) -> dict[str, int]:
    """How many values of each kind `anonymize` replaced. Each counts once in each dialogue."""
    counts = Counter[str]()
    is_value = (pc.field("event") == "edited") & ~pc.field("reason").isin(list(REMOVALS))
    is_first = ~pc.ends_with(pc.field("detail"), AGAIN)
    for path in ledgers:
        rows = read_parquet(path, ["event", "reason", "detail"]).filter(is_value & is_first)
        counts.update(rows["reason"].to_pylist())
    return dict(sorted(counts.items()))
