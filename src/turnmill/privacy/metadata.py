"""The text of a dialogue that is not in its turns: label values, notes and kept columns.

Each is read as one more text of the dialogue, behind a cue that says what the field holds.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, splice
from turnmill.corpus.ledger import Edit
from turnmill.corpus.records import Dialogue, Label, Note
from turnmill.formats.chunks import SPEAKER_NAME
from turnmill.privacy.draft import Change
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import either

Field = tuple[str, str]
"""A cue and the value behind it."""

_CUES = {"phone": "电话：", "id": "身份证：", "plate": "车牌：", "name": "姓名："}
_PERSON = re.compile(either(table("names")["fields"]), re.IGNORECASE)


@lru_cache(4096)
def _cue(name: str) -> str:
    # It is only probably a name, so the cue is one that needs it to look like one.
    if name == SPEAKER_NAME:
        return "customer: 客户是"
    spaced = re.sub("[-_.]", " ", name)
    # A slot called just "name" is as often a hotel's.
    return _CUES["name"] if _PERSON.search(spaced) else re.sub("(?i)name|名字", "", spaced) + "："


def _field(label: Label, personal: Mapping[str, str]) -> Field:
    kind = personal.get(label.name, label.name if label.layer in ("personal", "collected") else "")
    return _CUES.get(kind) or _cue(label.name), label.value


def _column(note: Note) -> Field:
    return _CUES["name"] if note.name.lower() == "name" else _cue(note.name), note.value


def _of_label(label: Label, personal: Mapping[str, str]) -> Iterator[Field]:
    cue, value = _field(label, personal)
    # A span's text is read in its turn. It is listed too where its label says that it is personal.
    if label.start is None or cue in _CUES.values():
        yield cue, value
    yield from ((_cue(each.name), each.value) for each in label.notes)


def fields(
    dialogue: Dialogue, personal: Mapping[str, str], derived: bool = True
) -> list[Field] | None:
    """Every distinct field, or None for a dialogue with no labels and no notes.

    Without `derived`, the labels that Turnmill made from the turns are left out.
    """
    labels = [*dialogue.labels]
    for turn in dialogue.turns:
        labels += turn.labels
    if not labels and not dialogue.notes:
        return None
    found = [_column(each) for each in dialogue.notes]
    for label in labels:
        if label.layer != "surrogate" and (derived or label.origin in ("given", "reviewed")):
            found += _of_label(label, personal)
    return list(dict.fromkeys(each for each in found if each[1]))


def rewrite(
    dialogue: Dialogue,
    changes: Mapping[Field, list[Change]],
    personal: Mapping[str, str],
    name: Callable[[str], str],
) -> tuple[Dialogue, list[Edit]]:
    """Apply the changes to every field, and `name` to the names and groups of labels and notes."""
    made: dict[tuple[str, str], None] = {}
    name = lru_cache(None)(name)

    def value(field: Field) -> str:
        shift = len(field[0])
        found = [each for each in changes.get(field, ()) if each.end > shift]
        made.update(dict.fromkeys((each.kind, each.text) for each in found))
        moved = [Replacement(max(0, a - shift), b - shift, text) for a, b, text, _, _ in found]
        return splice(field[1], moved)[0] if found else field[1]

    def relabel(label: Label) -> Label:
        if label.layer == "surrogate":
            return label
        notes = tuple(
            Note(name(each.name), value((_cue(each.name), each.value))) for each in label.notes
        )
        text = value(_field(label, personal)) if label.start is None else label.value
        return replace(
            label, name=name(label.name), group=name(label.group), value=text, notes=notes
        )

    turns = tuple(
        replace(turn, labels=tuple(map(relabel, turn.labels))) if turn.labels else turn
        for turn in dialogue.turns
    )
    labels = tuple(map(relabel, dialogue.labels))
    kept = (each for each in dialogue.notes if each.name != SPEAKER_NAME)
    notes = tuple(Note(name(each.name), value(_column(each))) for each in kept)
    labels += tuple(Label("surrogate", "rule", kind, text) for kind, text in made)
    edits = [Edit(kind, after=text, detail="in a label or note") for kind, text in made]
    return replace(dialogue, turns=turns, labels=labels, notes=notes), edits
