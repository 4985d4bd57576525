"""Choosing the labelled dialogues to learn from, and those to be judged on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import xxhash
from msgspec.structs import replace

from turnmill.annotator.layers import is_learnt
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, Turn, is_partial, layer

PEOPLE = ("given", "reviewed")
TEACHERS = (*PEOPLE, "simulated", "llm")
BUCKETS = 1000


def _with_labels(
    dialogues: Iterable[Dialogue], choose: Callable[[Turn], tuple[Label, ...]]
) -> Iterator[Dialogue]:
    """Those that have any of the chosen labels, with these and nothing incidental."""
    for each in dialogues:
        chosen = list(map(choose, each.turns))
        if any(chosen):
            turns = tuple(replace(t, labels=own) for t, own in zip(each.turns, chosen, strict=True))
            yield Dialogue(each.id, turns, each.kind, split=each.split, date=each.date)


def labelled(
    dialogues: Iterable[Dialogue], origins: Sequence[str] = TEACHERS
) -> Iterator[Dialogue]:
    """The dialogues with turn labels to learn from. A layer that is partial would teach gaps."""

    def teaching(turn: Turn) -> tuple[Label, ...]:
        own = [each for each in turn.labels if each.origin in origins and is_learnt(each.layer)]
        partial = {each.layer for each in own if each.notes and is_partial(each)}
        return tuple(each for each in own if each.layer not in partial)

    return _with_labels(dialogues, teaching)


def with_layers(dialogues: Iterable[Dialogue], layers: Collection[str]) -> Iterator[Dialogue]:
    return _with_labels(dialogues, lambda turn: tuple(e for e in turn.labels if e.layer in layers))


def labelled_whole(
    dialogues: Iterable[Dialogue], origins: Sequence[str] = TEACHERS
) -> Iterator[Dialogue]:
    """The dialogues that have dialogue labels to learn from, with those labels alone."""
    for each in dialogues:
        labels = tuple(
            label
            for label in each.labels
            if label.origin in origins and not label.value and is_learnt(label.layer)
        )
        if labels and each.turns:
            yield Dialogue(each.id, unlabelled(each).turns, each.kind, labels=labels)


def for_scoring(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    """Real dialogues with the labels that people gave them. Another model's labels are no gold."""
    return labelled((each for each in dialogues if each.kind not in SYNTHETIC), PEOPLE)


def unlabelled(dialogue: Dialogue) -> Dialogue:
    return replace(dialogue, turns=tuple(Turn(each.speaker, each.text) for each in dialogue.turns))


def _prefixes(dialogue: Dialogue) -> Iterator[int]:
    state = xxhash.xxh3_64()
    for turn in dialogue.turns:
        state.update(f"{turn.speaker}\0{turn.text}\0".encode())
        yield state.intdigest()


def _overlay(whole: Dialogue, excerpt: Dialogue) -> Dialogue:
    turns = list(whole.turns)
    for index, turn in enumerate(excerpt.turns):
        # An excerpt can leave out an offer that a longer one lists.
        offered = bool(layer(turns[index], "option"))
        own = tuple(each for each in turn.labels if not (offered and each.layer == "option"))
        layers = {each.layer for each in own}
        others = tuple(each for each in turns[index].labels if each.layer not in layers)
        turns[index] = replace(turn, labels=others + own)
    return replace(whole, turns=tuple(turns))


def merge_excerpts(dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    """Fold each real dialogue that is the start of another into it, with its labels."""
    merged: list[Dialogue] = []
    homes: dict[int, int] = {}
    for dialogue in sorted(dialogues, key=lambda each: -len(each.turns)):
        prefixes = [] if dialogue.kind in SYNTHETIC else list(_prefixes(dialogue))
        if prefixes and (home := homes.get(prefixes[-1])) is not None:
            merged[home] = _overlay(merged[home], dialogue)
        else:
            for prefix in prefixes:
                homes.setdefault(prefix, len(merged))
            merged.append(dialogue)
    return merged


def opening(dialogue: Dialogue) -> int:
    """A hash of the text up to the first user turn, which all excerpts of a dialogue share."""
    pairs = list(zip(dialogue.turns, _prefixes(dialogue), strict=True))
    return next((prefix for turn, prefix in pairs if turn.speaker == "user"), pairs[-1][1])


def hold_out(dialogues: Sequence[Dialogue], share: float) -> tuple[list[Dialogue], list[Dialogue]]:
    """Those to learn from and those to be judged on: by their own splits, or else by a hash."""
    real = [each for each in dialogues if each.kind not in SYNTHETIC]
    splits = {each.split for each in real}
    given = "train" in splits and splits & {"validation", "test"}

    def is_held(each: Dialogue) -> bool:
        if each.kind in SYNTHETIC:
            return False
        if given:
            return each.split in ("validation", "test")
        return opening(each) % BUCKETS < share * BUCKETS

    held = list(filter(is_held, dialogues))
    if len(held) == len(real):
        return list(dialogues), []
    return [each for each in dialogues if not is_held(each)], held
