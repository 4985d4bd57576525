"""A pack as YAML that is pleasant to edit: a comment on each section, and an example a line."""

from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any

import yaml

HEADER = """\
# Drafted by `turnmill domain draft`, and yours to edit. Builds learn from the examples, which are
# anonymized turns of your dialogues. Rename an entry freely, delete one that is of no use, merge
# two by moving their examples together, and move an example that is in the wrong place.
"""
COMMENTS = {
    "intents": "What a customer's turn is for: first the topics of their requests, then replies.",
    "acts": "What an agent's sentence does. `target` is the slot that it asks for.",
    "slots": "What customers give. Mark a value with [brackets]. A turn with values of two slots\n"
    "# stands under both.",
    "no_slots": "Customers' turns that hold no value of any slot.",
}
ORDER = ("name", "language", "description", *COMMENTS)


def _dump(value: dict[str, Any] | list[str], compact: bool = False) -> str:
    style = None if compact else False
    return yaml.safe_dump(
        value, allow_unicode=True, sort_keys=False, width=10_000, default_flow_style=style
    )


def _entries(
    section: Mapping[str, Any], counts: Mapping[str, int], depth: int = 1
) -> Iterator[str]:
    for name, entry in section.items():
        seen = f"# Seen {counts[name]:,} times\n" if name in counts else ""
        yield indent(seen + _dump({name: entry}, compact="examples" not in entry), "  " * depth)


def pack_text(content: Mapping[str, Any], counts: Mapping[str, Mapping[str, int]]) -> str:
    """`counts` has how often each entry was seen, by section."""
    parts = [HEADER]
    for key in dict.fromkeys([*ORDER, *content]):
        if not (value := content.get(key)):
            continue
        if key not in COMMENTS:
            is_text = isinstance(value, str)
            parts.append(("" if is_text else "\n") + _dump({key: value}, compact=not is_text))
            continue
        parts.append(f"\n# {COMMENTS[key]}\n{key}:\n")
        if key == "no_slots":
            parts.append(indent(_dump(value), "  "))
        elif key != "intents":
            parts += _entries(value, counts.get(key, {}))
        for speaker, own in value.items() if key == "intents" else ():
            parts += [f"  {speaker}:\n", *_entries(own, counts.get(key, {}), 2)] if own else []
    return "".join(parts)
