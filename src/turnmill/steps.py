"""Steps of the user's own: plain functions that keep, edit or reject an anonymized dialogue."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from turnmill.corpus.edits import rewrite_turn
from turnmill.corpus.layers import layers_with
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Turn
from turnmill.errors import TurnmillError
from turnmill.formats.chunks import BadRecord
from turnmill.formats.limits import check_size
from turnmill.formats.spans import check_spans
from turnmill.privacy.anonymizer import Anonymizer

MARKS = layers_with(describes="privacy")
LONGEST_MESSAGE = 200


class Step(NamedTuple):
    """Its code travels with it, so a worker needs no copy of the file, and the cache sees edits."""

    file: str
    name: str
    code: bytes


def read_steps(entries: Iterable[str], root: Path) -> list[Step]:
    steps = []
    for entry in entries:
        file, _, name = entry.rpartition(":")
        try:
            steps.append(Step(file, name, (root / file).read_bytes()))
        except OSError as error:
            raise TurnmillError(f"Cannot read the step's file {file}: {error.strerror}.") from None
    return steps


def _anonymized_text(text: str, private: Anonymizer) -> str:
    [outcome] = private.anonymize([Dialogue("1", (Turn("user", text[:LONGEST_MESSAGE]),))])
    return "".join(turn.text for turn in outcome.dialogue.turns)


def _failure(step: Step, error: Exception, private: Anonymizer, where: str = "") -> TurnmillError:
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if each.filename == step.file
    ]
    line = frames[-1].lineno if frames else getattr(error, "lineno", None)
    place = f"{step.file}:{line}" if line else step.file
    message = f"{type(error).__name__}: {_anonymized_text(str(error), private)}"
    return TurnmillError(f"The step {step.name} failed at {place}{where}. {message}")


@lru_cache(maxsize=16)
def _module(file: str, code: bytes) -> ModuleType:
    # Dataclasses look their module up by its name.
    name = f"turnmill_step_{Path(file).stem}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    exec(compile(code, file, "exec"), vars(module))
    return module


def _function(step: Step, private: Anonymizer) -> Callable[[Dialogue], object]:
    try:
        function = getattr(_module(step.file, step.code), step.name, None)
    except Exception as error:
        raise _failure(step, error, private) from None
    if not callable(function):
        raise TurnmillError(f"{step.file} has no function {step.name}.")
    return function


def _pairs(old: Dialogue, new: Dialogue) -> Iterator[tuple[int | None, Turn | None]]:
    """Each new turn with the place of the old one that it stands for. Either can be None."""
    before, after = ([(turn.speaker, turn.text) for turn in each.turns] for each in (old, new))
    for _, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield from zip_longest(range(a, b), new.turns[c:d])


def _with_spans_moved(old: Turn, new: Turn) -> Turn:
    """A surrogate's mark stays only on its very text, or it would hide what the step wrote."""
    inherited = tuple(each for each in old.labels if each in new.labels or each.layer in MARKS)
    moved = rewrite_turn(replace(old, labels=inherited), new.text).labels
    kept = (
        after
        for before, after in zip(inherited, moved, strict=True)
        if after.layer not in MARKS or (after.value == before.value and after.start is not None)
    )
    added = (each for each in new.labels if each not in old.labels and each.layer not in MARKS)
    return replace(new, labels=(*kept, *added))


def _edited(old: Dialogue, result: Dialogue) -> Dialogue:
    """The step's dialogue, with the identity of the one that it was given."""
    new = msgspec.convert(msgspec.to_builtins(result), Dialogue)
    turns = tuple(
        _with_spans_moved(Turn(turn.speaker, "") if place is None else old.turns[place], turn)
        for place, turn in _pairs(old, new)
        if turn and turn.text.strip()
    )
    own = (each for each in new.labels if each.layer not in MARKS)
    labels = (*own, *(each for each in old.labels if each.layer in MARKS))
    edited = replace(old, turns=turns, labels=labels, notes=new.notes)
    check_size(edited.turns)
    check_spans(edited)
    return edited


def _edits(name: str, old: Dialogue, new: Dialogue) -> Iterator[Edit]:
    for place, turn in _pairs(old, new):
        before = None if place is None else old.turns[place]
        if before != turn:
            yield Edit(name, place, before.text if before else "", turn.text if turn else "")
    if set(old.labels) != set(new.labels) or old.notes != new.notes:
        yield Edit(name, detail="labels or notes")


def _run(step: Step, outcome: Outcome, private: Anonymizer) -> Outcome:
    old, function = outcome.dialogue, _function(step, private)
    try:
        result = function(old)
        if result is True or result == old:
            return outcome
        if result is None or result is False or isinstance(result, str):
            why = _anonymized_text(result, private) if result else ""
            return replace(outcome, verdict="rejected", reason=step.name, detail=why)
        if not isinstance(result, Dialogue):
            raise TypeError("a step returns a dialogue, True, False, None or a reason")
        [checked] = private.anonymize([_edited(old, result)])
    except BadRecord as fault:
        return replace(outcome, verdict="rejected", reason=step.name, detail=fault.detail)
    except Exception as error:
        raise _failure(step, error, private, f", on the dialogue {old.id}") from None
    if checked.verdict != "kept":
        return replace(checked, dialogue=old)
    new = replace(checked.dialogue, id=old.id, origin=old.origin)
    return Outcome(new, edits=(*outcome.edits, *_edits(step.name, old, new)))


def run_steps(
    dialogues: Iterable[Dialogue], steps: Sequence[Step], private: Anonymizer
) -> Iterator[Outcome]:
    """What a step writes is anonymized before the next one, or the ledger, sees it."""
    for dialogue in dialogues:
        outcome = Outcome(dialogue)
        for step in steps:
            if outcome.verdict == "kept":
                outcome = _run(step, outcome, private)
        yield outcome
