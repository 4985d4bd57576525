"""Files that only repeat, or only describe, another file of the same folder or archive."""

import re
from collections.abc import Collection
from typing import Any

from turnmill.language.lexicon import table


def _is_beside(rule: dict[str, Any], name: str, names: Collection[str], leaves: set[str]) -> bool:
    found = re.fullmatch(rule["file"], name)
    if not found:
        return False
    others = leaves if rule.get("anywhere") else names
    return all(any(found.expand(form) in others for form in forms) for forms in rule["beside"])


def companions(names: Collection[str]) -> dict[str, str]:
    """The files that need no reading, each with the reason, by `data/companions.yaml`."""
    known, leaves = set(names), {name.rpartition("/")[2] for name in names}
    return {
        name: rule["reason"]
        for rule in table("formats/companions")
        for name in names
        if _is_beside(rule, name, known, leaves)
    }
