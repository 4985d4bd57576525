"""Following one value that is dictated symbol by symbol.

An utterance can often be read in several ways: is 361555 after 136 six new digits, or four? A few
readings are kept side by side, and read-backs and the value's validity decide between them.
"""

from collections.abc import Iterable
from dataclasses import replace

from turnmill.language.spoken import Run, concatenate
from turnmill.language.text import Span
from turnmill.subslot.cues import CueToken, Position, choose, stance
from turnmill.subslot.mentions import Tracked
from turnmill.subslot.numbers.readings import (
    Hypothesis,
    after_readback,
    after_step,
    closest,
    joinings,
    mention,
    misfit,
    quotations,
)
from turnmill.subslot.numbers.splices import PartialValue
from turnmill.subslot.numbers.steps import EditStep, Hint, paired, read_steps

READINGS = 8
WORST_MARGIN = 9.0
MOST_STEPS = 12
# Past this many mentions a value is left as it is, so that a huge dialogue takes linear time.
MOST_MENTIONS = 400
# Symbols quote the value if one of the first readings holds them with at most this share wrong.
QUOTED_READINGS, MOST_MISQUOTED = 3, 0.35
# What a reading costs if the user agrees to a read-back that differs from it.
AGREED_TO_ANOTHER = 1.5
# A value that is not whole yet may well become so: its misfit counts for less.
MISFIT_SO_FAR = 0.7


class Dictation:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._readings = [Hypothesis()]
        self._best = Hypothesis()
        # What the agent's last turn, or a bare "that's wrong", says of the user's next one.
        self._hint: Hint = ""
        self._place: Position | None = None
        self._options: list[Run] = []

    @property
    def value(self) -> str:
        return self._best.draft.value

    @property
    def expects_correction(self) -> bool:
        return bool(self._hint or self._options)

    def tracked(self) -> Tracked:
        mentions = [mention(each, self.value) for each in self._best.said]
        mentions.sort(key=lambda each: (each.turn, each.spans))
        return Tracked(self.kind, self.value, tuple(mentions), dict(self._best.states))

    def spans_in(self, turn: int) -> list[Span]:
        return [(each.run.start, each.run.end) for each in self._best.said if each.turn == turn]

    def quotes(self, text: str) -> bool:
        """Whether some symbols are close enough to a part of the value to be about it."""
        distances = (closest(each.draft, text)[0] for each in self._readings[:QUOTED_READINGS])
        return any(distance <= len(text) * MOST_MISQUOTED for distance in distances)

    def hear_user(self, turn: int, text: str, tokens: list[CueToken], distance: int = 0) -> bool:
        """Apply an utterance, `distance` turns after the last about this value. True if it was."""
        agrees = stance(text) == "agree"
        if agrees:
            self._keep(
                r._replace(cost=r.cost + AGREED_TO_ANOTHER * r.draft.disputed)
                for r in self._readings
            )
        steps = self._choice(text, tokens) or paired(read_steps(tokens, self._hint), self.value)
        if not agrees:
            self._locate(steps[0])
        for step in [step for step in steps if step.is_edit][:MOST_STEPS]:
            options = (after_step(each, step, turn, self.kind, distance) for each in self._readings)
            self._keep(reading for option in options for reading in option)
        self._await(steps[-1], distance)
        return self._record(turn) or bool(self._hint)

    def _locate(self, step: EditStep) -> None:
        """Give a step with no place of its own the one that was last spoken of."""
        # "Is the fourth a C?" locates a correction of one symbol, and says little of a longer one.
        is_longer = self._place and self._place.name == "nth" and len(step.text("new")) > 1
        if not (step.place or is_longer):
            step.place = self._place

    def _await(self, last: EditStep, distance: int) -> None:
        """A bare "that's wrong" at the end of an utterance is about the next one."""
        pending = "" if last.is_edit else last.hint
        self._hint = pending if pending in ("fix", "restart") and distance < 2 else ""
        self._place = last.place if self._hint else None
        self._options = []
        if not self._hint:
            self._keep(r._replace(draft=r.draft._replace(disputed=False)) for r in self._readings)

    def hear_agent(self, turn: int, tokens: list[CueToken]) -> bool:
        """Compare what the agent reads back with each reading. True if it was about this value."""
        kinds = {token.kind for token in tokens}
        place = _exact_place(tokens)
        runs = [token.run for token in tokens if token.kind == "run"]
        if "either" in kinds and len(runs) > 1:
            self._offer(turn, _two_options(tokens), place)
        elif runs:
            self._hear_readback(turn, tokens, place)
        elif "restart" in kinds or "again" in kinds:
            self._hint = "restart" if "restart" in kinds else "again"
            self._place = place
        elif place:
            self._place = place
        return self._record(turn) or self._hint == "restart"

    def _hear_readback(self, turn: int, tokens: list[CueToken], place: Position | None) -> None:
        pieces = [step.parts["new"] for step in read_steps(tokens) if "new" in step.parts]
        for piece in pieces[:MOST_STEPS]:
            self._compare(turn, piece, place if len(pieces) == 1 else None)

    def _offer(self, turn: int, options: list[Run], place: Position | None) -> None:
        if place or any(self.quotes(run.text) for run in options):
            self._options, self._place = options, place
            self._keep(
                r._replace(
                    draft=r.draft._replace(disputed=True),
                    said=(*r.said, *quotations(r.draft, turn, "readback", options, place)),
                )
                for r in self._readings
            )

    def _compare(self, turn: int, runs: list[Run], place: Position | None) -> None:
        whole, likeliest = concatenate(runs), joinings(runs)[0].text
        if not (place or self.quotes(likeliest)):
            return
        # An agent who repeats a piece gives two quotations, and one who pauses gives one.
        fits = self.quotes(whole.text) and len(whole.text) <= len(self.value) + 1
        for run in [whole] if fits or whole.text == likeliest else runs[:MOST_STEPS]:
            options = (after_readback(each, turn, run, place) for each in self._readings)
            self._keep(reading for option in options for reading in option)
        self._place = place

    def _choice(self, text: str, tokens: list[CueToken]) -> list[EditStep]:
        """The steps that an answer to "this or that?" amounts to."""
        if not self._options:
            return []
        options = [run.text for run in self._options]
        steps = [step for step in read_steps(tokens, "fix") if step.parts]
        said = steps[0].text("new") if steps else ""
        if said in options:
            steps[0].place = self._place
            steps[0].parts.setdefault("old", [Run(options[1 - options.index(said)], ())])
            return steps
        picked = choose(text, options)
        if picked is None:
            return steps
        new, old = Run(options[picked], ()), Run(options[1 - picked], ())
        chosen = EditStep({"new": [new], "old": [old]}, "fix", self._place)
        return [chosen, *(replace(step, hint="", place=None) for step in steps)]

    def _keep(self, readings: Iterable[Hypothesis]) -> None:
        """Go on with the likeliest few of these readings."""
        if len(self._best.said) > MOST_MENTIONS:
            return
        cheapest: dict[PartialValue, Hypothesis] = {}
        for reading in sorted(readings, key=lambda each: each.cost):
            cheapest.setdefault(reading.draft, reading)
        ranks = {
            d: r.cost + MISFIT_SO_FAR * misfit(self.kind, d.value) for d, r in cheapest.items()
        }
        ranked = sorted(ranks, key=ranks.__getitem__)[:READINGS]
        self._settle([cheapest[d] for d in ranked if ranks[d] < ranks[ranked[0]] + WORST_MARGIN])

    def _settle(self, readings: list[Hypothesis]) -> None:
        self._readings = readings
        self._best = min(readings, key=lambda r: r.cost + misfit(self.kind, r.draft.value))

    def _record(self, turn: int) -> bool:
        def recorded(reading: Hypothesis) -> Hypothesis:
            value, before = reading.draft.value, reading.states[-1][1] if reading.states else ""
            if value == before and all(each.turn != turn for each in reading.said[-1:]):
                return reading
            return reading._replace(states=(*reading.states, (turn, value)))

        self._settle([recorded(each) for each in self._readings])
        return any(at == turn for at, _ in self._best.states[-1:])


def _exact_place(tokens: list[CueToken]) -> Position | None:
    return next((each.place for each in tokens if each.place and each.place.is_exact), None)


def _two_options(tokens: list[CueToken]) -> list[Run]:
    runs = [token.run for token in tokens if token.kind == "run"]
    split = next(token.start for token in tokens if token.kind == "either")
    sides = [[run for run in runs if (run.start > split) == side] for side in (False, True)]
    return [concatenate(side) for side in sides] if all(sides) else runs[:2]
