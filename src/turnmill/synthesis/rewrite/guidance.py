"""Finds system turns that leave the user without a next step, and takes a model's rewrites."""

from msgspec.structs import replace

from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.llm.records import Reply
from turnmill.synthesis.cues import is_question, says
from turnmill.synthesis.rewrite.rewording import NUMBER_OR_CODE, reword


def guides(text: str) -> bool:
    return is_question(text) or any(
        says(name, text) for name in ("anything_else", "farewell", "done")
    )


def unguided_turns(dialogue: Dialogue) -> list[int]:
    """Not the last turn, which nobody answers, nor an "嗯" while the user dictates a number."""
    if dialogue.kind in SYNTHETIC or note(dialogue, "unclear_roles"):
        return []
    turns = dialogue.turns

    def dictates(index: int) -> bool:
        turn = turns[index]
        is_personal = layer(turn, "surrogate") or layer(turn, "piece")
        return bool(is_personal and NUMBER_OR_CODE.search(turn.text))

    return [
        index
        for index, turn in enumerate(turns[:-1])
        if turn.speaker == "system"
        and not (guides(turn.text) or is_labelled(turn, "original"))
        and not (index and dictates(index - 1) and dictates(index + 1))
    ]


def with_guidance(dialogue: Dialogue, reply: Reply, pack: Pack) -> Outcome:
    if reply.fault:
        return Outcome(dialogue, "kept", "not_standardized", f"{reply.fault}: {reply.detail}")
    turns, edits = list(dialogue.turns), []
    for index, text in reply.value:
        old = turns[index]
        if guides(text) and (new := reword(old, text, pack)):
            original = Label("original", "given", value=old.text)
            turns[index] = replace(new, labels=(*new.labels, original))
            edits.append(Edit("standardized", index, old.text, text))
    if not edits:
        return Outcome(dialogue, "kept", "not_standardized", "no rewrite kept the facts and guided")
    return Outcome(replace(dialogue, turns=tuple(turns)), edits=tuple(edits))
