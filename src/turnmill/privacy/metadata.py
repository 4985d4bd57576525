"""The text of a dialogue that is not in its turns: label values, notes and kept columns.

Each is read as one more text of the dialogue, behind its name: `Phone: 555 0192`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, splice
from turnmill.corpus.layers import layers_with
from turnmill.corpus.ledger import Edit
from turnmill.corpus.records import Dialogue, Label, Note
from turnmill.formats.chunks import SPEAKER_NAME
from turnmill.language.names import lexicon
from turnmill.language.spoken import fold
from turnmill.language.text import is_han
from turnmill.language.zh.names import surname_at
from turnmill.personal.kinds import KINDS, is_symbolic
from turnmill.privacy.find.numerals import ANNOUNCED
from turnmill.privacy.findings import Change, Finding, Talk
from turnmill.privacy.wording import WORD, cues, listed, lower

# The most characters in a value that is personal from end to end, and in a Chinese name.
LONGEST_VALUE, LONGEST_NAME = 120, 4
# A label's notes with these names say where it stands in its schema.
SCHEMA_NOTES = ("domain", "slot", "act", "target")
_PERSON, _PARTY = listed("name_columns"), listed("party_columns")
_HANDLE = re.compile(rf"{listed('handle_columns').pattern}\Z")
_CONSTANT, _TERM = listed("constants"), re.compile(r"[A-Za-z]+(?:_[A-Za-z]+|_\d\d?)+")
_PERSONAL_LAYERS = layers_with(personal=True)


class Field(NamedTuple):
    name: str
    value: str
    kind: str = ""
    """The kind of personal data that its name says it to be."""
    of_label: bool = False

    @property
    def text(self) -> str:
        return f"{re.sub('[-_.]', ' ', self.name)}: {self.value}"

    @property
    def is_declared(self) -> bool:
        """Whether its value is of that kind from end to end. If not, it is read as any text is."""
        if not self.kind or self.kind == "email" or len(self.value) >= LONGEST_VALUE:
            return False
        if is_symbolic(self.kind) and not _is_for_handles(self.name):
            return len(fold(self.value)) >= ANNOUNCED
        return True

    @property
    def is_code(self) -> bool:
        """Whether it is a program's word and no person's: True, or a label's Restaurants_2."""
        is_term = self.of_label and (self.name in SCHEMA_NOTES or _TERM.fullmatch(self.value))
        return bool(is_term or _CONSTANT.fullmatch(lower(self.value)))


def _words(name: str) -> str:
    return lower(re.sub(r"[-_.]|(?<=[a-z])(?=[A-Z])", " ", name)).strip()


@lru_cache(4096)
def _is_for_handles(name: str) -> bool:
    return bool(_HANDLE.search(_words(name)))


@lru_cache(4096)
def _kind_of_column(name: str) -> str:
    """Of a name that ends in a cue: "Home phone" has numbers, and "Phone model" has none."""
    words = _words(name)
    if words == "name" or _PERSON.search(words):
        return "name"
    if _is_for_handles(name):
        return "account"
    end, kind = (cues(words) or [(0, "")])[-1]
    return kind if words[end:].strip() in ("", "id", "no", "number", "#") else ""


def _is_person(label: str) -> bool:
    """A speaker may be labelled with a shop's name as well."""
    if is_han(label):
        return len(label) <= LONGEST_NAME and bool(surname_at(label, 0))
    model, words = lexicon(), WORD.findall(label.lower())
    return bool(words) and (words[0] in model.first_names or model.english_words.isdisjoint(words))


def _column(note: Note) -> Field:
    if note.name == SPEAKER_NAME:
        return Field("customer", note.value, "name" if _is_person(note.value) else "")
    is_person = _PARTY.fullmatch(lower(note.name).strip()) and _is_person(note.value)
    return Field(note.name, note.value, "name" if is_person else _kind_of_column(note.name))


def _field(label: Label, personal: Mapping[str, str]) -> Field:
    kind = personal.get(label.name, "")
    if not kind and label.layer in _PERSONAL_LAYERS:
        kind = label.name if label.name in KINDS else _kind_of_column(label.name)
    # A slot called just "name" is as often a hotel's.
    is_name = not kind and _PERSON.search(lower(label.name.replace("_", " ")))
    return Field(label.name, label.value, "name" if is_name else kind, True)


def _of_note(note: Note) -> Field:
    return Field(note.name, note.value, of_label=True)


def fields(
    dialogue: Dialogue, personal: Mapping[str, str], derived: bool = True
) -> list[Field] | None:
    """Every distinct field, or None for a dialogue with no labels and no notes.

    Without `derived`, the labels that Turnmill made from the turns are left out.
    """
    labels = [*dialogue.labels, *(label for turn in dialogue.turns for label in turn.labels)]
    if not labels and not dialogue.notes:
        return None
    found = [_column(each) for each in dialogue.notes]
    for label in labels:
        if label.layer != "surrogate" and (derived or label.origin in ("given", "reviewed")):
            # A span's text is read in its turn. It is listed too where it is declared personal.
            field = _field(label, personal)
            found += [field] if label.start is None or field.kind else []
            found += map(_of_note, label.notes)
    return list(dict.fromkeys(each for each in found if each.value))


def declared(talk: Talk, found: Sequence[Field]) -> Iterator[Finding]:
    """The fields whose names say that they are personal, and whose values can be."""
    for turn, field in enumerate(found, len(talk.speakers)):
        text = talk.texts[turn]
        start = text.find(": ") + 2
        if field.is_declared and start > 1 and any(map(str.isalnum, text[start:])):
            yield Finding(turn, start, len(text), field.kind, "column")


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
        if not (found := changes.get(field)):
            return field.value
        made.update(dict.fromkeys((each.kind, each.text) for each in found))
        shift = len(field.text) - len(field.value)
        return splice(
            field.value, [Replacement(a - shift, b - shift, new) for a, b, new, *_ in found]
        )[0]

    def relabel(label: Label) -> Label:
        if label.layer == "surrogate":
            return label
        notes = tuple(Note(name(e.name), value(_of_note(e))) for e in label.notes)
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
