"""Lets a model reword turns, and keeps a rewording only if every fact in the turn survives."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.edits import reword_turn
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.corpus.spans import covered
from turnmill.domains.pack import Pack
from turnmill.language.numbers import NUMERALS
from turnmill.llm.records import Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.cues import says
from turnmill.synthesis.transcript import numbered, tidy

# Numbers and codes: 850, 14:30, MU5101, 幺三八, 八百.
NUMBER_OR_CODE = re.compile(rf"[A-Z]*\d[\dA-Z]*(?:[:.]\d+)*|[{NUMERALS}]{{2,}}")
# These divide the old wording, and say nothing of the new.
CLAUSE_LAYERS = layers_with(clauses=True)
LONGEST_GROWTH = 80
"""Characters that a rewording may have beyond twice the turn's."""
TOKENS_OF_GROWTH = 30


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
        texts = {each.turn - 1: _lines(each.text) for each in read_json(text, Rewrites).rewrites}
        new = {i: turn for i in indexes if (turn := reword(old[i], texts.get(i, ""), context.pack))}
        safe = context.anonymize(_marked([new.get(index, turn) for index, turn in enumerate(old)]))
        return [(index, turn.text) for index, turn in new.items() if safe[index].text == turn.text]

    old = dialogue.turns
    wanted = [{"turn": i + 1, "keep": _verbatim(old[i], context.pack)} for i in indexes]
    prompt = context.templates.prompt(name, turns=numbered(dialogue), wanted=wanted)
    length = sum(len(old[index].text) + TOKENS_OF_GROWTH for index in indexes)
    return Request(prompt, read, schema=SCHEMA, expected_tokens=length, about=(dialogue.id,))


def _lines(text: str) -> str:
    """A model's text made tidy, with its line breaks: they part a list's items or two messages."""
    return "\n".join(map(tidy, text.splitlines())).strip()


def _marked(turns: Sequence[Turn]) -> list[Turn]:
    """Bare turns in which the dialogue's surrogates are labelled wherever they now stand."""
    known = {(each.name, each.value) for turn in turns for each in layer(turn, "surrogate")}
    return [
        Turn(
            turn.speaker,
            turn.text,
            tuple(
                Label("surrogate", "rule", kind, value, start=match.start(), end=match.end())
                for kind, value in sorted(known)
                for match in re.finditer(re.escape(value), turn.text)
            ),
        )
        for turn in turns
    ]


def _lasting(turn: Turn) -> list[Label]:
    return [each for each in turn.labels if each.layer not in CLAUSE_LAYERS]


def _facts(text: str, pack: Pack) -> set[str]:
    values = {value for slot in pack.slots.values() for value in slot.values if value in text}
    return {*NUMBER_OR_CODE.findall(text), *values}


def _verbatim(turn: Turn, pack: Pack) -> list[str]:
    spans = (turn.text[start:end] for start, end in covered(_lasting(turn)))
    stated = (each.value for each in layer(turn, "state") if each.value in turn.text)
    found = {*spans, *stated, *_facts(turn.text, pack)}
    return sorted(each for each in found if not any(each in other for other in found - {each}))


def reword(turn: Turn, text: str, pack: Pack) -> Turn | None:
    """The turn in new words, its spans found again; None if a fact was lost or one was added."""
    if not text or text == turn.text or len(text) > 2 * len(turn.text) + LONGEST_GROWTH:
        return None
    if _facts(text, pack) != _facts(turn.text, pack):
        return None
    if says("blank", text) and not says("blank", turn.text):
        return None
    if not all(each in text for each in _verbatim(turn, pack)):
        return None
    return reword_turn(replace(turn, labels=tuple(_lasting(turn))), text)
