"""Building the labels that come with a source, and checking their spans."""

from collections.abc import Iterable

from turnmill.corpus.records import Dialogue, Label, notes
from turnmill.corpus.spans import find_span, has_bad_span
from turnmill.formats.chunks import BadRecord


def given(
    layer: str,
    name: str = "",
    value: str = "",
    *,
    text: str = "",
    near: int = 0,
    group: str = "",
    **remarks: object,
) -> Label:
    """A source's label. Where its value stands in `text`, it gets the span closest to `near`."""
    start, end = find_span(value, text, near) or (None, None)
    return Label(layer, "given", name, value, start, end, group, notes=notes(**remarks))


def or_blank(layer: str, labels: Iterable[Label]) -> list[Label]:
    return list(labels) or [Label(layer, "given")]


def state_label(domain: str, slot: str, value: str) -> Label:
    """Sets with several domains reuse slot names, so the label's name holds both."""
    return given("state", f"{domain}.{slot}", value, domain=domain, slot=slot)


def mentions(acts: Iterable[Label]) -> list[Label]:
    """The `slot` layer that follows from acts whose values have spans."""
    found = (
        Label(
            "slot", "given", ".".join(each.value for each in names), act.value, act.start, act.end
        )
        for act in acts
        if act.start is not None
        and (names := [each for each in act.notes if each.name in ("domain", "slot")])
    )
    return or_blank("slot", dict.fromkeys(found))


def check_spans(dialogue: Dialogue) -> None:
    places = [("", dialogue.labels), *((turn.text, turn.labels) for turn in dialogue.turns)]
    for number, (text, labels) in enumerate(places):
        for label in labels:
            if has_bad_span(label, text) or (label.start is not None and not label.value):
                raise BadRecord(
                    "bad_span",
                    f"a span in turn {number} does not hold its value (offsets count code points)",
                )
