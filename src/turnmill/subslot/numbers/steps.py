"""What an utterance asks to be done to a value: add a piece, or replace, insert or delete one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from rapidfuzz.distance import Levenshtein

from turnmill.language.spoken import Run
from turnmill.subslot.cues import CueToken, Position

# How a piece relates to the value so far, as far as the words around it say.
Hint = Literal["", "next", "maybe_fix", "fix", "again", "restart"]
Part = Literal["new", "old", "after", "before", "added", "removed"]


@dataclass
class EditStep:
    """One edit. Each part is a piece, which may have been said in several runs."""

    parts: dict[Part, list[Run]] = field(default_factory=dict)
    hint: Hint = ""
    place: Position | None = None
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

    @property
    def has_anchor(self) -> bool:
        return "after" in self.parts or "before" in self.parts

    def text(self, part: Part) -> str:
        return "".join(run.text for run in self.parts.get(part, ()))


_HINTS: dict[str, Hint] = {
    "restart": "restart",
    "again": "again",
    "then": "next",
    **dict.fromkeys(("wrong", "not_this", "change_to", "right", "mistaken_as", "only"), "fix"),
}
_VERBS = ("add", "remove", "swap", "only")
_PART_BY_VERB: dict[str, Part] = {"add": "added", "remove": "removed"}
_TRANSPARENT = ("other", "place", "is")
_VAGUE_PLACES = ("tail", "head", "middle", "front", "back")
# How many tokens away a word still tells of a run.
REACH = 3
# The fewest symbols that make a piece, and not only a symbol or two of one.
SHORTEST_PIECE = 3
# More characters than this between two runs hold a word: "between 9 and 5".
LONGEST_PAUSE = 3


def _neighbour(clause: list[CueToken], at: int, direction: int) -> str:
    """The kind of the nearest telling token on one side of a run."""
    beside = clause[at + 1 :] if direction > 0 else clause[:at][::-1]
    while beside and beside[0].kind == "run":
        beside = beside[1:]
    return next((each.kind for each in beside[:REACH] if each.kind not in _TRANSPARENT), "")


def _part(clause: list[CueToken], at: int) -> Part:
    """The part that the run at this index plays, going by the words of its clause."""
    return _one_of_two_anchors(clause, at) or _anchor(clause, at) or _edited(clause, at)


def _has_run(tokens: list[CueToken]) -> bool:
    return any(each.kind == "run" for each in tokens)


def _kinds(tokens: list[CueToken]) -> list[str]:
    return [each.kind for each in tokens]


def _one_of_two_anchors(clause: list[CueToken], at: int) -> Part | None:
    """9和5中间, "between 9 and 5"."""
    middles = [n for n, t in enumerate(clause) if t.place and t.place.name == "middle" and n > at]
    if middles and _kinds(clause[: middles[0]]).count("run") == 2:
        return "before" if _has_run(clause[:at]) else "after"
    follows_anchor = _kinds(clause[:at][-2:]) == ["after", "run"]
    if follows_anchor and clause[at].start - clause[at - 1].end > LONGEST_PAUSE:
        return "before"
    return None


def _anchor(clause: list[CueToken], at: int) -> Part | None:
    left, following = _neighbour(clause, at, -1), _kinds(clause[at + 1 : at + 2])
    if following == ["after_it"] or left == "after":
        return "after"
    return "before" if following == ["before_it"] or left == "before" else None


def _edited(clause: list[CueToken], at: int) -> Part:
    left, right = _neighbour(clause, at, -1), _neighbour(clause, at, 1)
    later = _kinds(clause[at + 1 :])
    if left in ("not_this", "mistaken_as"):
        return "old"
    if left in _PART_BY_VERB:
        return _PART_BY_VERB[left]
    if right in _PART_BY_VERB and "run" not in later:
        return _PART_BY_VERB[right]
    is_called_wrong = right in ("wrong", "change_to") and later[:1] != ["run"]
    # 那个7是1.
    is_renamed = later[:2] == ["is", "run"] and len(clause[at].run.text) < SHORTEST_PIECE
    return "old" if left != "change_to" and (is_called_wrong or is_renamed) else "new"


def _anchored(tokens: list[CueToken]) -> Iterator[CueToken]:
    """后面 is "after" only behind a run. Elsewhere it is "next", or "later" in a correction."""
    corrects = any(each.kind in _VERBS or _HINTS.get(each.kind) == "fix" for each in tokens)
    for previous, token in pairwise([CueToken("pause", 0, 0), *tokens]):
        if token.kind not in ("after_it", "before_it") or previous.kind == "run":
            yield token
        elif token.kind == "before_it":
            yield token._replace(kind="place", place=Position("front"))
        else:
            yield (
                token._replace(kind="place", place=Position("back"))
                if corrects
                else token._replace(kind="then")
            )


def _clauses(tokens: list[CueToken]) -> list[list[CueToken]]:
    clauses: list[list[CueToken]] = [[]]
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
        self.steps = [EditStep(hint=hint)]
        # What has been said since the last run, and so is about the next one.
        self.hint: Hint = ""
        self.place: Position | None = None
        self.adjacent: Part | None = None

    def read(self, clause: list[CueToken]) -> None:
        chatter = sum(token.kind == "other" for token in clause)
        # 去掉6，在8后面加个1 is two edits.
        if "removed" in self.steps[-1].parts and any(token.kind == "add" for token in clause):
            self.steps.append(EditStep(hint="fix"))
        for at, token in enumerate(clause):
            if token.kind == "run":
                self._run(token.run, _part(clause, at), chatter, pause=at == 0)
            elif token.kind == "echo":
                self.steps[-1].echoes.append(token.run)
            else:
                self._cue(token, clause[:at], clause[at + 1 :])

    def _cue(self, token: CueToken, earlier: list[CueToken], later: list[CueToken]) -> None:
        step = self.steps[-1]
        follows_run = _has_run(earlier)
        self.adjacent = None
        if token.place:
            self._locate(token.place, ends_clause=follows_run and not _has_run(later))
        elif token.kind in _VERBS:
            step.verb = token.kind
        if token.kind == "right" and follows_run:
            step.hint = "fix"
        elif token.kind == "is" and step.parts and not self.hint and not self.place:
            self.hint = "maybe_fix"
        elif token.kind in _HINTS and self.hint != "restart":
            self.hint = _HINTS[token.kind]

    def _locate(self, place: Position, ends_clause: bool) -> None:
        """A place is about the next run or, if it ends the clause, about the last."""
        if ends_clause:
            self.steps[-1].place = self.steps[-1].place or place
        elif not (self.place and place.name in _VAGUE_PLACES):
            self.place = place

    def _run(self, run: Run, part: Part, chatter: int, pause: bool) -> None:
        step = self.steps[-1]
        # 改成8，8 is one 8, said twice; so is 第三位是8，138.
        may_explain = pause and step.hint == "fix" and part in step.parts
        if may_explain and self._explains(step, part, run):
            return
        insists = may_explain and step.text(part) == run.text
        if part == self.adjacent and (part == "new" or not pause) and not insists:
            step.parts[part].append(run)
            return
        if self._is_echo(step, part, run):
            step.echoes.append(run)
        else:
            if self._starts_another(step, part, run):
                self.steps.append(EditStep())
            self.steps[-1].parts[part] = [run]
            self.adjacent = part
        self._apply_cues(chatter)

    def _explains(self, step: EditStep, part: Part, run: Run) -> bool:
        """Take a run as more or less of what a located correction has said, if it is."""
        said = step.text(part)
        if self.hint or self.place or not (step.place or "old" in step.parts):
            return False
        if said in run.text:
            step.echoes += step.parts[part]
            step.parts[part] = [run]
        elif run.text in said:
            step.echoes.append(run)
        return said in run.text or run.text in said

    def _is_echo(self, step: EditStep, part: Part, run: Run) -> bool:
        same = [name for name in step.parts if step.text(name) == run.text]
        return self.hint != "next" and (part in same or (part == "new" and "added" in same))

    def _apply_cues(self, chatter: int) -> None:
        """Give the last step what was said before its latest run. A weaker hint changes nothing."""
        step = self.steps[-1]
        step.chatter = max(step.chatter, chatter)
        step.place = self.place or step.place
        keeps_restart = step.hint == "restart" and self.hint != "next"
        keeps_fix = step.hint == "fix" and self.hint == "maybe_fix"
        if self.hint and not (keeps_restart or keeps_fix):
            step.hint = self.hint
        self.hint, self.place = "", None

    def _starts_another(self, step: EditStep, part: Part, run: Run) -> bool:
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

    def finish(self) -> list[EditStep]:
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


def read_steps(tokens: list[CueToken], hint: Hint = "") -> list[EditStep]:
    """The edits in a user's utterance. `hint` is what earlier turns say of its first piece."""
    reader = _Reader(hint)
    for clause in _clauses(tokens):
        reader.read(clause)
    return reader.finish()


def paired(steps: list[EditStep], value: str) -> list[EditStep]:
    """Take two nearly equal pieces as a mistake and its correction, whatever the words between."""
    if any(set(step.parts) - {"new"} or step.hint in ("next", "restart") for step in steps):
        return steps
    runs = [run for step in steps for run in step.parts.get("new", ())]
    if len(runs) != 2 or min(len(run.text) for run in runs) < SHORTEST_PIECE:
        return steps
    first, second = runs
    if Levenshtein.distance(first.text, second.text) != 1 or second.text.startswith(first.text):
        return steps
    if (first.text in value) != (second.text in value):
        old, new = (first, second) if first.text in value else (second, first)
        return [EditStep({"new": [new], "old": [old]}, "fix")]
    if len(steps) == 2:
        steps[1].hint = steps[1].hint or "maybe_fix"
    return steps
