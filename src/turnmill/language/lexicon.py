"""Word lists and tables, which are files in the `data/` folder of the package that owns them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[1]


def data_file(name: str) -> Path:
    """`subslot/cues.yaml` is `subslot/data/cues.yaml`. Fingerprints need the name as a literal."""
    package, _, file = name.rpartition("/")
    return ROOT / package / "data" / file


@cache
def table(name: str) -> Any:
    """The content of a YAML data file, named as for `data_file` but with no suffix."""
    return yaml.load(data_file(f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def any_of(patterns: Iterable[str]) -> str:
    """A pattern that matches any of these, trying the longest first."""
    return f"(?:{'|'.join(sorted(patterns, key=len, reverse=True))})"
