"""What an utterance asks to be done to a value: add a piece, or replace, insert or delete one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from rapidfuzz.distance import Levenshtein

from turnmill.language.spoken import Run
from turnmill.subslot.cues import Place, Token

# How a piece relates to the value so far, as far as the words around it say.
Hint = Literal["", "next", "maybe_fix", "fix", "again", "restart"]
Part = Literal["new", "old", "after", "before", "added", "removed"]


@dataclass
class Step:
    """One edit. Each part is a piece, which may have been said in several runs."""

    parts: dict[Part, list[Run]] = field(default_factory=dict)
    hint: Hint = ""
    place: Place | None = None
    verb: str = ""
    """`add`, `remove`, `swap` or `only`."""
    chatter: int = 0
    """How many unknown words surround the symbols; the more, the likelier they are an aside."""
    echoes: list[Run] = field(default_factory=list)
    """Runs that only say a part again."""

    @property
    def is_edit(self) -> bool:
        """False for words such as a bare 不对, which only prepare for an edit."""
        return bool(self.parts or (self.place and self.verb in ("remove", "swap")))

    def text(self, part: Part) -> str:
        return "".join(run.text for run in self.parts.get(part, ()))


_HINTS: dict[str, Hint] = {
    "restart": "restart",
    "again": "again",
    "then": "next",
    **dict.fromkeys(("wrong", "not_this", "change_to", "right", "mistaken_as", "only"), "fix"),
}
_VERBS = ("add", "remove", "swap", "only")
_TRANSPARENT = ("other", "place", "is")


def _neighbour(clause: list[Token], at: int, direction: int, reach: int = 3) -> str:
    """The kind of the nearest telling token on one side of a run."""
    beside = clause[at + 1 :] if direction > 0 else clause[:at][::-1]
    while beside and beside[0].kind == "run":
        beside = beside[1:]
    return next((each.kind for each in beside[:reach] if each.kind not in _TRANSPARENT), "")


def _part(clause: list[Token], at: int) -> Part:
    """The part that the run at this index plays, going by the words of its clause."""
    left, right = _neighbour(clause, at, -1), _neighbour(clause, at, 1)
    earlier, later = [t.kind for t in clause[:at]], [t.kind for t in clause[at + 1 :]]
    # 9和5中间, "between 9 and 5".
    middles = [n for n, t in enumerate(clause) if t.place and t.place.name == "middle" and n > at]
    if middles and sum(t.kind == "run" for t in clause[: middles[0]]) == 2:
        return "before" if "run" in earlier else "after"
    if earlier[-2:] == ["after", "run"] and clause[at].start - clause[at - 1].end > 3:
        return "before"
    if later[:1] == ["after_it"] or left == "after":
        return "after"
    if later[:1] == ["before_it"] or left == "before":
        return "before"
    if left in ("not_this", "mistaken_as"):
        return "old"
    if left in ("add", "remove"):
        return "added" if left == "add" else "removed"
    if right in ("add", "remove") and "run" not in later:
        return "added" if right == "add" else "removed"
    is_called_wrong = right in ("wrong", "change_to") and later[:1] != ["run"]
    # 那个7是1.
    is_renamed = later[:2] == ["is", "run"] and len(clause[at].run.text) < 3
    if left != "change_to" and (is_called_wrong or is_renamed):
        return "old"
    return "new"


def _anchored(tokens: list[Token]) -> Iterator[Token]:
    """后面 is "after" only behind a run. Elsewhere it is "next", or "later" in a correction."""
    corrects = any(each.kind in _VERBS or _HINTS.get(each.kind) == "fix" for each in tokens)
    for previous, token in pairwise([Token("pause", 0, 0), *tokens]):
        if token.kind not in ("after_it", "before_it") or previous.kind == "run":
            yield token
        elif token.kind == "before_it":
            yield token._replace(kind="place", place=Place("front"))
        else:
            yield (
                token._replace(kind="place", place=Place("back"))
                if corrects
                else token._replace(kind="then")
            )


def _clauses(tokens: list[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in _anchored(tokens):
        # With no punctuation, "then" is where one piece ends and the next starts.
        if token.kind in ("pause", "then", "restart", "again"):
            clauses.append([])
        if token.kind != "pause":
            clauses[-1].append(token)
    return [clause for clause in clauses if clause]


class _Reader:
    """Gathers runs and cues into steps. A run that cannot belong to the last starts another."""

    def __init__(self, hint: Hint) -> None:
        self.steps = [Step(hint=hint)]
        # What has been said since the last run, and so is about the next one.
        self.hint: Hint = ""
        self.place: Place | None = None
        self.adjacent: Part | None = None

    def read(self, clause: list[Token]) -> None:
        chatter = sum(token.kind == "other" for token in clause)
        # 去掉6，在8后面加个1 is two edits.
        if "removed" in self.steps[-1].parts and any(token.kind == "add" for token in clause):
            self.steps.append(Step(hint="fix"))
        for at, token in enumerate(clause):
            if token.kind == "run":
                self._run(token.run, _part(clause, at), chatter, pause=at == 0)
            elif token.kind == "echo":
                self.steps[-1].echoes.append(token.run)
            else:
                self._cue(token, clause[:at], clause[at + 1 :])

    def _cue(self, token: Token, earlier: list[Token], later: list[Token]) -> None:
        step = self.steps[-1]
        follows_run = any(each.kind == "run" for each in earlier)
        self.adjacent = None
        if token.place:
            if follows_run and not any(each.kind == "run" for each in later):
                step.place = step.place or token.place
            elif not (
                self.place and token.place.name in ("tail", "head", "middle", "front", "back")
            ):
                self.place = token.place
        elif token.kind in _VERBS:
            step.verb = token.kind
        if token.kind == "right" and follows_run:
            step.hint = "fix"
        elif token.kind == "is" and step.parts and not self.hint and not self.place:
            self.hint = "maybe_fix"
        elif token.kind in _HINTS and self.hint != "restart":
            self.hint = _HINTS[token.kind]

    def _run(self, run: Run, part: Part, chatter: int, pause: bool) -> None:
        step = self.steps[-1]
        said = step.text(part)
        # 改成8，8 is one 8, said twice; so is 第三位是8，138.
        insists = pause and step.hint == "fix" and said == run.text
        explains = pause and said and step.hint == "fix" and (step.place or "old" in step.parts)
        if explains and not (self.hint or self.place) and (run.text in said or said in run.text):
            longer, shorter = ([run], step.parts[part])[:: 1 if said in run.text else -1]
            step.parts[part] = longer
            step.echoes += shorter
            return
        if part == self.adjacent and not (pause and part != "new") and not insists:
            step.parts[part].append(run)
            return
        said_again = [name for name in step.parts if step.text(name) == run.text]
        if self.hint != "next" and (
            part in said_again or (part == "new" and "added" in said_again)
        ):
            step.echoes.append(run)
        else:
            if self._starts_another(step, part, run):
                step = Step()
                self.steps.append(step)
            step.parts[part] = [run]
            self.adjacent = part
        step.chatter = max(step.chatter, chatter)
        step.place = self.place or step.place
        if (
            self.hint
            and (step.hint != "restart" or self.hint == "next")
            and not (step.hint == "fix" and self.hint == "maybe_fix")
        ):
            step.hint = self.hint
        self.hint, self.place = "", None

    def _starts_another(self, step: Step, part: Part, run: Run) -> bool:
        if not step.parts:
            return False
        if part in step.parts or self.hint in ("next", "restart"):
            return True
        if part in ("after", "before") and "new" in step.parts and step.hint != "fix":
            return self.hint != "fix" or len(step.text("new")) > 1
        if self.place and step.place and self.place != step.place:
            return True
        # In 0013，7不对，是1 the piece stands, and the 7 is a part of it.
        plain = list(step.parts) == ["new"] and step.hint != "fix"
        return plain and part != "new" and len(run.text) + 1 < len(step.text("new"))

    def finish(self) -> list[Step]:
        last = self.steps[-1]
        last.place = last.place or self.place
        if not last.parts:
            last.hint = self.hint or last.hint
        for step in self.steps:
            # 多了一位，第2个8: the verb came first, on its own.
            short = len(step.text("new")) == 1 and step.verb in ("add", "remove")
            if short and step.parts.keys().isdisjoint(("old", "added", "removed")):
                step.parts["added" if step.verb == "add" else "removed"] = step.parts.pop("new")
        return self.steps


def read_steps(tokens: list[Token], hint: Hint = "") -> list[Step]:
    """The edits in a user's utterance. `hint` is what earlier turns say of its first piece."""
    reader = _Reader(hint)
    for clause in _clauses(tokens):
        reader.read(clause)
    return reader.finish()


def paired(steps: list[Step], value: str) -> list[Step]:
    """Take two nearly equal pieces as a mistake and its correction, whatever the words between."""
    if any(set(step.parts) - {"new"} or step.hint in ("next", "restart") for step in steps):
        return steps
    runs = [run for step in steps for run in step.parts.get("new", ())]
    if len(runs) != 2 or min(len(run.text) for run in runs) < 3:
        return steps
    first, second = runs
    if Levenshtein.distance(first.text, second.text) != 1 or second.text.startswith(first.text):
        return steps
    if (first.text in value) != (second.text in value):
        old, new = (first, second) if first.text in value else (second, first)
        return [Step({"new": [new], "old": [old]}, "fix")]
    if len(steps) == 2:
        steps[1].hint = steps[1].hint or "maybe_fix"
    return steps
