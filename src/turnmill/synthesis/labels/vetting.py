"""A reviewer's objections to labels as written."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Turn, is_blank, layer
from turnmill.synthesis.labels.completion import complete
from turnmill.synthesis.labels.notation import gap, parse
from turnmill.synthesis.labels.scheme import Scheme


class Remark(Struct, frozen=True):
    """Labels in the notation, of a turn that is numbered from 1, or of the dialogue as turn 0."""

    turn: int
    labels: str


class Objection(Struct, frozen=True):
    """A layer that is not whole in a turn, and any of its labels that must go."""

    turn: int
    layer: str
    struck: tuple[Label, ...] = ()


def _records(dialogue: Dialogue) -> list[Dialogue | Turn]:
    return [dialogue, *dialogue.turns]


def _meant(quoted: Label, labels: list[Label]) -> list[Label]:
    """The labels that fit a quotation best. One of a layer alone means them all."""
    labels = [each for each in labels if quoted.name in ("", each.name)]
    labels = [each for each in labels if quoted.group in ("", each.group)]
    return [each for each in labels if each.value == quoted.value] or labels


def objections(
    written: Dialogue, wrong: Iterable[Remark], missing: Iterable[Remark], scheme: Scheme
) -> list[Objection]:
    """They hold none of the reviewer's text, so they are safe to store."""
    given, whole = _records(written), _records(complete(written, scheme))

    def quoted(remarks: Iterable[Remark]) -> Iterator[tuple[int, Label]]:
        known = (each for each in remarks if 0 <= each.turn < len(given))
        return ((each.turn, label) for each in known for label in parse(each.labels, scheme))

    def is_there(turn: int, label: Label) -> bool:
        """As with a stage or a state that was carried forward, and so not shown."""
        same = _meant(label, layer(whole[turn], label.layer))
        return not is_blank(label) and any(label.value in ("", each.value) for each in same)

    return [
        *(Objection(n, e.layer, (*_meant(e, layer(given[n], e.layer)),)) for n, e in quoted(wrong)),
        *(Objection(n, each.layer) for n, each in quoted(missing) if not is_there(n, each)),
    ]


def vetted(written: Dialogue, found: Iterable[Objection], scheme: Scheme) -> Dialogue:
    """The labels to store: those that the writer gave and the reviewer let stand."""
    labels = [list(each.labels) for each in _records(written)]
    for each in found:
        struck = {(one.layer, one.name, one.value, one.group) for one in each.struck}
        own = labels[each.turn]
        own[:] = [e for e in own if (e.layer, e.name, e.value, e.group) not in struck]
        own.append(gap(each.layer))
    turns = (
        replace(t, labels=tuple(own)) for t, own in zip(written.turns, labels[1:], strict=True)
    )
    return complete(replace(written, turns=tuple(turns), labels=tuple(labels[0])), scheme)


def unvetted(written: Dialogue, scheme: Scheme) -> Dialogue:
    """Without the labels, where no reviewer has seen them."""

    def others(record: Dialogue | Turn) -> tuple[Label, ...]:
        return tuple(each for each in record.labels if each.layer not in scheme)

    turns = tuple(replace(turn, labels=others(turn)) for turn in written.turns)
    return replace(written, turns=turns, labels=others(written))
