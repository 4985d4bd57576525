"""Finds system turns that leave the user without a next step, and takes a model's rewrites."""

from msgspec.structs import replace

from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.language.text import clauses, tokens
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


def _adds_guidance(old: str, new: str) -> bool:
    """No list holds every way to say what comes next, so any further clause will do."""
    says_more = len(clauses(new)) > len(clauses(old)) and len(tokens(new)) > len(tokens(old)) + 3
    return guides(new) or says_more


def with_guidance(dialogue: Dialogue, reply: Reply, pack: Pack) -> Outcome:
    """Each turn that was to be rewritten is in the ledger: as an edit, or with why it was not."""
    if reply.fault:
        return Outcome(dialogue, "kept", "not_standardized", f"{reply.fault}: {reply.detail}")
    turns, edits, texts, left = list(dialogue.turns), [], dict(reply.value), []
    for index in unguided_turns(dialogue):
        old, text = turns[index], texts.get(index, "")
        if not (new := reword(old, text, pack)):
            left.append(f"turn {index + 1}: no rewrite kept the facts and added no personal data")
        elif not _adds_guidance(old.text, text):
            left.append(f"turn {index + 1}: the rewrite gives no guidance")
        else:
            original = Label("original", "given", value=old.text)
            turns[index] = replace(new, labels=(*new.labels, original))
            edits.append(Edit("standardized", index, old.text, text))
    new_dialogue, reason = replace(dialogue, turns=tuple(turns)), "not_standardized" * bool(left)
    return Outcome(new_dialogue, "kept", reason, "; ".join(left), tuple(edits))
