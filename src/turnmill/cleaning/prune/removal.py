"""Removing redundant turns: repetitions, echoes and interjections (MobileCS, section 5.2)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
from msgspec.structs import replace

from turnmill.batching import batched
from turnmill.cleaning.columns import BATCH, Columns, pack_patch
from turnmill.cleaning.excerpts import edit
from turnmill.cleaning.prune.cues import Context, MarkedTurn, marks
from turnmill.cleaning.prune.redundancy import fullest, is_echo, is_interjection, is_repetition
from turnmill.cleaning.settings import PruneSettings
from turnmill.corpus.arrow import to_table
from turnmill.corpus.layers import layers_with
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, Turn, is_blank, layer
from turnmill.corpus.shards import Shard
from turnmill.corpus.spans import moved
from turnmill.corpus.turns import absorb, merge_turns, settle
from turnmill.language.lexicon import word_lists
from turnmill.language.text import PAUSES, STOPS, scripts_in

# These say what an utterance does, so they are untrue of any other turn.
MANNER = layers_with(describes="manner")
STATES = layers_with(describes="state")
# Their values are arguments, which another turn must say too.
WITH_ARGUMENTS = layers_with(describes="manner", form="value", running=False, many=True)
DICTATION = layers_with(dictation=True, describes="content")
BOUND_TO_TURN = (*MANNER, *STATES, *layers_with(describes="privacy"))

JUDGED_TURNS = 3
CONTEXT_TURNS = 9
RECENT_TURNS = 6
JOINT_CHARACTERS = 20
"""How much text on each side of a joint tells its language."""


class Shortening(NamedTuple):
    """One turn in place of three."""

    reason: str
    turn: Turn
    latest: str
    removed: tuple[Turn, ...]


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
        with_arguments = label.layer in WITH_ARGUMENTS and label.value
        if label.layer in BOUND_TO_TURN and not with_arguments:
            continue
        if label.start is not None and label.value in survivor.text:
            mentions.append(label)
        elif not is_blank(label):
            return None
    return replace(survivor, labels=settle([*survivor.labels, *moved(mentions, survivor.text)]))


def _separator(first: str, second: str) -> str:
    """What keeps two parts of a turn apart: their own mark, a comma, or else a line break."""
    if not first or not second:
        return ""
    for language in scripts_in(first[-JOINT_CHARACTERS:] + second[:JOINT_CHARACTERS]):
        for comma in word_lists("prune", language).get("comma", ()):
            if not (first[-1].isascii() and second[0].isascii()):
                return "" if first[-1] in STOPS + PAUSES else comma
    return " " if first[-1] in STOPS + PAUSES and second[0].isalpha() else "\n"


def _one_wording(first: Turn, second: Turn) -> Turn:
    """The wording that says all that the other does, or else both."""
    fuller = fullest(first, second)
    poorer = second if fuller is first else first
    lost = [
        x for x in poorer.labels if fuller and x.start is not None and x.value not in fuller.text
    ]
    # A question or statement label is a part of the wording that goes.
    if fuller is None or any(each.layer not in MANNER for each in lost):
        return merge_turns([first, second], _separator)
    return absorb(fuller, replace(poorer, labels=tuple(x for x in poorer.labels if x not in lost)))


def _dropped(*turns: Turn) -> str:
    names = [f"{x.layer} {x.name}" for t in turns for x in t.labels if x.layer in MANNER and x.name]
    return f"with its labels: {', '.join(names)}" if names else ""


def _context(earlier: Sequence[MarkedTurn], middle: MarkedTurn) -> Context:
    said = [each for each in earlier if not each.passive]
    last = {each.turn.speaker == middle.turn.speaker: each.latest for each in said}
    recent = " ".join(each.latest for each in said[-RECENT_TURNS:])
    return Context(last.get(True, ""), last.get(False, ""), recent)


def _shortening(
    first: MarkedTurn, middle: MarkedTurn, last: MarkedTurn, context: Context
) -> Shortening | None:
    if is_repetition(first, middle, last, context):
        turn = _one_wording(first.turn, last.turn)
        return Shortening("repetition", turn, turn.text, (middle.turn,))
    if is_echo(first, middle, last, context):
        if not (answered := _rehome(last.turn, first.turn, first.turn)):
            return None
        return Shortening("echo", answered, first.latest, (middle.turn, last.turn))
    if is_interjection(first, middle, last, context):
        turn = merge_turns([first.turn, last.turn], _separator)
        return Shortening("interjection", turn, last.text, (middle.turn,))
    return None


def _are_candidates(first: MarkedTurn, middle: MarkedTurn, last: MarkedTurn) -> bool:
    return (
        first.turn.speaker == last.turn.speaker != middle.turn.speaker
        and (middle.passive or middle.asks_again or middle.puzzled or last.passive)
        and not any(layer(each.turn, name) for each in (first, middle, last) for name in DICTATION)
    )


def _shorten(kept: Sequence[MarkedTurn], wanted: set[str]) -> tuple[MarkedTurn, Edit] | None:
    """One turn in place of the last three, if two of them are redundant."""
    first, middle, last = kept[-JUDGED_TURNS:]
    if not _are_candidates(first, middle, last):
        return None
    earlier = kept[-JUDGED_TURNS - CONTEXT_TURNS : -JUDGED_TURNS]
    found = _shortening(first, middle, last, _context(earlier, middle))
    if not found or found.reason not in wanted:
        return None
    own = (each.turn for each in reversed(earlier) if each.turn.speaker == middle.turn.speaker)
    if not (survivor := _rehome(middle.turn, found.turn, next(own, None))):
        return None
    before = " | ".join(each.text for each in (first, middle, last))
    change = edit(found.reason, middle.index, before, survivor.text, _dropped(*found.removed))
    return MarkedTurn(survivor, first.index, found.latest, first.passive and last.passive), change


def _prune(dialogue: Dialogue, flags: Sequence[Sequence[bool]], wanted: set[str]) -> Outcome:
    kept: list[MarkedTurn] = []
    edits: list[Edit] = []
    for index, (turn, own) in enumerate(zip(dialogue.turns, flags, strict=True)):
        kept.append(MarkedTurn(turn, index, turn.text, *own))
        # Both speakers must be left with a turn.
        spare = len(kept) + len(dialogue.turns) - (index + 1) > JUDGED_TURNS
        if spare and len(kept) >= JUDGED_TURNS and (shorter := _shorten(kept, wanted)):
            kept[-JUDGED_TURNS:] = [shorter[0]]
            edits.append(shorter[1])
    return Outcome(replace(dialogue, turns=tuple(each.turn for each in kept)), edits=tuple(edits))


def _pruned(table: pa.Table, settings: PruneSettings) -> dict[int, Outcome]:
    columns = Columns(table)
    flags = marks(columns.texts)
    rows = columns.rows[flags.any(axis=1)]
    switches = {
        "repetition": settings.repetitions,
        "echo": settings.echoes,
        "interjection": settings.interjections,
    }
    wanted = {reason for reason, on in switches.items() if on}
    starts = columns.starts.tolist()
    outcomes = {
        row: _prune(dialogue, flags[starts[row] : starts[row + 1]].tolist(), wanted)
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
