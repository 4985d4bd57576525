"""Labelled dialogues, played out by rule from a domain pack's script."""

import re
from collections.abc import Sequence
from itertools import permutations
from random import Random

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, join_turns, splice
from turnmill.corpus.records import Dialogue, Label, Origin, Speaker, Turn, layer, notes
from turnmill.domains.pack import Pack
from turnmill.domains.script import BUILT_IN, PLACEHOLDER, Deviation, Move, Offer, Script
from turnmill.errors import TurnmillError
from turnmill.language.dates import standard_time, time_parts
from turnmill.language.text import QUESTION_MARKS, has_spaces
from turnmill.personal.values import random_value
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import collect

MOST_DEVIATIONS = 4
MOST_OFFERS = 3
REFINE_RATE = 0.3
HINT_RATE = 0.4
AGREE_RATE = 0.5
# This many of the first questions come in any order.
SHUFFLED_QUESTIONS = 3

Values = dict[str, list[str]]


def _label(layer: str, name: str = "", value: str = "", **fields: object) -> Label:
    return replace(Label(layer, "simulated", name, value), **fields)


def _slots_in(template: str) -> set[str]:
    return {match["slot"] for match in PLACEHOLDER.finditer(template)} - BUILT_IN


class ScriptedCall:
    """One dialogue as it unfolds: the turns so far, and what the user has settled."""

    def __init__(self, pack: Pack, script: Script, rng: Random) -> None:
        self.pack, self.script, self.rng = pack, script, rng
        self.turns: list[Turn] = []
        self.stage = next(iter(pack.stages), "")
        self.state: Values = {}
        self.heard: Values = {}
        self.personal: dict[str, str] = {}
        self.choice: dict[str, str] = {}
        self.deviations = self.subtasks = 0
        self.style = rng.choice(["", *script.styles])
        orders = list(permutations(list(script.ask)[:SHUFFLED_QUESTIONS]))
        self.order = rng.randrange(len(orders))
        self.questions = [*orders[self.order], *list(script.ask)[SHUFFLED_QUESTIONS:]]

    def play(self, dictation: SubslotSettings | None) -> None:
        self.exchange(self.script.greet)
        for slot in self.questions:
            while slot not in self.state:
                self.exchange(self.script.ask[slot], slot)
        if self.script.offer:
            self.select(self.script.offer)
        self.stage = next(reversed(self.pack.stages), "")
        if self.script.identify:
            self.identify(self.script.identify, dictation)
        self.agent(self.script.close)
        if self.script.close.user:
            self.user(self.rng.choice(self.script.close.user))

    def exchange(self, move: Move, asked: str = "") -> None:
        self.agent(move)
        if not self.deviate():
            fresh = [t for t in move.user if not (_slots_in(t) - {asked}) & self.state.keys()]
            self.user(self.rng.choice(fresh or move.user))

    def select(self, offer: Offer) -> None:
        self.stage = offer.stage
        for remaining in reversed(range(MOST_OFFERS)):
            options = self.offer(offer)
            if remaining and self.deviate():
                continue
            if remaining and offer.refine and self.rng.random() < REFINE_RATE:
                self.user(self.rng.choice(offer.refine))
                continue
            return self.choose(offer, options)
        return None

    def offer(self, offer: Offer) -> list[dict[str, str]]:
        template = self.rng.choice(offer.option)
        options: list[dict[str, str]] = []
        listing = Turn("system", "")
        for number in range(1, self.rng.randint(2, len(offer.ordinals)) + 1):
            wanted = {
                slot: values
                for slot, values in self.state.items()
                if slot not in offer.appends and values[0] in self.pack.slots[slot].values
            }
            text, mentions = self.fill(template, wanted | {"number": [str(number)]})
            options.append({each.name: each.value for each in mentions})
            labels = [
                replace(each, layer="option", name=self.field(each.name), group=str(number))
                for each in mentions
            ]
            separator = offer.separator if number > 1 else ""
            listing = join_turns(listing, Turn("system", text, tuple(labels)), separator)
        self.agent(offer.move, listing)
        return options

    def choose(self, offer: Offer, options: list[dict[str, str]]) -> None:
        index = self.rng.randrange(len(options))
        chosen, others = options[index], options[:index] + options[index + 1 :]
        unique = {s for s, value in chosen.items() if all(each[s] != value for each in others)}
        known = {slot: [value] for slot, value in chosen.items()}
        known["ordinal"] = [offer.ordinals[index]]

        def clear(templates: Sequence[str]) -> str:
            return self.rng.choice([t for t in templates if _slots_in(t) <= unique] or templates)

        answers = offer.move.user
        if offer.hint and self.rng.random() < HINT_RATE * bool(self.script.deviation_rate):
            self.user(clear(offer.hint.user), known, informs=False, deviation=offer.hint)
            self.heard = known
            self.agent(offer.hint.recovery)
            answers = offer.hint.recovery.user
        for slot, value in chosen.items():
            earlier = self.state.get(slot, [""])[0] if slot in offer.appends else ""
            self.state[slot] = [self.joined(earlier, value)]
        self.choice = chosen
        self.user(clear(answers), known, informs=False)

    def identify(self, move: Move, dictation: SubslotSettings | None) -> None:
        template = self.rng.choice(move.user)
        kinds = {s: k for s in sorted(_slots_in(template)) if (k := self.pack.slots[s].personal)}
        if not dictation or self.pack.language != "zh":
            self.agent(move)
            self.user(template)
            return
        for group, (slot, kind) in enumerate(kinds.items(), 1):
            turns, value = collect(kind, self.rng, dictation)
            for turn in turns:
                if turn is turns[-1]:
                    self.personal[slot] = value
                labels = [replace(x, group=str(group)) if x.group else x for x in turn.labels]
                self.add(turn.speaker, turn.text, labels + self.standing(turn.speaker))

    def deviate(self) -> bool:
        """Perhaps have the user leave the path and the agent recover."""
        possible = [
            each
            for each in self.script.deviations
            if self.stage in (each.stages or [self.stage])
            and self.state.keys() >= set(each.needs)
            and not self.state.keys() & set(each.lacks)
        ]
        worn_out = self.deviations >= MOST_DEVIATIONS
        if worn_out or not possible or self.rng.random() >= self.script.deviation_rate:
            return False
        self.deviations += 1
        deviation = self.rng.choice(possible)
        self.subtasks += not deviation.anomaly
        self.user(self.rng.choice(deviation.user), informs=deviation.informs, deviation=deviation)
        self.agent(deviation.recovery)
        if deviation.agreed and self.rng.random() < AGREE_RATE:
            self.state |= self.heard
            self.user(self.rng.choice(deviation.agreed))
        elif deviation.recovery.user:
            confirmed = {} if deviation.informs else self.heard
            self.user(self.rng.choice(deviation.recovery.user), confirmed)
        return True

    def agent(self, move: Move, listing: Turn | None = None) -> None:
        template = plain = self.rng.choice(move.agent)
        for old, new in self.script.styles.get(self.style, {}).items():
            template = template.replace(old, new)
        known = self.state | self.heard | {slot: [v] for slot, v in self.personal.items()}
        known |= {slot: [value] for slot, value in self.choice.items()}
        turn = Turn("system", "")
        parts = template.split("|")
        for part in filter(None, parts):
            before, _, after = part.partition("{options}")
            said = self.recite(before, known)
            if listing and before != part:
                said = join_turns(join_turns(said, listing), self.recite(after, known))
            asks = part is parts[-1] and (len(parts) > 1 or part[-1] in QUESTION_MARKS)
            span = _label("question" if asks else "statement", "", said.text, start=0)
            said = replace(said, labels=(*said.labels, replace(span, end=len(said.text))))
            turn = join_turns(turn, said, self.space if turn.text else "")
        self.add("system", turn.text, [*turn.labels, *self.conduct(move, template != plain)])

    def conduct(self, move: Move, is_styled: bool) -> list[Label]:
        """The controls and the act of an agent's turn."""
        controls = dict(move.controls)
        if self.script.styles:
            controls["style"] = self.style if is_styled else self.pack.controls["style"][0]
        if move in self.script.ask.values() and "flow" in self.pack.controls:
            controls["flow"] = self.pack.controls["flow"][self.order]
        labels = [_label("control", *each) for each in controls.items()]
        if act := self.pack.acts.get(move.act):
            triplet = notes(act=act.act, target=act.target, keys=",".join(act.keys))
            labels.append(_label("act", move.act, notes=triplet))
        return labels

    def user(
        self,
        template: str,
        known: Values | None = None,
        informs: bool = True,
        deviation: Deviation | None = None,
    ) -> None:
        text, mentions = self.fill(template, known or {})
        self.heard = {}
        for mention in mentions:
            if mention.layer != "surrogate":
                self.heard.setdefault(mention.name, []).append(mention.value)
        if informs:
            self.settle(
                {match["slot"] for match in PLACEHOLDER.finditer(template) if match["adds"]}
            )
        anomaly = _label("anomaly")
        if deviation and deviation.anomaly:
            reason = deviation.reason or deviation.anomaly
            anomaly = _label("anomaly", deviation.anomaly, reason, notes=notes(slot=deviation.slot))
        spans = [each for each in mentions if informs or each.layer != "slot" or known]
        self.add("user", text, [*(spans or [_label("slot")]), anomaly, *self.standing("user")])

    def settle(self, adding: set[str]) -> None:
        """Take what the user has just said. For the slots in `adding`, it extends the value."""
        for slot, values in self.heard.items():
            if self.pack.slots[slot].personal:
                self.personal[slot] = values[0]
            elif slot in adding and slot in self.state:
                self.state[slot] = [self.joined(each, values[0]) for each in self.state[slot]]
            else:
                self.state[slot] = values

    def standing(self, speaker: Speaker) -> list[Label]:
        """What a user turn carries of everything settled so far."""
        if speaker == "system":
            return []
        state = [_label("state", slot, v) for slot, values in self.state.items() for v in values]
        choice = [_label("choice", self.field(slot), v) for slot, v in self.choice.items()]
        personal = [_label("personal", *each) for each in self.personal.items()]
        return [*(state or [_label("state")]), *(choice or [_label("choice")]), *personal]

    def add(self, speaker: Speaker, text: str, labels: list[Label]) -> None:
        stage = [_label("stage", self.stage)] if self.stage else []
        turn = Turn(speaker, text, (*stage, *labels))
        if self.turns and self.turns[-1].speaker == speaker:
            earlier = self.turns.pop()
            # One turn has one stage and one setting of each control: the later ones.
            later = {(each.layer, each.name) for each in layer(turn, "control")}
            kept = [
                replace(each, layer="statement") if each.layer == "question" else each
                for each in earlier.labels
                if each.layer != "stage" and (each.layer, each.name) not in later
            ]
            turn = join_turns(replace(earlier, labels=tuple(kept)), turn, self.space)
        self.turns.append(turn)

    def recite(self, template: str, known: Values) -> Turn:
        text, mentions = self.fill(template, known)
        return Turn("system", text, tuple(each for each in mentions if each.layer == "surrogate"))

    def fill(self, template: str, known: Values) -> tuple[str, list[Label]]:
        """The text, with a span for each slot value and each invented personal value in it."""
        matches = list(PLACEHOLDER.finditer(template))
        values: list[str] = []
        for index, match in enumerate(matches):
            earlier = sum(each["slot"] == match["slot"] for each in matches[:index])
            if match["slot"] in known and not (match["pool"] or match["text"]):
                given = known[match["slot"]]
                values.append(given[earlier % len(given)])
            else:
                values.append(match["text"] or self.draw(match, values))
        edits = [Replacement(*m.span(), value) for m, value in zip(matches, values, strict=True)]
        text, places = splice(template, edits)
        labels = []
        for match, value, (start, end) in zip(matches, values, places, strict=True):
            if slot := self.pack.slots.get(match["slot"]):
                labels.append(_label("slot", match["slot"], value, start=start, end=end))
                if slot.personal:
                    labels.append(_label("surrogate", slot.personal, value, start=start, end=end))
        return text, labels

    def draw(self, match: re.Match[str], said: list[str]) -> str:
        slot = self.pack.slots[match["slot"]]
        pool = self.script.pools[match["pool"]] if match["pool"] else slot.values
        if slot.personal and not pool:
            return random_value(slot.personal, self.rng)
        taken = {*said, *(value for values in self.state.values() for value in values)}
        return self.rng.choice([each for each in pool if each not in taken] or pool)

    def field(self, slot: str) -> str:
        return self.pack.slots[slot].option_field or slot

    def joined(self, first: str, second: str) -> str:
        """A new time of day takes the place of an earlier one."""
        timed = standard_time(second, None)
        kept = (each for each in time_parts(first) if not (timed and standard_time(each, None)))
        return self.space.join([*kept, second]).strip()

    @property
    def space(self) -> str:
        return " " if has_spaces(self.pack.language) else ""


def simulate(pack: Pack, seed: int, dictation: SubslotSettings | None = None) -> Dialogue:
    """One dialogue. With `dictation`, the user gives personal values in pieces."""
    if pack.script is None:
        raise TurnmillError(f"The {pack.name} pack has no script to simulate from.")
    call = ScriptedCall(pack, pack.script, Random(f"{pack.name} {seed}"))
    call.play(dictation)
    name = f"{pack.name}-{seed}"
    marks = notes(subtask=call.subtasks or None)
    return Dialogue(
        f"sim-{name}", tuple(call.turns), "simulated", Origin(id=name), "train", notes=marks
    )
