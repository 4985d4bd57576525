"""Tidying a dialogue's text: characters, spaces, recognizer tags, loops and segments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import eq

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from turnmill.cleaning.columns import Columns, code_points, matches
from turnmill.cleaning.lexicon import NUMERALS, any_of
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.turns import absorb, edit, merge
from turnmill.corpus.edits import Replacement, edit_turn
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue, Turn
from turnmill.language.noise import rules

LOOP_REPEATS = 4
LOOP_CHARACTERS = 20
LONGEST_LINE = 200
LOOP = re.compile(rf"(.{{1,{LONGEST_LINE}}}?)\1{{{LOOP_REPEATS - 1},}}")
# 0000, 八八八八 and zero zero zero zero are dictated, not looped.
NUMBER = re.compile(rf"(?:[{NUMERALS}x\W_]|oh|{any_of('speech', 'numbers')}\b)*+", re.IGNORECASE)


def _may_loop(columns: Columns) -> np.ndarray:
    """The turns in which 8 characters in a row equal those a fixed distance before them."""
    codes, bounds = code_points(columns.texts)
    longest_tried = 48
    suspect = np.diff(bounds) > LOOP_REPEATS * longest_tried
    codes = codes.astype(np.uint16)
    for distance in range(1, min(longest_tried + 1, len(codes))):
        same = codes[distance:] == codes[:-distance]
        eights = same[: len(same) // 8 * 8].view(np.uint64) == np.ones(8, bool).view(np.uint64)[0]
        starts = 8 * np.flatnonzero(eights)
        turns = np.searchsorted(bounds, starts, "right") - 1
        # A loop goes on for 2 more rounds within its turn. A read-back does not.
        suspect[turns[bounds[turns + 1] - starts >= (LOOP_REPEATS - 1) * distance]] = True
    return suspect


def _untidy(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The turns that a rule may change, and the rows of all dialogues that may need an edit."""
    marked = matches(columns.texts, "|".join(rule.pattern.pattern for rule in rules()))
    sizes = pc.binary_length(columns.texts).to_numpy()
    suspect = marked | (sizes == 0) | _may_loop(columns)
    suspect[1:] |= columns.sides[1:] == columns.sides[:-1]
    # Turns that come round again are as long as those two before them.
    level = sizes[2:] == sizes[:-2]
    suspect[3:] |= level[1:] & level[:-1]
    return marked, columns.rows[suspect]


def _apply_rules(turn: Turn, index: int, edits: list[Edit]) -> Turn:
    """Repeats until nothing changes, since one removal can lay another bare: &lt;unk&gt;."""
    before, reasons = turn.text, Counter[str]()
    for _ in range(3):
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


def _is_dictated(line: str) -> bool:
    """A loop can start inside a word, as `e on` does in `dial phone one one one one`."""
    cut = line.find(" ") + 1
    return bool(NUMBER.fullmatch(line[cut:] + line[:cut]))


def _loops(text: str) -> Iterator[Replacement]:
    """Each needless repeat in 我帮您查一下，我帮您查一下，我帮您查一下，我帮您查一下。"""
    reach = LOOP_REPEATS * LONGEST_LINE
    probes = range(0, len(text) - LOOP_CHARACTERS + 4, 4)
    if not any(text.count(text[i : i + 4], i, i + reach) >= 3 for i in probes):
        return
    for match in LOOP.finditer(text):
        line, end = match[1], match.end()
        if len(match[0]) < LOOP_CHARACTERS or _is_dictated(line):
            continue
        words = line.rstrip("，。、！？,.!? ")
        if words != line and text.startswith(words, end):
            yield Replacement(match.start() + len(words), end + len(words), "")
        else:
            yield Replacement(match.end(1), end, "")


def _without_loops(turn: Turn, index: int, edits: list[Edit]) -> Turn:
    cuts: list[Replacement] = []
    for cut in _loops(turn.text):
        if not cuts or cuts[-1].end <= cut.start:
            cuts.append(cut)
    if not cuts:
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


def _without_rounds(turns: Numbered, period: int, edits: list[Edit]) -> Numbered:
    """Keep one round of a line, or of an exchange, that comes over and over."""
    texts = [turn.text for _, turn in turns]
    kept = dict(turns)
    start = period
    for repeats, group in groupby(map(eq, texts[period:], texts)):
        size = len(list(group))
        first = turns[start - period : start]
        looped = repeats and size >= (LOOP_REPEATS - 1) * period
        if looped and all(i in kept and not NUMBER.fullmatch(turn.text) for i, turn in first):
            for offset in range(size - size % period):
                index = first[offset % period][0]
                kept[index] = absorb(kept[index], kept.pop(turns[start + offset][0]))
            line = " | ".join(turn.text for _, turn in first)
            edits.append(edit("loop", first[0][0], line, line, f"{size // period + 1} times"))
        start += size
    return list(kept.items())


def _merged(turns: Numbered, edits: list[Edit]) -> Numbered:
    kept: Numbered = []
    for _, group in groupby(turns, lambda each: each[1].speaker):
        indexes, run = zip(*group, strict=True)
        kept.append((indexes[0], merge(run)))
        if len(run) > 1:
            edits.append(Edit("segments", indexes[0], detail=f"{len(run)} segments joined"))
    return kept


def _tidy(dialogue: Dialogue, marked: Sequence[bool], join: bool) -> Outcome:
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
    tidied = tuple(_without_loops(turn, index, edits) for index, turn in turns)
    return Outcome(replace(dialogue, turns=tidied), edits=tuple(edits))


def normalize(columns: Columns, settings: CleanSettings) -> dict[int, Outcome]:
    """The dialogues that change, by row. An edit's `turn` counts the turns as they came in."""
    marked, rows = _untidy(columns)
    flags = marked.tolist()
    starts = columns.starts.tolist()
    # A model writes no segments: there, two turns in a row are a fault that `screen` must see.
    written = matches(columns.column("kind"), "|".join(SYNTHETIC))
    join = (~columns.noted("unclear_roles") & ~written & settings.merge_segments).tolist()
    outcomes = {
        row: _tidy(dialogue, flags[starts[row] : starts[row + 1]], join[row])
        for row, dialogue in columns.records(rows).items()
    }
    return {row: outcome for row, outcome in outcomes.items() if outcome.edits}
