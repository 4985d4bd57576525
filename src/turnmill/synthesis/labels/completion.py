"""From labels as a model wrote them to labels as they are stored."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import (
    PARTIAL,
    Dialogue,
    Label,
    Turn,
    exchanges,
    is_labelled,
    is_partial,
    layer,
)
from turnmill.synthesis.labels.notation import read_labels
from turnmill.synthesis.labels.scheme import Asked, Scheme

OPTIONS = layers_with(groups="turn")

Column = dict[int, tuple[list[Label], bool]]
"""For each turn, its labels of one layer, and whether they are all that it has."""


def with_labels(
    dialogue: Dialogue, of_turns: Sequence[str | None], of_dialogue: str | None, scheme: Scheme
) -> Dialogue:
    """The dialogue with what a model wrote for it, in the layers that it lacks."""
    new = complete(read_labels(dialogue.turns, of_turns, of_dialogue, scheme), scheme)

    def joined(old: Turn | Dialogue, labels: Iterable[Label]) -> tuple[Label, ...]:
        return (*old.labels, *(each for each in labels if not is_labelled(old, each.layer)))

    pairs = zip(dialogue.turns, new.turns, strict=True)
    turns = tuple(replace(old, labels=joined(old, turn.labels)) for old, turn in pairs)
    return replace(dialogue, turns=turns, labels=joined(dialogue, new.labels))


def complete(written: Dialogue, scheme: Scheme) -> Dialogue:
    """Carry stages and states forward, add blanks, and mark the layers that have a gap."""
    columns = {name: _column(written, name, scheme) for name in scheme if scheme[name].speaker}

    def others(record: Turn | Dialogue) -> list[Label]:
        return [each for each in record.labels if each.layer not in scheme]

    def of_turn(index: int) -> Iterator[Label]:
        for name, column in columns.items():
            yield from _stored(name, *column[index], scheme[name]) if index in column else ()

    turns = (replace(t, labels=(*others(t), *of_turn(i))) for i, t in enumerate(written.turns))
    own = [
        label
        for name, asked in scheme.items()
        if not asked.speaker and (given := layer(written, name))
        for label in _stored(name, given, not _has_gap(written, [name]), asked)
    ]
    return replace(written, turns=tuple(turns), labels=(*others(written), *own))


def _stored(name: str, labels: list[Label], is_whole: bool, asked: Asked) -> list[Label]:
    labels = [asked.stored.get((each.name, each.value), each) for each in labels]
    if not is_whole and asked.layer.many:
        return [replace(each, notes=(*each.notes, PARTIAL)) for each in labels]
    return labels or [Label(name, "llm")] * (is_whole and not asked.layer.sparse)


def _has_gap(record: Turn | Dialogue, layers: Sequence[str]) -> bool:
    return any(each.layer in layers and is_partial(each) for each in record.labels)


def _column(written: Dialogue, name: str, scheme: Scheme) -> Column:
    asked, turns = scheme[name], written.turns
    if asked.carries:
        return _states(turns, name, scheme) if asked.layer.many else _phases(written, name)
    own = {index: turn for index, turn in enumerate(turns) if asked.is_for(turn.speaker)}
    if asked.layer.describes == "manner" and not any(layer(turn, name) for turn in turns):
        # Every dialogue does something, so the model passed this layer over.
        return {}
    if asked.layer.groups == "dialogue":
        linked = [each for each in scheme if scheme[each].layer.groups == "dialogue"]
        is_whole = not any(_has_gap(turn, linked) for turn in turns)
        return {index: (layer(turn, name), is_whole) for index, turn in own.items()}
    return {index: (layer(turn, name), not _has_gap(turn, [name])) for index, turn in own.items()}


def _phases(written: Dialogue, name: str) -> Column:
    """One label for both turns of an exchange. The last one written stays for the next."""
    column: Column = {}
    standing: list[Label] = []
    for pair in exchanges(written):
        turns = {index: written.turns[index] for index in pair if index is not None}
        if given := [each for turn in turns.values() for each in layer(turn, name)]:
            standing = given[-1:]
        elif any(_has_gap(turn, [name]) for turn in turns.values()):
            standing = []
        column |= dict.fromkeys(turns if standing else (), (given[:1] or standing, True))
    return column


def _appended(own: str, picked: str, offered: set[str]) -> str:
    """The user's own words, less any option that they named, and then the picked one."""
    named = max((each for each in offered if own.endswith(each)), key=len, default="")
    if (own := own.removesuffix(named).rstrip()) in picked:
        return picked
    return f"{own} {picked}" if own[-1].isascii() else own + picked


def _states(turns: Sequence[Turn], name: str, scheme: Scheme) -> Column:
    """All that stands after each turn. One gap leaves every later state in doubt."""
    asked = scheme[name]
    kin = [each for each in scheme if asked.layer.slot_values and scheme[each].layer.slot_values]
    column: Column = {}
    standing: dict[str, list[Label]] = {}
    own: dict[str, str] = {}
    offered: set[str] = set()
    is_whole = True
    for index, turn in enumerate(turns):
        offered.update(each.value for each in turn.labels if each.layer in OPTIONS)
        if not asked.is_for(turn.speaker):
            continue
        mentions = [
            Label(name, "llm", each.name, each.value)
            for each in layer(turn, asked.follows)
            if each.name in asked.names
        ]
        for changes in (mentions, layer(turn, name)):
            for key in dict.fromkeys(each.name for each in changes):
                new = [each for each in changes if each.name == key and each.value]
                if key in asked.appends and len(new) == 1 and new[0].value in offered:
                    value = _appended(own.get(key, ""), new[0].value, offered)
                    new = [replace(new[0], value=value)]
                else:
                    own[key] = new[0].value if len(new) == 1 else ""
                standing[key] = new
        is_whole &= not _has_gap(turn, [name, asked.follows, *kin])
        labels = (each for values in standing.values() for each in values)
        column[index] = list(dict.fromkeys(labels)), is_whole
    return column
