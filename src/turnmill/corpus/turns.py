"""The one way to make one turn of several by one speaker, so that its labels stay true.

`merge_turns` keeps the text of all. `absorb` keeps the text of one, and the labels of both.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, edit_turn
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Label, Turn, is_blank
from turnmill.corpus.spans import moved

_RUNNING = frozenset(layers_with(running=True, groups="none"))
_RUNNING_BY_GROUP = frozenset(layers_with(running=True, groups="dialogue"))
_NUMBERED_BY_TURN = frozenset(layers_with(groups="turn"))


def settle(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Each label once, and no blank in a layer that has content."""
    labels = list(dict.fromkeys(labels))
    filled = {each.layer for each in labels if not is_blank(each)}
    return tuple(each for each in labels if not is_blank(each) or each.layer not in filled)


def _subject(label: Label) -> tuple[str, ...]:
    """Of two running labels with one subject, the later is the true one."""
    if label.layer in _RUNNING_BY_GROUP:
        return label.layer, label.name, label.group
    return (label.layer,) if label.layer in _RUNNING else ()


def _renumbered(label: Label, earlier: Sequence[Label]) -> Label:
    if label.layer not in _NUMBERED_BY_TURN or not label.group.isdecimal():
        return label
    taken = {each.group for each in earlier if each.layer == label.layer and each.group}
    return replace(label, group=str(int(label.group) + len(taken)))


def merge_labels(earlier: Sequence[Label], later: Sequence[Label]) -> tuple[Label, ...]:
    """The labels of one speaker's two turns, as those of one turn. Spans are left as they are."""
    outdated = set(map(_subject, later)) - {()}
    standing = [each for each in earlier if _subject(each) not in outdated]
    return settle(standing + [_renumbered(each, earlier) for each in later])


def merge_turns(turns: Sequence[Turn], separator: str | Callable[[str, str], str]) -> Turn:
    """One speaker's turns as one. A separator can depend on the text before it and after it."""
    text, labels = turns[0].text, turns[0].labels
    for turn in turns[1:]:
        text += separator if isinstance(separator, str) else separator(text, turn.text)
        if turn.labels:
            labels = merge_labels(labels, edit_turn(turn, [Replacement(0, 0, text)]).labels)
        text += turn.text
    return Turn(turns[0].speaker, text, labels)


def absorb(survivor: Turn, removed: Turn) -> Turn:
    """Give a turn the labels of a removed one, except where they would overrule its own."""
    own = _RUNNING & {each.layer for each in survivor.labels}
    gained = moved((each for each in removed.labels if each.layer not in own), survivor.text)
    return replace(survivor, labels=settle([*survivor.labels, *gained]))
