"""Carrying an acceptance over to a dialogue that has only been anonymized differently since.

| | Turn 1 | Turn 2 |
|---|---|---|
| Judged, and known only by its digest | 我叫**王芳** | 订单8812退**李明** |
| Accepted, with a correction | 我叫**王芳** | 订单8812退给**李明** |
| Now | 我叫**陈静** | 订单8812退**赵强** |
| Carried over | 我叫**陈静** | 订单8812退给**赵强** |

The judged text is rebuilt from the other two, and its digest proves that nothing else has changed.
A turn that now shows what was a surrogate is never carried over: nobody has read it.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from turnmill.corpus.edits import Replacement, edit_turn, splice
from turnmill.corpus.records import Label, Turn, layer

# What has stood between one speaker's joined segments. It may change, as it is not what they said.
_BREAKS = str.maketrans("\n，", "  ")


def _surrogates(turn: Turn) -> list[Replacement]:
    labels = layer(turn, "surrogate")
    return sorted(
        {Replacement(x.start, x.end, x.value) for x in labels if x.start is not None and x.end}
    )


def _around(text: str, spans: Sequence[Replacement]) -> list[str]:
    bounds = [0, *(at for start, end, _ in spans for at in (start, end)), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


def _with_breaks(accepted: Turn, now: Turn) -> Turn:
    """The accepted turn with the line breaks that now stand where its segments had only a mark."""
    added = [
        Replacement(each.src_start, each.src_end, "\n")
        for each in Levenshtein.opcodes(accepted.text, now.text)
        if each.tag == "insert" and now.text[each.dest_start : each.dest_end] == "\n"
    ]
    return edit_turn(accepted, added)


def _hidden(accepted: Turn, now: Turn) -> list[Replacement] | None:
    """What makes the accepted turn the present one, if that only puts surrogates in."""
    old, new = _surrogates(accepted), _surrogates(now)
    text, parts = accepted.text.translate(_BREAKS), _around(now.text.translate(_BREAKS), new)
    if len(old) == len(new) and _around(text, old) == parts:
        return _swapped(old, new)
    if not new or not text.startswith(parts[0]) or not text.endswith(parts[-1]):
        return None
    changes, start = [], len(parts[0])
    for number, (surrogate, part) in enumerate(zip(new, parts[1:], strict=True), 1):
        end = len(text) - len(part) if number == len(new) else text.find(part, start + 1)
        if end <= start:
            return None
        changes.append(Replacement(start, end, surrogate.text))
        start = end + len(part)
    return changes


def _swapped(spans: Sequence[Replacement], others: Sequence[Replacement]) -> list[Replacement]:
    return [each._replace(text=other.text) for each, other in zip(spans, others, strict=False)]


def _revalued(label: Label, values: dict[str, str]) -> Label:
    """A label with no span can quote a surrogate too."""
    if label.start is not None:
        return label
    value = values.get(label.value)
    quoted = max((each for each in values if each[1:] and each in label.value), key=len, default="")
    return replace(label, value=value or label.value.replace(quoted, values.get(quoted, "")))


def carried_over(
    accepted: Sequence[Turn], now: Sequence[Turn], is_judged: Callable[[list[Turn]], bool]
) -> tuple[Turn, ...] | None:
    """The accepted turns with today's surrogates, or None if more than those has changed."""
    if len(accepted) != len(now):
        return None
    judged, turns, values = [], [], dict[str, str]()
    for read, new in zip(accepted, now, strict=True):
        old = _with_breaks(read, new)
        if (changes := _hidden(old, new)) is not None:
            judged.append(Turn(new.speaker, read.text))
        else:
            before, after = _surrogates(old), _surrogates(new)
            judged.append(Turn(new.speaker, splice(new.text, _swapped(after, before))[0]))
            changes = _swapped(before, after)
        values |= {old.text[start:end]: text for start, end, text in changes}
        turns.append(edit_turn(old, changes))
    if not is_judged(judged):
        return None
    return tuple(
        _with_marks(replace(turn, labels=tuple(_revalued(x, values) for x in turn.labels)), new)
        for turn, new in zip(turns, now, strict=True)
    )


def _with_marks(turn: Turn, now: Turn) -> Turn:
    """A turn that no one corrected is today's, with today's marks on its surrogates."""
    if turn.text.translate(_BREAKS) != now.text.translate(_BREAKS):
        return turn
    return Turn(turn.speaker, now.text, tuple(x for x in turn.labels if x.layer != "surrogate"))
