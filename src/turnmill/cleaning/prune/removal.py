"""Removing redundant turns: repetitions, echoes and interjections (MobileCS, section 5.2)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from turnmill.batching import batched
from turnmill.cleaning.columns import BATCH, Columns, matches, pack_patch
from turnmill.cleaning.lexicon import any_of
from turnmill.cleaning.prune.redundancy import (
    Context,
    Heard,
    is_echo,
    is_interjection,
    is_repetition,
)
from turnmill.cleaning.prune.wording import content, news, numbers, tokens
from turnmill.cleaning.settings import PruneSettings
from turnmill.cleaning.turns import absorb, edit, merge, moved, settle
from turnmill.corpus.arrow import to_table
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.corpus.shards import Shard

# These say what an utterance does, so they are untrue of any other turn.
MANNER = frozenset({"intent", "act", "stage", "control", "question", "statement", "original"})
STATES = ("state", "personal", "choice", "collected")
DICTATION = ("piece", "action")


def _state(turn: Turn) -> set[tuple[str, str, str]]:
    return {(name, each.name, each.value) for name in STATES for each in layer(turn, name)}


def _rehome(removed: Turn, survivor: Turn, previous: Turn | None) -> Turn | None:
    """The survivor with the removed turn's mentions, or None if its labels show that it matters.

    `previous` is the same speaker's turn before it.
    """
    if _state(removed) and _state(removed) != (_state(previous) if previous else set()):
        return None
    mentions: list[Label] = []
    for label in removed.labels:
        with_arguments = label.layer in ("act", "intent") and label.value
        if label.layer in (*MANNER, *STATES, "surrogate") and not with_arguments:
            continue
        if label.start is not None and label.value in survivor.text:
            mentions.append(label)
        elif label.name or label.value:
            return None
    return replace(survivor, labels=settle([*survivor.labels, *moved(mentions, survivor.text)]))


def _fuller(first: Turn, second: Turn) -> Turn:
    """The fuller wording, or both where each says something that the other does not."""
    wordings = [(turn, tokens(turn.text, "repeating")) for turn in (first, second)]
    (poorer, few), (fuller, many) = sorted(wordings, key=lambda w: len(content(w[1]) + w[1]))
    lost = news(few, many)
    unplaced = any(
        each.start is not None and each.layer not in MANNER and each.value not in fuller.text
        for each in poorer.labels
    )
    if unplaced or len("".join(lost)) > 1 or numbers(few) - numbers(many):
        return merge([first, second])
    # A question or statement label is a part of the wording that goes.
    labels = (x for x in poorer.labels if x.start is None or x.value in fuller.text)
    return absorb(fuller, replace(poorer, labels=tuple(labels)))


def _dropped(*turns: Turn) -> str:
    names = [f"{x.layer} {x.name}" for t in turns for x in t.labels if x.layer in MANNER and x.name]
    return f"with its labels: {', '.join(names)}" if names else ""


def _context(earlier: Sequence[Heard], middle: Heard) -> Context:
    said = [each for each in earlier if not each.passive]
    last = {each.turn.speaker == middle.turn.speaker: each.latest for each in said}
    recent = " ".join(each.latest for each in said[-6:])
    return Context(last.get(True, ""), last.get(False, ""), recent)


def _shorten(before: Sequence[Heard], settings: PruneSettings) -> tuple[Heard, Edit] | None:
    """One turn in place of the last three, if two of them are redundant."""
    *_, first, middle, last = before
    if not first.turn.speaker == last.turn.speaker != middle.turn.speaker:
        return None
    if not (middle.passive or middle.asks_again or middle.puzzled or last.passive):
        return None
    if any(layer(each.turn, name) for each in (first, middle, last) for name in DICTATION):
        return None
    earlier = [each for each in before[-12:-3] if each.turn.speaker == middle.turn.speaker]
    previous = earlier[-1].turn if earlier else None
    context = _context(before[-12:-3], middle)
    removed, latest = [middle], last.text

    if is_repetition(first, middle, last, context):
        reason, wanted, turn = "repetition", settings.repetitions, _fuller(first.turn, last.turn)
        latest = turn.text
    elif is_echo(first, middle, last, context):
        if not (answered := _rehome(last.turn, first.turn, first.turn)):
            return None
        reason, wanted, turn = "echo", settings.echoes, answered
        removed, latest = [middle, last], first.latest
    elif is_interjection(first, middle, last, context):
        reason, wanted, turn = (
            "interjection",
            settings.interjections,
            merge([first.turn, last.turn]),
        )
    else:
        return None
    if not wanted or not (survivor := _rehome(middle.turn, turn, previous)):
        return None
    before_text = " | ".join(each.text for each in (first, middle, last))
    detail = _dropped(*(each.turn for each in removed))
    change = edit(reason, middle.index, before_text, survivor.text, detail)
    return Heard(survivor, first.index, latest, first.passive and last.passive), change


def _prune(dialogue: Dialogue, marks: Sequence[Sequence[bool]], settings: PruneSettings) -> Outcome:
    kept: list[Heard] = []
    edits: list[Edit] = []
    for index, (turn, flags) in enumerate(zip(dialogue.turns, marks, strict=True)):
        kept.append(Heard(turn, index, turn.text, *flags))
        # Both speakers must be left with a turn.
        spare = len(kept) + len(dialogue.turns) - index > 4
        if spare and len(kept) >= 3 and (shorter := _shorten(kept, settings)):
            kept[-3:] = [shorter[0]]
            edits.append(shorter[1])
    return Outcome(replace(dialogue, turns=tuple(each.turn for each in kept)), edits=tuple(edits))


def _marks(texts: pa.Array) -> np.ndarray:
    """For each turn, whether it is passive, asks to hear something again, or sounds puzzled."""
    passive = any_of("prune", "continuers", "yes", "agreement")
    gap = r"[\s，。、！…~～,.!_-]"
    word = r"(?:[^a-z]|[a-z']+\b[ ,]*)"
    patterns = [
        rf"^{gap}*(?:{passive}{gap}*)+$",
        any_of("prune", "repeat_requests"),
        rf"^{word}{{0,6}}{any_of('prune', 'puzzlement')}{word}{{0,4}}$",
    ]
    return np.stack([matches(texts, each) for each in patterns], axis=1)


def _pruned(table: pa.Table, settings: PruneSettings) -> dict[int, Outcome]:
    columns = Columns(table)
    marks = _marks(columns.texts)
    rows = columns.rows[marks.any(axis=1)]
    starts = columns.starts.tolist()
    outcomes = {
        row: _prune(dialogue, marks[starts[row] : starts[row + 1]].tolist(), settings)
        for row, dialogue in columns.records(rows[~columns.noted("unclear_roles")[rows]]).items()
    }
    return {row: outcome for row, outcome in outcomes.items() if outcome.edits}


def prune(dialogues: Iterable[Dialogue], settings: PruneSettings) -> Iterator[Outcome]:
    """An outcome for each dialogue, in order. None is rejected."""
    for batch in batched(dialogues, BATCH):
        pruned = _pruned(to_table(batch), settings)
        yield from (pruned.get(row) or Outcome(each) for row, each in enumerate(batch))


def prune_shard(shard: Shard, settings: PruneSettings) -> dict[str, bytes]:
    table = shard.table()
    turns = str(len(Columns(table).rows)).encode()
    return pack_patch(table, _pruned(table, settings)) | {"turns": turns}
