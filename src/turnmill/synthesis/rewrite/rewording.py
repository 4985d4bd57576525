"""Lets a model reword turns, and keeps a rewording only if every fact in the turn survives."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.domains.pack import Pack
from turnmill.llm.records import Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.cues import says
from turnmill.synthesis.transcript import numbered, tidy

# Numbers and codes: 850, 14:30, MU5101, 幺三八, 八百.
FIGURE = re.compile(r"[A-Z]*\d[\dA-Z]*(?:[:.]\d+)*|[零幺一二两三四五六七八九十百千万]{2,}")
# These divide the old wording, and say nothing of the new.
WORDING_LAYERS = ("question", "statement")
LONGEST_GROWTH = 80


class Rewrite(Struct, frozen=True):
    turn: int
    text: str


class Rewrites(Struct, frozen=True):
    rewrites: list[Rewrite]


SCHEMA = schema_of(Rewrites)


def rewording_request(
    name: str, dialogue: Dialogue, indexes: Sequence[int], context: ModelContext
) -> Request:
    """The reply's value has the rewordings that keep the facts and add no personal data."""

    def read(text: str) -> list[tuple[int, str]]:
        texts = {each.turn - 1: tidy(each.text) for each in read_json(text, Rewrites).rewrites}
        new = {i: turn for i in indexes if (turn := reword(old[i], texts.get(i, ""), context.pack))}
        safe = context.anonymize(_marked([new.get(index, turn) for index, turn in enumerate(old)]))
        return [(index, turn.text) for index, turn in new.items() if safe[index].text == turn.text]

    old = dialogue.turns
    wanted = [{"turn": i + 1, "keep": _verbatim(old[i], context.pack)} for i in indexes]
    prompt = context.templates.prompt(name, turns=numbered(dialogue), wanted=wanted)
    length = sum(len(old[index].text) + 30 for index in indexes)
    return Request(prompt, read, SCHEMA, length)


def _marked(turns: Sequence[Turn]) -> list[Turn]:
    """Bare turns in which the dialogue's surrogates are labelled wherever they now stand."""
    known = {(each.name, each.value) for turn in turns for each in layer(turn, "surrogate")}
    return [
        Turn(
            turn.speaker,
            turn.text,
            tuple(
                Label("surrogate", "rule", kind, value, *match.span())
                for kind, value in sorted(known)
                for match in re.finditer(re.escape(value), turn.text)
            ),
        )
        for turn in turns
    ]


def _blocks(labels: Iterable[Label]) -> list[tuple[int, int]]:
    """The stretches of text that spans cover, with overlapping spans joined."""
    blocks: list[tuple[int, int]] = []
    for start, end in sorted((e.start, e.end) for e in labels if e.start is not None and e.end):
        if blocks and start < blocks[-1][1]:
            blocks[-1] = blocks[-1][0], max(end, blocks[-1][1])
        else:
            blocks.append((start, end))
    return blocks


def _lasting(turn: Turn) -> list[Label]:
    return [each for each in turn.labels if each.layer not in WORDING_LAYERS]


def _facts(text: str, pack: Pack) -> set[str]:
    values = {value for slot in pack.slots.values() for value in slot.values if value in text}
    return {*FIGURE.findall(text), *values}


def _verbatim(turn: Turn, pack: Pack) -> list[str]:
    spans = (turn.text[start:end] for start, end in _blocks(_lasting(turn)))
    stated = (each.value for each in layer(turn, "state") if each.value in turn.text)
    found = {*spans, *stated, *_facts(turn.text, pack)}
    return sorted(each for each in found if not any(each in other for other in found - {each}))


def reword(turn: Turn, text: str, pack: Pack) -> Turn | None:
    """The turn in new words, its spans found again; None if a fact was lost or one was added."""
    if not text or text == turn.text or len(text) > 2 * len(turn.text) + LONGEST_GROWTH:
        return None
    if _facts(text, pack) != _facts(turn.text, pack) or says("blank", text) > says(
        "blank", turn.text
    ):
        return None
    if not all(each in text for each in _verbatim(turn, pack)):
        return None
    labels, free = _lasting(turn), text
    shifts: dict[int, int] = {}
    for start, end in sorted(_blocks(labels), key=lambda block: block[0] - block[1]):
        place = free.find(turn.text[start:end])
        if place < 0:
            return None
        free = free[:place] + "\0" * (end - start) + free[place + end - start :]
        shifts |= dict.fromkeys(range(start, end), place - start)
    moved = (
        replace(each, start=each.start + shifts[each.start], end=each.end + shifts[each.start])
        if each.start is not None and each.end
        else each
        for each in labels
    )
    return Turn(turn.speaker, text, tuple(moved))
