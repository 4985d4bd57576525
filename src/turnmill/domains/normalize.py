"""Adds what a vague value or a wish means to the labels. The raw expression always stays."""

from datetime import date

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Note, Turn, is_labelled, note, notes
from turnmill.domains.normalization_rules import Normalization
from turnmill.domains.pack import Pack
from turnmill.language.dates import standard_amount, standard_time


def standard_value(slot: str, value: str, tables: Normalization, today: date | None) -> str:
    """The value's standard form, or nothing where the tables give none."""
    for rule in tables.rules:
        if slot in rule.slots and (match := rule.pattern.search(value)):
            return match.expand(rule.to)
    if slot in tables.calendar:
        return standard_time(value, today)
    return standard_amount(value) if slot in tables.amounts else ""


def _meaning(label: Label, tables: Normalization, today: date | None) -> tuple[Note, ...]:
    meaning = notes(normalized=standard_value(label.name, label.value, tables, today))
    for wish in tables.wishes:
        if wish.slot == label.name and wish.pattern.search(label.value):
            return meaning + notes(intent=wish.intent, constraint=wish.constraint)
    return meaning


def _wishes(turn: Turn, tables: Normalization) -> list[Label]:
    return [
        Label(
            "wish",
            "rule",
            wish.slot,
            match[0],
            *match.span(),
            notes=notes(intent=wish.intent, constraint=wish.constraint),
        )
        for wish in tables.wishes
        if (match := wish.pattern.search(turn.text)) and match[0]
    ]


def normalize(dialogue: Dialogue, pack: Pack) -> Dialogue:
    tables = pack.normalization
    today = date.fromisoformat(dialogue.date) if dialogue.date else None
    # The state repeats on every user turn, so each value is worked out once.
    meanings: dict[tuple[str, str], tuple[Note, ...]] = {}

    def explain(label: Label) -> Label:
        if label.layer != "state" or note(label, "normalized") or note(label, "intent"):
            return label
        key = label.name, label.value
        if key not in meanings:
            meanings[key] = _meaning(label, tables, today)
        return replace(label, notes=label.notes + meanings[key]) if meanings[key] else label

    def annotate(turn: Turn) -> Turn:
        if turn.speaker != "user":
            return turn
        wishes = [] if is_labelled(turn, "wish") else _wishes(turn, tables)
        return replace(turn, labels=(*map(explain, turn.labels), *wishes))

    return replace(dialogue, turns=tuple(map(annotate, dialogue.turns)))
