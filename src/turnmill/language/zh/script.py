"""Simplified and traditional characters, one for one."""

from functools import cache

from turnmill.language.lexicon import data_file

PAIRS = data_file("language/zh/simplified.txt")


@cache
def to_simplified() -> dict[str, str]:
    return dict(zip(*PAIRS.read_text("utf-8").split(), strict=True))


@cache
def to_traditional() -> dict[str, str]:
    """Big5 tells the forms in use from old variants, and holds those that need no change."""

    def in_use(character: str) -> bool:
        return bool(character.encode("big5", "ignore"))

    pairs = to_simplified().items()
    return {simple: old for old, simple in pairs if in_use(old) and not in_use(simple)}
