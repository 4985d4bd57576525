"""Which layout of `data/layouts.yaml`, or of the source's own, fits a record or a header."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from msgspec import json

from turnmill.formats.chunks import Options, Role
from turnmill.formats.settings import PATHS
from turnmill.formats.words import fold
from turnmill.language.lexicon import table


class Layout:
    """A layout in use. `settings.Layout` describes its entries."""

    def __init__(self, name: str, entries: Mapping[str, Any], chosen: bool = False) -> None:
        self.name, self.entries, self.chosen = name, entries, chosen
        self.title: str = entries.get("title", "the source's own layout")
        self.roles: dict[str, Role] = {
            fold(str(word)): role for word, role in entries.get("roles", {}).items()
        }

    @cached_property
    def paths(self) -> dict[str, Callable[[Any], Any]]:
        from turnmill.formats.paths import compiled

        return {kind: compiled(self.entries[kind]) for kind in PATHS if self.entries.get(kind)}

    def keys_of(self, *kinds: str) -> set[str]:
        """The keys that these paths, or all, name."""
        from turnmill.formats.paths import keys_in

        paths = (self.entries[kind] for kind in kinds or PATHS if self.entries.get(kind))
        return {key for path in paths for key in keys_in(path)}

    def fits(self, keys: set[str]) -> bool:
        """Whether an object with these folded keys may have this layout."""
        some = self.entries.get("any", ())
        if self.chosen and not self.entries.get("turns"):
            some = some or self.keys_of("text")
        has_all = keys.issuperset(map(fold, self.entries.get("has", ())))
        return has_all and (not some or not keys.isdisjoint(map(fold, some)))


@cache
def vendors() -> dict[str, Layout]:
    return {name: Layout(name, entries) for name, entries in table("formats/layouts").items()}


@cache
def _in_force(own: str, format: str) -> list[Layout]:
    if own:
        return [Layout("own", json.decode(own), chosen=True)]
    # A vendor's other forms share the start of its name.
    named = [each for name, each in vendors().items() if f"{name}_".startswith(f"{format}_")]
    return named or list(vendors().values())


@lru_cache(maxsize=1024)
def _fitting(keys: tuple[str, ...], of_records: bool, own: str, format: str) -> list[Layout]:
    # The header `sender.type` is a part of the key `sender`.
    folded = {fold(part) for key in keys for part in (key, key.partition(".")[0])}
    layouts = _in_force(own, format)
    return [e for e in layouts if bool(e.entries.get("turns")) == of_records and e.fits(folded)]


def record_layout(record: dict[str, Any], options: Options) -> Layout | None:
    for layout in _fitting(tuple(record), True, options.layout, options.format):
        if "match" in layout.paths:
            if layout.paths["match"](record):
                return layout
        elif isinstance(layout.paths["turns"](record), list):
            return layout
    return None


def message_layout(keys: Iterable[str], options: Options) -> Layout | None:
    return next(iter(_fitting(tuple(keys), False, options.layout, options.format)), None)


def missing_header(head: str, options: Options) -> list[str]:
    """The header of a table that starts so, if its layout says that it has none."""
    for layout in _in_force(options.layout, options.format):
        header = layout.entries.get("header")
        if header and re.match(layout.entries.get("first_line", ""), head):
            return list(header)
    return []
