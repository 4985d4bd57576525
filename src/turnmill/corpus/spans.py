"""The one way to find a value's span, and to check one. To change a text, see `edits.py`.

| To | Use |
|---|---|
| Give a label the span of its value | `with_span`, or `find_span` for the offsets alone |
| Find a value only as a whole number or word | `occurrences` |
| Take labels to another turn | `moved` |
| Check a label, or a row of a table | `has_bad_span`, `span_holds` |
"""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from turnmill.corpus.records import Label

Span = tuple[int, int]


def find_span(value: str, text: str, near: int = 0) -> Span | None:
    """Where the value stands in the text. Of several places, the one that starts nearest `near`."""
    places = (text.find(value, near), text.rfind(value, 0, near + len(value))) if value else ()
    start = min((at for at in places if at >= 0), key=lambda at: abs(at - near), default=None)
    return None if start is None else (start, start + len(value))


def occurrences(value: str, text: str) -> Iterator[Span]:
    """Where the value stands in the text, but not inside a longer number or Latin word."""
    if value and value in text:
        before = r"(?<!\d)" if value[0].isdigit() else r"(?:(?<![A-Za-z])|(?![A-Za-z]))"
        after = r"(?!\d)" if value[-1].isdigit() else r"(?:(?![A-Za-z])|(?<![A-Za-z]))"
        yield from (each.span() for each in re.finditer(before + re.escape(value) + after, text))


def with_span(label: Label, text: str, near: int = 0) -> Label:
    """The label with the span of its value in this text, or with none if it is not there."""
    start, end = find_span(label.value, text, near) or (None, None)
    return replace(label, start=start, end=end)


def moved(labels: Iterable[Label], text: str) -> list[Label]:
    """Another turn's labels, with each span on the same words in `text`, or without it."""
    return [each if each.start is None else with_span(each, text) for each in labels]


def covered(labels: Iterable[Label]) -> list[Span]:
    """The stretches of text that the labels' spans cover, in order, with overlaps joined."""
    stretches: list[Span] = []
    for start, end in sorted((e.start, e.end) for e in labels if e.start is not None and e.end):
        if stretches and start < stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(end, stretches[-1][1])
        else:
            stretches.append((start, end))
    return stretches


def span_holds(start: int | None, end: int | None, value: str, text: str) -> bool:
    """Whether the offsets are both given, lie in the text, and enclose the value."""
    if start is None or end is None:
        return False
    return 0 <= start <= end <= len(text) and text[start:end] == value


def has_bad_span(label: Label, text: str) -> bool:
    """False for a label with no span."""
    has_span = label.start is not None or label.end is not None
    return has_span and not span_holds(label.start, label.end, label.value, text)
