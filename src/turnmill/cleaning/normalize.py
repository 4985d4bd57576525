"""Tidying a dialogue's text: characters, spaces, recognizer tags, loops and segments."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby, pairwise, starmap
from operator import eq

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from turnmill.cleaning.columns import Columns, matches
from turnmill.cleaning.excerpts import edit
from turnmill.cleaning.loops import SENTENCE_REPEATS, looped_lines, may_loop, repeats_needed
from turnmill.cleaning.settings import CleanSettings
from turnmill.corpus.edits import edit_turn
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue, Turn
from turnmill.corpus.turns import absorb, merge_turns
from turnmill.language.noise import rules

# One removal can lay another bare, as in &lt;noise&gt;.
PASSES = 3


def _untidy(columns: Columns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The turns that a rule may change, those that may loop, and the rows that may need an edit."""
    signs = dict.fromkeys(rule.sign or rule.pattern.pattern for rule in rules())
    marked = matches(columns.texts, "|".join(signs))
    sizes = pc.binary_length(columns.texts).to_numpy()
    looping = may_loop(columns)
    suspect = marked | (sizes == 0) | looping
    suspect[1:] |= columns.sides[1:] == columns.sides[:-1]
    # Turns that come round again are as long as those two before them.
    level = sizes[2:] == sizes[:-2]
    suspect[3:] |= level[1:] & level[:-1]
    return marked, looping, columns.rows[suspect]


def _apply_rules(turn: Turn, index: int, edits: list[Edit]) -> Turn:
    before, reasons = turn.text, Counter[str]()
    for _ in range(PASSES):
        count = reasons.total()
        for rule in rules():
            if changes := rule.replacements(turn.text):
                turn = edit_turn(turn, changes)
                reasons[rule.reason] += len(changes)
        if count == reasons.total():
            break
    if len(reasons) > 1:
        del reasons["spaces"]
    edits += [edit(name, index, before, turn.text) for name in reasons]
    return turn


def _without_loops(turn: Turn, index: int, edits: list[Edit]) -> Turn:
    if not (cuts := looped_lines(turn.text)):
        return turn
    shorter = edit_turn(turn, cuts)
    edits.append(edit("loop", index, turn.text, shorter.text))
    return shorter


Numbered = list[tuple[int, Turn]]


def _without_empty(turns: Numbered, edits: list[Edit]) -> Numbered:
    """Labels of an empty turn go to its speaker's nearest turn. With none, the turn stays."""
    kept = {index: turn for index, turn in turns if turn.text}
    for index, turn in turns:
        if turn.text:
            continue
        if turn.labels:
            own = [i for i, other in kept.items() if other.speaker == turn.speaker]
            nearest = min(own, key=lambda i: abs(i - index), default=index)
            kept[nearest] = absorb(kept.get(nearest, turn), turn)
        edits.append(Edit("empty_turn", index, detail=turn.speaker))
    return sorted(kept.items())


def _is_loop(run: Numbered, period: int, kept: Container[int]) -> bool:
    """Whether these turns, which come round again and again, are more than people would say."""
    rounds = len(run) // period
    if rounds < SENTENCE_REPEATS or any(index not in kept for index, _ in run[:period]):
        return False
    exchange = len({turn.speaker for _, turn in run}) > 1
    return all(rounds >= repeats_needed(turn.text, exchange) for _, turn in run[:period])


def _without_rounds(turns: Numbered, period: int, edits: list[Edit]) -> Numbered:
    """Keep one round of a line, or of an exchange, that comes over and over."""
    texts = [turn.text for _, turn in turns]
    kept = dict(turns)
    start = period
    for repeats, group in groupby(map(eq, texts[period:], texts)):
        size = len(list(group))
        first = turns[start - period : start]
        rounds = size // period + 1
        if repeats and _is_loop(turns[start - period : start + size], period, kept):
            for offset in range(size - size % period):
                index = first[offset % period][0]
                kept[index] = absorb(kept[index], kept.pop(turns[start + offset][0]))
            line = " | ".join(turn.text for _, turn in first)
            edits.append(edit("loop", first[0][0], line, line, f"{rounds} times"))
        start += size
    return list(kept.items())


def _line_break(first: str, second: str) -> str:
    """With a space, `no` and `refund please` would become `no refund please`."""
    return "\n" if first and second else ""


def _merged(turns: Numbered, edits: list[Edit]) -> Numbered:
    kept: Numbered = []
    for _, group in groupby(turns, lambda each: each[1].speaker):
        indexes, run = zip(*group, strict=True)
        kept.append((indexes[0], merge_turns(run, _line_break)))
        if len(run) > 1:
            edits.append(Edit("segments", indexes[0], detail=f"{len(run)} segments joined"))
    return kept


def _tidy(
    dialogue: Dialogue, marked: Sequence[bool], looping: Sequence[bool], join: bool
) -> Outcome:
    edits: list[Edit] = []
    turns = [
        (index, _apply_rules(turn, index, edits) if marked[index] else turn)
        for index, turn in enumerate(dialogue.turns)
    ]
    turns = _without_empty(turns, edits)
    for period in (1, 2):
        turns = _without_rounds(turns, period, edits)
    if join:
        turns = _merged(turns, edits)
    tidied = tuple(
        turn
        if turn is dialogue.turns[index] and not looping[index]
        else _without_loops(turn, index, edits)
        for index, turn in turns
    )
    return Outcome(replace(dialogue, turns=tidied), edits=tuple(edits))


def normalize(columns: Columns, settings: CleanSettings) -> dict[int, Outcome]:
    """The dialogues that change, by row. An edit's `turn` counts the turns as they came in."""
    *flags, rows = _untidy(columns)
    marked, looping = (each.tolist() for each in flags)
    own = list(starmap(slice, pairwise(columns.starts.tolist())))
    # A model writes no segments: there, two turns in a row are a fault that `screen` must see.
    written = matches(columns.column("kind"), "|".join(SYNTHETIC))
    join = (~columns.noted("unclear_roles") & ~written & settings.merge_segments).tolist()
    outcomes = {
        row: _tidy(dialogue, marked[own[row]], looping[own[row]], join[row])
        for row, dialogue in columns.records(rows).items()
    }
    return {row: outcome for row, outcome in outcomes.items() if outcome.edits}
